"""The words of some poems end to end, without their punctuation, as arrays of numbers."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import Language, list_offsets
from versestore.store import Store
from versestore.store.results import among

Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

LAYER_OF = {"forms": "tokens", "lemmas": "lemma", "upos": "pos", "xpos": "pos", "phonemes": "sounds"}
LINE_BREAK = " / "
FEW_POEMS = 500
# numpy widens the indices of a look-up, and so few stay in the processor's cache.
AT_ONCE = 50_000


_ODD = np.int64(-7046029254386353131)


class WordColumn(NamedTuple):
    """A value for each word, as the distinct values and a number for each word. A missing value is the empty text."""

    types: pa.Array
    ids: Integers

    def merged(self, values: pa.Array | Sequence[str]) -> "WordColumn":
        """The column with a new value for each type."""
        encoded = pa.array(values, pa.string()).dictionary_encode()
        return WordColumn(encoded.dictionary, encoded.indices.to_numpy()[self.ids])

    def having(self, wanted: Mask) -> Mask:
        """Which words have one of the wanted types."""
        found = np.empty(len(self.ids), bool)
        for part in (slice(at, at + AT_ONCE) for at in range(0, len(found), AT_ONCE)):
            wanted.take(self.ids[part], out=found[part], mode="clip")
        return found

    def narrowed(self) -> "WordColumn":
        """Without the types that no word has."""
        used, ids = np.unique(self.ids, return_inverse=True)
        return WordColumn(self.types.take(used), ids)

    def in_one_spelling(self, language: Language) -> "WordColumn":
        lower = self.merged(pc.utf8_lower(self.types))
        return lower.merged(language.spelling_keys(lower.types.to_pylist()))


class Quotation(NamedTuple):
    """Whole lines as one text, and where some words start and end in it."""

    text: str
    spans: list[tuple[int, int]]

    def pieces(self) -> list[str]:
        """The text cut at each mark, so that every second piece is marked. Neighbouring words make one piece."""
        cuts = [0]
        for start, end in self.spans:
            if len(cuts) > 1 and not self.text[cuts[-1] : start].strip():
                cuts[-1] = end
            else:
                cuts += [start, end]
        return [self.text[start:end] for start, end in pairwise([*cuts, len(self.text)])]

    def marked(self) -> str:
        return "*".join(self.pieces())


class WordStream:
    """Words are numbered from 0 through all the poems, and so are lines."""

    def __init__(self, store: Store, poem_ids: Iterable[int], first: str = "forms") -> None:
        """The column `first` tells words from marks. Others are read when they are asked for."""
        self.store, self.poems = store, among(poem_ids)
        self._places, lengths, self._tokens = self._read(first)
        self.poem_id, self.line_no = (self._places >> 32).astype(np.int32), self._places.astype(np.int32)
        """For each line."""
        self._offsets = np.cumsum(np.r_[0, lengths], dtype=np.int32)
        self._is_word = self._tokens.having(self.passing(self._tokens.types, "is_word(type)"))
        self._marks = np.flatnonzero(~self._is_word).astype(np.int32)
        self.starts: Integers = self._offsets - np.searchsorted(self._marks, self._offsets)
        """Each line's first word, and then the number of words."""
        self._first, self._columns = first, {first: WordColumn(self._tokens.types, self._tokens.ids[self._is_word])}

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def line(self) -> Integers:
        """Each word's line."""
        return np.repeat(np.arange(len(self.line_no), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def poem(self) -> Integers:
        """Each word's `poem_id`."""
        return np.repeat(self.poem_id, np.diff(self.starts))

    def passing(self, types: pa.Array, condition: str) -> Mask:
        """Which of these texts meet a SQL condition on `type`."""
        with self.store.registered(types=pa.table({"type": types})):
            return np.asarray(self.store.query(f"SELECT coalesce({condition}, false) FROM types")[0], bool)

    def column(self, name: str) -> WordColumn:
        if name not in self._columns:
            places, lengths, (types, ids) = self._read(name)
            if not (np.array_equal(places, self._places) and np.array_equal(lengths, np.diff(self._offsets))):
                ids = self._aligned(ids, self.lines_at(places), lengths, len(types))
                types = pa.concat_arrays([types, pa.array([""])])
            self._columns[name] = WordColumn(types, ids[self._is_word])
        return self._columns[name]

    def _aligned(self, ids: Integers, lines: Integers, lengths: Integers, missing: int) -> Integers:
        """Values for all tokens, from a layer that some lines lack."""
        fits = (lines >= 0) & (lengths == np.diff(self._offsets)[lines])
        given = np.repeat(np.isin(np.arange(len(self._places)), lines[fits]), np.diff(self._offsets))
        aligned = np.full(len(given), missing, np.int32)
        aligned[given] = ids[np.repeat(fits, lengths)]
        return aligned

    def values(self, name: str, words: Integers) -> list[str | None]:
        """A column's values for a few words, without reading all of it."""
        wanted = self._keys(self.line[words]).append_column("no", pa.array(self.token_no(words)))
        found: list[str | None] = self._lookup(f"layer_{LAYER_OF[name]}", f"{name}[no]", wanted).to_pylist()
        return found

    def of_lines(self, view: str, value: str) -> pa.ChunkedArray:
        """For each line, a SQL expression over a view that has a row a line, or else null."""
        keys, values = self._rows(view, value)
        places = keys.to_numpy()
        if np.array_equal(places, self._places):
            return values
        rows = np.full(len(self._places) + 1, -1)
        rows[self.lines_at(places)] = np.arange(len(places))
        return values.take(pa.array(rows[:-1], mask=rows[:-1] < 0))

    def lines_at(self, places: Integers) -> Integers:
        """The lines whose `poem_id << 32 | line_no` is given, or -1."""
        lines = np.searchsorted(self._places, places)
        return np.where(np.r_[self._places, -1][lines] == places, lines, -1)

    def marks_before(self, words: Integers) -> Integers:
        """Equal for words with no punctuation between them."""
        return np.searchsorted(self._marks - np.arange(len(self._marks)), words, "right")

    def token_no(self, words: Integers) -> Integers:
        """As in the view `tokens`."""
        numbers: Integers = words + self.marks_before(words) - self._offsets[self.line[words]] + 1
        return numbers

    def at(self, lines: Integers, token_nos: Integers) -> Integers:
        """The words that these tokens are, or -1."""
        tokens = self._offsets[lines] + token_nos - 1
        is_word = (token_nos > 0) & (tokens < self._offsets[lines + 1]) & self._is_word.take(tokens, mode="clip")
        return np.where(is_word, np.cumsum(self._is_word, dtype=np.int32).take(tokens, mode="clip") - 1, -1)

    def rhymes(self) -> tuple[Integers, Integers]:
        """The last word of each rhyming line and a number for its rhyme group, in the order of the groups."""
        groups = self.of_lines("layer_rhyme", "poem_id::BIGINT << 32 | (rhyme_group & 4294967295)").fill_null(-1)
        group = groups.to_numpy()
        lines = np.flatnonzero((group >= 0) & (np.diff(self.starts) > 0))
        lines = lines[np.argsort(group[lines], kind="stable")]
        return self.starts[lines + 1] - 1, group[lines]

    def quote(self, passages: Sequence[Sequence[int]], context: int = 0) -> list[Quotation]:
        """For each rising list of one poem's words, their lines, with `context` more on either side."""
        if not passages:
            return []
        sizes, words = list(map(len, passages)), np.concatenate(passages)
        stops = np.cumsum(sizes)
        first, last = self.line[words[stops - sizes]], self.line[words[stops - 1]]
        poems = self.poem_id[first]
        first = np.maximum(first - context, np.searchsorted(self.poem_id, poems))
        last = np.minimum(last + context, np.searchsorted(self.poem_id, poems, "right") - 1)
        lines = distinct(runs(first, last - first + 1))
        texts, tokens = self.texts(lines).to_pylist(), self._forms(lines)
        # All lines as one text, so that a quotation is a slice of it.
        whole, begins = LINE_BREAK.join(texts), [0, *np.cumsum([len(x) + len(LINE_BREAK) for x in texts]).tolist()]
        spans = []
        for row, number in zip(
            np.searchsorted(lines, self.line[words]).tolist(), self.token_no(words).tolist(), strict=True
        ):
            start, end = _span(texts[row], tokens[row][:number])
            spans.append((begins[row] + start, begins[row] + end))
        rows = np.searchsorted(lines, first).tolist(), np.searchsorted(lines, last).tolist()
        return [
            Quotation(
                whole[begins[one] : begins[other + 1] - len(LINE_BREAK)],
                [(start - begins[one], end - begins[one]) for start, end in spans[stop - size : stop]],
            )
            for one, other, size, stop in zip(*rows, sizes, stops.tolist(), strict=True)
        ]

    def texts(self, lines: Integers) -> pa.ChunkedArray:
        """These lines as they are written."""
        return self._lookup("_lines", "text", self._keys(lines))

    def _lookup(self, view: str, value: str, wanted: pa.Table) -> pa.ChunkedArray:
        poem_ids = distinct(np.asarray(wanted["poem_id"])).tolist()
        # DuckDB skips blocks for a short list that is written out.
        poems = f"poem_id IN {tuple(poem_ids)}" if 0 < len(poem_ids) <= FEW_POEMS else among(poem_ids)
        with self.store.registered(wanted=wanted):
            return self.store.query(f"""
                SELECT {value} FROM wanted LEFT JOIN (FROM {view} WHERE {poems})
                USING (poem_id, line_no) ORDER BY row_no
            """)[0]

    def _keys(self, lines: Integers) -> pa.Table:
        return pa.table(
            {"row_no": np.arange(len(lines)), "poem_id": self.poem_id[lines], "line_no": self.line_no[lines]}
        )

    def _forms(self, lines: Integers) -> list[list[str]]:
        if self._first != "forms":
            return list(self._lookup("layer_tokens", "forms", self._keys(lines)).to_pylist())
        sizes = self._offsets[lines + 1] - self._offsets[lines]
        forms = self._tokens.types.take(self._tokens.ids[runs(self._offsets[lines], sizes)]).to_pylist()
        return [forms[start:stop] for start, stop in pairwise([0, *np.cumsum(sizes).tolist()])]

    def _rows(self, view: str, value: str) -> list[pa.ChunkedArray]:
        rows = self.store.query(f"SELECT poem_id::BIGINT << 32 | line_no, {value} FROM {view} WHERE {self.poems}")
        return list(rows.columns)

    def _read(self, name: str) -> tuple[Integers, Integers, WordColumn]:
        """A layer's lines in order, how many tokens each has, and their values."""
        keys, lists = self._rows(f"layer_{LAYER_OF[name]}", name)
        with ThreadPoolExecutor(1) as pool:  # Arrow encodes on one core, and the rest can go on beside it
            encoding = pool.submit(_encoded, lists)
            places, offsets = keys.to_numpy(), list_offsets(lists)
            # Rows lie in a few long stretches that are in order, and a sort in SQL would copy every list.
            order = np.argsort(places, kind="stable")
            firsts, lasts = order[np.diff(order, prepend=-2) != 1], order[np.diff(order, append=-2) != 1]
            types, ids = encoding.result()
        stretches = map(slice, offsets[firsts].tolist(), offsets[lasts + 1].tolist())
        ids = np.concatenate([ids[:0], *map(ids.__getitem__, stretches)])
        return places[order], np.diff(offsets)[order], WordColumn(types, ids)


def runs(starts: Integers, sizes: Integers) -> Integers:
    """The ranges of these starts and sizes, end to end."""
    numbers: Integers = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    return numbers


def distinct(numbers: Integers) -> Integers:
    """`np.unique`, which hashes, and so takes ten times as long."""
    rising = np.sort(numbers)
    return rising.compress(np.r_[True, rising[1:] != rising[:-1]][: len(rising)])


def _encoded(lists: pa.ChunkedArray) -> WordColumn:
    encoded = pc.dictionary_encode(pc.list_flatten(lists), "encode")
    if not encoded.num_chunks:
        return WordColumn(pa.array([], pa.string()), np.empty(0, np.int32))
    return WordColumn(encoded.chunk(0).dictionary.fill_null(""), np.concatenate([x.indices for x in encoded.chunks]))


def _span(text: str, forms: list[str]) -> tuple[int, int]:
    """Where the last of a line's first tokens stands. A corpus's tokens may skip marks, or differ from its text."""
    start = end = 0
    for form in forms:
        start = text.find(form, end)
        start, end = (end, end) if start < 0 else (start, start + len(form))
    return start, end


def ngram_hashes(ids: Integers, starts: Integers, size: int) -> Integers:
    """A hash of the words from each start on."""
    hashes: Integers = np.zeros(len(starts), np.int64)
    for step in range(size):
        hashes += ids[starts + step]
        hashes *= _ODD
        hashes ^= hashes >> 31 & 0xFFFFFFFF
    return hashes


def places_in(values: Integers, distinct: Integers) -> Integers:
    """Each value's place among the distinct ones, or -1."""
    places: Integers = pc.index_in(values, pa.array(distinct)).fill_null(-1).to_numpy()
    return places
