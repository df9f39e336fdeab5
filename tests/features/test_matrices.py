import csv
import json
import random
import shlex
from math import log

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import versestore
from versestore import Sampling, VersestoreError
from versestore.plugin.registry import registry
from versestore.stylometry.features import kept_matrices

POEMS = [
    {"author": "Poet A", "text": "rain rain sun\nrain moon"},
    {"author": "=Poet_B", "text": "sun sun\nsun rain"},
    {"author": "Poet C", "text": "moon moon\nstar rain"},
]
POEM = Sampling(unit="poems", size=1)
# The samples are in their authors' order: B, A, C. The words are rain, sun, moon and star.
COUNTS = np.array([[1, 3, 0, 0], [3, 1, 1, 0], [1, 0, 2, 1]])
FIRST_WORD = "-- The first word\nSELECT poem_id, line_no, lower(form) AS feature FROM tokens WHERE token_no = 1; -- end"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matrices")
    (folder / "poems.jsonl").write_text("\n".join(json.dumps({**poem, "lang": "en"}) for poem in POEMS))
    path = folder / "store.duckdb"
    versestore.ingest(path, [folder / "poems.jsonl"])
    versestore.annotate(path)
    versestore.save_samples(path, "Each", POEM)
    versestore.save_matrix(path, "words", "each", "word", "tf")
    return path


@pytest.fixture
def path(original, tmp_path):
    (tmp_path / "copy.duckdb").write_bytes(original.read_bytes())
    return tmp_path / "copy.duckdb"


def plain(path, query):
    with duckdb.connect(path, read_only=True) as db:
        return db.execute(query).fetchall()


def test_weightings(original):
    def weights(weighting, features="word"):
        return versestore.feature_matrix(original, features, POEM, weighting).to_numpy()

    shares = COUNTS / COUNTS.sum(axis=1, keepdims=True)
    assert weights("tf", "word:5000").tolist() == COUNTS.tolist()
    assert np.allclose(weights("relative"), shares)
    assert np.allclose(weights("relative", "word:2"), [[1 / 4, 3 / 4], [3 / 4, 1 / 4], [1, 0]])
    assert np.allclose(weights("tfidf"), COUNTS * [log(3 / 4), 0, 0, log(3 / 2)])
    assert np.allclose(weights("zscore"), (shares - shares.mean(axis=0)) / shares.std(axis=0))
    assert not weights("zscore", "word:1").any()


def test_each_part_is_its_own_denominator(tiny):
    frame = versestore.feature_matrix(tiny, "rhythm_ngrams", POEM).to_pandas()
    assert frame["rhythm_ngrams.2:I2f 1:01"].item() == pytest.approx(2 / 10)
    assert frame["rhythm_ngrams.4:I2f 1:0101"].item() == pytest.approx(1 / 3)


@pytest.mark.parametrize("weighting", ["tf", "relative", "tfidf", "zscore"])
def test_a_plain_client_gets_the_same_weights_wide_and_long(path, weighting):
    matrix = versestore.save_matrix(path, "m", "each", "word:3,rhythm_ngrams", weighting)
    wide = plain(path, "SELECT * EXCLUDE (sample_id, label, author) FROM matrix_m ORDER BY sample_id")
    assert np.allclose(wide, matrix.to_numpy())
    long = plain(path, f"SELECT sample_id, name, {weighting} FROM feature_values WHERE matrix = 'm'")
    frame = pd.DataFrame(long).pivot(index=0, columns=1, values=2)
    assert np.allclose(frame[matrix.features["name"].to_pylist()], wide)


def test_a_plain_client_reads_samples_and_counts(original):
    assert plain(original, "SELECT poem_id, line_no FROM sample_lines WHERE sample_id = 2") == [(1, 1), (1, 2)]
    query = "SELECT count, relative FROM feature_counts WHERE family = 'word' AND feature = 'rain' AND sample_id = 2"
    assert plain(original, query) == [(3, 0.6)]


def test_matrices_follow_changes(path, tmp_path):
    (tmp_path / "more.jsonl").write_text(json.dumps({"author": "Poet D", "lang": "en", "text": "hail hail"}))
    versestore.ingest(path, [tmp_path / "more.jsonl"])
    with pytest.raises(duckdb.Error, match="out of date"):
        plain(path, "FROM matrix_words")
    with pytest.raises(VersestoreError, match="versestore annotate"):
        versestore.feature_matrix(path, "word", "each")
    versestore.annotate(path)
    assert plain(path, 'SELECT author FROM matrix_words WHERE "word:hail" = 2') == [("Poet D",)]


@pytest.mark.parametrize("view", ["matrix_words", "feature_values", "samples", "sample_lines", "feature_counts"])
def test_nothing_stale_is_shown_after_an_interrupted_change(path, view):
    before = plain(path, f"SELECT count(*) FROM {view}")
    with versestore.open_store(path, write=True) as store:
        store.touch()
    with pytest.raises(duckdb.Error, match="features refresh"):
        plain(path, f"SELECT count(*) FROM {view}")
    versestore.refresh_features(path)
    assert plain(path, f"SELECT count(*) FROM {view}") == before


def test_a_matrix_follows_its_sample_set(path):
    versestore.save_samples(path, "each", Sampling(size=1, split_poems=True))
    assert plain(path, "SELECT count(*) FROM matrix_words") == [(6,)]
    with pytest.raises(VersestoreError, match="words needs each"):
        versestore.drop_saved(path, "samples", "each")
    versestore.drop_saved(path, "matrix", "words")
    versestore.drop_saved(path, "samples", "each")
    assert versestore.list_saved(path).num_rows == 0


def test_exports(original, tmp_path):
    for suffix in ("csv", "parquet", "npz", "txt"):
        versestore.export_features(original, tmp_path / f"m.{suffix}", "word", "each", "tf")
    with (tmp_path / "m.csv").open() as file:
        assert list(csv.reader(file))[:2] == [
            ["sample_id", "label", "author", "word:rain", "word:sun", "word:moon", "word:star"],
            ["1", "'=Poet_B_1", "'=Poet_B", "1", "3", "0", "0"],
        ]
    assert pd.read_parquet(tmp_path / "m.parquet").iloc[:, 3:].to_numpy().tolist() == COUNTS.tolist()
    assert sparse.load_npz(tmp_path / "m.npz").toarray().tolist() == COUNTS.tolist()
    assert np.load(tmp_path / "m.npz")["features"][0] == "word:rain"
    stylo = [shlex.split(line) for line in (tmp_path / "m.txt").read_text().splitlines()]
    assert stylo[:2] == [["=Poet-B_1", "Poet A_1", "Poet C_1"], ["word:rain", "1", "3", "1"]]
    with pytest.raises(VersestoreError, match="format"):
        versestore.export_features(original, original)


def test_a_feature_leads_to_its_lines(original, tiny):
    found = versestore.trace_feature(original, "word:rain", where="author != 'Poet C'", samples="each").to_pylist()
    assert [(row["sample_id"], row["text"], row["count"]) for row in found] == [
        (2, "rain rain sun", 2),
        (2, "rain moon", 1),
        (1, "sun rain", 1),
    ]
    assert versestore.trace_feature(tiny, "rhythm_ngrams.2:I1m 1:01")["line_no"].to_pylist() == [4, 5]
    assert versestore.trace_feature(tiny, "word:River’s")["line_no"].to_pylist() == [1]


def test_a_users_family_is_kept_in_the_store(path, tmp_path):
    source = tmp_path / "first-word.sql"
    source.write_text(FIRST_WORD.replace("\n", "\r\n"), encoding="utf-8-sig", newline="")
    assert versestore.add_family(path, source) == "first_word"
    versestore.save_matrix(path, "firsts", "each", "first_word", "tf")
    assert plain(path, 'SELECT sum("first_word:rain") FROM matrix_firsts') == [(2,)]
    source.write_text("SELECT poem_id, line_no, text AS item FROM lines; SELECT item, item[1] AS feature FROM items")
    versestore.add_family(path, source)
    source.unlink()
    assert plain(path, 'SELECT sum("first_word:s") FROM matrix_firsts') == [(3,)]
    assert plain(path, "SELECT count(*) FROM feature_lines WHERE family = 'first_word'") == [(6,)]
    assert "first_word" in versestore.list_families(path)["family"].to_pylist()


def test_a_family_that_looks_at_the_whole_corpus_sees_it(path, tmp_path):
    source = tmp_path / "rare.sql"
    source.write_text("SELECT *, form AS feature FROM tokens QUALIFY count(*) OVER (PARTITION BY form) = 1")
    versestore.add_family(path, source)
    matrix = versestore.feature_matrix(path, "rare", Sampling("poem_id != 2", size=2))
    assert matrix.features["feature"].to_pylist() == ["star"]  # not sun, which the second poem has too


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("", "one SELECT"),
        ("DELETE FROM _lines", "one SELECT"),
        ("SELECT poem_id, text AS feature FROM lines", "lacks line_no"),
        ("SELECT poem_id, line_no, nothing AS feature FROM lines", "nothing"),
        ("SELECT poem_id, line_no, text::INTEGER AS feature FROM lines", "convert"),
        ("SELECT FROM WHERE", "not valid SQL"),
        ("-- top: few\nSELECT 1", "whole number"),
    ],
)
def test_a_faulty_family_is_refused(path, tmp_path, sql, cause):
    (tmp_path / "bad.sql").write_text(sql)
    with pytest.raises(VersestoreError, match=rf"(?s)bad\.sql.*{cause}"):
        versestore.add_family(path, tmp_path / "bad.sql")
    assert plain(path, "SELECT count(*) FROM families WHERE own") == [(0,)]


def test_commands(cli, path, tmp_path):
    done = cli("features", "samples", path, "pairs", "--sample-lines", 2, "--format", "json")
    assert [row["samples"] for row in json.loads(done.stdout)] == [1, 1, 1]
    done = cli("features", "export", path, "--out", tmp_path / "m.csv", status=1)
    assert "Poet A (2 of the 100 lines that a sample needs)" in done.stderr


def test_a_plugins_family_is_copied_into_the_store_and_a_broken_one_is_skipped(path, tmp_path, monkeypatch, caplog):
    for name, sql in {"firsts": FIRST_WORD, "broken": "SELECT 1"}.items():
        (tmp_path / f"{name}.sql").write_text(sql)
        monkeypatch.setitem(registry().items["family"], name, tmp_path / f"{name}.sql")
    assert versestore.feature_matrix(path, "firsts", POEM, "tf").counts.sum() == 6
    versestore.refresh_features(path)
    assert plain(path, "SELECT count(*) FROM feature_lines WHERE family = 'firsts'") == [(6,)]
    assert "broken" in caplog.text


@pytest.mark.parametrize(
    ("sampling", "weighting"),
    [
        (Sampling(size=4), "zscore"),
        (Sampling(metre="I", size=3, min_rhymes=1), "tfidf"),
        (Sampling(size=2, step=1, by="poem"), "relative"),
    ],
)
def test_a_correction_recounts_few_samples_and_gives_what_a_rebuild_would(make_store, monkeypatch, sampling, weighting):
    dice, words, features = random.Random(1), ["rain", "sun", "moon", "star", "wind", "sea"], "lemma:9,rhythm_types:3"
    poems = [
        {"author": f"Poet {number % 3}" if number else None}
        | {
            "text": "\n".join(
                f"The {' and '.join(dice.choices(words, k=3))} {end}" for end in ("at night", "in light") * 2
            )
        }
        for number in range(9)
    ]
    counted, count = [], kept_matrices.count
    monkeypatch.setattr(kept_matrices, "count", lambda *given: counted.append(given[1]) or count(*given))
    with versestore.open_store(make_store(*poems), write=True) as store:
        versestore.save_samples(store, "s", sampling)
        versestore.save_matrix(store, "m", "s", features, weighting)
        changes = [(2, "lemma", "sun", 1), (1, "lemma", "new", 1), (2, "metre", "T4", None), (2, "metre", "I4", None)]
        for poem, layer, value, token in changes:
            versestore.correct(store, poem, 1, layer, value, token=token)
            expected, found = versestore.feature_matrix(store, features, "s", weighting), store.query("FROM matrix_m")
            assert found.column_names[3:] == expected.features["name"].to_pylist()
            assert found["label"].equals(expected.samples["label"])
            assert np.allclose(np.transpose(found.columns[3:]), expected.to_numpy())
            assert store.value("SELECT sum(tf) FROM feature_values") == expected.counts.sum()
    assert all(lines.num_rows <= counted[0].num_rows / 3 for lines in counted[1:])


@pytest.mark.parametrize("weighting", ["relative", "tfidf", "zscore"])
def test_a_matrix_saved_in_blocks_is_the_one_counted_at_once(path, monkeypatch, weighting):
    expected = versestore.feature_matrix(path, "word:3,rhythm_ngrams", "each", weighting)
    monkeypatch.setattr(kept_matrices, "BLOCK_LINES", 1)
    monkeypatch.setattr("versestore.stylometry.features.matrix.BLOCK_CELLS", 2 * kept_matrices.LEAST_BLOCK_WIDTH)
    saved = versestore.save_matrix(path, "m", "each", "word:3,rhythm_ngrams", weighting)
    assert saved.features.equals(expected.features) and not (saved.counts != expected.counts).nnz
    assert np.allclose(plain(path, "SELECT * EXCLUDE (sample_id, label, author) FROM matrix_m"), expected.to_numpy())


def test_a_refused_matrix_leaves_the_one_of_its_name(path, monkeypatch):
    before = plain(path, "FROM matrix_words"), plain(path, "FROM _matrix_counts")
    monkeypatch.setattr(kept_matrices, "MOST_SAVED_COLUMNS", 2)
    with pytest.raises(VersestoreError, match="a saved one may have 2"):
        versestore.save_matrix(path, "words", "each", "lemma")
    assert (plain(path, "FROM matrix_words"), plain(path, "FROM _matrix_counts")) == before
