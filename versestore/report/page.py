"""Lays a study out as one HTML file."""

import platform
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version

from markupsafe import Markup

from versestore import __version__
from versestore.audit.report import audit_report
from versestore.pages.rendering import environment, in_order
from versestore.report.study import Settings, Study
from versestore.report.texts import Row, reader_of, text_rows, window_rows
from versestore.runtime.plots import drawing, svg_text
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution import judge
from versestore.stylometry.attribution.corpus import Corpus
from versestore.stylometry.attribution.disputed import Disputed
from versestore.stylometry.attribution.population import WINDOW_WORDS
from versestore.stylometry.attribution.rolling import WINDOW_LINES
from versestore.stylometry.attribution.weights import shipped_weights
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.families import VIEWS, find_family
from versestore.stylometry.folds import FOLDS

MOST_LINES_QUOTED = 40
MOST_TEXTS_ON_PAPER = 30
FEW_HANDS = 8
# In inches. Lettering drawn at this width can still be read on a phone.
PHONE_WIDTH = 4.1
_LIBRARIES = ("duckdb", "numpy", "scipy", "scikit-learn")


def render(
    store: Store, study: Study, corpus: Corpus, disputed: Sequence[Disputed], settings: Settings, empty: Sequence[str]
) -> str:
    """`empty` names the texts that had nothing to store."""
    assert study.validation is not None
    reading, scores = corpus.reading, study.validation.summary
    reader = reader_of(store, disputed, "sentence" if reading.kind == "prose" else "line")
    authors, texts = (
        in_order(store, corpus.authors, reading.lang),
        text_rows(store, study, corpus, disputed, empty, reader),
    )
    notes = [f"This file could not be read: {problem}" for problem in study.unread]
    attributed = Counter(text["author"] for text in texts if text["verdict"] == judge.ATTRIBUTED)
    uncertain = [text for text in texts if text["verdict"] == judge.UNCERTAIN]
    templates = environment("versestore.report")
    templates.filters |= {"probability": _probability, "rate": _rate, "odds": _odds, "signed": _signed}
    # Imported macros see only these.
    templates.globals |= {
        "lang": reading.lang,
        "line": reader.unit,
        "reader": reader,
        "alone": len(authors) == 1,
        "closed_set": study.closed_set,
        "bar": next((text["bar"] for text in texts if text["bar"] is not None), None),
        "has_ratios": any(text["log10_lr"] is not None for text in texts),
        "limits": {
            **{"sure": judge.SURE, "strangers": judge.STRANGERS, "rejected": judge.REJECTED, "lines": FEWEST_LINES},
            **{"against": shipped_weights().against, "hands": FEW_HANDS, "quoted": MOST_LINES_QUOTED},
            **{"folds": FOLDS, "window": WINDOW_LINES, "words": WINDOW_WORDS, "paper": MOST_TEXTS_ON_PAPER},
        },
    }
    return templates.get_template("report.html").render(
        study=study,
        corpus=corpus,
        settings=settings,
        scores=scores,
        authors=authors,
        texts=texts,
        windows=window_rows(study, reader),
        tally=Counter(text["verdict"] for text in texts),
        attributed=sorted(attributed.items(), key=lambda item: (-item[1], authors.index(item[0]))),
        leaning=Counter(text["author"] for text in uncertain if text["probability"] >= judge.SURE),
        doubts=Counter(text["note"] for text in uncertain),
        editions=Counter(text["edition"] for text in texts if text["edition"]),
        notes=list(dict.fromkeys([*notes, *scores["notes"], *(study.model.notes if study.model else [])])),
        strangers=[] if study.closed_set else scores["strangers"],
        impostors=in_order(store, study.model.impostors, reading.lang) if study.model else [],
        candidates=_candidates(authors, scores, corpus),
        views=[view for view in VIEWS if view in scores],
        families={family.name: find_family(store, family.name).description for family in reading.chosen.families},
        plots=_plots(study, len(authors)),
        audits=audit_report(store).to_pylist(),
        coverage=_coverage(store, corpus),
        versions={"versestore": __version__, "Python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
    )


def _probability(value: float) -> str:
    """Never rounded to 0 or 1, nor up to the probability that "attributed" needs."""
    if round(value, 2) >= judge.SURE > value:
        return f"{judge.SURE - 0.01:.2f}"
    return ">0.99" if value >= 0.995 else "<0.01" if value <= 0.005 else f"{value:.2f}"


def _rate(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}" if value >= 0.1 else f"{value:g}"


def _signed(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")


def _odds(log10_lr: float, bar: float | None = None) -> str:
    """To two figures: 2.5 is "320 to 1". It is not rounded up to a `bar` that the text has missed."""
    if bar is not None and log10_lr <= bar and _odds(log10_lr) == _odds(bar):
        return f"under {_odds(bar)}"
    times = f"{float(f'{10 ** abs(log10_lr):.2g}'):,g}"
    return f"{times} to 1" if log10_lr >= 0 else f"1 to {times}"


def _candidates(authors: list[str], scores: Row, corpus: Corpus) -> list[Row]:
    rows, sizes = {row["author"]: row for row in scores["by_author"]}, Counter(poem.author for poem in corpus.poems)
    mistakes = sorted(scores["confusion"], key=lambda row: row["passages"])
    commonest = {row["author"]: row for row in mistakes if row["author"] != row["predicted"]}
    return [rows[author] | {"texts": sizes[author], "mistake": commonest.get(author)} for author in authors]


def _svg(outcome: Outcome, width: float, height: float) -> Markup:
    with drawing(width, height) as figure:
        outcome.draw(figure)
    return Markup(svg_text(figure))


def _plots(study: Study, candidates: int) -> dict[str, Markup]:
    plots = {"curve": _svg(study.validation, PHONE_WIDTH, 3.3)} if study.validation and candidates > 1 else {}
    # One candidate and no stranger leave nothing to draw.
    if (rolled := study.rolling) and (candidates > 1 or not rolled.table["log10_lr"].null_count):
        plots["rolling"] = _svg(rolled, *rolled.size)
        plots["narrow_rolling"] = _svg(rolled, PHONE_WIDTH, rolled.size[1] + 0.15 * min(candidates, 7))
    return plots


def _coverage(store: Store, corpus: Corpus) -> Row | None:
    """What the store's annotation found in the candidates' lines, unless the model read another."""
    if corpus.reading.retagged or "metre" not in corpus.reading.taggers:
        return None
    poems = among(poem.poem_id for poem in corpus.poems)
    found: Row = store.query(f"""
        SELECT avg((coalesce(metre, 'F') != 'F')::INTEGER) AS metrical, mode(metre ORDER BY metre) AS metre,
               avg((rhyme_group IS NOT NULL)::INTEGER) AS rhymed, avg(confidence) AS confidence
        FROM lines WHERE {poems}
    """).to_pylist()[0]
    return found
