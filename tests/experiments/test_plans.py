import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore import VersestoreError
from versestore.studies.files import read_study

DRAWN = 'subcorpora = ["early", "absent"]\nauthors = 2\nsamples = 3\niterations = 2\n'
EVERY_KIND = f"""
[subcorpora]
early = {{born = "-1830", sample_lines = 10, min_rhymes = 0}}
absent = {{where = "lang = 'cs'"}}
[[experiments]]
kind = "periods"
[[experiments]]
kind = "subcorpus"
subcorpora = ["early"]
[[experiments]]
kind = "cross-validate"
{DRAWN}
[[experiments]]
kind = "importance"
{DRAWN}
[[experiments]]
kind = "sweep"
features = "word"
sizes = "10:30:10"
{DRAWN}
[[experiments]]
kind = "transfer"
train = "work = 'Book 1'"
test = "work = 'Book 2'"
sizes = [10]
{DRAWN}
[[experiments]]
kind = "compare"
{DRAWN}
[[experiments]]
kind = "vote"
{DRAWN}
[[experiments]]
kind = "passages"
sizes = [50]
weightings = ["relative"]
"""


def test_every_kind_replays_with_its_tables_and_plot(corpus, tmp_path):
    (tmp_path / "all.toml").write_text(EVERY_KIND.replace("\n", "\r\n"), encoding="utf-8-sig", newline="")
    results = versestore.replay(tmp_path / "all.toml", corpus, tmp_path / "out")
    assert len(results) == len(list((tmp_path / "out").glob("*.svg"))) == EVERY_KIND.count("kind =")
    assert set(results["compare"]["scores"]["subcorpus"].to_pylist()) == {"early"}
    assert ">Poet $C$<" in (tmp_path / "out" / "cross-validate.svg").read_text()
    assert list(versestore.replay(tmp_path / "all.toml", [corpus], only=["periods"])) == ["periods"]


def test_a_saved_command_replays_to_the_same_numbers(cli, corpus, tmp_path):
    options = ["--sample-lines", 10, "--min-rhymes", 0, "--iterations", 3, "--seed", 7, "--where", "author != '\"é\\'"]
    files = ["--save", tmp_path / "mine.toml", "--plot", tmp_path / "plot.png"]
    printed = json.loads(cli("experiment", "cross-validate", corpus, *options, *files, "--format", "json").stdout)
    assert (
        versestore.replay(tmp_path / "mine.toml", corpus)["cross-validate"]["scores"].to_pylist() == printed["scores"]
    )
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["book", "slides"])
def test_the_published_files_are_sound_and_say_when_no_corpus_fits(corpus, name):
    with pytest.raises(VersestoreError, match="found enough data"):
        versestore.replay(name, corpus, only=["figure-3.2" if name == "book" else "delexicalised-by-work"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "experiments"),
        ("[[experiments]]\nkind = sweep", "line 2"),
        ('[[experiments]]\nkind = "guess"', "no kind"),
        ('[[experiments]]\nkind = "sweep"\nitterations = 3', "no setting 'itterations'"),
        ('[[experiments]]\nkind = "sweep"\niterations = "many"', "iterations is wrong"),
        ('[[experiments]]\nkind = "sweep"\nmetre = "iamb"', "metre"),
        ('[[experiments]]\nkind = "transfer"', "needs the setting train"),
        ('[[experiments]]\nkind = "sweep"\nsubcorpora = ["X"]', "subcorpora.X"),
        ('[[experiments]]\nkind = "sweep"\nname = "../up"', "must do as a file's"),
        ('[[experiments]]\nkind = "sweep"\n[[experiments]]\nkind = "sweep"', "name of its own"),
    ],
)
def test_a_faulty_file_is_refused_before_any_work(corpus, tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(VersestoreError, match=rf"bad\.toml.*{cause}"):
        versestore.replay(tmp_path / "bad.toml", corpus, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@given(st.text(st.characters(codec="ascii") | st.sampled_from("čß語😀\u2028")))
def test_any_text_survives_a_file(tmp_path_factory, text):
    path = versestore.save_experiment(tmp_path_factory.getbasetemp() / "any.toml", "periods", {"where": text})
    assert read_study(path)[0].settings == {"": {"where": text}}
