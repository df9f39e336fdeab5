"""The verse here is model-written."""

import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore.plugin import Context, VersestoreError
from versestore_plugins.engines.accentual import AccentualTagger
from versestore_plugins.engines.espeak import EspeakTagger
from versestore_plugins.engines.tokens import Tokeniser

BLANK = """The morning opens slowly on the hill,
And all the valley wakens into sound;
A heron waits beside the broken mill,
And yellow leaves are scattered on the ground."""
GERMAN_IAMBS = """Der Abend legt sich leise auf die Felder,
Die Vögel ziehen müde in die Wälder,
Und über allen Dächern steht der Rauch."""
GERMAN_DACTYLS = """Über die Berge und über die Hügel
Tragen die Winde die silbernen Flügel,
Bringen den Tälern den goldenen Tag."""
CZECH_TROCHEES = """Vítr běží přes pole,
slunce svítí v údolí,
voda zpívá u mlýna,
večer tiše usíná."""
CZECH_IAMBS = """Když večer padá na ztemnělé stráně,
tu slyším zvony z údolí zas znít,
a tichá řeka odnáší své vlny."""


def prepared(lang, *poems):
    rows = []
    for poem_id, poem in enumerate(poems):
        lines = [(no, text) for no, stanza in enumerate(poem.split("\n\n"), 1) for text in stanza.split("\n")]
        rows += [
            {"poem_id": poem_id, "line_no": line_no, "stanza_no": stanza_no, "text": text}
            for line_no, (stanza_no, text) in enumerate(lines, 1)
        ]
    lines = pa.Table.from_pylist(rows)
    for tagger, column in ((Tokeniser(), "forms"), (EspeakTagger(), "phonemes")):
        lines = lines.append_column(column, tagger.tag(lines, Context(lang))[column])
    return lines


def scan(lang, *poems, stress=None, **settings):
    lines = prepared(lang, *poems)
    if stress:
        lines = lines.append_column("stress", pa.array(stress, pa.string()))
    return AccentualTagger().tag(lines, Context(lang, settings)).to_pylist()


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize(
    ("lang", "poem", "metres"),
    [
        ("en", BLANK, "I5 I5 I5 I5"),
        ("en", "Little river, softly flowing,\nTell me where your waves are going.", "T4 T4"),
        (
            "en",
            "At the end of the day, when the harbour is still,\nAnd the light of the moon is asleep on the hill,",
            "An4 An4",
        ),
        ("en", "The morning opens slowly on the hill", "I5"),
        ("de", GERMAN_IAMBS, "I5 I5 I5"),
        ("de", GERMAN_DACTYLS, "D4 D4 D4"),
        ("de", "Wir wandern am Morgen durch blühende Auen,\nUm oben vom Gipfel die Täler zu schauen.", "A4 A4"),
        ("de", "Leise fallen alle Blätter", "T4"),
        (
            "de",
            "Langsam steiget der Mond empor an den schweigenden Bergen,\n"
            "Und in dem silbernen Tal schlummert das müde Gehöft.\n"
            "Drunten rauschet der Bach und treibet die Räder der Mühle,\n"
            "Aber der Müller im Haus träumet von goldenem Korn.",
            "hexameter pentameter hexameter pentameter",
        ),
        (
            "de",
            "Es wehen die kalten Winde,\nDer Regen fällt auf das Dach,\nIm Garten zittert die Linde,\n"
            "Und ich bin noch immer wach.\n\nDie Wolken ziehen vorüber,\nDer Morgen ist grau und kalt,\n"
            "Die Lampe wird immer trüber,\nEs rauscht der verlassene Wald.",
            "F F F F F F F F",
        ),
        ("cs", CZECH_TROCHEES, "T4 T4 T4 T4"),
        ("cs", CZECH_IAMBS, "I5 I5 I5"),
        (
            "cs",
            "Daleko za lesem zpívají ptáci,\nsedláci z polí se k večeru vrací,\nnad řekou bělavá mlha se ztrácí.",
            "D4 D4 D4",
        ),
    ],
)
def test_metres(lang, poem, metres):
    assert column(scan(lang, poem), "metre") == metres.split()


@pytest.mark.parametrize(
    ("lang", "poem", "line", "stress", "beats"),
    [
        ("en", BLANK, "Under the bridge the water murmurs still", "1001010101", "0101010101"),
        ("de", GERMAN_IAMBS, "Leise verklingt im Tal der letzte Ton", "1001010101", "1001010101"),
        ("cs", CZECH_IAMBS, "Daleko v polích dohasíná den", "1001010001", "0101010101"),
    ],
)
def test_an_iambic_line_that_opens_with_a_trochee_is_iambic(lang, poem, line, stress, beats):
    for text in (f"{poem}\n{line}", line):
        last = scan(lang, text)[-1]
        assert (last["metre"], last["stress"], last["beats"], last["ending"]) == ("I5", stress, beats, "m")


def test_a_poem_may_change_its_metre():
    assert column(scan("de", f"{GERMAN_IAMBS}\n\n{GERMAN_DACTYLS}"), "metre") == ["I5"] * 3 + ["D4"] * 3


def test_short_lines_in_blank_verse_are_iambic():
    rows = scan("en", f"{BLANK}\nMy lord?\nI will not hear of it.\n{BLANK}")
    assert column(rows, "metre")[3:7] == ["I5", "I1", "I3", "I5"]


@pytest.mark.parametrize(
    ("line", "syllables"),
    [
        ("The wandering shepherd gathers in his sheep", 10),
        ("A radiant morning breaks upon the shore", 10),
        ("The winged horses thunder through the sky", 10),
        ("The sun of heaven sinks behind the wall", 10),
        ("The light of heaven is fading from the wall", 11),
        ("And o'er the field th' unwearied ploughman goes", 10),
    ],
)
def test_english_elision_and_expansion(line, syllables):
    last = scan("en", f"{BLANK}\n{line}")[-1]
    assert (last["metre"], len(last["stress"])) == ("I5", syllables)


def test_the_poem_decides_a_line_of_monosyllables():
    line = "Und ich bin nicht mehr bei dir"
    trochees = "Leise fallen alle Blätter,\nDunkel wird der kleine Garten,\nKälter wehen nun die Winde,"
    assert scan("de", f"{trochees}\n{line}")[-1]["beats"] == "1010101"
    dactyls = "Über die Berge dahin\nTragen die Winde den Sinn,\nWolken vergehen vor mir,"
    assert scan("de", f"{dactyls}\n{line}")[-1]["beats"] == "1001001"


def test_stress_is_the_rhythm_and_not_the_metre():
    row = scan("de", f"{GERMAN_IAMBS}\nDie wandernden Gestirne in der Nacht")[-1]
    assert (row["stress"], row["beats"]) == ("0100010001", "0101010101")
    assert scan("en", BLANK)[0]["stress"] == "0101010101"
    assert scan("en", BLANK, delivery="prose")[0]["stress"] == "0101010001"
    with pytest.raises(VersestoreError, match="prose, speech, recital"):
        AccentualTagger().configure("en", {"delivery": "loud"})


def test_czech_prepositions_take_the_stress_and_clitics_have_none():
    rows = scan("cs", "Na louce jsem ti zpíval\nv lese se pod skalou stmívá")
    assert column(rows, "stress") == ["1000010", "10010010"]
    assert rows[1]["syllable_tokens"] == [2, 2, 3, 4, 5, 5, 6, 6]


def test_endings():
    assert column(scan("de", GERMAN_IAMBS), "ending") == ["f", "f", "m"]
    poem = "Daleko za lesy zpívají,\nna horách ovečky hlídají,\npod oknem růžičky kvétají."
    assert column(scan("cs", poem), "ending") == ["d"] * 3


def test_numbers_beside_the_verse_are_not_scanned():
    lines = BLANK.split("\n")
    numbered = f"1 {lines[0]}\n{lines[1]} 2\n{lines[2]}3)\n{lines[3][:-1]} 15"
    assert column(scan("en", numbered), "stress") == column(scan("en", BLANK), "stress")


def test_confidence_is_lower_in_free_verse():
    free = "So it is that I go on\nand you, who were not there at all, may as well not ask"
    assert min(column(scan("en", BLANK), "confidence")) > 0.7 > max(column(scan("en", free), "confidence"))


def test_lines_without_a_syllable_and_overlong_lines():
    empty, long = scan("en", "* * *\n" + "the river " * 40)
    assert (empty["stress"], empty["metre"], empty["confidence"], empty["nuclei"]) == (None, None, None, [])
    assert (long["metre"], long["stress"]) == ("F", "010" * 40)
    assert scan("cs", "—")[0]["metre"] is None


def test_a_given_stress_changes_only_its_own_line():
    own = scan("en", BLANK)
    rows = scan("en", BLANK, stress=[own[0]["stress"], None, "1010101010", own[3]["stress"]])
    assert [rows[0], rows[1], rows[3]] == [own[0], own[1], own[3]]
    assert (rows[2]["metre"], rows[2]["beats"]) == ("T5", "1010101010")


def test_a_given_stress_chooses_the_syllables():
    poem = f"{BLANK}\nThe wandering shepherd gathers in his sheep"
    last = scan("en", poem, stress=[None] * 4 + ["01001010101"])[-1]
    assert (last["metre"], last["syllable_tokens"][:4]) == ("I5", [1, 2, 2, 2])


WORDS = [
    "the",
    "heaven",
    "winged",
    "Lilie",
    "ewige",
    "se",
    "v",
    "na",
    "naučil",
    "byl-li",
    ",",
    "—",
    "15",
    "λόγος",
    "th'",
]
LINES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join)
POEMS = st.lists(LINES, min_size=1, max_size=4).map("\n".join)
LANGS = st.sampled_from(["cs", "de", "en"])


@given(LANGS, POEMS, POEMS)
def test_layers_agree_in_length_and_ignore_other_poems(lang, poem, other):
    rows = scan(lang, poem)
    for row in rows:
        assert len({len(row[name] or "") for name in ("stress", "beats", "syllable_tokens", "nuclei", "codas")}) == 1
        assert row["stress"] is None or 0 <= row["confidence"] <= 1
    assert scan(lang, other, poem, other)[other.count("\n") + 1 :][: len(rows)] == rows


@given(LANGS, LINES, st.text("01", min_size=1, max_size=30))
def test_any_given_stress_is_fitted(lang, line, stress):
    (row,) = scan(lang, line, stress=[stress])
    assert (row["stress"], len(row["beats"])) == (stress, len(stress))
    assert len(row["nuclei"]) == (len(stress) if scan(lang, line)[0]["stress"] else 0)


@pytest.mark.parametrize("lang", ["cs", "de", "en"])
def test_conformance(lang):
    assert [row for row in versestore.check_tagger("accentual", lang).to_pylist() if not row["passed"]] == []


def test_the_users_pronunciations_win(make_store, tmp_path):
    store = make_store(BLANK, annotate=False)
    (tmp_path / "words.txt").write_text("morning 01\non 0\n")
    versestore.annotate(store, pronunciations=tmp_path / "words.txt")
    assert versestore.sql(store, "SELECT stress FROM lines WHERE line_no = 1")["stress"][0].as_py() == "0011010001"


@pytest.mark.parametrize(
    ("name", "floors"),
    [("stress-cs", {"stress": 0.975, "metre": 0.96}), ("beats-de", {"beats": 0.91}), ("stress-en", {"stress": 0.78})],
)
def test_gold_scores_hold(shared_data, name, floors):
    poems = [json.loads(row) for row in (shared_data("gold") / "gold" / f"{name}.jsonl").read_bytes().splitlines()]
    rows = scan(name[-2:], *(poem["text"].strip("\n") for poem in poems))
    for field, floor in floors.items():
        truths = [truth for poem in poems for truth in poem[field]]
        right = [row[field] == truth for row, truth in zip(rows, truths, strict=True) if truth is not None]
        assert sum(right) / len(right) >= floor


def test_an_empty_batch():
    assert AccentualTagger().tag(prepared("en", BLANK).slice(0, 0), Context("en")).num_rows == 0
