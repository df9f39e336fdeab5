import json
import random
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2_contingency

import versestore
from versestore import VersestoreError
from versestore.runtime import plots
from versestore.stylometry.exploring.clustering import Tree, distances_between
from versestore.stylometry.exploring.texts import read_texts

WORDS = [first + second for first in ("ba", "de", "ki", "lo", "mu", "na", "ro", "su") for second in "bdfgklmnprst"]


def text(hand, seed, lines):
    taste = random.Random(hand)
    weights, dice = [taste.random() ** 2 for _ in WORDS], random.Random(seed)
    return "\n".join(" ".join(dice.choices(WORDS, weights, k=8)) for _ in range(lines))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Three poets with three books each, one of them called Poems; a poet of three lines; and a disputed poem."""
    rows = [
        {"author": f"Poet {hand}", "work": title, "text": text(hand, hand + title, 150)}
        for hand in "ABC"
        for title in ("Poems", f"{hand}'s (second) book", f"Last_{hand}")
    ]
    rows += [{"author": "Poet T", "title": "Tiny", "text": text("T", 0, 3)}, {"title": "Q", "text": text("B", 1, 60)}]
    source = tmp_path_factory.mktemp("trees") / "poems.jsonl"
    forms = [{"forms": [line.split() for line in row["text"].split("\n")]} for row in rows]
    source.write_text(
        "\n".join(json.dumps({**row, "lang": "en", "annotation": own}) for row, own in zip(rows, forms, strict=True))
    )
    versestore.ingest(source.with_suffix(".duckdb"), [source])
    return source.with_suffix(".duckdb")


@pytest.mark.parametrize("distance", ["cosine", "burrows", "eder", "argamon"])
def test_each_work_is_a_named_leaf_beside_its_authors_others(store, distance):
    leaves = versestore.dendrogram(store, by="work", distance=distance).table.to_pylist()
    assert len(leaves) == 11 and {"Poems (Poet A)", "Last_C", "Tiny", "Q"} < {row["label"] for row in leaves}
    books = [row for row in leaves if row["lines"] == 150]
    assert all(row["nearest_author"] == row["author"] or row["nearest"] == "Q" for row in books)
    assert sum(one["author"] != other["author"] for one, other in pairwise(books)) == 2


def test_every_sample_is_a_leaf_and_what_is_left_out_is_named(store, caplog):
    caplog.set_level("INFO")
    leaves = versestore.dendrogram(store, sample_lines=4).table.to_pylist()
    assert len(leaves) == 3 * 3 * 37 + 1
    assert "Poet T (3 of the 4 lines" in caplog.text and "Of 1,353 lines, 21 are left over" in caplog.text


def test_culling_and_excluded_words_shorten_the_list(store, tmp_path):
    def words(**settings):
        plot = versestore.dendrogram(store, by="work", **settings).save_plot(tmp_path / "tree.svg")
        return int(re.search(r"(\d+) most frequent words", plot.read_text())[1])

    everywhere = "SELECT form FROM tokens GROUP BY form HAVING count(DISTINCT poem_id) >= 0.8 * 11"
    assert words(culling=80) == versestore.sql(store, everywhere).num_rows < words()
    assert words(exclude="BAB, ded") == words() - 2
    with pytest.raises(VersestoreError, match="no distance 'delta'"):
        words(distance="delta")


def test_the_consensus_command_writes_rows_newick_and_a_plot(cli, store, tmp_path):
    files = ["--newick", tmp_path / "tree.nwk", "--plot", tmp_path / "tree.svg", "--format", "json"]
    done = cli("explore", "consensus", store, "--by", "work", "--sizes", "40:200:20", *files)
    assert next(row for row in json.loads(done.stdout) if row["label"] == "Q")["nearest_author"] == "Poet B"
    assert "so there are 4 trees" in done.stderr
    assert "'A''s (second) book'" in (tmp_path / "tree.nwk").read_text()
    assert "Poet C: Last_C" in (tmp_path / "tree.svg").read_text()


def test_distances_of_a_tiny_case():
    z_scores = np.array([[3.0, 0], [0, 4]])
    found = [distances_between(z_scores, name)[0, 1] for name in ("cosine", "burrows", "eder", "argamon")]
    assert found == pytest.approx([1, 3.5, 3 * 3 / 2 + 4, 2.5])


def line_tree(*places, method="average"):
    return Tree.clustered(squareform(pdist(np.array(places)[:, None])), method)


def test_newick_has_lengths_and_ward_does_not_square():
    # R's ward.D: (2 * 5 + 2 * 4 - 1) / 3
    assert (
        line_tree(0, 1, 5, method="ward").newick(["a", "b c", "d"])
        == "(d:5.666667,(a:1.000000,'b c':1.000000):4.666667);"
    )


def test_a_consensus_keeps_the_branches_of_a_majority():
    trees = [line_tree(0, 1, 5, 20), line_tree(0, 1, 19, 21), line_tree(0, 5, 6, 20)]
    assert Tree.consensus(trees, 0.5, range(4)).newick("abcd") == "((a,b)67,(c,d)67)100;"
    assert (
        Tree.consensus(trees, 0.7, range(4)).newick("abcd")
        == Tree.consensus(trees[1:], 0.5, range(4)).newick("abcd")
        == "(a,b,c,d)100;"
    )


def test_a_consensus_counts_splits_wherever_each_tree_has_its_root():
    trees = [line_tree(0, 1, 5, 20, 60), line_tree(60, 20, 5, 1, 0)]
    assert Tree.consensus(trees, 1, range(5)).newick("abcde") == "(((a,b)100,c)100,(d,e)100)100;"


def test_z_scores_divide_by_n_minus_one_as_r_does(store):
    texts = read_texts(store, None, None, "word:20", "work", None, None, usual_most=100)
    assert texts.z_scores().std(axis=0, ddof=1) == pytest.approx(np.ones(20))


def test_keyness_is_dunning_s_log_likelihood_on_all_of_each_side_s_words(store, tmp_path):
    outcome = versestore.zeta(store, "Poet A", "Poet B", measure="log-likelihood", top=3)
    first, *_, last = outcome.table.to_pylist()
    counts = np.array([first["count"], first["count_of_others"]])
    expected = chi2_contingency([counts, 3600 - counts], correction=False, lambda_="log-likelihood").statistic
    assert first["log_likelihood"] == pytest.approx(expected, abs=1e-3) and first["log_ratio"] > 0 > last["log_ratio"]
    assert "Log-likelihood" in outcome.save_plot(tmp_path / "keys.svg").read_text()


@given(st.integers(2, 12), st.integers(1, 6), st.integers(0, 99))
def test_a_consensus_has_every_leaf_once(leaves, count, seed):
    places = np.random.default_rng(seed).random((count, leaves))
    assert sorted(Tree.consensus([line_tree(*row) for row in places], 0.5, range(leaves)).leaves()[-1]) == list(
        range(leaves)
    )


@given(st.sets(st.text("ab", min_size=1, max_size=14), max_size=20))
def test_no_colour_or_short_label_stands_for_two_names(names):
    colours = plots.distinct_colours(names)
    assert len(set(colours.values())) == len(colours) in (0, len(names))
    assert len(set(plots.shorten_apart(list(names), 6))) == len(names)
