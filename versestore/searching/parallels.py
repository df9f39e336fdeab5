"""`parallels`: the passages that one selection shares with another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import find_language
from versestore.runtime.errors import VersestoreError
from versestore.runtime.progress import progress
from versestore.searching.chains import WordChain, best_chains
from versestore.searching.likeness import Likeness
from versestore.searching.words import WordStream
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.features.annotation import check_layers
from versestore.stylometry.features.selection import select_poems

BLOCK_WORDS = 30_000
MOST_PASSAGES = 20_000
CHAINS_A_BLOCK = 10_000
NEIGHBOURS = 2
"""Chains this many lines apart in both texts are one passage."""

_SIDE = {"source_id": pa.string(), "line_no": pa.int32(), "name": pa.string(), "author": pa.string()}
_SIDE |= {"first_line": pa.int32(), "last_line": pa.int32(), "text": pa.string()}
_SCHEMA = pa.schema(
    {"score": pa.float64(), **_SIDE, **{f"other_{name}": kind for name, kind in _SIDE.items()}, "shares": pa.string()}
)


@dataclass
class _Passage:
    best: WordChain
    pairs: set[tuple[int, int]]
    rhymes: bool


def parallels(store: StoreLike, where: str, against: str | None = None, *, top: int = 20) -> pa.Table:
    """The `top` passages that the poems of `where` share with those of `against`, or with all others, best first.

    Each row has a `score`, and for both sides the poem, the lines and the `text`, with `*` around the shared words.
    `line_no` is where the strongest match begins, and `shares` lists the kinds of likeness.
    """
    if not 1 <= top <= MOST_PASSAGES:
        raise VersestoreError(f"Ask for 1 to {MOST_PASSAGES:,} passages.")
    with open_store(store) as opened:
        rest = f"NOT coalesce({opened.predicate(where)}, false)"
        target, source = (_poems(opened, condition) for condition in (where, against or rest))
        for poems, condition in ((target, where), (source, against or rest)):
            if not poems:
                raise VersestoreError(f"No poem meets the condition {condition!r}.")
        if not target.keys() & source.keys():
            raise VersestoreError(f"One selection is in {', '.join(target)}, and the other in {', '.join(source)}.")
        everything, rows = _poems(opened, None), list[dict[str, Any]]()
        for lang in sorted(target.keys() & source.keys()):
            check_layers(opened, target[lang] + source[lang], {"tokens": "parallels"})
            words = WordStream(opened, everything.get(lang, []) + target[lang] + source[lang])
            if len(words):
                text = Likeness.of(words, find_language(lang))
                rows += _rows(text, _passages(text, target[lang], source[lang], top))
    return pa.Table.from_pylist(sorted(rows, key=lambda row: -row["score"])[:top], _SCHEMA)


def _poems(store: Store, where: str | None) -> dict[str, list[int]]:
    """By language, without the reprints of poems that are among them."""
    poems = select_poems(store, where)
    kept = poems.filter(pc.is_null(poems["left_out"]))
    return {
        lang: kept["poem_id"].filter(pc.equal(kept["lang"], lang)).to_pylist()
        for lang in kept["lang"].unique().to_pylist()
    }


def _passages(text: Likeness, target: list[int], source: list[int], top: int) -> list[_Passage]:
    chosen, others = (np.isin(text.words.poem_id, ids)[text.words.line] for ids in (target, source))
    places, chains, most = np.flatnonzero(chosen), list[WordChain](), max(CHAINS_A_BLOCK, 3 * top)
    with progress("Comparing", len(places)) as advance:
        for block in np.array_split(places, -(-len(places) // BLOCK_WORDS)) if len(places) else ():
            chains = sorted(chains + best_chains(text, block, chosen, others, most), key=lambda x: -x.score)[:most]
            advance(len(block))
    line, poem = text.words.line, text.words.poem
    passages: list[_Passage] = []
    taken: dict[tuple[int, ...], _Passage] = {}
    for chain in chains:
        if len(passages) == top and chain.score < 0:
            break
        poems = int(poem[chain.target[0]]), int(poem[chain.source[0]])
        cells = sorted(set(zip(line[chain.target].tolist(), line[chain.source].tolist(), strict=True)))
        passage = next((taken[*poems, *cell] for cell in cells if (*poems, *cell) in taken), None)
        if passage is None and len(passages) < top:
            passages.append(passage := _Passage(chain, set(), False))
        elif (
            passage is None or chain.score < chain.context
        ):  # a neighbour that is likelier chance would only blur the passage
            continue
        _extend(text, passage.pairs, chain)
        passage.rhymes |= chain.rhymes
        for (one, two), (up, down) in product(cells, product(range(-NEIGHBOURS, NEIGHBOURS + 1), repeat=2)):
            taken.setdefault((*poems, one + up, two + down), passage)
    return passages


def _extend(text: Likeness, pairs: set[tuple[int, int]], chain: WordChain) -> None:
    """Add a chain's words, and the same words right beside them, which were too common to count."""
    form, poem = text.form.ids, text.words.poem
    for target, source in zip(chain.target, chain.source, strict=True):
        pairs.add((target, source))
        for step in (-1, 1):
            one, two = target + step, source + step
            while (one, two) not in pairs and min(one, two) >= 0 and max(one, two) < len(form):
                if form[one] != form[two] or poem[one] != poem[target] or poem[two] != poem[source]:
                    break
                pairs.add((one, two))
                one, two = one + step, two + step


def _rows(text: Likeness, passages: list[_Passage]) -> Iterator[dict[str, Any]]:
    words = text.words
    poems = {
        x[0]: x[1:]
        for x in words.store.rows(f"SELECT poem_id, source_id, display_name, author FROM poems WHERE {words.poems}")
    }
    sides = [sorted(set(side)) for passage in passages for side in zip(*passage.pairs, strict=True)]
    quoted = zip(sides, words.quote(sides), strict=True)
    for passage in passages:
        row: dict[str, Any] = {"score": round(passage.best.score, 2), "shares": _kinds(text, passage)}
        for prefix, best in (("", passage.best.target), ("other_", passage.best.source)):
            marked, quotation = next(quoted)
            line_no, first, last = words.line_no[words.line[[min(best), marked[0], marked[-1]]]].tolist()
            source_id, name, author = poems[words.poem[marked[0]]]
            values = source_id, line_no, name, author, first, last, quotation.marked()
            row |= {prefix + column: value for column, value in zip(_SIDE, values, strict=True)}
        yield row


def _kinds(text: Likeness, passage: _Passage) -> str:
    found = text.of_words(*np.array(sorted(passage.pairs)).T)
    kinds = {"words": found["form"], "lemmata": found["lemma"] > found["form"], "sound": found["lemma"] == 0}
    kinds |= {"rhyme": np.array(passage.rhymes), "place in the metre": found["place"]}
    return ", ".join(kind for kind, holds in kinds.items() if holds.any())
