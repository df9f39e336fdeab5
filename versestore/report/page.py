"""Lays a study out as one HTML file."""

import platform
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from markupsafe import Markup

from versestore import __version__
from versestore.audit.report import audit_report
from versestore.pages.features import feature_words, stress_marks
from versestore.pages.rendering import environment, in_order
from versestore.report.study import Settings, Study
from versestore.runtime.plots import drawing, svg_text
from versestore.store import Store
from versestore.store.results import among, read_lines
from versestore.stylometry.attribution import judge
from versestore.stylometry.attribution.corpus import Corpus
from versestore.stylometry.attribution.population import WINDOW_WORDS
from versestore.stylometry.attribution.rolling import WINDOW_LINES
from versestore.stylometry.attribution.weights import shipped_weights
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.families import VIEWS, find_family
from versestore.stylometry.folds import FOLDS

MOST_LINES_SCANNED, MOST_TEXTS_SCANNED = 60, 200
MOST_TEXTS_ON_PAPER = 30
FEW_HANDS = 8
# In inches. Lettering drawn at this width can still be read on a phone.
PHONE_WIDTH = 4.1
_LIBRARIES = ("duckdb", "numpy", "scipy", "scikit-learn")

Row = dict[str, Any]


def render(store: Store, study: Study, corpus: Corpus, settings: Settings, empty: Sequence[str]) -> str:
    """`empty` names the texts that had nothing to store."""
    templates = environment("versestore.report")
    templates.filters |= {"probability": _probability, "rate": _rate, "odds": _odds, "signed": _signed}
    templates.filters |= {"feature": feature_words, "stresses": stress_marks}
    reading, scores = corpus.reading, study.validation.summary
    authors, texts = in_order(store, corpus.authors, reading.lang), _texts(store, study, settings.by, empty)
    notes = [f"This file could not be read: {problem}" for problem in study.unread]
    attributed = Counter(text["author"] for text in texts if text["verdict"] == judge.ATTRIBUTED)
    uncertain = [text for text in texts if text["verdict"] == judge.UNCERTAIN]
    templates.globals |= {
        "lang": reading.lang,
        "line": "sentence" if reading.kind == "prose" else "line",
        "alone": len(authors) == 1,
        "limits": {
            **{"sure": judge.SURE, "strangers": judge.STRANGERS, "rejected": judge.REJECTED, "lines": FEWEST_LINES},
            **{"against": shipped_weights().against, "hands": FEW_HANDS},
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
        tally=Counter(text["verdict"] for text in texts),
        attributed=sorted(attributed.items(), key=lambda item: (-item[1], authors.index(item[0]))),
        leaning=Counter(text["author"] for text in uncertain if text["probability"] >= judge.SURE),
        editions=Counter(text["edition"] for text in texts if text["edition"] and text["verdict"] != judge.NOT_JUDGED),
        notes=list(dict.fromkeys([*notes, *scores["notes"], *(study.model.notes if study.model else [])])),
        strangers=[_with_interval(row) for row in scores["strangers"]],
        impostors=in_order(store, study.model.impostors, reading.lang) if study.model else [],
        candidates=_candidates(authors, scores, corpus),
        views=[view for view in VIEWS if view in scores],
        families={own.name: find_family(store, own.name).description for own in reading.chosen.families},
        plots=_plots(study, len(authors)),
        audits=audit_report(store).to_pylist(),
        coverage=_coverage(store, corpus),
        versions={"versestore": __version__, "Python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
    )


def _probability(value: float) -> str:
    return ">0.99" if value >= 0.995 else "<0.01" if value <= 0.005 else f"{value:.2f}"


def _rate(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}" if value >= 0.1 else f"{value:g}"


def _signed(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")


def _odds(log10_lr: float) -> str:
    """To two figures: 2.5 is "320 to 1"."""
    times = f"{float(f'{10 ** abs(log10_lr):.2g}'):,g}"
    return f"{times} to 1" if log10_lr >= 0 else f"1 to {times}"


def _with_interval(row: Row) -> Row:
    share = row["strangers_attributed"]
    return row | {"passed": round(share * row["passages"])}


def _texts(store: Store, study: Study, by: str | None, empty: Sequence[str]) -> list[Row]:
    """Each verdict, with its evidence and, for a short poem, its scansion."""
    evidence, scansion = defaultdict(list), defaultdict(list)
    for row in study.evidence.to_pylist():
        evidence[row["name"]].append(row)
    texts: list[Row] = study.verdicts.to_pylist()
    short = [text["poem_id"] for text in texts if text["lines"] <= MOST_LINES_SCANNED]
    if by is None and study.model and "stress" in study.model.reading.taggers and len(short) <= MOST_TEXTS_SCANNED:
        for line in read_lines(store, short, ["stress", "metre"]).to_pylist():
            scansion[line["poem_id"]].append(line)
    blank = dict.fromkeys(study.verdicts.column_names)
    texts += [blank | {"name": name, "lines": 0, "note": "It has no text."} for name in empty]
    for number, text in enumerate(texts, 1):
        if text["author"] is None:
            text |= blank | {name: text[name] for name in ("name", "source_id", "title", "lines", "note")}
            text["verdict"] = judge.NOT_JUDGED
        # That command needs a model file, and the page has the plot itself.
        text["note"] = (text["note"] or "").partition(" `versestore rolling`")[0]
        text |= {"number": number, "evidence": evidence[text["name"]], "scansion": scansion[text["poem_id"]]}
    return texts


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
    plots = {"curve": _svg(study.validation, PHONE_WIDTH, 3.3)} if candidates > 1 else {}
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
