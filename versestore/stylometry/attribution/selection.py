"""Chooses the poems to learn from, and says who was left out and why."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.store import Store
from versestore.stylometry.features.arrays import fair_share
from versestore.stylometry.features.selection import FAILED, REPRINTS, listed, select_lines, select_poems

FEWEST_AUTHOR_LINES = 24
# Holds training within 2 GB.
MOST_LINES = 120_000
MOST_AUTHORS = 300
_REASONS = {FAILED: "their annotation failed", REPRINTS: "they are reprints"}


class Poem(NamedTuple):
    poem_id: int
    source_id: str
    author: str
    work: str | None
    lang: str
    kind: str
    lines: int
    """How many of its lines are used."""


def choose_poems(
    store: Store, where: str | None, metre: str | None, seed: int, notes: list[str]
) -> tuple[list[Poem], pa.Table]:
    """Poems by two authors or more, in one language, in the order of their ids, and the lines to learn from."""
    poems = _distinct_poems(store, where, notes)
    by_kind: dict[tuple[str, str], list[Poem]] = defaultdict(list)
    for poem in poems:
        by_kind[poem.lang, poem.kind].append(poem)
    disputed = Counter(store.rows("SELECT lang, kind FROM poems WHERE author IS NULL"))

    def merit(kind: tuple[str, str]) -> tuple[bool, int, int]:
        sizes = _sizes(by_kind[kind]).values()
        return sum(size >= FEWEST_AUTHOR_LINES for size in sizes) >= 2, disputed[kind], sum(sizes)

    if len(by_kind) > 1:
        lang, kind = max(sorted(by_kind), key=merit)
        poems = by_kind.pop((lang, kind))
        others = listed(f"{len(own):,} of {lang} {kind}" for (lang, kind), own in by_kind.items())
        notes.append(
            f"A model reads one language, in verse or in prose, and this one reads {lang} {kind}. "
            f"Texts left out: {others}. Choose others with --where."
        )
    lines = select_lines(store, [poem.poem_id for poem in poems], metre, worded=True)
    owners = lines["poem_id"].to_numpy()
    sizes = np.bincount(owners, minlength=max((poem.poem_id for poem in poems), default=0) + 1)
    poems = [poem._replace(lines=int(sizes[poem.poem_id])) for poem in poems]
    poems = _within_limit(_with_enough_lines(poems, metre, notes), seed, notes)
    used = np.zeros_like(sizes)
    used[[poem.poem_id for poem in poems]] = [poem.lines for poem in poems]
    return poems, lines.filter(np.arange(len(owners)) - np.searchsorted(owners, owners) < used[owners])


def _distinct_poems(store: Store, where: str | None, notes: list[str]) -> list[Poem]:
    chosen = select_poems(store, f"author IS NOT NULL AND {store.predicate(where)}")
    rows = list(zip(*chosen.select([*Poem._fields[:-1], "line_count", "left_out"]).to_pydict().values(), strict=True))
    if not rows:
        which = f"that meets the condition {where!r} " if where else f"in {store} "
        raise VersestoreError(
            f"No poem {which}has an author, so there is nothing to learn from. "
            "Put each known author's poems in a folder of that name, or give them an `author`."
        )
    for reason, count in Counter(row[-1] for row in rows if row[-1]).items():
        notes.append(f"Poems left out because {_REASONS[reason]}: {count:,}.")
    poems = [Poem(*row[:-1]) for row in rows if not row[-1]]
    if lost := {row[2] for row in rows} - {poem.author for poem in poems}:
        notes.append(f"That leaves nothing by {listed(sorted(lost))}.")
    return poems


def _sizes(poems: list[Poem]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for poem in poems:
        sizes[poem.author] += poem.lines
    return sizes


def _with_enough_lines(poems: list[Poem], metre: str | None, notes: list[str]) -> list[Poem]:
    sizes = _sizes(poems)
    if short := [f"{author} ({size})" for author, size in sizes.most_common() if size < FEWEST_AUTHOR_LINES]:
        lines = f"lines in {metre}" if metre else "lines"
        notes.append(f"Authors left out for having fewer than {FEWEST_AUTHOR_LINES} {lines}: {listed(short)}.")
    authors = len(sizes) - len(short)
    if authors < 2:
        problem = f"Attribution needs two authors or more with {FEWEST_AUTHOR_LINES} lines each, and has {authors}."
        raise VersestoreError(" ".join([problem, *notes]))
    if authors > MOST_AUTHORS:
        raise VersestoreError(f"There are {authors} candidates, and the limit is {MOST_AUTHORS}. Choose with --where.")
    return [poem for poem in poems if poem.lines and sizes[poem.author] >= FEWEST_AUTHOR_LINES]


def _within_limit(poems: list[Poem], seed: int, notes: list[str]) -> list[Poem]:
    """Random poems of the most prolific authors make way, until all fit."""
    sizes = np.array(list(_sizes(poems).values()))
    if sizes.sum() <= MOST_LINES:
        return poems
    quota = fair_share(sizes, MOST_LINES)
    wanted = {author: min(size, quota) for author, size in _sizes(poems).items()}
    # An epic may fill the quota only where the author has little else.
    spare = {author: size - wanted[author] for author, size in _sizes(poems).items()}
    chosen = []
    for number in np.random.default_rng(seed).permutation(len(poems)):
        poem = poems[number]
        lines = min(poem.lines, wanted[poem.author], max(quota // 5, poem.lines - spare[poem.author]))
        wanted[poem.author] -= lines
        spare[poem.author] -= poem.lines - lines
        if lines:
            chosen.append(poem._replace(lines=lines))
    notes.append(
        f"Training takes at most {MOST_LINES:,} of the {sizes.sum():,} lines, so no author gives more than {quota:,}, "
        "drawn at random by poem. With fewer candidates, chosen by --where, each gives more."
    )
    return sorted(chosen)
