import re

import pyarrow.parquet as pq
import pytest

import versestore


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    """Annotated verse and prose, a poem whose corpus annotation has gaps, and one with no annotation."""
    import json

    folder = tmp_path_factory.mktemp("export")
    about = {"author": "Poet <A> (1800-1850)", "born": 1800, "title": '"Weir" & mill', "work": "Book", "year": 850}
    records = [
        {
            "id": "a 1",
            "text": "The miller's lamp is lit -- o'er <all>\n& by the weir's tall wall\n\n* * *\nThe end",
            **about,
        },
        {"id": "a 1", "text": "No line will rhyme\nWith any orange", "duplicate": True},
        {"text": "It rained. We stayed in.\n\nThen it stopped", "kind": "prose"},
        {
            "text": "Who kn[…]cks so late?\n[…]\n\nThe gate. The gate\nIs shut",
            **{"work": "Mill", "meta": {"act": "1", "scene": "2", "a <b>": '"c" & d'}},
            **{"speakers": ["Ann.", "Ann.", "Bess", None], "labels": ["7", None, "9", "9a"]},
            "shared": [False, False, True, False],
        },
    ]
    later = [
        {"text": "Bare verse"},
        {"text": "One\nTwo", "annotation": {"stress": ["1", None], "forms": [None, ["Two"]]}},
    ]
    with versestore.Store() as store:
        for name, rows in (("first", records), ("later", later)):
            (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
            versestore.ingest(store, folder / f"{name}.jsonl", "en")
            if name == "first":
                versestore.annotate(store)
                versestore.correct(store, 2, 1, "stress", "1111")
        yield store


@pytest.mark.parametrize("suffix", ["jsonl", "xml"])
def test_everything_comes_back(annotated, read, stored, tmp_path, suffix):
    versestore.export(annotated, tmp_path / f"out.{suffix}")
    before = stored(annotated)
    assert (before[1].stress[0], before[0].rhyme_group[:2]) == ("1111", [1, 1])
    assert before[0].nuclei[0]
    assert read(tmp_path / f"out.{suffix}", lang=None) == before


@pytest.mark.parametrize("suffix", ["jsonl", "xml"])
def test_a_poem_with_no_rhyme_comes_back_as_annotated(annotated, store, tmp_path, suffix):
    versestore.export(annotated, tmp_path / f"out.{suffix}")
    versestore.ingest(store, tmp_path / f"out.{suffix}")
    layers = "SELECT poem_id, layer FROM sources ORDER BY ALL"
    assert store.rows(layers) == annotated.rows(layers)


def test_tei_says_rhyme_and_gaps_in_its_own_terms(annotated, tmp_path, write, read):
    versestore.export(annotated, tmp_path / "out.xml")
    text = (tmp_path / "out.xml").read_text(encoding="utf-8")
    assert 'rhyme="aa--"' in text
    assert (text.count("<gap/>"), text.count("<speaker>Ann.</speaker>")) == (2, 1)
    # Without what versestore adds, another program still finds the rhymes.
    assert read(write("plain.xml", re.sub(r' vs:\w+="[^"]*"', "", text)))[0].rhyme_group == [1, 1, None, None]


def test_tei_has_labels_for_more_rhymes_than_there_are_letters(store, tmp_path, write, parse):
    groups = [number // 2 + 1 for number in range(60)]
    versestore.ingest(store, write("a.jsonl", [{"text": "a day\n" * 60, "annotation": {"rhyme_group": groups}}]), "en")
    versestore.export(store, tmp_path / "out.xml")
    plain = re.sub(r' vs:\w+="[^"]*"', "", (tmp_path / "out.xml").read_text(encoding="utf-8"))
    assert parse("tei", plain)[0].annotation["rhyme_group"] == groups


def test_conllu(annotated, read, stored, tmp_path):
    versestore.export(annotated, tmp_path / "out.conllu", where="corpus = 'first'")
    names = ("source_id", "author", "title", "year", "kind", "text", "forms", "upos", "lemmas")
    for back, poem in zip(read(tmp_path / "out.conllu", lang=None), stored(annotated)[:4], strict=True):
        assert [getattr(back, name) for name in names] == [getattr(poem, name) for name in names]
    assert "# stress = 1111\n" in (tmp_path / "out.conllu").read_text(encoding="utf-8")


def test_parquet(annotated, stored, tmp_path):
    result = versestore.export(annotated, tmp_path / "out", "parquet", where="poem_id < 3")
    table, (first, second) = pq.read_table(tmp_path / "out"), stored(annotated)[:2]
    assert result["lines"].to_pylist() == [6]
    assert table["author"].to_pylist() == [first.author] * 4 + [None] * 2
    assert table["lemmas"].to_pylist() == first.lemmas + second.lemmas


def test_text_only(annotated, read, stored, tmp_path):
    versestore.export(annotated, tmp_path / "out.xml", text_only=True)
    back = read(tmp_path / "out.xml", lang=None)
    assert [poem.text for poem in back] == [poem.text for poem in stored(annotated)]
    assert back[0].forms == [None] * 4


def test_refusals(annotated, tmp_path):
    source = annotated.value("SELECT origin FROM _poems")
    for message, out, where in (("--to", "a.pdf", None), ("no poem", "a.xml", "false"), ("overwritten", source, None)):
        with pytest.raises(versestore.VersestoreError, match=message):
            versestore.export(annotated, tmp_path / out, where=where)
    assert not list(tmp_path.iterdir())
