"""The syllable as a unit. The verse is model-written."""

import csv
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from zipfile import ZipFile

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore import VersestoreError
from versestore.plugin import Column, Layer, PoemTagger, token_spans
from versestore_plugins.engines.letters.offsets import syllable_offsets

WEIGHT = Layer("weight", "syllable", {"heavy": Column("Whether a consonant closes it", "boolean")}, "Weights")
LINE = "The evening settles on the hill"


class Weigher(PoemTagger):
    name, provides, priority, isolated = "weigher", ("weight",), 1, False

    def tag_poem(self, lines, context):
        return [{"heavy": [bool(coda) for coda in line["codas"]]} for line in lines]


@pytest.fixture
def weighed(plug):
    plug([WEIGHT], [Weigher()])
    with versestore.Store() as store:
        versestore.ingest(store, pa.table({"id": ["p"], "text": [f"{LINE}\nA quiet lion sleeps"]}), "en")
        versestore.annotate(store)
        yield store


def offsets(text, forms, tokens, nuclei, codas, onsets=""):
    columns = {
        "forms": pa.array([forms], pa.list_(pa.string())),
        "syllable_tokens": pa.array([tokens], pa.list_(pa.int16())),
    }
    columns |= {name: pa.array([x], pa.list_(pa.string())) for name, x in (("nuclei", nuclei), ("codas", codas))}
    found = syllable_offsets(pa.table({"text": [text], **columns}), onsets)
    return list(zip(*(column[0].as_py() for column in found.values()), strict=True))


@pytest.mark.parametrize(
    ("word", "sounds", "expected"),
    [
        ("triomphe", "i|ɔ̃ f", "trI-Omphe"),
        ("triomphe", "i|ɔ̃ f|ə", "trI-Om-phE"),
        ("choisie", "a z|i", "chOi-sIe"),
        ("poesía", "e s|i|a", "poE-sÍ-A"),
        ("esperanza", "e ɾ|a n θ|a", "espE-rAn-zA"),
        ("radiance", "eɪ d|i|ə n s", "rA-dI-Ance"),
        ("lovely", "ʌ v l|i", "lOve-lY"),
        ("mlčí", "l̩ tʃ|iː", "mL-čÍ"),
        ("семья́", "ɪ mʲ j|a", "сЕмь-Я́"),
        ("iuuenes", "u w|e n|e s", "iU-uE-nEs"),
        ("multum", "u l t m", "mUltum"),
        ("θάλασσα", "a l|a s s|a", "θΆ-λΑσ-σΑ"),
        ("allá", "a ʎ|a|a", "Al-lÁ-"),
        ("7", "ɛ v|ə n", "7-"),
    ],
)
def test_a_word_is_cut_between_the_letters_that_spell_its_nuclei(word, sounds, expected):
    nuclei, _, codas = zip(*(syllable.partition(" ") for syllable in sounds.split("|")), strict=True)
    found = offsets(word, [word], [1] * len(nuclei), nuclei, codas)
    marked = "".join(x.upper() if at in {place for *_, place in found} else x for at, x in enumerate(word))
    assert "-".join(marked[start:end] for start, end, _ in found) == expected


def test_a_language_may_keep_more_consonants_together():
    assert offsets("calle", ["calle"], [1, 1], ["a", "e"], ["ʎ", ""], "ll")[1][:2] == (2, 5)


@given(
    st.data(),
    st.lists(st.text("aeiybnrh'-é𝔞я1İ\u0301", min_size=1, max_size=70), max_size=5),
    st.sampled_from([" ", "", ", "]),
)
def test_syllables_share_out_their_word_in_order_whatever_the_sounds(data, forms, between):
    tokens = [number for number in range(1, len(forms) + 1) for _ in range(data.draw(st.integers(0, 5)))]
    nuclei, codas = (
        [data.draw(st.sampled_from(x)) for _ in tokens] for x in (["a", "aɪ", "r̩", "", None], ["", "n b", " ", None])
    )
    text = between.join(forms)
    found = offsets(text, forms, tokens, nuclei, codas)
    for number, (first, last) in enumerate(token_spans(text, forms), 1):
        if own := [one for token, one in zip(tokens, found, strict=True) if token == number]:
            assert (own[0][0], own[-1][1]) == (first, last)
            assert all(one[1] == other[0] for one, other in pairwise(own))
            assert all(start <= place < end or (start == end and first <= place < last) for start, end, place in own)


def spelt(store, condition="true"):
    query = "SELECT text[char_start + 1:char_end] FROM syllables s JOIN _lines USING (poem_id, line_no)"
    return [text for (text,) in store.rows(f"{query} WHERE {condition} ORDER BY line_no, syllable_no")]


def test_a_plugin_s_layer_is_shown_and_follows_a_corrected_stress(weighed):
    assert spelt(weighed, "line_no = 1 AND NOT heavy") == ["The", "the"]
    assert versestore.show(weighed, "p")["heavy"][0].as_py() == "no yes yes yes yes yes no yes"
    by_syllable = versestore.show(weighed, "p", syllables=True).to_pylist()
    assert [(row["syllable"], row["stress"], row["heavy"]) for row in by_syllable[:2]] == [
        ("The", False, False),
        ("eve", True, True),
    ]
    versestore.correct(weighed, "p", 2, "stress", "01011")
    assert spelt(weighed, "line_no = 2 AND heavy IS NOT NULL") == ["A", "qui", "et", "lion", "sleeps"]


def test_a_syllable_is_corrected_by_its_letters_its_number_or_with_its_line(weighed):
    versestore.correct(weighed, "p", 1, "weight", "no", syllable="hill")
    versestore.correct(weighed, "p", 1, "heavy", "no", syllable=2)
    assert spelt(weighed, "line_no = 1 AND NOT heavy") == ["The", "eve", "the", "hill"]
    made = versestore.correct(weighed, "p", 2, "weight", "no yes yes no yes yes")
    assert made["word"].to_pylist() == ["qui"]
    versestore.correct(weighed, "p", 2, "syllables", "e", syllable=1)
    assert weighed.value("SELECT nucleus FROM syllables WHERE line_no = 2 AND syllable_no = 1") == "e"
    versestore.correct(weighed, "p", 2, "weight", "yes", syllable="li")
    versestore.correct(weighed, "p", 2, "stress", "01011")
    assert versestore.list_corrections(weighed, status="orphaned")["word"].to_pylist() == ["li"]


def test_what_cannot_fit_its_line_is_refused(weighed):
    for layer, value, options, message in [
        ("weight", "yes no", {}, "each of the line's 8 syllables"),
        ("weight", "yes", {"syllable": 9}, "8 hill"),
        ("weight", "yes", {"token": "hill"}, "takes no token"),
        ("stress", "01", {}, "can have 6 to 10 syllables"),
        ("stress", "01" * 6, {}, "can have 6 to 10 syllables"),
        ("beats", "0101010", {}, "its 8 syllables"),
        ("metre", "I1", {}, "its 8 syllables"),
        ("caesura", "8", {}, "its 8 syllables"),
    ]:
        with pytest.raises(VersestoreError, match=message):
            versestore.correct(weighed, "p", 1, layer, value, **options)
    assert not len(versestore.list_corrections(weighed))


def test_a_tagger_must_give_a_value_for_each_syllable(plug, make_store):
    tagger = Weigher()
    tagger.tag_poem = lambda lines, _: [{"heavy": [True]} for _ in lines]
    plug([WEIGHT], [tagger])
    assert "1 values for 8 syllables" in versestore.sql(make_store(LINE), "FROM failures")["message"][0].as_py()


def test_a_layer_may_say_itself_which_token_each_syllable_has(plug, make_store):
    tagger = Weigher()
    tagger.requires = ("syllables",)
    tagger.tag_poem = lambda lines, _: [{"of": x["syllable_tokens"], "heavy": [True] * 8} for x in lines]
    plug([replace(WEIGHT, columns={"of": Column("Its token", "token"), **WEIGHT.columns})], [tagger])
    with versestore.open_store(make_store(LINE), write=True) as store:
        versestore.correct(store, "p1", 1, "weight", "no", syllable="ning")
        assert spelt(store, "NOT heavy") == ["ning"]


def test_syllables_are_audited_and_compared_without_their_plugin(weighed, plug, tmp_path, visit):
    plug()
    versestore.export(weighed, before := tmp_path / "before.jsonl")
    versestore.audit_sample(weighed, "weight", out=[path := tmp_path / "sheet.csv", tmp_path / "page.html"])
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": "ok"} for row in csv.DictReader(file)]
    assert sorted(row["word"] for row in rows) == sorted(spelt(weighed))
    next(row for row in rows if row["word"] == "ning").update(verdict="wrong", correction="no")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    versestore.audit_import(weighed, path)
    assert spelt(weighed, "line_no = 1 AND NOT heavy") == ["The", "ning", "the"]
    assert versestore.audit_report(weighed)["accuracy"].to_pylist() == [pytest.approx(13 / 14)]
    page = visit(tmp_path / "page.html")
    page.fill("#reviewer", "Ann")
    page.keyboard.press("Enter")
    assert page.inner_text("mark") == rows[0]["word"]
    plug([WEIGHT])
    versestore.export(weighed, before)
    differing = versestore.audit_compare(weighed, before, "weight", table="disagreements")
    assert differing.select(["word", "value", "reference"]).to_pylist() == [
        {"word": "ning", "value": "yes", "reference": "no"}
    ]


def test_exports_keep_every_syllable(weighed, tmp_path):
    for suffix in ("jsonl", "xml", "parquet"):
        versestore.export(weighed, path := tmp_path / f"out.{suffix}")
        with versestore.Store() as other:
            versestore.ingest(other, [path])
            assert other.rows("FROM syllables ORDER BY ALL") == weighed.rows("FROM syllables ORDER BY ALL")
    versestore.export(weighed, path := tmp_path / "out.conllu")
    assert "# heavy = [false,true,true," in path.read_text(encoding="utf-8")


def test_a_corpus_s_own_syllables_get_their_letters(make_store):
    own = {
        "forms": [["O", "fire"]],
        "syllable_tokens": [[1, 2, 2]],
        "nuclei": [["o", "aɪ", "ə"]],
        "codas": [["", "", "r"]],
    }
    with versestore.open_store(make_store({"text": "O fire", "annotation": own})) as store:
        assert len(spelt(store)) == 3
        assert "".join(spelt(store)) == "Ofire"
        assert store.value("SELECT tagger FROM sources WHERE layer = 'syllables'") == "corpus"


def test_the_syllables_of_a_released_store_get_their_letters_as_it_is_upgraded(tmp_path):
    ZipFile(Path(__file__).parents[1] / "formats" / "store2-model2.zip").extract("store.duckdb", tmp_path)
    with versestore.open_store(tmp_path / "store.duckdb", write=True) as store:
        assert store.rows("""
            SELECT DISTINCT word = string_agg(text[char_start + 1:char_end], '' ORDER BY syllable_no)
            FROM syllables JOIN _lines USING (poem_id, line_no) GROUP BY poem_id, line_no, token_no, word
        """) == [(True,)]
