from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

import versestore
from versestore import VersestoreError, audit_sample
from versestore.audit.frames import frame_of
from versestore.audit.intervals import Count, estimate, size_for_margin
from versestore.plugin import AuditSampler, Stratum
from versestore.plugin.registry import registry


@pytest.fixture(scope="module")
def frame():
    """1,500 poems of uneven length, by authors of uneven output. Lines rhyme abab, across stanzas of three."""
    rng = np.random.default_rng(1)
    lengths = np.clip(rng.lognormal(2.9, 0.7, 1500).astype(int), 3, 300)
    line_nos = np.concatenate([np.arange(length) for length in lengths])
    authors = rng.zipf(1.6, len(lengths)) % 40
    lines = {"poem_id": np.repeat(np.arange(len(lengths)), lengths), "line_no": line_nos + 1}
    lines |= {
        "stanza_no": line_nos // 3,
        "rhyme_group": line_nos // 4 * 2 + line_nos % 2,
        "items": np.ones_like(line_nos),
    }
    poems = {"poem_id": np.arange(len(lengths)), "author": [f"Poet {n}" for n in authors], "born": 1700 + 5 * authors}
    return frame_of("stress", pa.table(poems | {"year": pa.nulls(len(lengths))}), pa.table(lines))


def draw_from(frame, design, size, seed):
    return registry().get("sampler", design).draw(frame, size, np.random.default_rng(seed))


@pytest.mark.parametrize(
    ("design", "accuracy", "correlation"),
    [(design, 0.9, 0.15) for design in ("random", "by-author", "by-period", "openings", "rhyme-openings")]
    + [("openings", 0.75, 0.3)],
)
def test_intervals_cover_the_truth_when_errors_cluster_by_poem(frame, design, accuracy, correlation):
    rng, spread = np.random.default_rng(2), (1 - correlation) / correlation
    of_poem = rng.beta(accuracy * spread, (1 - accuracy) * spread, len(frame.poems))
    right = rng.random(frame.size) < np.repeat(of_poem, frame.poems["items"].to_numpy())
    population = [
        item for stratum in draw_from(frame, design, frame.size, 0) for unit in stratum.units for item in unit
    ]
    truth, trials, covered = right[population].mean(), 500, 0
    for seed in range(trials):
        strata = draw_from(frame, design, 200, seed)
        counts = [Count(s.name, unit[0], right[unit].sum(), len(unit)) for s in strata for unit in s.units]
        found = estimate(counts, {stratum.name: stratum.available for stratum in strata})
        covered += found.low <= truth <= found.high
    print(f"{design}, accuracy {accuracy}, correlation {correlation}: coverage {covered / trials:.3f}")
    assert 0.93 <= covered / trials <= 0.98


def test_a_simple_random_sample_gets_wilsons_interval():
    found = estimate([Count("all", n, n >= 20, 1) for n in range(200)], {"all": 10**9})
    assert (found.accuracy, found.low, found.high) == pytest.approx((0.9, 0.8506, 0.9343), abs=0.001)


def test_errors_in_few_poems_widen_the_interval_and_no_errors_leave_it_open():
    def width(rights):
        found = estimate([Count("all", n, right, 10) for n, right in enumerate(rights)], {"all": 1000})
        return found.high - found.low

    assert width([0] * 2 + [10] * 18) > 1.5 * width([8] * 10 + [10] * 10)
    assert width([10] * 20) > 0.03


def test_strata_count_by_their_size_even_if_one_is_reviewed_less():
    counts = [Count("a", n, 1, 1) for n in range(50)] + [Count("b", n, 0, 1) for n in range(5)]
    assert estimate(counts, {"a": 1000, "b": 1000}).accuracy == pytest.approx(0.5)
    assert estimate(counts[:50], {"a": 1000, "b": 1000}).accuracy == 1


@pytest.mark.parametrize("size", [1, 3, 50, 200])
def test_strata_get_their_share_and_add_up(frame, size):
    strata = draw_from(frame, "by-author", size, 0)
    assert sum(stratum.available for stratum in strata) == frame.size
    assert len({item for stratum in strata for (item,) in stratum.units}) == size
    assert all(abs(len(stratum.units) - size * stratum.available / frame.size) < 1 for stratum in strata)


def test_openings_end_with_a_stanza_and_split_no_rhyme(frame):
    whole = dict(zip(frame.poems["first_item"].to_pylist(), frame.poems["items"].to_pylist(), strict=True))
    for design, length in (("openings", 9), ("rhyme-openings", 12)):
        (stratum,) = draw_from(frame, design, 400, 0)
        assert all(len(unit) == min(length, whole[unit[0]]) or whole[unit[0]] == 10 for unit in stratum.units)


def test_a_margin_sets_the_size(store):
    assert size_for_margin(0.05, 0.5, 1, 10**9) == 385
    assert size_for_margin(0.05, 0.9, 1, 10**9) == 139
    assert audit_sample(store, "lemma", margin=0.2)["items"].to_pylist() == [21]


def test_a_seed_gives_one_recorded_sample(store, draw):
    first = draw(size=5, seed=1).rows
    assert len(first) == 5
    assert draw(size=5, seed=1).rows == first
    assert draw(size=5, seed=2).rows != first
    assert store.rows("SELECT audit, design, seed, items FROM audits ORDER BY 1") == [
        (1, "random", 1, 5),
        (2, "random", 2, 5),
    ]


def test_items_are_lines_with_words_or_words_without_punctuation(draw, column):
    assert len(draw().rows) == 20
    assert draw().row("ferry", 1)["value"] == "'" + column("stress")[1]
    words = [row["word"] for row in draw("lemma", where="source_id = 'orchard'").rows]
    assert len(words) == 21
    assert all(word.isalpha() for word in words)


def test_the_books_first_design_covers_five_layers_poem_by_poem(draw):
    rows = draw((), design="openings", where="source_id = 'ferry'").rows
    assert Counter(row["layer"] for row in rows) == {"tokens": 8, "stress": 8, "lemma": 51, "pos": 51, "sounds": 51}


def test_the_queue_goes_on_from_the_last_review_and_never_counts(store, draw, report):
    store.db.execute("UPDATE _layer_stress SET confidence = line_no / 100")
    sheet = draw(design="least-confident", size=3, where="source_id = 'ferry'")
    assert [row["line_no"] for row in sheet.rows] == ["1", "2", "3"]
    assert sheet.fill(wrong=1).submit()["new_corrections"] == 1
    assert report() == report(audits=[1]) == {}
    assert not {"1", "2", "3"} & {
        row["line_no"] for row in draw(design="least-confident", where="author = 'Poet A'").rows
    }


def test_a_plugin_can_sample_and_is_checked(store, monkeypatch):
    class Fixed(AuditSampler):
        name, units = "fixed", ((0, 1), (5,))

        def draw(self, frame, size, rng):
            return [Stratum("all", 10, self.units)]

    monkeypatch.setitem(registry().items["sampler"], "fixed", Fixed())
    assert audit_sample(store, "stress", design="fixed")["items"].to_pylist() == [3]
    Fixed.units = ((0,), (0,))
    with pytest.raises(VersestoreError, match="twice"):
        audit_sample(store, "stress", design="fixed")


def test_bad_requests_record_nothing(store, tmp_path):
    for options, cause in [
        ({"layer": ()}, "which layer"),
        ({"size": 0}, "from 1"),
        ({"size": 5, "margin": 0.1}, "not both"),
        ({"margin": 5}, "shares"),
        ({"design": "best"}, "no sampler"),
        ({"where": "author = 'Nobody'"}, "No chosen poem"),
        ({"layer": "stress,lemma", "design": "least-confident"}, "no confidence"),
        ({"out": tmp_path / "sheet.doc"}, "format"),
        ({"out": store.path}, "not be overwritten"),
    ]:
        with pytest.raises(VersestoreError, match=cause):
            audit_sample(store, **{"layer": "stress"} | options)
    assert not len(versestore.list_audits(store))


def test_a_review_under_way_is_not_overwritten(store, draw):
    sheet = draw().fill()
    with pytest.raises(VersestoreError, match="not imported"):
        audit_sample(store, "stress", out=sheet.save())
    sheet.submit()
    audit_sample(store, "stress", out=sheet.path)
    assert ",ok," not in sheet.path.read_text(encoding="utf-8")
