import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import versestore
from versestore.corpus.intake.fetching import recipes

SONNETS = {"Poet A/1?.xml": "<TEI><l>un verso</l></TEI>", "README.md": "x", "../2.xml": "<TEI/>"}


@pytest.fixture
def fetch(mirror, tmp_path):
    def fetch(name, files, **options):
        versestore.fetch(name, tmp_path / "out", base_url=mirror(recipes()[name].repository, files, **options))
        return tmp_path / "out"

    return fetch


def test_fetch_then_ingest(cli, read, mirror, tmp_path):
    base_url = mirror("bncolorado/CorpusSonetosSigloDeOro", SONNETS)
    done = cli("fetch", "sonetos", "--base-url", base_url, "--format", "json", cwd=tmp_path)
    assert json.loads(done.stdout)[0]["files"] == 1
    assert all(words in done.stderr for words in ("12 MB", "CC BY-NC", "Biblioteca Virtual Miguel de Cervantes"))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["1_.xml", "CITATION.txt", "Poet A", "sonetos"]
    assert [(poem.author, poem.text) for poem in read(tmp_path / "sonetos", lang="es")] == [("Poet A", "un verso")]
    with pytest.raises(versestore.VersestoreError, match="exists already"):
        versestore.fetch("sonetos", tmp_path / "sonetos", base_url=base_url)


@pytest.mark.parametrize(
    ("name", "files", "missing", "cause"),
    [
        ("sonetos", SONNETS, 100, "broke off"),
        ("eltec-cze", SONNETS, 0, "no longer where"),
        ("english-verse", b"<html>", 0, "damaged"),
        ("two-noble-kinsmen", {"data/tnk.json": '{"a": 1}'}, 0, "data/tnk.json no longer has the form"),
    ],
    ids=["cut", "moved", "no zip", "changed"],
)
def test_a_failed_fetch_leaves_nothing(fetch, tmp_path, name, files, missing, cause):
    with pytest.raises(versestore.VersestoreError, match=cause):
        fetch(name, files, missing=missing)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "cause"), [("sonetos", "Not Found"), ("x", "Known"), ("ccv", "3.2 GB.* 900 MB free")])
def test_what_cannot_be_had_is_refused(mirror, tmp_path, monkeypatch, name, cause):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=900_000_000))
    with pytest.raises(versestore.VersestoreError, match=cause):
        versestore.fetch(name, tmp_path / "out", base_url=mirror("other/repository", {}))


# Paths as the repositories have them: those to take, and those to leave.
@pytest.mark.parametrize(
    ("name", "wanted", "other"),
    [
        ("ccv", ["ccv/0001.json"], ["README.md"]),
        ("sonetos", ["GarcilasoDeLaVega/GarcilasoDeLaVega_01.xml"], ["GarcilasoDeLaVega/licencia.txt"]),
        ("english-verse", ["english_raw/byron.txt"], ["english_raw/1415.authors"]),
        ("eltec-cze", ["level1/CS0025_1855_Nemcova_Babicka.xml"], ["Bounced/CS0007_1857ProkopJeden.xml", "driver.tei"]),
        ("rusdracor", ["tei/griboyedov-gore-ot-uma.xml"], ["corpus.xml", "css/tei.css"]),
        ("ud-ru-poetry", ["ru_poetry-ud-dev.conllu"], ["eval.log", "stats.xml"]),
        ("ud-cs-poetry", ["cs_poetry-ud-test.conllu"], ["not-to-release/source/0067-0001.conllu", "stats.xml"]),
    ],
)
def test_a_recipe_fits_its_repository(fetch, name, wanted, other):
    folder = fetch(name, dict.fromkeys(wanted + other, "x"))
    assert {path.name for path in folder.rglob("*.*")} == {"CITATION.txt", *(Path(path).name for path in wanted)}


def test_every_german_poem_arrives_under_a_short_name(fetch, read):
    def poem(number):
        record = {"metadata": {"title": "Lied"}, "poem": {"stanza.1": {"line.1": {"text": f"Das Lied {number}"}}}}
        return json.dumps({f"dta.poem.{number}": record})

    long = "dta.poem.1-Poet,_A-" + "Ein_sehr_langer_Titel," * 9
    names = ["dta.poem.2-Poet,_A-Lied..json", "dta.poem.2-Poet,_A-LIED..json", f"{long}..json", f"{long}..js", long]
    folder = fetch("dlk", {f"DLK/meterized/json_DLK_v6/{name}": poem(at) for at, name in enumerate(names)})
    assert sorted(poem.text for poem in read(folder, lang="de")) == [f"Das Lied {at}" for at in range(5)]
    assert len({path.name.lower() for path in folder.iterdir() if len(path.name) < 100}) == 6


def test_the_disputed_play_has_no_author_and_each_scene_its_own_id(fetch, read):
    scenes = [
        {"play": play, "id": "1.1", "author": author, "lines": [{"text": f"The lantern of {play}", "stress": "010"}]}
        for play, author in (("Known", "Poet A"), ("Disputed", "target"))
    ]
    folder = fetch("two-noble-kinsmen", {"data/tnk.json": json.dumps(scenes), "data/scott_byron.json": "[]"})
    assert [(poem.source_id, poem.author, poem.work) for poem in read(folder, lang=None)] == [
        ("Known 1.1", "Poet A", "Known"),
        ("Disputed 1.1", None, "Disputed"),
    ]


@pytest.mark.parametrize(
    ("name", "path", "work", "lang"),
    [("french-verse", "json/POE.json", "work", "fr"), ("italian-verse", "json/poet_a.json", "collection", "it")],
)
def test_the_postdata_corpora_keep_their_stanzas(fetch, read, name, path, work, lang):
    text = [[{"verse": "la  luna", "metre": "3"}, {"verse": "la mer"}], [], [{"verse": "la rosa"}]]
    poems = [{"author": "Poet A", work: "Book", "title": "I", "text": stanzas} for stanzas in (text, [])]
    (poem,) = read(fetch(name, {path: json.dumps(poems), "html/POE_1-1.json": "{}"}), lang=None)
    assert (poem.lang, poem.author, poem.work, poem.text) == (lang, "Poet A", "Book", "la luna\nla mer\n\nla rosa")


def postdata(*poems):
    rows = [{**about, "text": [[{"verse": line} for line in text.splitlines()]]} for about, text in poems]
    return json.dumps(rows)


def test_the_french_poems_have_their_years_and_poets(fetch, read, caplog):
    abouts = [{"author": "Poet A", "date": "1857"}, {"author": "MOL"}, {"author": None, "url": "poem?id=VOL_1-2"}]
    whole = postdata(*((about, "la mer") for about in abouts))
    poems = read(fetch("french-verse", {"metrique_en_ligne.json": whole, "json/POE.json": "[]"}), lang=None)
    assert [(poem.author, poem.year) for poem in poems] == [("Poet A", 1857), ("Molière", None), ("Voltaire", None)]
    assert "Only a part" not in caplog.text


def test_a_part_of_the_french_poems_is_taken_if_the_whole_has_another_form(fetch, read, caplog):
    files = {"metrique_en_ligne.json": '{"a": 1}', "json/MOL.json": postdata(({"author": ""}, "la mer"))}
    assert [poem.author for poem in read(fetch("french-verse", files), lang=None)] == ["Molière"]
    assert "Only a part of french-verse was fetched, since metrique_en_ligne.json no longer has" in caplog.text


def test_no_title_or_foreign_poet_is_an_italian_candidate(fetch, read, verse):
    italian = "Lungo la riva il vecchio mugnaio\nconta le stelle e aspetta che sia giorno"
    latin = "Flumina per campos tacitis labuntur in undis\net senior lumen nocte silente tenet"
    works = [
        ("Poeta Uno", "Rime", italian),
        ("LA GUERRA", "Cantare", italian),
        ("Storia nova. Cose", "Storia", italian),
    ]
    works += [("Poeta Due", "Carmina", latin), ("Poeta Tre", "Versi", verse["de"] * 20)]
    files = {
        f"json/{name}.json": postdata(({"author": author, "collection": work}, text))
        for name, (author, work, text) in zip("abcde", works, strict=True)
    }
    folder = fetch("italian-verse", files)
    expected = [("Poeta Uno", "it"), (None, "it"), (None, "it"), ("Poeta Due", "la")]
    assert [(poem.author, poem.lang) for poem in read(folder, lang=None)] == expected
    assert "forbids commercial use" in (folder / "CITATION.txt").read_text(encoding="utf-8")


def test_the_english_poems_are_mended(fetch, read):
    lines = [
        "The heron,—and the wither’d reed".encode("mac_roman"),
        "A pæan for the wingèd seed".encode(),
        "No more — the mill is dumb".encode().decode("cp1252").encode(),
        "Till Phœbus and the heroïc come".encode().decode("mac_roman").encode(),
    ]
    data = b"AUTHOR\tPoet C\n\nTITLE Four\n\nRHYME a a b b\n\n" + b"\n".join(lines)
    (poem,) = read(fetch("english-verse", {"english_raw/c.txt": data}))
    assert (poem.author, poem.text.split("\n")) == (
        "Poet C",
        [
            "The heron,—and the wither’d reed",
            "A pæan for the wingèd seed",
            "No more — the mill is dumb",
            "Till Phœbus and the heroïc come",
        ],
    )


def test_every_real_english_poem_arrives(fetch, store, shared_data):
    files = {
        f"english_raw/{p.name}": p.read_bytes() for p in (shared_data("as-fetched") / "as-fetched").glob("*/*.txt")
    }
    pieces = [piece for data in files.values() for piece in re.split(rb"(?m)^TITLE.*", data)[1:]]
    assert versestore.ingest(store, [fetch("english-verse", files)]).problems == {}
    assert store.rows("SELECT count(*), count(author), count(DISTINCT author) FROM poems") == [
        (count := sum(bool(re.sub(rb"(?m)^RHYME.*", b"", piece).strip()) for piece in pieces), count, len(files))
    ]
    assert store.rows(r"SELECT text FROM lines WHERE regexp_matches(text, '[ÑÕÒÓÔÉÄÂ€√≈¨\x1b\x{FFFD}]')") == []


def test_every_corpus_is_credited_and_documented():
    page = (Path(__file__).parents[2] / "docs" / "ingesting.md").read_text(encoding="utf-8")
    corpora = {corpus["name"]: corpus for corpus in versestore.list_corpora().to_pylist()}
    for name, corpus in corpora.items():
        assert all(corpus.values())
        assert f"`{name}`" in page or name.startswith("ud-")
    assert "doi:10.5281/zenodo.4662721" in corpora["eltec-cze"]["citation"]
