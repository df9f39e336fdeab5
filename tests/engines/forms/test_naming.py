import pytest
from hypothesis import given
from hypothesis import strategies as st

OTTAVA = "ABABABCC DEDEDEFF GHGHGHII"
LIRA = "S7 S11 S7 S7 S11"
FORMS = [
    ("en", "ABAB CDCD EFEF GG", "I5", "sonnet"),
    ("en", "ABAB BCBC CDCD EE", "I5", "sonnet"),
    ("es", "ABBA ABBA CDE CDE", "S11", "sonnet"),
    ("pl", "ABBA CDDC EEF GFG", "", "sonnet"),
    ("es", "ABBA ABBA CDE CDE EFF", "S11", "tailed sonnet"),
    ("en", "ABABCCDDEFFEGG", "I4", "onegin stanza"),
    ("en", OTTAVA, "I5", "ottava rima"),
    ("en", "ABABBCC DEDEEFF", "I5", "rhyme royal"),
    ("en", "ABABBCBCC DEDEEFEFF", "I5 " * 8 + "I6", "spenserian"),
    ("en", "ABA BCB CDC DED E", "I5", "terza rima"),
    ("en", "ABA BCB CDC DED EE", "I5", "terza rima"),
    ("en", "AABBCC DDDEEFFGG", "I5", "couplets"),
    ("en", "AAA BBB CCC", "I5", "tercet"),
    ("en", "------- -----------AA", "I5", "blank verse"),
    ("en", "-A-A BCBC -D-D", "I4 I3", "ballad"),
    ("en", "-A-A -B-B -C-C", "I4 I4 I4 I3", "quatrain"),
    ("en", "AABCCB DDEFFE GGHIIH", "I4", "sestet"),
    ("en", "ABABAB CDCDCD EFEFEF", "I3", "sestet"),
    ("en", "AAABAB CCCDCD", "I4 I4 I4 I2 I4 I2", "burns stanza"),
    ("en", "AABBA", "A3 A3 A2 An2 A3", "limerick"),
    ("cs", "A-A B-B", "I2 I5 I5", "ritornel"),
    ("de", "ABABCC- DEDEFF-", "I4 I3 I4 I3 I4 I4 I3", "luther stanza"),
    ("de", "AA -A -A -A -A", "T8", "ghazal"),
    ("it", "ABCABCCDDEE FGHFGHHIIJJ", "S7 S7 S11 S7 S7 S11 S7 S7 S11 S7 S11", "canzone"),
    ("it", "ABABABAB", "S11", "ottava siciliana"),
    ("de", "-- -- --", "hexameter pentameter", "elegiac distichs"),
    ("de", "-a-a -a-a -a-a -a-a", "T4", "romance"),
    ("de", "-A-A -A-A -A-A -A-A", "T4", "quatrain"),
    ("es", "-a-a -a-a -a-a -a", "S8", "romance"),
    ("es", "ABABB CDCDD", LIRA, "lira"),
    ("es", "ABBA CDCD EFFE", "S8", "redondilla"),
    ("es", "ABABA CDDCD EEFEF", "S8", "quintilla"),
    ("es", "ABBAACCDDC EFFEEGGHHG", "S8", "decima"),
    ("es", "ABABA CCDDC EFEFE GGHHG", "S8", "quintilla"),
    ("es", "-a-a -b-b", "S7 S5", "seguidilla"),
    ("es", "ABBACC-DEDEFFGG", "S11 S7 S7 S11 S11 S11 S7 S11 S7 S11 S11 S7 S7 S11 S11", "silva"),
    ("es", "ABCABCCDD EFGEFGGHH IJKIJKKLL", "S7 S7 S11", "estancia"),
    ("en", "---- ---- ----", "F", None),
    ("en", "---- ---- ---- ----", "I5 I5 I5 I2", None),
    ("en", "------------", "I4", None),
    ("en", "-AABBCCDD-", "I5", None),
    ("en", "ABBAC-CDDEFFE-GHGHH", "I5 I3 I4 I5 I2", None),
]


@pytest.mark.parametrize(("lang", "scheme", "metres", "form"), FORMS)
def test_a_form_is_named_with_or_without_stanza_breaks(sketch, named, lang, scheme, metres, form):
    for printed in (scheme, scheme.replace(" ", "")):
        assert set(named(sketch(printed, metres), lang)["form"]) == {form}, printed


@pytest.mark.parametrize(
    ("scheme", "words", "form"),
    [
        ("------ " * 6 + "---", "ABCDEF FAEBDC CFDABE ECBFAD DEACFB BDFECA ECA", "sestina"),
        ("ABA ABA ABA ABA ABA ABAA", "A?B ??A ??B ??A ??B ??AB", "villanelle"),
        ("ABBA ABAB ABBAA", "AB?? ??AB ????A", "rondel"),
        ("AABBA AABC AABBAC", "????? ???A ?????A", "rondeau"),
        ("ABAAABAB", "AB?A??AB", "triolet"),
        ("ABABBCBC " * 3 + "BCBC", "???????A " * 3 + "???A", "ballade"),
        ("ABAB BCBC CDCD DADA", "?A?B A?B? ???? ????", "quatrain"),
        ("ABAB BCBC CDCD DADA", "?A?B ACBD CEDF E?F?", "pantoum"),
    ],
)
def test_forms_with_repeated_words(sketch, named, scheme, words, form):
    assert named(sketch(scheme, words=words), "fr")["form"][0] == form
    assert named(sketch(scheme), "fr")["form"][0] in (None, "octave", "quatrain")


@pytest.mark.parametrize(
    ("scheme", "form"),
    [
        ("ABABABCCDED-DEFFGHGHGHII", "ottava rima"),
        ("ABABABCCDEDDEFFGHGHGHIIJKJKJKLLMNMNMNOOPQPQPQRRSTSTSTUU", "ottava rima"),
        ("#ABABABCC#DEDEDEFF#GHGHGHII", "ottava rima"),
        ("ABBAAB-ACDECDE", "sonnet"),
        ("-ABBAABBACDECDE", "sonnet"),
        ("ABABAB-- CDCDCD-- EFEFEF--", "octave"),
        ("ABABABCD CDEFEF GG", None),
        ("ABBA ABBA CDC DCD EFFE", "tailed sonnet"),
        ("AABBCCDDEEFFGG", "couplets"),
        ("AABB CCDD EEFF", "quatrain"),
    ],
)
def test_damage_is_allowed_but_a_standing_difference_is_not(sketch, named, scheme, form):
    assert named(sketch(scheme))["form"][0] == form


def test_stanzas_are_found_where_none_are_printed(sketch, named):
    found = named(sketch("#ABABBCDCDD#EFEFF", LIRA), "es")
    assert found["found_stanza"] == [None] + [1] * 5 + [2] * 5 + [None] + [3] * 5
    assert set(found["stanza_kind"]) == {"lira"}
    assert named(sketch("AABCCCBDDEFFFE"))["found_stanza"] == [1] * 7 + [2] * 7
    assert named(sketch("ABBAABBACDECDE"))["found_stanza"] == [1] * 4 + [2] * 4 + [3] * 3 + [4] * 3
    assert set(named(sketch("-" * 12))["found_stanza"]) == {None}


def test_each_stanza_of_a_mixed_poem_has_its_own_kind(sketch, named):
    found = named(sketch("ABABABCC DEED ------- FGFGGHH --"))
    assert set(found["form"]) == {None}
    assert list(dict.fromkeys(found["stanza_kind"])) == ["ottava rima", "quatrain", "blank verse", "rhyme royal", None]
    assert named(sketch("ABBA ABBA CDE CDE"))["stanza_kind"] == ["quatrain"] * 8 + ["tercet"] * 6


sketches = st.sampled_from([form[1:3] for form in FORMS]) | st.tuples(
    st.text("AABBCDa-# ", min_size=1, max_size=30).filter(str.strip), st.sampled_from(["I5", "S8", LIRA, ""])
)


@given(st.lists(sketches, min_size=2, max_size=4), st.sampled_from(["en", "es"]))
def test_a_poem_does_not_depend_on_its_batch(sketch, named, poems, lang):
    rows = [sketch(*poem, poem_id=number) for number, poem in enumerate(poems)]
    alone = [named(poem, lang) for poem in rows]
    together = named([row for poem in rows for row in poem], lang)
    assert together == {column: [value for poem in alone for value in poem[column]] for column in together}


def test_a_corpus_s_rhymes_of_no_stated_kind_are_not_taken_for_assonance(sketch, named):
    assert named([row | {"rhyme_kind": None} for row in sketch("-A-A " * 4, "T4")], "cs")["form"][0] == "quatrain"


def test_an_empty_batch(named):
    assert named([]) == {"form": [], "stanza_kind": [], "found_stanza": []}
