"""Each family against counts worked out on the tiny poem of conftest.py."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore import VersestoreError
from versestore.stylometry.features import ranges
from versestore.stylometry.features.counting import count
from versestore.stylometry.features.families import built_in, parse_features
from versestore.stylometry.features.selection import select_lines

# Lines 1 and 3 rhyme, and 2, 4 and 5, of which 2 and 5 end in the same word: the pairs are 1-3, 2-4 and 4-5.
EXPECTED = {
    "rhythm_ngrams": {
        "2": {"I2f 1:01": 2, "I2f 2:10": 1, "I2f 3:01": 1, "I2f 4:10": 1, "I2f 2:11": 1, "I2f 3:10": 1,
              "I1m 1:11": 1, "I1m 1:01": 2},
        "3": {"I2f 1:010": 1, "I2f 2:101": 1, "I2f 3:010": 1, "I2f 1:011": 1, "I2f 2:110": 1},
        "4": {"I2f 1:0101": 1, "I2f 2:1010": 1, "I2f 1:0110": 1},
    },
    "rhythm_types": {"": {"I2 01010": 1, "I1 11": 1, "I2 0110": 1, "I1 01": 2}},
    "rhyme_length": {"": {"f 2 ~ 3": 1, "m 1 ~ 1": 2}},
    "rhyme_stress": {"": {"f 1 ~ 1": 1, "m 0 ~ 0": 2}},
    "rhyme_pos": {"": {"f NOUN ~ NOUN": 1, "m ADJ ~ NOUN": 2}},
    "rhyme_sounds": {
        "1": {"f ∅ ~ ∅": 1, "m t ~ t": 2},
        "2": {"f ə ~ ə": 1, "m aɪ ~ aɪ": 2},
        "3": {"f t ~ t": 1},
        "4": {"f ɔː ~ ɔː": 1},
    },
    "sounds": {"": {"ð": 2, "ə": 5, "ɹ": 2, "ɪ": 3, "v": 1, "z": 3, "d": 1, "ɔː": 2, "t": 6, "s": 2, "ŋ": 1, "n": 2,
                    "aɪ": 3, "ɒ": 1, "l": 1, "w": 1, "b": 1, "əʊ": 1}},
    "word": {"": {"the": 2, "river's": 1, "daughter": 1, "sings": 1, "night": 2, "saltwater": 1, "is": 1, "bright": 1,
                  "o": 1}},
    "lemma": {"": {"the": 2, "river": 1, "daughter": 1, "sing": 1, "night": 2, "saltwater": 1, "be": 1, "bright": 1,
                   "o": 1}},
    "pos_ngrams": {
        "1": {"DET": 2, "NOUN": 5, "VERB": 1, "AUX": 1, "ADJ": 1, "INTJ": 1},
        "2": {"DET NOUN": 2, "NOUN NOUN": 1, "VERB NOUN": 1, "AUX ADJ": 1, "INTJ NOUN": 1},
        "3": {"DET NOUN NOUN": 1},
    },
    "punctuation": {"": {",": 2, '"': 2, "!": 1, "-": 1, ".": 1, ', "': 1, '" !': 1, '! "': 1, ', " !': 1, '" ! "': 1}},
    "line_end_punctuation": {"": {",": 1, "!": 1, "none": 1, "-": 1, ".": 1}},
    "word_boundaries": {"": {"I2f 1": 2, "I2f 3": 1, "I1m 1": 3}},
}  # fmt: skip
LAST_LINES = {
    "char2": "_i|is|s_|_b|br|ri|ig|gh|ht|t_|_o|o_|_n|ni|ig|gh|ht|t_",
    "char3": "_is|is_|s_b|_br|bri|rig|igh|ght|ht_|_o_|o_n|_ni|nig|igh|ght|ht_",
    "char4": "_is_|is_b|s_br|_bri|brig|righ|ight|ght_|_o_n|o_ni|_nig|nigh|ight|ght_",
    "delexicalised": "be|POS_ADJ|-|be POS_ADJ|POS_ADJ -|be POS_ADJ -|o|POS_NOUN|.|o POS_NOUN|POS_NOUN .|o POS_NOUN .",
}


def counted(store, family, lines=slice(None), poem_ids=(1,)):
    counts = count(store, select_lines(store, poem_ids), [family])
    parts = {}
    for row, total in zip(counts.features.to_pylist(), counts.matrix[lines].sum(axis=0), strict=True):
        if total:
            parts.setdefault(row["part"], {})[row["feature"]] = total
    return parts


@pytest.mark.parametrize("family", EXPECTED)
def test_counts_of_the_whole_poem(tiny, family):
    assert counted(tiny, family) == EXPECTED[family]


@pytest.mark.parametrize("family", LAST_LINES)
def test_counts_of_the_last_two_lines(tiny, family):
    assert counted(tiny, family, slice(3, 5)) == {"": Counter(LAST_LINES[family].split("|"))}


def test_a_rhyme_counts_for_its_earlier_line(tiny):
    assert count(tiny, select_lines(tiny, [1]), ["rhyme_pos"]).matrix.sum(axis=1).tolist() == [1, 1, 0, 1, 0]


def test_the_view_and_the_matrix_agree_on_every_family(tiny):
    counts = count(tiny, select_lines(tiny, [1]), list(built_in()))
    features, cells = counts.features.to_pylist(), counts.matrix.todok().items()
    from_matrix = {(*features[column].values(), row + 1): number for (row, column), number in cells}
    assert Counter(tiny.rows("SELECT family, part, feature, line_no FROM feature_lines")) == from_matrix


def test_typography_makes_no_difference(make_store):
    plain = "\"O'er the hill,\" she sang -- and then...\nThe caf\u00e9 closed; 'Come back again!'"
    styled = "„O’er the  hill,“ she sang — and then…\nTHE\u00a0cafe\u0301 closed; ‘Come back again!’"
    with versestore.open_store(make_store(plain, styled)) as store:
        for family in ("word", "char3", "punctuation", "line_end_punctuation"):
            assert counted(store, family, poem_ids=[1]) == counted(store, family, poem_ids=[2]), family


def test_other_alphabets_and_lines_with_no_word(make_store):
    with versestore.open_store(make_store("Λόγος καὶ ΛΌΓΟΣ\n* * *\nтихий Дом")) as store:
        assert counted(store, "word") == {"": {"λόγοσ": 2, "καὶ": 1, "тихий": 1, "дом": 1}}
        assert count(store, select_lines(store, [1]), list(built_in())).matrix.shape[0] == 3


def test_ranges_and_threads_make_no_difference(make_store, monkeypatch):
    poems = [f"the {word} is near\nthe {word} is here" for word in ("cat", "dog", "owl", "eel", "ant")]
    with versestore.open_store(make_store(*poems)) as store:
        whole = count(store, select_lines(store, [5, 1, 2, 4]), parse_features(store, "versification,word"))
        monkeypatch.setattr(ranges, "RANGE_LINES", 3)
        divided = count(store, select_lines(store, [1, 2, 4, 5]), parse_features(store, "versification,word"))
    assert (whole.matrix != divided.matrix).nnz == 0
    assert whole.features == divided.features
    assert "owl" not in whole.features["feature"].to_pylist()


def test_lists_of_features(tiny):
    def tops(text, metre=None):
        return {family.name: top for family, top in parse_features(tiny, text, metre)}

    assert tops(" Lemma : 50, word,char2:all,") == {"lemma": 50, "word": 500, "char2": None}
    assert tops("versification")["sounds"] == 30 and "rhythm_types" not in tops("versification")
    assert tops("versification", "F")["rhythm_types"] == 100 and "rhythm_ngrams" not in tops("versification", "F")


@pytest.mark.parametrize("text", ["", "lemma:0", "lemma:-1", "lemma:many", "lemmas", "lemma;word"])
def test_bad_lists_of_features(tiny, text):
    with pytest.raises(VersestoreError):
        parse_features(tiny, text)


@given(st.text("lemaword:,015' ٣²", max_size=12))
def test_any_list_is_read_or_refused(tiny, text):
    try:
        assert all(top is None or top > 0 for _, top in parse_features(tiny, text))
    except VersestoreError as error:
        assert "famil" in str(error)


def test_some_lines_count_as_they_do_among_all(make_store, monkeypatch):
    ends = ["near", "gone", "here", "on", "red", "blue", "green", "white", "black", "grey", "pink", "brown"]
    poems = ["\n".join(f"the {word} is {end}," for end in ends) for word in "abc"]
    monkeypatch.setattr(ranges, "LOOK_AHEAD", 8)
    with versestore.open_store(make_store(*poems)) as store:
        lines, families, rows = select_lines(store, [1, 2, 3]), list(built_in()), [0, 1, 26]
        whole, some = count(store, lines, families), count(store, lines.take(rows), families)
        spans = count(store, lines, families, [np.array(rows), np.array([1, 1])])
    used = whole.matrix[rows].sum(axis=0) > 0
    assert some.features == spans.features == whole.features.filter(used)
    assert np.array_equal(some.matrix.toarray(), whole.matrix[rows].toarray()[:, used])
    assert np.array_equal(spans.matrix.toarray(), [[1, 1, 1], [0, 2, 0]] @ some.matrix.toarray())


@given(st.lists(st.text("aÉſς'’`\"-—.…, \u00ad", max_size=3), max_size=5))
def test_the_quick_ways_to_plain_text_agree_with_the_slow(tiny, forms):
    """A soft hyphen changes nothing, but sends a text the slow way."""
    query = "SELECT plain_line($1::VARCHAR[]), [plain_word(form) FOR form IN $1::VARCHAR[]]"
    assert tiny.rows(query, [forms]) == tiny.rows(query, [[form + "\u00ad" for form in forms]])
