"""Score the attribution models on the three tasks, and print the tables of docs/attribution-method.md.

python benchmarks/attribution.py DATA WORK [--only scores|open-set|ablation]

DATA holds attribution/cs, de and es. WORK gets the stores, which a second run reuses.
"""

import argparse
import json
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from versestore.stylometry.attribution.engine.judge import ATTRIBUTED, NONE_OF_THESE, Judgements, fit_judge
from versestore.stylometry.attribution.engine.verification import SURE

import versestore
from versestore.stylometry.attribution.corpus import Request, read_corpus
from versestore.stylometry.attribution.disputed import find_disputed, poem_spans
from versestore.stylometry.attribution.engine.data import ALL_VIEWS, Lines
from versestore.stylometry.attribution.engine.emphasis import VIEWS
from versestore.stylometry.attribution.engine.ensemble import EnsembleLearner
from versestore.stylometry.attribution.methods import ENSEMBLE_FEATURES
from versestore.stylometry.features.arrays import Integers, Mask, add_up

LANGUAGES = ("cs", "de", "es")
OUTSIDER_TRIALS = 10
FEW_CANDIDATES = (2, 3, 5)
DRAWS = 4
# Families that can stand in for each other are taken out together.
RELATED = (
    ["word", "lemma", "token_pairs"],
    ["word_pieces", "word_joints"],
    ["delexicalised", "word_contexts", "line_frames"],
    ["line_forms", "rhythm_deviations", "word_rhythms", "pauses"],
    ["rhyme_scheme", "rhyme_length", "rhyme_pos", "rhyme_sounds"],
    ["sounds"],
)


class Task:
    """A task's store and answers, with its counts read once."""

    def __init__(self, folder: Path, store: Path) -> None:
        self.store, self.answers = store, json.loads((folder / "answers.json").read_text(encoding="utf-8"))
        versestore.ingest(store, [folder / "known.jsonl", folder / "unknown.jsonl"])
        versestore.annotate(store)
        with versestore.open_store(store) as opened:
            self.corpus = corpus = read_corpus(opened, Request(None, None, None, ENSEMBLE_FEATURES))
            poems = find_disputed(opened, corpus.reading, "author IS NULL")
            texts = corpus.reading.count(opened, [poem.poem_id for poem in poems])
        spans = poem_spans(texts, poems)
        self.counts, self.lines = add_up(texts.counts, spans), np.array([len(span) for span in spans])
        self.totals = add_up(texts.totals, spans)
        self.truth = np.array([corpus.authors.index(self.answers[poem.source_id]) for poem in poems])

    def judge(self, authors: Integers | None = None, families: Mask | None = None) -> Judgements:
        """Judge the unknown poems by a model of only these authors, or of only these families."""
        lines, columns, counts = self.corpus.lines, self.corpus.reading.columns, self.counts
        if authors is not None:
            lines = lines.take(np.isin(lines.author, authors))
        if families is not None:
            own = np.flatnonzero(families[columns.family])
            lines = Lines(lines.counts[:, own], lines.author, lines.poem, lines.group)
            columns, counts = columns.take(own), counts[:, own]
        judge = fit_judge(lines, columns, EnsembleLearner, 0, open_set=families is None)
        return judge.judge(counts[:, judge.kept], self.lines, self.totals)


def scores(task: Task) -> dict[str, float]:
    found = {}
    for model in ("delta", "cosine-delta", "svm", "ensemble"):
        rows = versestore.attribute(task.store, versestore.train(task.store, model=model)).to_pydict()
        truth = np.array([task.answers[name] for name in rows["source_id"]])
        right = np.array(rows["author"]) == truth
        found[f"Accuracy of `{model}`"] = right.mean()
    probability, verdict = np.array(rows["probability"]), np.array(rows["verdict"])
    return found | {
        "Mean probability of its best guess": probability.mean(),
        f"Share with a probability of {SURE} or more": (probability >= SURE).mean(),
        "Accuracy among those": right[probability >= SURE].mean(),
        "Share attributed": (verdict == ATTRIBUTED).mean(),
        "Accuracy among the attributed": right[verdict == ATTRIBUTED].mean(),
        "Share given to none of these authors": (verdict == NONE_OF_THESE).mean(),
        **{f"Accuracy of its {view} view": (np.array(rows[view]) == truth).mean() for view in VIEWS},
    }


def open_set(task: Task) -> dict[str, float]:
    random, everyone = np.random.default_rng(0), np.arange(len(task.corpus.authors))
    left_out = np.array_split(random.permutation(everyone), OUTSIDER_TRIALS)
    trials = {"All but one or two": [np.setdiff1d(everyone, authors) for authors in left_out]}
    trials |= {str(size): [random.permutation(everyone)[:size] for _ in range(DRAWS)] for size in FEW_CANDIDATES}
    found = {}
    for name, draws in trials.items():
        verdicts = np.concatenate([task.judge(authors).verdicts for authors in draws])
        inside = np.concatenate([np.isin(task.truth, authors) for authors in draws])
        found[f"{name}: attributed, author among them"] = (verdicts[inside] == ATTRIBUTED).mean()
        found[f"{name}: attributed, author left out"] = (verdicts[~inside] == ATTRIBUTED).mean()
        found[f"{name}: none of these, author left out"] = (verdicts[~inside] == NONE_OF_THESE).mean()
    return found


def ablation(task: Task) -> dict[str, float]:
    names = np.array([family.name for family in task.corpus.reading.families])
    views = np.array(task.corpus.reading.columns.views)
    choices = {f"without {view}": views != view for view in VIEWS}
    choices |= {f"without {', '.join(f'`{name}`' for name in group)}": ~np.isin(names, group) for group in RELATED}
    choices |= {f"`{name}` alone": names == name for name in names}
    return {
        label: (task.judge(families=families).probabilities[ALL_VIEWS].argmax(axis=1) == task.truth).mean()
        for label, families in choices.items()
    }


def print_table(title: str, columns: Sequence[dict[str, float]]) -> None:
    rows: list[Iterable[str]] = [[title, *LANGUAGES], ["---"] * (len(LANGUAGES) + 1)]
    rows += [[name, *(f"{column[name]:.3f}" for column in columns)] for name in columns[0]]
    print("\n".join(f"| {' | '.join(row)} |" for row in rows), end="\n\n", flush=True)


def main() -> None:
    measures = {"scores": scores, "open-set": open_set, "ablation": ablation}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=measures)
    options = parser.parse_args()
    logging.getLogger("versestore").setLevel(logging.ERROR)
    options.work.mkdir(parents=True, exist_ok=True)
    tasks = [Task(options.data / "attribution" / lang, options.work / f"task-{lang}.duckdb") for lang in LANGUAGES]
    for name, measure in measures.items():
        if options.only in (None, name):
            print_table(name, [measure(task) for task in tasks])


if __name__ == "__main__":
    main()
