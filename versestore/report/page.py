"""Lays a study out as one HTML file."""

import platform
from collections import Counter, defaultdict
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from versestore import __version__
from versestore.audit.report import audit_report
from versestore.plots import drawing, svg_text
from versestore.report.study import MOST_EXPLAINED, Study
from versestore.store import Store
from versestore.store.results import among, read_lines
from versestore.stylometry.attribution import judge
from versestore.stylometry.attribution.corpus import Corpus
from versestore.stylometry.attribution.engine.emphasis import VIEWS
from versestore.stylometry.attribution.rolling import WINDOW_LINES
from versestore.stylometry.experiments import charts
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.families import find_family
from versestore.stylometry.folds import FOLDS

MOST_AUTHORS_DRAWN = 25
MOST_LINES_PRINTED = 60
MOST_CONFUSIONS = 8
_LIBRARIES = ("duckdb", "numpy", "scipy", "scikit-learn")


def render(store: Store, study: Study, corpus: Corpus, where: str | None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "probability": _probability, "rate": _rate, "number": "{:,}".format}
    summary, verdicts = study.validation.summary, _poems(store, study)
    attributed = Counter(row["author"] for row in verdicts if row["verdict"] == judge.ATTRIBUTED)
    sure = [row for row in verdicts if row["probability"] >= judge.SURE]
    leaning = Counter(row["author"] for row in sure if row["verdict"] == judge.UNCERTAIN)
    mistakes = [row for row in summary["confusion"] if row["author"] != row["predicted"]]
    notes = [f"This file could not be read: {problem}" for problem in study.unread]
    return environment.get_template("report.html").render(
        study=study,
        corpus=corpus,
        where=where,
        scores=summary,
        poems=verdicts,
        tally=Counter(row["verdict"] for row in verdicts),
        attributed=attributed.most_common(),
        leaning=leaning,
        notes=list(dict.fromkeys([*notes, *summary["notes"], *(study.model.notes if study.model else [])])),
        views=[view for view in VIEWS if view in summary],
        families={own.name: find_family(store, own.name).description for own in corpus.reading.families},
        poem_counts=Counter(poem.author for poem in corpus.poems),
        mistakes=sorted(mistakes, key=lambda row: -row["passages"])[:MOST_CONFUSIONS],
        plots=_plots(study, corpus),
        audits=audit_report(store).to_pylist(),
        coverage=_coverage(store, corpus),
        versions={"versestore": __version__, "Python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        limits={
            "sure": judge.SURE,
            "outsiders": judge.STRANGERS,
            "lines": FEWEST_LINES,
            "folds": FOLDS,
            "window": WINDOW_LINES,
            "explained": MOST_EXPLAINED,
        },
    )


def _percent(share: float | None) -> str:
    """Never 100% or 0% by rounding alone."""
    if share is None:
        return "–"
    return ">99%" if 0.995 <= share < 1 else "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def _probability(value: float | None) -> str:
    if value is None:
        return "–"
    return ">0.99" if value >= 0.995 else "<0.01" if value <= 0.005 else f"{value:.2f}"


def _rate(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}" if value >= 0.1 else f"{value:g}"


def _poems(store: Store, study: Study) -> list[dict[str, Any]]:
    """Each verdict, with its evidence and, for a short poem, its text."""
    evidence, texts = defaultdict(list), defaultdict(list)
    for row in study.evidence.to_pylist():
        evidence[row["poem_id"]].append(row)
    poems: list[dict[str, Any]] = study.verdicts.to_pylist()
    short = [poem["poem_id"] for poem in poems if poem["poem_id"] in evidence and poem["lines"] <= MOST_LINES_PRINTED]
    for line in read_lines(store, short, ["stress", "metre"]).to_pylist():
        texts[line["poem_id"]].append(line)
    titles = Counter(poem["title"] for poem in poems)
    for poem in poems:
        # A scene called "1.1" is better known by an id such as "The Tempest 1.1".
        clear = poem["title"] and titles[poem["title"]] == 1 and any(map(str.isalpha, poem["title"]))
        poem["name"] = poem["title"] if clear else poem["source_id"]
        poem |= {"evidence": evidence[poem["poem_id"]], "text": texts[poem["poem_id"]]}
    return poems


def _svg(draw: Callable[[Any], None], size: tuple[float, float]) -> Markup:
    with drawing(*size) as figure:
        draw(figure)
    return Markup(svg_text(figure))


def _plots(study: Study, corpus: Corpus) -> dict[str, Markup]:
    authors, plots = corpus.authors, {"curve": _svg(study.validation.draw, study.validation.size)}
    if study.rolling:
        plots["rolling"] = _svg(study.rolling.draw, study.rolling.size)
    if 2 < len(authors) <= MOST_AUTHORS_DRAWN:
        counts = np.zeros((len(authors),) * 2)
        for row in study.validation.tables["confusion"].to_pylist():
            counts[authors.index(row["author"]), authors.index(row["predicted"])] = row["passages"]

        def draw(figure: Any) -> None:
            axes = figure.subplots()
            charts.shares(axes, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), authors, authors)
            axes.set(xlabel="attributed to", ylabel="written by")

        plots["confusion"] = _svg(draw, (3 + 0.32 * len(authors), 1.8 + 0.25 * len(authors)))
    return plots


def _coverage(store: Store, corpus: Corpus) -> dict[str, Any] | None:
    """What the store's annotation found in the candidates' lines, unless the model read another."""
    if corpus.reading.retagged or corpus.reading.kind == "prose":
        return None
    poems = among(poem.poem_id for poem in corpus.poems)
    found: dict[str, Any] = store.query(f"""
        SELECT avg((coalesce(metre, 'F') != 'F')::INTEGER) AS metrical, mode(metre ORDER BY metre) AS metre,
               avg((rhyme_group IS NOT NULL)::INTEGER) AS rhymed, avg(confidence) AS confidence
        FROM lines WHERE {poems}
    """).to_pylist()[0]
    return found
