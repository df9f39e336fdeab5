"""The lines are by Roman poets unless a test says otherwise, and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import versestore
from versestore.plugin import find_language

PROEM = "Arma virumque cano, Troiae qui primus ab oris\nItaliam fato profugus Laviniaque venit"
ALCAIC = "Vides ut alta stet nive candidum\nSoracte nec iam sustineant onus\nsilvae laborantes geluque\n"
ALCAIC += "flumina constiterint acuto?"


def quantity(feet):
    return feet.replace(" ", "").replace("D", "100").replace("S", "11")


@pytest.mark.parametrize(
    ("licence", "line", "feet"),
    [
        ("elision", "monstrum horrendum, informe, ingens, cui lumen ademptum", "SSSSDS"),
        ("prodelision", "tempus abire tibi est, ne potum largius aequo", "DDSSDS"),
        ("hiatus", "et sucus pecori et lac subducitur agnis", "SDSSDS"),
        ("hiatus", "o et de Latia, o et de gente Sabina", "SDSSDS"),
        ("correption", "ter sunt conati imponere Pelio Ossam", "SSSDDS"),
        ("synizesis", "seu lento fuerint alvearia vimine texta", "SDSDDS"),
        ("synizesis", "deinde satis fluvium inducit rivosque sequentis", "DDSSDS"),
        ("i as a consonant", "aedificant sectaque intexunt abiete costas", "DSSSDS"),
        ("u as a consonant", "genua labant, vastos quatit aeger anhelitus artus", "DSDDDS"),
        ("mute and liquid", "et primo similis volucri, mox vera volucris", "SDDSDS"),
        ("a lengthened syllable", "omnia vincit Amor: et nos cedamus Amori", "DDSSDS"),
        ("a spondaic line", "cara deum suboles, magnum Iovis incrementum", "DDSDSS"),
        ("an unsounded s", "tum lateralis dolor, certissimus nuntius mortis", "DDSDDS"),
    ],
)
def test_licences(tagged, licence, line, feet):
    assert tagged("la", f"{PROEM}\n{line}")[-1]["quantity"] == quantity(feet)


def test_a_hypermetric_syllable_stays_in_its_line(tagged):
    first, _ = tagged("la", "iactemur doceas: ignari hominumque locorumque\nerramus vento huc vastis et fluctibus acti")
    assert (first["metre"], first["quantity"], first["ending"]) == ("hexameter", quantity("SDSDDS1"), "d")


@pytest.mark.parametrize(
    ("poem", "metres", "form"),
    [
        (
            "Vivamus, mea Lesbia, atque amemus,\nrumoresque senum severiorum",
            "hendecasyllable hendecasyllable",
            "hendecasyllables",
        ),
        (ALCAIC, "alcaic-hendecasyllable alcaic-hendecasyllable alcaic-enneasyllable alcaic-decasyllable", "alcaic"),
        (
            "Quis multa gracilis te puer in rosa\nperfusus liquidis urget odoribus\ngrato, Pyrrha, sub antro?\n"
            "cui flavam religas comam",
            "asclepiad asclepiad pherecratean glyconic",
            "asclepiad stanza",
        ),
        (
            "Beatus ille qui procul negotiis,\nut prisca gens mortalium",
            "iambic-trimeter iambic-dimeter",
            "iambic couplets",
        ),
        (
            "Soror Tonantis (hoc enim solum mihi\nnomen relictum est) semper alienum Iovem",
            "iambic-trimeter iambic-trimeter",
            "iambic trimeters",
        ),
        (
            "Miser Catulle, desinas ineptire,\net quod vides perisse perditum ducas",
            "choliambic choliambic",
            "choliambics",
        ),
        (
            "Comoedi tres sunt, sed amat tua Paula, Luperce,\nquattuor: et κωφὸν Paula πρόσωπον amat.",
            "hexameter pentameter",
            "elegiac distichs",
        ),
    ],
)
def test_metres_and_forms(tagged, poem, metres, form):
    rows = tagged("la", poem, layers=("stress", "forms"))
    assert ([row["metre"] for row in rows], rows[0]["form"]) == (metres.split(), form)


def test_verse_that_goes_by_accent_has_no_quantity_and_no_elision(tagged):
    rows = tagged("la", "Dies irae, dies illa\nsolvet saeclum in favilla\nteste David cum Sibylla")
    assert {(row["metre"], row["quantity"], len(row["stress"])) for row in rows} == {("F", None, 8)}


@pytest.mark.parametrize(
    "edition",
    [
        "Arma uirumque cano, Troiae qui primus ab oris\nItaliam fato profugus Lauiniaque uenit",
        "ARMA VIRVMQVE CANO TROIAE QVI PRIMVS AB ORIS\nITALIAM FATO PROFVGVS LAVINIAQVE VENIT",
        "Arma virumque cano, Trojæ qui primus ab oris 5\nIta[l]iam fato profugus Laviniaque venit",
        "Arma virumque canō, Trōiae quī prīmus ab ōrīs\nĪtaliam fātō profugus Lāvīniaque vēnit",
    ],
)
def test_editions_scan_alike(tagged, edition):
    def scanned(text):
        return [(row["quantity"], row["stress"]) for row in tagged("la", text)]

    assert scanned(edition) == scanned(PROEM)


def test_a_mark_of_length_or_a_listed_pronunciation_settles_a_doubt(tagged):
    """The names are made up."""
    line = "Zumilo Zamulo tum bellatoribus ingens"
    for first, feet in (("Zūmĭlŏ Zāmūlō tum", "DSS"), ("Zūmīlō Zămŭlō tum", "SDS")):
        assert tagged("la", f"{first} bellatoribus ingens")[0]["quantity"] == quantity(feet + "SDS")
    for listed, feet in (({"zumilo": "z ˈˈuː m i l o"}, "DSS"), ({"zumilo": "z uː m ˈˈiː l oː"}, "SDS")):
        assert tagged("la", line, pronunciations=listed)[0]["quantity"] == quantity(feet + "SDS")


def test_confidence_falls_with_doubt_and_damage(tagged):
    sure, _, doubtful, damaged = tagged("la", f"{PROEM}\nZatoma Bedoca tum bellatoribus ingens\nmulta quoque et […]")
    assert sure["confidence"] > 0.95 > doubtful["confidence"] > damaged["confidence"]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("aeiouymqvhstr æēë,'*θ", min_size=1, max_size=90).filter(str.strip), min_size=1, max_size=4))
def test_any_poem_has_columns_of_one_length_whatever_its_batch(tagged, lines):
    poem = "\n".join(lines)
    rows, columns = tagged("la", poem), ("stress", "beats", "syllable_tokens", "nuclei", "codas")
    for row in rows:
        assert len({len(row[name] or "") for name in columns} | {len(row["quantity"] or row["stress"] or "")}) == 1
    for row, other in zip(rows, tagged("la", PROEM, poem, "est in")[2:], strict=False):
        assert [row[name] for name in columns] == [other[name] for name in columns]


@pytest.mark.parametrize(
    "spellings", ["uirum virum vīrum", "iam jam", "adfert affert", "inpius impius", "volnus uulnus", "cæli caeli"]
)
def test_spellings_share_a_key(spellings):
    assert len(set(find_language("la").spelling_keys(spellings.split()))) == 1


def test_other_words_keep_their_own_keys():
    words = ["cum", "quem", "suos", "suus", "nam", "nanque", "at", "ad", "ac", "atque", "et", "quae", "que"]
    assert len(set(find_language("la").spelling_keys(words))) == len(words)


@pytest.mark.parametrize(
    "case",
    [
        "amata VERB amo",
        "missis VERB mitto",
        "sequentem VERB sequor",
        "altior ADJ altus",
        "melius ADJ bonus",
        "oribus NOUN os",
        "siluisque NOUN silva",
        "inposuit VERB impono",
        "uento NOUN ventus",
        "iouis PROPN iuppiter",
    ],
)
def test_the_dictionary_works_out_what_a_form_is(case):
    word, tag, lemma = case.split()
    assert find_language("la").rules("dictionary").lemmas(word)[tag] == lemma


def test_families_and_a_corrected_quantity(make_store):
    couplet = "Odi et amo. quare id faciam, fortasse requiris?\nnescio, sed fieri sentio et excrucior."
    expected = {
        "foot_patterns": ["DSDS", "DD"],
        "feet": ["1 –⏑⏑, 2 ––, 3 –⏑⏑, 4 ––, 5 –⏑⏑", "1 –⏑⏑, 2 –⏑⏑, 3 –, 4 –⏑⏑, 5 –⏑⏑"],
        "word_ends": ["1a, 1b, 2a, 2c, 3a, 4a, 5b", "1c, 2a, 3a, 4b, 4c"],
        "elisions": ["1b, 3a", "4c"],
        "accent_clashes": [
            "1 match, 2 clash, 3 match, 4 clash, 5 match, 6 match",
            "1 match, 2 clash, 3 clash, 4 match, 5 clash, 6 clash",
        ],
        "cadences": ["2+3", "4"],
    }
    query = """SELECT family, list(features ORDER BY line_no) FROM (
        SELECT family, line_no, string_agg(feature, ', ' ORDER BY feature) AS features FROM feature_lines
        WHERE poem_id = 1 AND family IN (SELECT unnest(?)) GROUP BY ALL) GROUP BY ALL"""
    path = make_store(couplet, "Zumilo Zamulo tum bellatoribus ingens", lang="la")
    with versestore.open_store(path) as store:
        assert dict(store.rows(query, [list(expected)])) == expected
    for feet, stress in (("DSSSDS", "10001010010010"), ("SDSSDS", "01010010010010")):
        versestore.correct(path, "p2", 1, "quantity", quantity(feet))
        versestore.annotate(path)
        row = versestore.sql(path, "SELECT metre, stress, beats FROM lines WHERE poem_id = 2").to_pylist()[0]
        assert row == {"metre": "hexameter", "stress": stress, "beats": feet.replace("D", "100").replace("S", "10")}


def test_lines_are_chosen_by_the_name_of_their_metre(tmp_path):
    store = tmp_path / "odes.duckdb"
    (tmp_path / "soracte.txt").write_text(ALCAIC, encoding="utf-8")
    versestore.ingest(store, tmp_path / "soracte.txt", lang="la")
    versestore.annotate(store, jobs=1)
    assert versestore.search(store, "metre:alcaic-hendecasyllable")["line_no"].to_pylist() == [1, 2]
    assert not len(versestore.search(store, "metre:hendecasyllable|asclepiad"))
    with pytest.raises(versestore.VersestoreError, match="Cannot read the metre"):
        versestore.search(store, "metre:alcaick")
