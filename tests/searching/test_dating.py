import csv
import random

import numpy as np
import pytest

import versestore
from versestore import VersestoreError
from versestore.stylometry.dating.checking import Dater


@pytest.fixture(scope="module")
def store(store_of, babble):
    """Ann gives up hath for has over 40 years, and Ben never changes."""

    def text(seed, lateness, lines=96):
        dice = random.Random(seed)
        pairs = ("hath has", "doth does", "thou you", "ere before")
        habits = (" ".join(pair.split()[dice.random() < lateness] for pair in pairs) for _ in range(lines))
        return "\n".join(f"{line} {own}" for line, own in zip(babble(seed, lines), habits, strict=True))

    rows = [{"author": "Ann", "work": f"A{n}", "year": 1600 + n, "text": text(n, n / 40)} for n in range(0, 41, 4)]
    rows += [{"author": "Ben", "work": f"B{n}", "year": 1600 + n, "text": text(50 + n, 0.5)} for n in range(0, 40, 4)]
    rows += [
        {"author": "Ann", "work": "A12", "year": 1612, "title": "Coda", "text": text(100, 0.3, 20)},
        {"author": "Ann", "work": "Late", "text": text(101, 30 / 40)},
        {"author": "Ann", "title": "=Sonnet", "text": text(102, 0, 16)},
        {"author": "Ann", "title": "Scrap", "text": text(103, 0, 3)},
        {"author": "Ben", "work": "Any", "text": text(104, 0.5)},
    ]
    return store_of(rows, tokens=True)


@pytest.fixture(scope="module")
def dated(store):
    return versestore.date(store, features="word:40")


def by_work(outcome):
    return {row["work"]: row for row in outcome.table.to_pylist()}


def test_a_work_is_dated_by_its_author_s_others_and_the_features_are_named(dated):
    late = by_work(dated)["Late"]
    assert late["low"] <= 1630 <= late["high"] <= late["low"] + 16 and late["learnt_from"] == "Ann"
    assert (late["vocabulary"], late["versification"]) == (late["year"], None)
    moved = [row for row in dated.tables["features"].to_pylist() if row["name"] == "Late"]
    habits = [row for row in moved if row["feature"] in "hath has doth does thou you ere before"]
    assert len(habits) >= 4 and {row["points"] for row in habits} == {"later"}


def test_a_short_text_is_checked_at_its_own_length_and_the_edge_is_noted(dated):
    sonnet = by_work(dated)["=Sonnet"]
    assert sonnet["year"] < 1608 and "may be earlier" in sonnet["note"]
    assert {row["lines"] for row in dated.tables["checks"].to_pylist() if row["learnt_from"] == "Ann"} == {16, 64}


def test_there_is_no_date_where_style_does_not_change_or_the_text_is_a_scrap(dated):
    rows = by_work(dated)
    assert rows["Any"]["year"] is None and "no better than the median year" in rows["Any"]["note"]
    assert rows["Scrap"]["year"] is None and "fewer than 8 lines" in rows["Scrap"]["note"]


def test_the_rest_of_a_chosen_poem_s_work_is_not_learnt_from(store):
    outcome = versestore.date(store, where="title = 'Coda'", features="word:40")
    assert by_work(outcome)["A12"]["given_year"] == 1612
    assert "A12" not in outcome.tables["left_out"]["work"].to_pylist()
    with pytest.raises(VersestoreError, match="needs 8 dated works"):
        versestore.date(store, against="year < 1608")


def test_intervals_cover_new_works_and_noise_gets_no_date():
    dice, covered, passed = np.random.default_rng(0), [], []
    for _ in range(30):
        years, slopes = np.sort(dice.integers(1600, 1640, 40)).astype(float), dice.normal(0, 0.03, 30)
        noise, known, ids = dice.normal(size=(40, 30)), np.arange(40) % 2 == 0, np.arange(20)
        works = noise + years[:, None] * slopes
        dater = Dater.fit(works[known], years[known], ids, works[known], ids)
        covered += list(np.abs(dater.years(works[~known]) - years[~known]) <= dater.margin)
        passed.append(Dater.fit(noise[known], years[known], ids, noise[known], ids).beats_median)
    assert 0.75 < np.mean(covered) < 0.92 and sum(passed) <= 2


def test_the_command_saves_csv_and_a_plot(cli, store, tmp_path):
    cli(
        "date",
        store,
        "--features",
        "word:40",
        "--out",
        "d.csv",
        "--plot",
        "dates.svg",
        "--save",
        "s.toml",
        cwd=tmp_path,
    )
    rows = csv.DictReader((tmp_path / "d.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["work"] for row in rows} == {"Late", "'=Sonnet", "Scrap", "Any"}
    assert versestore.replay(tmp_path / "s.toml", store)["date"]["dates"].num_rows == 4
    assert "80% interval" in (tmp_path / "dates.svg").read_text(encoding="utf-8")
