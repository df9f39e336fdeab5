import json
import random
from collections import Counter
from itertools import pairwise, product

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from versestore.plugin import LAYERS, Context, poem_offsets
from versestore_plugins.engines.rhyme import RhymeTagger
from versestore_plugins.engines.rhyme.endings import Endings

ENDS = ["día", "mía", "luna", "cuna", "pura", "prado", "lado", "campo", "mar", "sal", "y", "* * *", "", "12", "λόγος"]
stanzas = st.lists(st.sampled_from(ENDS) | st.text(max_size=6), min_size=1, max_size=8).map("/".join)
poems = st.lists(stanzas, min_size=1, max_size=4).map("|".join)


def tag(lines, lang="en"):
    return RhymeTagger().tag(lines, Context(lang))


@given(st.lists(poems, min_size=1, max_size=4), st.sampled_from(["es", "cs"]))
def test_groups_are_well_formed_and_independent_of_the_batch(batch, texts, lang):
    alone = [tag(batch(lang, text), lang).to_pylist() for text in texts]
    assert tag(batch(lang, *texts), lang).to_pylist() == [row for rows in alone for row in rows]
    for rows in alone:
        sizes = Counter(row["rhyme_group"] for row in rows if row["rhyme_group"] is not None)
        assert list(sizes) == list(range(1, len(sizes) + 1))
        assert 1 not in sizes.values()
        assert all((row["rhyme_group"] is None) == (row["rhyme_kind"] is None) for row in rows)


@pytest.mark.parametrize("lang", ["en", "es"])
@pytest.mark.parametrize(
    ("forms", "phonemes"), [([], []), (None, None), (["word"], [None]), (["v"], ["v"]), (["word"], [""])]
)
@pytest.mark.parametrize("size", [0, 1, 3])
def test_lines_without_a_syllable_rhyme_with_none(lang, forms, phonemes, size):
    strings = pa.list_(pa.string())
    numbers = pa.array([1] * size, pa.int32())
    columns = {"forms": pa.array([forms] * size, strings), "phonemes": pa.array([phonemes] * size, strings)}
    tagged = tag(
        pa.table({"poem_id": numbers, "stanza_no": numbers, "text": pa.array([""] * size, pa.string()), **columns}),
        lang,
    )
    assert tagged.schema == LAYERS["rhyme"].schema
    assert tagged["rhyme_group"].to_pylist() == [None] * size


def test_accents_tell_words_apart_but_capitals_and_punctuation_do_not(batch):
    schon, schoen, again = Endings(batch("de", "es ist schon / so schön / Schon!")).word
    assert schon == again != schoen


def test_a_very_long_poem(batch):
    couplets = "day / way / night / light / stone / bone / hill / mill / door / floor / deep / sleep"
    groups = tag(batch("en", "/".join([couplets] * 1700)))["rhyme_group"].to_pylist()
    assert groups == [line // 2 + 1 for line in range(20_400)]
    assert set(tag(batch("en", "/".join(["the rain"] * 20_000)))["rhyme_group"].to_pylist()) == {1}


def test_a_small_corpus_teaches_nothing(batch):
    assert RhymeTagger().fit(batch("en", "day / way"), Context("en")) == b""


def test_blank_verse_does_not_teach_that_nothing_rhymes(batch):
    chance = random.Random(1)
    words = ["".join(parts) for parts in product("bdlm", "aeiou", ["l", "r", "nt", "sk", "mp", "v", "t", "n"], "aeoi")]
    blank = batch("it", *("/".join(chance.choices(words, k=100)) for _ in range(100)))
    assert RhymeTagger().fit(blank, Context("it")) == b""


def test_a_corpus_teaches_the_endings_its_poets_pair(batch, scheme):
    """These poets rhyme -ina with -ota, which sound nothing alike."""
    chance, onsets = random.Random(1), ["b", "d", "f", "m", "p", "r", "t", "v"]
    endings = ["".join(parts) for parts in product("aeu", ["l", "r", "nt", "sk", "mp", "v"], "eoi")]

    def poem():
        couplets = [(ending, ending) for ending in chance.sample(endings, 11)]
        if chance.random() < 0.5:
            couplets.insert(chance.randrange(11), ("ina", "ota"))
        return "/".join(f"la {chance.choice(onsets)}{ending}" for couplet in couplets for ending in couplet)

    state = RhymeTagger().fit(batch("sk", *(poem() for _ in range(200))), Context("sk"))
    quatrain = "la sera / la nera / la mina / la nota"
    assert scheme("sk", quatrain) == "AA--"
    assert scheme("sk", quatrain, state) == "AABB"
    assert scheme("sk", "la sera / la nera / la mina / la luce", state) == "AA--"
    assert len(state) < 100_000


def test_a_store_gets_groups_kinds_and_stanza_schemes(make_store):
    store = make_store(
        "We shut the gate\nand climbed the hill\nthe hour was late\nthe air was still\n\nAnd that was that"
    )
    with duckdb.connect(store, read_only=True) as connection:
        assert connection.sql("SELECT scheme FROM stanzas ORDER BY stanza_no").fetchall() == [("ABAB",), ("-",)]
        rows = connection.sql("SELECT rhyme_group, rhyme_kind FROM lines ORDER BY line_no").fetchall()
    assert rows == [(1, "full"), (2, "full"), (1, "full"), (2, "full"), (None, None)]


@pytest.mark.parametrize(("lang", "target"), [("cs", 0.975), ("de", 0.955), ("en", 0.955)])
def test_agreement_with_people(shared_data, batch, lang, target):
    path = shared_data("gold") / "gold" / f"rhyme-{lang}.jsonl"
    gold = [json.loads(row) for row in path.read_bytes().splitlines()]
    texts = [poem["text"].replace("/", " ").replace("\n\n", "|").replace("\n", "/") for poem in gold]
    lines = batch(lang, *texts)
    found = {}
    for row, key in enumerate(
        zip(lines["poem_id"].to_pylist(), tag(lines, lang)["rhyme_group"].to_pylist(), strict=True)
    ):
        if key[1] is not None:
            found.setdefault(key, []).append(row)

    def links(groups):
        return {pair for group in groups for pair in pairwise(sorted(set(group)))}

    starts, ours, scores = poem_offsets(lines), links(found.values()), []
    for person in (0, 1):
        theirs = links(starts[number] + group for number, poem in enumerate(gold) for group in poem["rhymes"][person])
        scores.append(2 * len(ours & theirs) / (len(ours) + len(theirs)))
    assert sum(scores) / 2 >= target
