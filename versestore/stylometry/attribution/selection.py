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
from versestore.stylometry.features.selection import FAILED, REPRINTS, listed, select_lines, select_poems

FEWEST_AUTHOR_LINES = 24
# These hold training within 2 GB.
MOST_LINES, MOST_CHARACTERS = 100_000, 7_000_000
MOST_AUTHORS = 300
MOST_REFERENCES, LINES_A_REFERENCE = 60, 500
IN_REFERENCE_FOLDER = "coalesce(meta['role'] = 'reference', false)"
DISPUTED = f"author IS NULL AND NOT {IN_REFERENCE_FOLDER}"
# A play's prose is read with its verse.
BESIDE_VERSE = """(kind = 'verse' OR coalesce(
    (lang, work) IN (SELECT (lang, work) FROM poems WHERE kind = 'verse' AND work IS NOT NULL), false))"""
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
    """The candidates' poems in one language, and the lines to learn from, in an order that their texts decide."""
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
        readable = set(readable_poems(store, lang, kind))
        others = Counter(kind_of_text(poem.lang, poem.kind) for poem in poems if poem.poem_id not in readable)
        poems = [poem._replace(kind=kind) for poem in poems if poem.poem_id in readable]
        if others:
            left_out = listed(f"{size:,} of {name}" for name, size in others.items())
            notes.append(
                f"A model reads one language, in verse or in prose, and this one reads {kind_of_text(lang, kind)}. "
                f"Texts left out: {left_out}. Choose others with --where."
            )
    poems, lines = _with_lines(store, poems, metre)
    poems = _within_limit(store, _in_order(store, _with_enough_lines(poems, metre, notes)), seed, notes)
    return poems, _first_lines(lines, poems)


def readable_poems(store: Store, lang: str, kind: str) -> list[int]:
    condition = BESIDE_VERSE if kind == "verse" else "kind = 'prose'"
    return [poem_id for (poem_id,) in store.rows(f"SELECT poem_id FROM poems WHERE lang = ? AND {condition}", [lang])]


def _in_order(store: Store, poems: list[Poem]) -> list[Poem]:
    """By author, work and a hash of the text, so that the order of the files changes nothing."""
    hashes = dict(store.rows(f"SELECT poem_id, text_hash FROM _poems WHERE {among(poem.poem_id for poem in poems)}"))
    return sorted(poems, key=lambda poem: (poem.author, poem.work or "", hashes[poem.poem_id]))


def _first_lines(lines: pa.Table, poems: list[Poem]) -> pa.Table:
    starts = np.searchsorted(lines["poem_id"].to_numpy(), [poem.poem_id for poem in poems])
    rows = [np.arange(start, start + poem.lines) for start, poem in zip(starts, poems, strict=True)]
    return lines.take(np.concatenate([starts[:0], *rows]))


def _with_lines(store: Store, poems: list[Poem], metre: str | None) -> tuple[list[Poem], pa.Table]:
    lines = select_lines(store, [poem.poem_id for poem in poems], metre, worded=True)
    sizes = Counter(lines["poem_id"].to_pylist())
    return [poem._replace(lines=sizes[poem.poem_id]) for poem in poems], lines


def choose_references(
    store: Store, reference: str | None, candidates: list[Poem], seed: int
) -> tuple[list[Poem], pa.Table]:
    """Poems by other hands: those that meet `reference`, or else those of every author who is no candidate.

    In the reference folder, a work with no author counts as a hand of its own.
    """
    # A disputed text must not stand for a stranger to itself.
    chosen = select_poems(store, f"{store.predicate(reference)} AND NOT ({DISPUTED})").to_pylist()
    names, kind = {poem.author for poem in candidates}, (candidates[0].lang, candidates[0].kind)
    readable = set(readable_poems(store, *kind))
    poems = [
        Poem(row["poem_id"], row["source_id"], row["author"] or row["work"] or row["source_id"], row["work"], *kind, 0)
        for row in chosen
        if row["poem_id"] in readable and row["author"] not in names and not row["is_duplicate"] and not row["left_out"]
    ]
    if reference and reference.lower() != "false" and not poems:
        raise VersestoreError(f"No {kind_of_text(*kind)} by another hand than the candidates' meets {reference!r}.")
    poems, lines = _with_lines(store, _in_order(store, poems), None)
    largest = dict(_sizes(poems).most_common(MOST_REFERENCES))
    quota = LINES_A_REFERENCE // (2 if kind[1] == "prose" else 1)
    poems = drawn([poem for poem in poems if poem.author in largest], quota, seed)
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
        "drawn at random from every work. With fewer candidates, chosen by --where, each gives more."
    )
    return drawn(poems, quota, seed)


def drawn(poems: list[Poem], quota: int, seed: int) -> list[Poem]:
    """Random poems of each author, up to a number of lines, in equal parts from each work as far as it has them."""
    works: dict[str, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number in np.random.default_rng(seed).permutation(len(poems)).tolist():
        works[poems[number].author][poems[number].work].append(number)
    chosen = {}
    for own in works.values():
        share = max(fair_share(np.array([sum(poems[n].lines for n in work) for work in own.values()]), quota), 1)
        for work in own.values():
            # An epic gives more than a fifth only where there is little else.
            wanted, longest = share, max(quota // 5, fair_share(np.array([poems[n].lines for n in work]), share))
            for number in work:
                chosen[number] = min(poems[number].lines, wanted, longest)
                wanted -= chosen[number]
    return [poem._replace(lines=chosen[number]) for number, poem in enumerate(poems) if chosen[number]]
