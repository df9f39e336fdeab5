import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore import Sampling, VersestoreError, draw_samples
from versestore.store.runs import write_layer
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.matrix import count_samples

# Author, year of birth, work and number of lines. Odd lines are I5f and even ones T4m; lines 1 and 2 rhyme, and so on.
POEMS = [
    ("Poet A", 1800, "One", 3),
    ("Poet B", 1850, "Two", 6),
    ("Poet A", 1800, "One", 3),
    ("Poet A", 1800, "Three", 5),
    ("Poet C", 1870, None, 1),
    (None, None, None, 4),
    (None, None, None, 3),
]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    source = tmp_path_factory.mktemp("samples") / "poems.jsonl"
    texts = [[f"p{poem} l{line}x{poem}" for line in range(row[3])] for poem, row in enumerate(POEMS)]
    records = [
        {"author": author, "born": born, "work": work, "lang": "en", "text": "\n".join(text)}
        for (author, born, work, _), text in zip(POEMS, texts, strict=True)
    ]
    source.write_text("\n".join(map(json.dumps, records)))
    with versestore.Store() as store:
        versestore.ingest(store, [source])
        keys = store.query("SELECT poem_id, line_no FROM lines ORDER BY ALL").to_pydict()
        numbers = keys["line_no"]
        layers = {
            "tokens": {"forms": [line.split() for text in texts for line in text]},
            "metre": {"metre": [("T4", "I5")[n % 2] for n in numbers], "ending": ["mf"[n % 2] for n in numbers]},
            "rhyme": {"rhyme_group": [(n + 1) // 2 for n in numbers]},
        }
        for layer, columns in layers.items():
            write_layer(store, layer, 0, pa.table({**keys, **columns}))
        yield store


def cut(store, **settings):
    """Each sample as its lines, written poem.line."""
    samples = {}
    for row in draw_samples(store, Sampling(**settings)).lines.to_pylist():
        samples.setdefault(row["sample_id"], []).append(f"{row['poem_id']}.{row['line_no']}")
    return [" ".join(lines) for lines in samples.values()]


A = "author = 'Poet A'"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"where": A, "size": 4}, ["1.1 1.2 1.3 3.1", "4.1 4.2 4.3 4.4"]),
        ({"where": A, "size": 4, "split_poems": True}, ["1.1 1.2 1.3 3.1", "3.2 3.3 4.1 4.2"]),
        ({"where": A, "size": 4, "split_poems": True, "by_work": True}, ["1.1 1.2 1.3 3.1", "4.1 4.2 4.3 4.4"]),
        ({"where": A, "size": 3, "metre": "I5f"}, ["1.1 1.3 3.1", "4.1 4.3 4.5"]),
        ({"where": A, "size": 4, "metre": "t"}, ["1.2 3.2 4.2 4.4"]),
        ({"where": A, "size": 1, "metre": "I5m,F"}, []),
        ({"where": A, "unit": "poems", "size": 2}, ["1.1 1.2 1.3 3.1 3.2 3.3"]),
        ({"where": A, "unit": "poems", "size": 2, "step": 1, "metre": "T4"}, ["1.2 3.2", "3.2 4.2 4.4"]),
        ({"born": "1801-1860", "unit": "tokens", "size": 5, "split_poems": True}, ["2.1 2.2 2.3", "2.4 2.5 2.6"]),
        ({"born": "1850", "size": 4, "step": 2}, ["2.1 2.2 2.3 2.4", "2.3 2.4 2.5 2.6"]),
        ({"born": "1860-", "size": 1}, ["5.1"]),
        ({"where": "author IS NULL", "size": 4}, ["6.1 6.2 6.3 6.4"]),
        ({"where": "author IS NULL", "size": 5}, []),
        # Line 3.1 rhymes with a line outside the sample, and 1.3 with none.
        ({"where": A, "size": 3, "metre": "I5", "min_rhymes": 2}, ["1.1 1.3 3.1", "4.1 4.3 4.5"]),
        ({"where": A, "size": 3, "min_rhymes": 2}, ["4.1 4.2 4.3"]),
    ],
)
def test_which_lines_make_each_sample(store, settings, expected):
    assert cut(store, **settings) == expected


def test_says_who_was_left_out_and_why(store):
    samples = draw_samples(store, Sampling(size=6, min_rhymes=3))
    assert {row["author"]: (row["samples"], row["left_out"]) for row in samples.authors.to_pylist()} == {
        "Poet A": (0, "at most 2 rhyme pairs in a sample, of the 3 needed"),
        "Poet B": (1, None),
        "Poet C": (0, "1 of the 6 lines that a sample needs"),
        None: (0, "4 of the 6 lines that a sample needs"),
    }
    assert "Poet C (1 of the 6 lines" in samples.left_out()


def test_no_ngram_spans_a_gap(store):
    samples = draw_samples(store, Sampling(where="poem_id = 1", metre="I5", size=2))
    counts = count_samples(store, samples, parse_features(store, "char4"))
    lines = ["_p0_l0x0_", "_p0_l2x0_"]
    assert set(counts.features["feature"].to_pylist()) == {line[n : n + 4] for line in lines for n in range(6)}


def test_reprints_are_left_out(make_store):
    text = "\n".join(
        f"the {word} went walking down the lane" for word in ["cat", "dog", "owl", "eel", "ant", "bee", "cow", "elk"]
    )
    path = make_store(*({"text": text, "author": "Poet A", "title": title} for title in "XY"), annotate=False)
    assert draw_samples(path, Sampling(size=8)).table.num_rows == 1
    assert draw_samples(path, Sampling(size=8, duplicates=True)).table.num_rows == 2


def test_poems_that_await_annotation_are_not_silently_missed(make_store):
    path = make_store("one line of verse", annotate=False)
    for settings in ({"metre": "I5"}, {"min_rhymes": 1}, {"unit": "tokens"}):
        with pytest.raises(VersestoreError, match="versestore annotate"):
            draw_samples(path, Sampling(**settings))


@given(st.integers(1, 7), st.sampled_from([None, "I5", "T4m"]), st.booleans())
def test_samples_are_full_and_share_no_poem(store, size, metre, by_work):
    samples = [sample.split() for sample in cut(store, size=size, metre=metre, by_work=by_work)]
    assert all(len(sample) == size for sample in samples)
    poems = [{int(line.split(".")[0]) for line in sample} for sample in samples]
    assert sum(map(len, poems)) == len(set().union(*poems))
    assert all(len({POEMS[poem - 1][0] for poem in sample}) == 1 for sample in poems)


@pytest.mark.parametrize(
    "settings",
    [{"metre": "iambic"}, {"metre": "I5'"}, {"born": "1850-1800"}, {"born": "-"}, {"born": "18401855"}, {"size": 0},
     {"step": 0}, {"unit": "pages"}, {"where": "poet = 1"}, {"where": "true; DROP TABLE _poems"}],
)  # fmt: skip
def test_bad_settings(store, settings):
    with pytest.raises(VersestoreError):
        cut(store, **settings)


@pytest.fixture
def plays(make_store):
    scenes = [("Ida", "Poet A", "1", "KQKQ"), ("Ida", "Poet A", "2", "KK"), ("Ulf", "Poet B", "1", "KFF")]
    records = [
        {"work": work, "author": author, "text": "\n".join(f"{name} {n} {work}{act}" for n, name in enumerate(names))}
        for work, author, act, names in scenes
    ]
    path = make_store(*records, {"text": "No play", "title": "Song"}, annotate=False)
    versestore.sql(path, "UPDATE _lines SET speaker = text[1] WHERE poem_id < 4", write=True)
    for poem_id, scene in enumerate(scenes, 1):
        versestore.edit_poems(path, f"poem_id = {poem_id}", {"meta.act": scene[2]})
    return path


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("work", {"Ida": ("Poet A", 6), "Ulf": ("Poet B", 3), "Song": (None, 1)}),
        ("act", {"1": (None, 7), "2": ("Poet A", 2)}),
        ("work, meta['act']", {"Ida, 1": ("Poet A", 4), "Ida, 2": ("Poet A", 2), "Ulf, 1": ("Poet B", 3)}),
        ("speaker", {"K (Ida)": ("Poet A", 4), "K (Ulf)": ("Poet B", 1), "Q": ("Poet A", 2), "F": ("Poet B", 2)}),
    ],
)
def test_samples_go_by_any_key(plays, by, expected):
    rows = draw_samples(plays, Sampling(size=None, by=by)).table.to_pylist()
    assert {row["group_name"]: (row["author"], row["lines"]) for row in rows} == expected


def test_a_speakers_sample_has_only_that_speakers_lines(plays):
    assert cut(plays, size=3, by="speaker") == ["1.1 1.3 2.1"]
    assert "(no speaker)" in draw_samples(plays, Sampling(size=1, by="speaker")).left_out()
    with pytest.raises(VersestoreError, match="nothing called 'genre'"):
        cut(plays, by="genre")


def test_an_experiment_tells_apart_speakers_who_share_their_scenes(make_store):
    scenes = [f"my crown is lost {word}\nsweet fool sing on {word}" for word in ("now", "then", "here")]
    path = make_store(*({"text": text, "work": "Ida"} for text in scenes), annotate=False)
    versestore.sql(path, "UPDATE _lines SET speaker = if(line_no = 1, 'King', 'Queen')", write=True)
    found = versestore.cross_validate(path, "char2", Sampling(size=1, by="speaker"), versestore.Draws(2, 3, 2)).summary
    assert (found["authors"], found["accuracy"]) == (["King", "Queen"], 1)
