"""What editors and printers add changes nothing. The verse is model-written."""

import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore.plugin import find_language
from versestore_plugins.engines.espeak.words import pronounce
from versestore_plugins.engines.tokens import split_lines
from versestore_plugins.sounds.phonemes import is_fixed, syllables

POEMS = {
    "cs": "Vítr běží přes pole,\nslunce svítí v údolí,\nvoda zpívá u mlýna,\nvečer tiše usíná.",
    "de": "Der Abend legt sich leise auf die Felder,\nDie Vögel ziehen müde in die Wälder.",
    "en": "The morning opens slowly on the hill,\nA heron waits beside the broken mill.",
    "es": "la aurora enciende el agua del estanque\ny cantan a la tarde los pastores",
}
LAYERS = ("stress", "pos", "rhyme")
INSIDE = ["{0}[{1}]{2}", "[{0}]{1}{2}", "{0}{1}[{2}]", "{0}⟨{1}⟩{2}", "{0}<{1}>{2}", "{0}({1}){2}"]
INSIDE += ["{0}|{1}|{2}", "{0}·{1}{2}", "{0}\u00ad{1}{2}", "{0}{1}\u00ad {2}", "{0}{1}¬ {2}"]
BESIDE = ["{0}{1}{2}" + note for note in ("[1]", "[B]", "¹²", "(3)", "*", " [14]", " |")] + [
    "[{0}{1}{2}]",
    "¶ {0}{1}{2}",
]


def speech(rows):
    """What each line says of its words, whichever tokens they are."""
    for row in rows:
        words = [at for at, sounds in enumerate(row["phonemes"]) if sounds]
        yield [[row[name][at] for at in words] for name in ("phonemes", "upos", "lemmas")]
        yield [words.index(number - 1) for number in row["syllable_tokens"]]
        yield [row[name] for name in ("stress", "metre", "beats", "confidence", "rhyme_group", "nuclei")]


@pytest.mark.parametrize("lang", POEMS)
def test_marks_change_no_word_and_no_scansion(tagged, lang):
    def marked(word, shape):
        return shape.format(word[0], word[1], word[2:]) if len(word) > 3 and word.isalpha() else word

    lines = [line.split() for line in POEMS[lang].split("\n")]
    editions = ["\n".join(" ".join(marked(w, shape) for w in line) for line in lines) for shape in INSIDE + BESIDE]
    clean, rows = tagged(lang, POEMS[lang], layers=LAYERS), tagged(lang, *editions, layers=LAYERS)
    for number, shape in enumerate(INSIDE + BESIDE):
        assert list(speech(row for row in rows if row["poem_id"] == number)) == list(speech(clean)), shape


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("las pla[n]tas q[ue] c[re]ce[n]", "las pla[n]tas q[ue] c[re]ce[n]"),
        ("the mil[…]er[1], […] and ●●ll", "the mil[…]er [1] , […] and ●●ll"),
        ("a man(alas)is [very ol]d²", "a man ( alas ) is [ very ol]d ²"),
    ],
)
def test_tokens(line, tokens):
    assert split_lines([line], "en").to_pylist() == [tokens.split()]


@given(st.lists(st.text("aB1 [](){}|…●¬\u00ad²'.", max_size=12), max_size=4))
def test_no_mark_is_lost(lines):
    for line, forms in zip(lines, split_lines(lines, "en").to_pylist(), strict=True):
        assert "".join(forms).replace(" ", "") == line.replace(" ", "")
        assert all(form.strip() == form != "" and form in line for form in forms)


def test_old_spanish_accents_are_not_spoken(tagged):
    modern = "y cantan a la tarde los pastores\no bajan a la fuente del camino"
    old = modern.replace(" a ", " á ").replace("\no ", "\nó ")
    assert list(speech(tagged("es", old, layers=LAYERS))) == list(speech(tagged("es", modern, layers=LAYERS)))


@pytest.mark.parametrize("letter", "നაαאβ")
def test_a_foreign_letter_fits_the_metre(tagged, letter):
    *_, row = tagged("en", f"{POEMS['en']}\nShe drew the mark {letter} upon the wall")
    assert (row["metre"], len(row["stress"])) == ("I5", 10)
    assert row["confidence"] <= 0.5


def test_stray_letters_are_not_named():
    assert pronounce(["hоme", "ʋenus", "ō"], "en") == pronounce(["home", "venus", "o"], "en")


@pytest.mark.parametrize(
    ("lang", "word", "pattern"),
    [
        ("ru", "до\u0301рога", "100"),
        ("ru", "доро\u0301га", "010"),
        ("ru", "Дорога\u0301", "001"),
        ("ru", "война\u0300", "01"),
        ("en", "aspéct", "01"),
        ("en", "cóntent", "10"),
        ("en", "ánd", "1"),
        ("de", "úmfahren", "100"),
        ("de", "übersétzen", "0010"),
    ],
)
def test_a_written_mark_decides_the_stress(lang, word, pattern):
    (sounds,) = pronounce([word], lang)
    assert is_fixed(sounds)
    assert "".join("01"[syllable.stress == 1] for syllable in syllables(sounds)) == pattern


def test_a_stress_mark_changes_no_lemma_and_other_accents_are_none(tagged):
    assert tagged("ru", "доро\u0301гами", layers=["lemma"])[0]["lemmas"] == ["дорога"]
    assert tagged("en", "shéer delíghts", layers=["lemma"])[0]["lemmas"] == ["sheer", "delight"]
    assert not any(map(is_fixed, pronounce(["belovéd", "café", "thée"], "en") + pronounce(["más"], "es")))
    assert len(set(find_language("en").spelling_keys(["plants", "pla[n]ts", "plánts", "Plants1"]))) == 1


def test_a_gap_lowers_its_line_s_confidence(tagged):
    whole, damaged = tagged("en", POEMS["en"].replace("broken", "bro[…]en"))
    assert whole["confidence"] > 0.8 > 0.5 >= damaged["confidence"]


NONSENSE = {
    "another language": POEMS["de"],
    "spaced": " ".join(POEMS["es"]),
    "hyphenated": "la au-ro-ra en-cien-de el a-gua del es-tan-que\ny can-tan a la tar-de los pas-to-res",
    "ciphered": POEMS["es"].translate(str.maketrans("aeioulnrst", "eiouatslnr")),
}


def test_nonsense_gets_no_confidence_and_a_message(make_store, caplog):
    poems = [{"id": name, "text": "\n".join([text] * 4)} for name, text in {**NONSENSE, "sense": POEMS["es"]}.items()]
    with caplog.at_level(logging.WARNING):
        store = make_store(*poems, lang="es")
    query = "SELECT source_id FROM lines JOIN poems USING (poem_id) GROUP BY 1 HAVING max(confidence) > 0"
    assert versestore.sql(store, query)[0].to_pylist() == ["sense"]
    assert "few of the words of 4 poem(s)" in caplog.text
