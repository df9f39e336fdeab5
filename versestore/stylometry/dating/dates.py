"""`date`: a year and an interval for each text, with the check and the features behind it."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.pages.words import feature_words
from versestore.runtime.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.store.results import among
from versestore.stylometry.dating.checking import Dater
from versestore.stylometry.dating.figures import MOST_PANELS, dates_plot
from versestore.stylometry.dating.works import (
    FEWEST_WORKS,
    FEWEST_YEARS,
    Measures,
    Text,
    dated_works,
    enough,
    groups_of,
    texts_to_date,
    thinned,
)
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.features.annotation import can_tag, check_layers, readers_of
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.families import PUNCTUATION, VERSIFICATION, VOCABULARY, Choice, parse_features

FEATURES = """
    word:1000, lemma:1000, word_contexts:1000, pos_ngrams:300,
    pauses:100, line_forms:50, rhythm_deviations:100, word_rhythms:300, word_boundaries:100, rhyme_pos:100,
    rhyme_sounds:300, line_end_punctuation:20, line_joins:300,
    feet:100, word_ends:100, elisions:100, cadences:50
"""
VIEWS = (VERSIFICATION, VOCABULARY, PUNCTUATION)
FEATURES_A_VIEW = 5
MOST_FEATURES, MOST_TEXTS = 5_000, 5_000
EVERYONE = "all dated works"

_TEXT, _WHOLE, _REAL = pa.string(), pa.int32(), pa.float64()
_YEARS = dict.fromkeys(("year", "low", "high"), _WHOLE)
_COLUMNS = {
    "dates": {
        "name": _TEXT,
        "author": _TEXT,
        "lines": _WHOLE,
        **_YEARS,
        **dict.fromkeys((*VIEWS, "given_year"), _WHOLE),
    }
    | {"learnt_from": _TEXT, "note": _TEXT},
    "checks": {"learnt_from": _TEXT, "works": _WHOLE, "lines": _WHOLE, "view": _TEXT}
    | dict.fromkeys(("mean_error", "median_year_error", "covered"), _REAL)
    | {"margin": _WHOLE, "beats_median": pa.bool_()},
    "features": dict.fromkeys(("name", "view", "family", "feature", "meaning", "points"), _TEXT)
    | dict.fromkeys(("share", "rate", "rate_earlier", "rate_later"), _REAL),
    "left_out": {"learnt_from": _TEXT, "work": _TEXT, "author": _TEXT, "lines": _WHOLE, "given_year": _WHOLE, **_YEARS},
}

Row = dict[str, Any]
Tables = dict[str, list[Row]]
Cases = dict[tuple[tuple[str, str], int], tuple[list[Text], list[int]]]

log = logging.getLogger(__name__)


def date(
    store: StoreLike,
    *,
    by: str = "work",
    where: str | None = None,
    against: str | None = None,
    features: str | None = None,
) -> Outcome:
    """Give a `year` and an 80% interval, `low` to `high`, to each work that has none, or to those chosen by `where`.

    It learns from the other dated works, or from those chosen by `against`: the author's own, if there are 8.
    There is no year unless works that are left out get clearly better dates than the median year would give them.
    The tables are `dates`, `checks` (the errors on those works), `features` (what moved each date) and `left_out`.
    """
    tables: Tables = {name: [] for name in _COLUMNS}
    with open_store(store) as opened:
        chosen = "year IS NULL" if where is None else opened.predicate(where)
        texts = texts_to_date(opened, chosen, by)
        if where is not None and not texts:
            raise VersestoreError(f"No poem with a {by} meets the conditions.")
        if len(texts) > MOST_TEXTS:
            raise VersestoreError(
                f"There are {len(texts):,} texts to date, and {MOST_TEXTS:,} is the limit. Use --where."
            )
        dated = dated_works(opened, f"{opened.predicate(against)} AND NOT {_of_one_work(chosen)}")
        if not enough(dated):
            raise VersestoreError(
                f"Dating needs {FEWEST_WORKS} dated works from {FEWEST_YEARS} years, and there are {len(dated)} "
                f"from {len({work.year for work in dated})}. Give works their years with `versestore edit`."
            )
        rows = [_undated(text) for text in texts]
        if not texts:
            log.info("Every poem has a year, so there is only the check. To date a work all the same, use --where.")
        for (source, length), (works, places) in _cases(texts, dated, rows).items():
            undated = [texts[at] for at in places]
            choices = _choices(opened, features, [*works, *undated])
            found = _date(opened, choices, works, undated, source[0], length, tables)
            for at, row in zip(places, found, strict=True):
                rows[at] |= row
    tables["dates"] = rows
    made = {name: pa.Table.from_pylist(tables[name], pa.schema(columns)) for name, columns in _COLUMNS.items()}
    made["dates"] = made["dates"].rename_columns({"name": key} if (key := by.strip()) not in _COLUMNS["dates"] else {})
    panels = min(sum(check["view"] == "all" for check in tables["checks"]), MOST_PANELS)
    return Outcome(made, partial(dates_plot, tables), (10, 4.6 * max(panels, 1)))


def _of_one_work(chosen: str) -> str:
    """The chosen poems, and the rest of any work of one year that they are in, which would give the year away."""
    return f"""(coalesce({chosen}, false) OR (work IS NOT NULL AND [author, work] IN (
        SELECT [author, work] FROM poems GROUP BY author, work HAVING bool_or({chosen}) AND count(DISTINCT year) = 1
    )))"""


def _undated(text: Text) -> Row:
    given = None if text.year is None else round(text.year)
    return {"name": text.name, "author": text.author, "lines": len(text.lines), "given_year": given}


def _cases(texts: list[Text], dated: list[Text], rows: list[Row]) -> Cases:
    """For each source of dated works and each length, those works and the places of the texts that they date."""
    pools: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for work in dated:
        for source in (EVERYONE, *filter(None, [work.author])):
            pools[source, work.lang].append(work)
    usable = {key: thinned(works) for key, works in pools.items() if enough(works)}
    usual = {
        key: 2 ** round(np.log2(np.median([len(work.lines) for work in learnt]))) for key, learnt in usable.items()
    }
    cases: Cases = {}
    for at, text in enumerate(texts):
        key = next((key for key in ((text.author or "", text.lang), (EVERYONE, text.lang)) if key in usable), None)
        if len(text.lines) < FEWEST_LINES:
            rows[at]["note"] = f"No date: it has fewer than {FEWEST_LINES} lines."
        elif key is None:
            rows[at]["note"] = f"No date: there are too few dated works in {text.lang}."
        else:
            # Down to a power of two, so that the check is never on much longer texts.
            length = min(2 ** int(np.log2(1.2 * len(text.lines))), usual[key])
            cases.setdefault((key, length), (usable[key], []))[1].append(at)
    return cases if texts else {(key, usual[key]): (learnt, []) for key, learnt in usable.items() if key[0] == EVERYONE}


def _choices(store: Store, features: str | None, texts: Sequence[Text]) -> list[Choice]:
    """By default, the families that the language's taggers allow, or that its corpus came with."""
    choices = parse_features(store, features or FEATURES)
    poem_ids = np.concatenate([text.lines["poem_id"].unique() for text in texts])
    if features is None:
        layers = {layer for (layer,) in store.rows(f"SELECT DISTINCT layer FROM sources WHERE {among(poem_ids)}")}
        layers |= {layer for layer in readers_of(choices) if can_tag(layer, texts[0].lang, texts[0].kind)}
        choices = [choice for choice in choices if layers.issuperset(choice.family.layers)]
    check_layers(store, poem_ids, readers_of(choices))
    return [Choice(family, min(top or MOST_FEATURES, MOST_FEATURES)) for family, top in choices]


def _date(
    store: Store, choices: list[Choice], works: list[Text], texts: list[Text], source: str, length: int, tables: Tables
) -> Iterator[Row]:
    """Adds to the other tables, and gives each text's row of `dates`."""
    measures = Measures.of(store, choices, works, texts, length)
    years, group = np.array([work.year for work in works]), groups_of(works)
    if not len(measures.features):
        raise VersestoreError("None of these features occurs in the dated works.")
    view_of = {family.name: family.view if family.view in VIEWS else VOCABULARY for family, _ in choices}
    view = np.array([view_of[name] for name in measures.features["family"].to_pylist()])
    columns = {"all": np.ones(len(view), bool)} | {name: view == name for name in VIEWS if name in view}
    daters = {
        name: Dater.fit(measures.works[:, span], years, group, measures.trials[:, span], measures.work)
        for name, span in columns.items()
    }
    dater = daters["all"]
    case = {"learnt_from": source, "works": len(works), "lines": length, "case": len(tables["checks"])}
    for name, model in daters.items():
        errors = {"mean_error": model.error, "median_year_error": model.median_error, "covered": model.covered}
        rounded = {key: round(value, 2) for key, value in errors.items()}
        tables["checks"].append(
            case | {"view": name, "margin": model.margin, "beats_median": model.beats_median} | rounded
        )
    for work, year, margin in zip(map(works.__getitem__, measures.work), dater.guesses, dater.margins, strict=True):
        about = {"work": work.name, "author": work.author, "given_year": work.year}
        tables["left_out"].append(case | about | _interval(year, margin))
    log.info(
        "From %s (%d, %d to %d), in parts of about %d lines: works that are left out are missed by %.1f years on "
        "average, and by %.1f with the median year. %.0f%% lie in their intervals.",
        *(source if source == EVERYONE else f"the dated works of {source}", len(works), years[0], years[-1], length),
        *(dater.error, dater.median_error, 100 * dater.covered),
    )
    if not dater.beats_median:
        note = "No date: on the dated works, style does no better than the median year, beyond chance."
        yield from ({"learnt_from": source, "note": note} for _ in texts)
        return
    found = {
        name: model.years(measures.texts[:, columns[name]]) for name, model in daters.items() if model.beats_median
    }
    unlike = dater.trends.misfits(measures.texts).min(axis=1) > 1.2 * dater.worst_misfit
    for at, text in enumerate(texts):
        year = found["all"][at]
        alone = {name: int(found[name][at]) for name in found if not np.isnan(measures.texts[at, columns[name]]).all()}
        notes = {
            "It is unlike every dated work, so the interval may not hold.": unlike[at],
            f"It may be earlier: no dated work is from before {years[0]:.0f}.": year - dater.margin <= years[0],
            f"It may be later: no dated work is from after {years[-1]:.0f}.": year + dater.margin >= years[-1],
        }
        tables["features"] += [
            {"name": text.name, "case": case["case"]} | row for row in _movers(measures, view, dater, years, at, year)
        ]
        note = " ".join(words for words, holds in notes.items() if holds)
        yield (
            alone | _interval(year, dater.margin) | {"learnt_from": source, "note": note or None, "case": case["case"]}
        )


def _interval(year: float, margin: float) -> Row:
    return {"year": int(year), "low": int(year - margin), "high": int(year + margin)}


def _movers(measures: Measures, view: Any, dater: Dater, years: Any, at: int, year: float) -> Iterator[Row]:
    """In each view, the features that most draw the text toward a later time or an earlier one."""
    middle = np.median(years)
    # Against the median year or, for a text from about then, between the times before and after it.
    ends = np.sort([year, middle]) if abs(year - middle) > dater.margin else year + years.std() * np.array([-1, 1])
    pull = dater.trends.support(measures.texts[at], ends[1], ends[0])
    between = np.clip(ends.mean(), years[0] + 0.5, years[-1] - 0.5)
    earlier, later = (measures.rates[: len(years)][side].mean(axis=0) for side in (years < between, years >= between))
    rates = {"share": np.abs(pull) / max(np.abs(pull).sum(), 1e-9), "rate": measures.rates[len(years) + at]}
    rates |= {"rate_earlier": earlier, "rate_later": later}
    order = np.argsort(-np.abs(pull), kind="stable")
    for name in VIEWS:
        firsts: dict[str, int] = {}  # a word is named once, though it is a lemma too
        for column in order[(view[order] == name) & (pull[order] != 0)][: 2 * FEATURES_A_VIEW].tolist():
            firsts.setdefault(measures.features["feature"][column].as_py(), column)
        for feature, column in list(firsts.items())[:FEATURES_A_VIEW]:
            family = measures.features["family"][column].as_py()
            yield {
                **{"family": family, "feature": feature, "meaning": feature_words(family, feature)},
                **{key: round(float(values[column]), 4) for key, values in rates.items()},
                **{"view": name, "points": "later" if pull[column] > 0 else "earlier"},
            }
