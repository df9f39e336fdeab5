import pytest

import versestore
from versestore.plugin import VersestoreError
from versestore.plugin.registry import registry
from versestore_plugins.engines.forms import FormTagger
from versestore_plugins.engines.forms.definitions import forms_of
from versestore_plugins.engines.pauses.rules import rules_of

VERSES = "We shut the gate,\nand climbed the hill;\nthe air was still,\nthe hour was late."


def test_every_language_s_files_can_be_read():
    for lang in registry().items["language"]:
        assert "sonnet" in {form.name for form, _ in forms_of(lang, "")}
        assert all(rules_of(lang).caesura.values())


def test_a_user_s_form_comes_first_and_outlives_its_file(make_store, cli, tmp_path):
    store, file = make_store(VERSES), tmp_path / "mine.toml"

    def names():
        return versestore.sql(
            store, "SELECT form, stanza_kind FROM poem_forms JOIN stanzas USING (poem_id)"
        ).to_pylist()

    assert names() == [{"form": "quatrain", "stanza_kind": "quatrain"}]
    file.write_text('[[form]]\r\nname = "Rime Embrassée"\r\nrhyme = "aBba"\r\n', encoding="utf-8-sig")
    cli("annotate", store, "--set", f"forms.file={file}")
    file.unlink()
    versestore.annotate(store)
    assert names() == [{"form": "rime embrassee", "stanza_kind": "rime embrassee"}]


def test_a_user_s_form_replaces_one_of_its_name(sketch, named):
    settings = {"definitions": '[[form]]\nname = "ballad"\nrhyme = "-A-A"\nmetre = "T*"'}
    assert named(sketch("-A-A", "T4"), settings=settings)["form"][0] == "ballad"
    assert named(sketch("-A-A", "I4 I3"), settings=settings)["form"][0] == "quatrain"


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("rhyme = ABAB", "line 3"),
        ('ryhme = "ABAB"', "unknown field `ryhme`"),
        ('rhyme = "A1B1"', "'A1B1'"),
        ('metre = "iambic"', "'iambic'"),
        ('rhyme = "ABAB"\nmetre = "I4 I3 I4"', "different numbers of lines"),
        ('rhyme = "ABAB CC"', "whole = true"),
        (f'rhyme = "{"AB" * 40}"', "longer than 63"),
        ("lines = 0", "from 1 to 63"),
        ("lines = [1, 1000000000]", "from 1 to 63"),
        ("whole = true", "needs rhyme"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, keys, complaint):
    (file := tmp_path / "mine.toml").write_text(f'[[form]]\nname = "mine"\n{keys}\n')
    with pytest.raises(VersestoreError, match=f"mine.toml.*{complaint}"):
        FormTagger().configure("en", {"file": str(file)})
