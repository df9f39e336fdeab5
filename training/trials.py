"""Mock cases with known answers, on which the weights of attribution are fitted.

A case draws candidates from a library, learns from some of their works, and judges the rest, their texts in other
editions and genres, and the texts of strangers. Some cases lack impostors who are near the candidates.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec
import numpy as np
from hands import Library

from versestore.stylometry.attribution.cohort import Cohort, fit_cohort
from versestore.stylometry.attribution.judge import Verifier
from versestore.stylometry.attribution.matrices import Columns, Lines
from versestore.stylometry.attribution.population import Hands
from versestore.stylometry.attribution.weights import PATH, Measures, Terms, Weights, shipped_weights
from versestore.stylometry.features.arrays import add_up, rows_by
from versestore.stylometry.features.cutting import passages
from versestore.stylometry.folds import FOLDS, assign_folds

CANDIDATES = {1: 0.3, 2: 0.15, 3: 0.25, 5: 0.18, 12: 0.12}
IMPOSTORS = {"all": 0.4, "few near": 0.22, "none near": 0.12, "a handful": 0.08, "far": 0.1, "far but a few": 0.08}
# The share of a library's hands that count as far from a candidate.
FAR = 0.25
# In units of about 60 words: the lengths of the disputed texts, and how many of each a hand gives.
LENGTHS = {1: 2, 2: 8, 3: 5, 5: 3, 12: 2, 40: 2}
FEWEST_UNITS = 40
STRANGERS_NEAR, STRANGERS_ANYWHERE, STRANGERS_ELSEWHERE = 7, 5, 4
NEAR = 24


@dataclass(frozen=True)
class Draw:
    """A case before any fitting, in the columns that its model keeps."""

    impostors: str
    authors: list[str]
    columns: Columns
    known: Lines
    folds: np.ndarray
    one_work: np.ndarray
    others: Hands
    texts: Lines
    """A row for each disputed text. Its `author` is -1 for a stranger, and its `group` is its hand."""
    crossed: np.ndarray
    """Texts by candidates: whether they are from different corpora."""


@dataclass(frozen=True)
class Case:
    library: str
    impostors: str
    cohort: Cohort
    channels: list[str]
    scores: Measures
    rates: np.ndarray
    windows: np.ndarray
    habits: np.ndarray
    author: np.ndarray
    hand: np.ndarray
    crossed: np.ndarray

    def measures(self, mixes: dict[str, Terms]) -> Measures:
        return self.scores | self.cohort.measures(self.rates, self.windows, self.habits, self.channels, mixes)


def draws(library: Library, cases: int, seed: int, sizes: dict[int, float] = CANDIDATES) -> Iterator[Draw]:
    units, corpus, name = library.units, np.array(library.corpora), np.array(library.names)
    rows, population = rows_by(units.author), Hands.of(units, [str(hand) for hand in range(len(name))])
    hands = np.array(population.names, int)
    population = replace(population, names=name[hands].tolist())
    likeness = np.full((len(name),) * 2, -1.0)
    likeness[:, hands] = population.likeness(add_up(units.counts, rows))
    enough = np.array([len(own) >= FEWEST_UNITS for own in rows])
    testable = np.array([len(set(units.group[own])) > 1 or not units.group[own].any() for own in rows])
    twice = np.array([np.count_nonzero(name == own) > 1 for own in name])
    # Small corpora and authors in two of them are what shows an edition or a genre, so they come up more often.
    odds = enough * (0.05 + testable + twice) * (1 + 2 * twice)
    odds /= np.sqrt([odds[corpus == own].sum() + 1e-9 for own in corpus])
    for number in range(cases):
        random = np.random.default_rng([seed, number])

        def some(allowed: np.ndarray, most: int, random: np.random.Generator = random) -> list[int]:
            most = min(most, np.count_nonzero(allowed))
            return random.choice(len(allowed), most, replace=False, p=allowed / allowed.sum()).tolist() if most else []

        first, size = some(odds, 1)[0], random.choice(list(sizes), p=list(sizes.values()))
        same = corpus == corpus[first]
        near = np.argsort(np.argsort(-likeness[first])) < NEAR
        pool = [near, same, near | ~same][random.choice(3, p=[0.4, 0.4, 0.2])]
        drawn = some(odds * pool * (name != name[first]), min(size - 1, len(name) // 4))
        chosen = list({name[hand]: hand for hand in [first, *drawn]}.values())
        free = ~np.isin(name, name[chosen])
        near = free & (np.argsort(np.argsort(-likeness[chosen].max(axis=0))) < NEAR + len(chosen))
        strangers = some(near * 1.0, STRANGERS_NEAR) + some(free * same * 1.0, STRANGERS_ANYWHERE)
        strangers = list(dict.fromkeys(strangers + some(free * ~same * 1.0, STRANGERS_ELSEWHERE)))[: free.sum() // 3]
        free &= ~np.isin(name, name[strangers])
        impostors = random.choice(list(IMPOSTORS), p=list(IMPOSTORS.values()))
        if impostors == "a handful":
            free = np.isin(np.arange(len(name)), some(free * (same + 0.1), random.integers(2, 10)))
        elif impostors.startswith("far"):
            apart = likeness[chosen].max(axis=0) + same + 9 * ~(free & np.isin(np.arange(len(name)), hands))
            few = some(free * near * 1.0, random.integers(2, 7) * (impostors != "far"))
            free &= np.argsort(np.argsort(apart)) < FAR * len(hands)
            free[few] = True
        elif impostors != "all":
            # Without the candidate's corpus or, where that is most of the library, without its nearer half.
            peers = free & (same if same.mean() < 0.6 else likeness[first] > np.median(likeness[first]))
            free &= ~peers
            free[some(peers * 1.0, random.integers(3, 10) * (impostors == "few near"))] = True
        others = population.take(np.flatnonzero(free[hands]))
        yield _draw(library, chosen, strangers, others, str(impostors), random)


def _draw(
    library: Library,
    chosen: list[int],
    strangers: list[int],
    others: Hands,
    impostors: str,
    random: np.random.Generator,
) -> Draw:
    units, name, corpus = library.units, np.array(library.names), np.array(library.corpora)
    rows, known, disputed = rows_by(units.author), [], [(-1, np.flatnonzero(units.author == n)) for n in strangers]
    group = np.where(units.group > 0, -units.group, units.poem)
    for author, hand in enumerate(chosen):
        works = random.permutation(np.unique(group[rows[hand]]))
        held = works[: max(len(works) // 4, 1)] if len(works) > 1 else []
        own = rows[hand][~np.isin(group[rows[hand]], held)]
        poems = random.permutation(np.unique(units.poem[own]))
        share = random.choice([1, 0.5, 0.2], p=[0.6, 0.25, 0.15])
        known.append(own[np.isin(units.poem[own], poems[: int(np.ceil(len(poems) * max(share, 20 / len(own))))])])
        for other in np.flatnonzero(name == name[hand]):
            disputed.append((author, rows[other][~np.isin(group[rows[other]], group[own])]))
    spans, authors = [], []
    for author, stream in disputed:
        for size, most in LENGTHS.items():
            found = passages(stream, units.poem, size) if len(stream) else []
            found = [span for span in found if units.poem[span[0]] == units.poem[span[-1]]] or found
            spans += [found[n] for n in random.permutation(len(found))[:most]]
            authors += [author] * (len(spans) - len(authors))
    used, author = np.concatenate(known), np.repeat(np.arange(len(known)), list(map(len, known)))
    one_work = np.array([len(set(group[own])) == 1 for own in known])
    parts = np.where(units.poem[used] * one_work[author] > 0, units.poem[used], group[used])
    lone = np.array([len(set(units.poem[own])) == 1 for own in known])[author]
    parts = parts * FOLDS + lone * (np.arange(len(used)) // 8 % FOLDS)
    works = max(len(set(parts[own])) for own in rows_by(author))
    every, tops = library.vocabulary.columns, {own.name: own.top for own in library.vocabulary.families}
    counts = units.counts[used]
    columns, source = every.vocabulary(counts.sum(axis=0), tops, len(chosen))
    counts, texts, impostor_counts = (
        columns.reduced(own, source, every.block) for own in (counts, add_up(units.counts, spans), others.counts)
    )
    hand = units.author[[span[0] for span in spans]]
    return Draw(
        *(impostors, name[chosen].tolist(), columns),
        Lines(counts, units.habits[used], units.words[used], author, units.poem[used], parts),
        *(assign_folds(author, parts, random, min(works, FOLDS)), one_work, replace(others, counts=impostor_counts)),
        Lines(texts, add_up(units.habits, spans), add_up(units.words, spans), np.array(authors), hand, hand),
        corpus[hand][:, None] != corpus[chosen],
    )


def tried(draw: Draw, library: str) -> Case:
    fitted = fit_cohort(draw.known, draw.folds, draw.columns, draw.authors, draw.one_work, draw.others, 0)
    scorer, texts = fitted.scorer, draw.texts
    scores = scorer.scores(texts.counts)
    rates = Verifier(scorer, fitted.cohort, shipped_weights()).rates(scores, texts.counts)
    return Case(
        *(library, draw.impostors, fitted.cohort, scorer.channels, scores, rates),
        *(texts.counts.sum(axis=1) / scorer.window, texts.habits.toarray(), texts.author, texts.group, draw.crossed),
    )


def save_weights(weights: Weights) -> None:
    PATH.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
