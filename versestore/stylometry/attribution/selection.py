"""Chooses the poems to learn from, and says who was left out and why."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from versestore.plugin import find_language
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.features.arrays import fair_share
from versestore.stylometry.features.ranges import PROSE_WEIGHT
from versestore.stylometry.features.selection import FAILED, REPRINTS, listed, select_lines, select_poems

FEWEST_AUTHOR_LINES = 24
# These hold training within 2 GB.
MOST_LINES, MOST_CHARACTERS = 100_000, 7_000_000
MOST_AUTHORS = 300
MOST_REFERENCES, LINES_A_REFERENCE, MOST_REFERENCE_LINES = 150, 1600, 80_000
IN_REFERENCE_FOLDER = "coalesce(meta['role'] = 'reference', false)"
DISPUTED = f"author IS NULL AND NOT {IN_REFERENCE_FOLDER}"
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


def kind_of_text(lang: str, kind: str) -> str:
    """For messages: `German verse`."""
    return f"{find_language(lang).title} {kind}"


def choose_poems(
    store: Store, where: str | None, reference: str | None, metre: str | None, seed: int, notes: list[str]
) -> tuple[list[Poem], pa.Table]:
    """The candidates' poems in one language, in the order of their ids, and the lines to learn from."""
    poems = _distinct_poems(store, where, reference, notes)
    by_kind: dict[tuple[str, str], list[Poem]] = defaultdict(list)
    for poem in poems:
        by_kind[poem.lang, poem.kind].append(poem)
    disputed = Counter(store.rows(f"SELECT lang, kind FROM poems WHERE {DISPUTED}"))

    def merit(kind: tuple[str, str]) -> tuple[bool, int, bool, int]:
        sizes = _sizes(by_kind[kind]).values()
        authors = sum(size >= FEWEST_AUTHOR_LINES for size in sizes)
        return authors > 0, disputed[kind], authors > 1, sum(sizes)

    if len(by_kind) > 1:
        lang, kind = max(sorted(by_kind), key=merit)
        poems = by_kind.pop((lang, kind))
        others = listed(f"{len(own):,} of {kind_of_text(*other)}" for other, own in by_kind.items())
        notes.append(
            f"A model reads one language, in verse or in prose, and this one reads {kind_of_text(lang, kind)}. "
            f"Texts left out: {others}. Choose others with --where."
        )
    lines = select_lines(store, [poem.poem_id for poem in poems], metre, worded=True)
    owners = lines["poem_id"].to_numpy()
    sizes = np.bincount(owners, minlength=max((poem.poem_id for poem in poems), default=0) + 1)
    poems = [poem._replace(lines=int(sizes[poem.poem_id])) for poem in poems]
    poems = _within_limit(store, _with_enough_lines(poems, metre, notes), seed, notes)
    return poems, _first_lines(lines, poems)


def _first_lines(lines: pa.Table, poems: list[Poem]) -> pa.Table:
    owners = lines["poem_id"].to_numpy()
    used = np.zeros(max([owners.max(initial=0), *(poem.poem_id for poem in poems)]) + 1, int)
    used[[poem.poem_id for poem in poems]] = [poem.lines for poem in poems]
    return lines.filter(np.arange(len(owners)) - np.searchsorted(owners, owners) < used[owners])


def choose_references(
    store: Store, reference: str | None, candidates: list[Poem], seed: int
) -> tuple[list[Poem], pa.Table]:
    """Poems by other hands: those that meet `reference`, or else those of every author who is no candidate.

    In the reference folder, a work with no author counts as a hand of its own.
    """
    # A disputed text must not stand for a stranger to itself.
    chosen = select_poems(store, f"{store.predicate(reference)} AND NOT ({DISPUTED})").to_pylist()
    names, kind = {poem.author for poem in candidates}, (candidates[0].lang, candidates[0].kind)
    poems = [
        Poem(
            *(row["poem_id"], row["source_id"], row["author"] or row["work"] or row["source_id"]),
            row["work"],
            *kind,
            row["line_count"],
        )
        for row in chosen
        if (row["lang"], row["kind"]) == kind and row["author"] not in names and not row["is_duplicate"]
    ]
    if reference and reference.lower() != "false" and not poems:
        raise VersestoreError(f"No {kind_of_text(*kind)} by another hand than the candidates' meets {reference!r}.")
    largest = dict(_sizes(poems).most_common(MOST_REFERENCES))
    weight = PROSE_WEIGHT if kind[1] == "prose" else 1
    quota = min(LINES_A_REFERENCE, MOST_REFERENCE_LINES // max(len(largest), 1)) // weight
    poems = _drawn([poem for poem in poems if poem.author in largest], quota, seed)
    lines = select_lines(store, [poem.poem_id for poem in poems], worded=True)
    return poems, _first_lines(lines, poems)


def _distinct_poems(store: Store, where: str | None, reference: str | None, notes: list[str]) -> list[Poem]:
    authored = f"author IS NOT NULL AND {store.predicate(where)}"
    others = f"coalesce({store.predicate(reference)}, false)" if reference else IN_REFERENCE_FOLDER
    chosen = select_poems(store, f"{authored} AND NOT {others}")
    if not chosen and not reference:  # a folder of that name that holds all the authors holds the candidates
        chosen = select_poems(store, authored)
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
    if not authors:
        problem = f"Attribution needs an author with {FEWEST_AUTHOR_LINES} lines or more."
        raise VersestoreError(" ".join([problem, *notes]))
    if authors > MOST_AUTHORS:
        raise VersestoreError(f"There are {authors} candidates, and the limit is {MOST_AUTHORS}. Choose with --where.")
    return [poem for poem in poems if poem.lines and sizes[poem.author] >= FEWEST_AUTHOR_LINES]


def _within_limit(store: Store, poems: list[Poem], seed: int, notes: list[str]) -> list[Poem]:
    """Random poems of the most prolific authors make way, until all fit."""
    sizes = np.array(list(_sizes(poems).values()))
    length = store.value(f"SELECT avg(length(text)) FROM _lines WHERE {among(poem.poem_id for poem in poems)}")
    most = min(MOST_LINES, int(MOST_CHARACTERS / length))
    if sizes.sum() <= most:
        return poems
    quota = fair_share(sizes, most)
    notes.append(
        f"Training takes at most {most:,} of the {sizes.sum():,} lines, so no author gives more than {quota:,}, "
        "drawn at random by poem. With fewer candidates, chosen by --where, each gives more."
    )
    return _drawn(poems, quota, seed)


def _drawn(poems: list[Poem], quota: int, seed: int) -> list[Poem]:
    """Random poems of each author, up to a number of lines."""
    sizes = defaultdict(list)
    for poem in poems:
        sizes[poem.author].append(poem.lines)
    # An epic gives more than a fifth only where the author has little else, and a few novels give equal parts.
    longest = {author: max(quota // 5, fair_share(np.array(own), quota)) for author, own in sizes.items()}
    wanted, chosen = dict.fromkeys(sizes, quota), []
    for number in np.random.default_rng(seed).permutation(len(poems)):
        poem = poems[number]
        lines = min(poem.lines, wanted[poem.author], longest[poem.author])
        wanted[poem.author] -= lines
        if lines:
            chosen.append(poem._replace(lines=lines))
    return sorted(chosen)
