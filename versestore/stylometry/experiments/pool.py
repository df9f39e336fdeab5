"""The samples and counts that an experiment draws from."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.stylometry.experiments.draws import MOST_DRAWN, Draws
from versestore.stylometry.experiments.iterations import Iteration
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.counting import Counts
from versestore.stylometry.features.families import Choice
from versestore.stylometry.features.kept_samples import sampling_of
from versestore.stylometry.features.matrix import count_samples, occurring
from versestore.stylometry.features.samples import Samples, Sampling, draw_samples, stacked
from versestore.stylometry.features.selection import listed
from versestore.stylometry.features.weighting import Layout, Tops

BOOK_SAMPLING = Sampling(min_rhymes=40)
FEWEST_SAMPLES = 3

log = logging.getLogger(__name__)


class TooLittleData(VersestoreError):
    """The store has too few authors or samples for an experiment."""


def book_sampling(store: Store, sampling: str | Sampling | None) -> Sampling:
    return sampling_of(store, BOOK_SAMPLING if sampling is None else sampling)


def attributed_samples(store: Store, sampling: Sampling) -> Samples:
    """The samples that have an author, all in one language."""
    if sampling.duplicates:
        raise VersestoreError("Samples that keep reprints cannot be used here: a poem could be tested on its own copy.")
    samples = draw_samples(store, sampling)
    samples = samples.filter(pc.is_valid(samples.table["group_name"]))
    languages = sorted(pc.unique(samples.table["lang"]).to_pylist())
    if len(languages) > 1:
        raise VersestoreError(
            f"The samples are in {', '.join(languages)}. Choose one language: --where \"lang = '{languages[0]}'\"."
        )
    return samples


def separate_samples(store: Store, sampling: Sampling) -> Samples:
    """The same, refused if a poem feeds two of one author, or of one speaker."""
    samples = attributed_samples(store, sampling)
    feeds = samples.lines.group_by(["poem_id", "sample_id"]).aggregate([])
    feeds = feeds.join(samples.table.select(["sample_id", "group_name"]), "sample_id")
    if feeds.num_rows > feeds.group_by(["poem_id", "group_name"]).aggregate([]).num_rows:
        raise VersestoreError(
            "These samples cut a text into several, which would then be on both sides of a split. "
            "Use `versestore evaluate` or `versestore experiment passages`, which keep works apart."
        )
    return samples


def eligible(selections: Sequence[Samples], draws: Draws) -> tuple[list[str], Draws]:
    """The authors with enough samples in every selection, and draws that are no larger than these allow."""
    tallies = [Counter(samples.table["group_name"].to_pylist()) for samples in selections]
    held = {author: min(tally[author] for tally in tallies) for author in sorted(tallies[0])}
    second_most = sorted([0, 0, *held.values()])[-2]
    left_out = " ".join(filter(None, dict.fromkeys(samples.left_out() for samples in selections)))
    if not held and not left_out:
        raise TooLittleData("No poem with an author meets the conditions.")
    if second_most < min(draws.samples, FEWEST_SAMPLES):
        found = ", ".join(f"{author} has {count}" for author, count in Counter(held).most_common(5)) or "Nobody has any"
        raise TooLittleData(
            f"This experiment needs two authors with {min(draws.samples, FEWEST_SAMPLES)} samples each, and better "
            f"{draws.samples}. {found}. Try smaller samples, or a lower --min-rhymes. {left_out}".strip()
        )
    samples = min(draws.samples, second_most)
    authors = [author for author, count in held.items() if count >= samples]
    possible = replace(draws, authors=min(draws.authors, len(authors)), samples=samples)
    if possible.authors * samples > MOST_DRAWN:
        raise VersestoreError(f"A draw may have up to {MOST_DRAWN:,} samples. Draw fewer authors, or fewer of each.")
    if few := [f"{author} ({count})" for author, count in Counter(held).most_common() if count < samples]:
        log.info("Left out, with fewer than %d samples: %s.", samples, listed(few))
    if left_out:
        log.info("%s", left_out)
    if possible != draws:
        log.warning("The corpus allows draws of only %d authors with %d samples each.", possible.authors, samples)
    return authors, possible


@dataclass(frozen=True)
class Pool:
    """Authors with enough samples, in one selection or in two."""

    authors: list[str]
    draws: Draws
    counts: Counts
    layout: Layout
    rows: list[list[Integers]]
    """For each selection, each author's rows of the counts."""

    def iteration(
        self, number: int, models: Sequence[Tops], classifier: Callable[[], Any] | None = None, *, swap: bool = False
    ) -> Iteration:
        _, rows, random = self.draws.draw(number, self.rows)
        drawn = [self.counts.matrix[chosen] for chosen in rows]
        train, *test = reversed(drawn) if swap else drawn
        return Iteration(train, self.layout, models, self.draws, random, test[0] if test else None, classifier)

    def drawn_authors(self) -> Integers:
        """The authors of each iteration."""
        return np.array([self.draws.draw(number, self.rows).authors for number in range(self.draws.iterations)])

    @property
    def figures(self) -> dict[str, Any]:
        draws = self.draws
        return {
            "authors": self.authors,
            "authors_drawn": draws.authors,
            "samples_drawn": draws.samples,
            "seed": draws.seed,
            "baseline": 1 / draws.authors,
        }


def gather(store: Store, selections: Sequence[Samples], choices: Sequence[Choice], draws: Draws | None) -> Pool:
    """Count the features of the samples that the draws will take, and of no others."""
    authors, draws = eligible(selections, draws or Draws())
    samples = stacked(selections)
    labels = pc.index_in(samples.table["group_name"], pa.array(authors)).fill_null(-1).to_numpy()
    sides = np.repeat(np.arange(len(selections)), [selection.table.num_rows for selection in selections])
    rows: list[list[Integers]] = [
        [np.flatnonzero((sides == side) & (labels == label)) for label in range(len(authors))]
        for side in range(len(selections))
    ]
    drawn = np.zeros(len(labels), bool)
    for number in range(draws.iterations):
        drawn[np.concatenate(draws.draw(number, rows).rows)] = True
    needed = samples.lines.filter(drawn[samples.lines["sample_id"].to_numpy()])
    counts = occurring(count_samples(store, replace(samples, lines=needed), choices))
    return Pool(authors, draws, counts, Layout.of(counts.features), rows)
