"""Which poems have a form, and where its stanzas lie in them."""

from typing import NamedTuple

import numpy as np

from versestore_plugins.engines.arrays import Flags, Ints
from versestore_plugins.engines.forms import frames
from versestore_plugins.engines.forms.definitions import SAME, Form, Pattern
from versestore_plugins.engines.forms.matching import RhymedLines

_MISSCANNED = 0.1
"""The share of lines whose metre may be wrong, over and above a form's tolerance."""
_UNMISTAKABLE = 9
"""A stanza of this size is known even if it stands alone and has a fault."""
_FEWEST_OF_A_MIXTURE = 0.04


class StanzaSpans(NamedTuple):
    starts: Ints
    sizes: Ints


class Fitter:
    def __init__(self, verse: RhymedLines) -> None:
        self.verse = verse
        self.sizes = verse.poem_size[verse.poem_starts]
        self.rhymed = verse.total(verse.rhymed) / self.sizes
        self.printed = frames.printed(verse)
        self.repeated = frames.repeated(verse, self.printed)

    def fit(self, form: Form, patterns: list[Pattern], poems: Flags) -> StanzaSpans:
        """The form's stanzas in those of `poems` that have it."""
        poems = poems & (self.rhymed >= form.rhymed)
        if form.assonant:
            poems &= 2 * self.verse.total(self.verse.assonant) > self.verse.total(self.verse.rhymed)
        if form.whole:
            return self._whole(form, patterns, poems)
        poems &= self._promising(form, patterns)
        return self._in_stanzas(form, patterns, poems) if poems.any() else StanzaSpans(*np.zeros((2, 0), np.int64))

    def _promising(self, form: Form, patterns: list[Pattern]) -> Flags:
        """The poems that have enough rhymes, and enough lines in the right metres."""
        verse = self.verse
        rhyming = min(sum(sign[0] not in "-?" for sign in one.rhyme[: one.size]) / one.size for one in patterns)
        promising: Flags = self.rhymed >= rhyming * (1 - 3 * form.tolerance)
        if not (metres := {metre for pattern in patterns for metre in pattern.metres}):
            return promising
        right = verse.metre_share(SAME if SAME in metres else "|".join(sorted(metres)))
        if form.mixed:
            choices = {choice for metre in metres for choice in metre.split("|")}
            shares = [verse.metre_share(choice) for choice in choices]
            promising &= (np.array(shares) >= _FEWEST_OF_A_MIXTURE).sum(axis=0) > 1
            promising &= verse.metre_share(SAME) < 1
        return promising & (right >= 1 - form.tolerance - _MISSCANNED)

    def _whole(self, form: Form, patterns: list[Pattern], poems: Flags) -> StanzaSpans:
        verse, poems = self.verse, poems.copy()
        found = [(np.zeros(0, np.int64),) * 2]
        for pattern in patterns:
            spare = self.sizes - pattern.size
            if not len(chosen := np.flatnonzero(poems & ((spare == 0) | (spare == 1)))):
                continue
            # One unrhymed line more is a title or a signature that the reader took for verse.
            starts, spare = verse.poem_starts[chosen], spare[chosen]
            titled = (spare == 1) & ~verse.rhymed[starts]
            fits = (spare == 0) | titled | ~verse.rhymed[starts + pattern.size]
            starts = starts + titled
            rhyme, metre = map(np.bitwise_count, verse.faults(pattern, starts))
            fits &= rhyme + 2 * spare <= form.tolerance * pattern.size
            fits &= metre <= (form.tolerance + _MISSCANNED) * pattern.size
            parts = np.array(pattern.parts)
            openings = starts[:, None] + np.cumsum(parts) - parts
            if form.printed:
                fits &= (self.printed.opening[openings] == parts).all(axis=1)
            if pattern.words and fits.any():
                fits[fits] = verse.repeats(pattern.words, starts[fits])
            poems[chosen[fits]] = False
            found.append((openings[fits].ravel(), np.tile(parts, fits.sum())))
        return StanzaSpans(*map(np.concatenate, zip(*found, strict=True)))

    def _places(self, form: Form, size: int, lines: Ints) -> Ints:
        """Those of `lines` at which the poem's layout lets a stanza of this size open."""
        verse = self.verse
        lines = lines[verse.remaining[lines] >= size - 1]
        if form.printed:
            lines = lines[self.repeated.opening[lines] == size]
        elif size <= 2 and not form.continuous:
            # Lines and couplets are the parts of larger stanzas, unless the poem has none.
            lines = lines[~self.repeated.regular[lines] | (self.repeated.opening[lines] == size)]
        elif not form.continuous:
            last = lines + size - 1
            fills = (verse.stanza_place[lines] == 0) & (verse.stanza_place[last] == verse.stanza_size[last] - 1)
            lines = lines[fills | (~self.printed.regular[lines] & (verse.stanza[lines] == verse.stanza[last]))]
        return lines

    def _candidates(self, form: Form, patterns: list[Pattern], lines: Ints) -> Ints:
        """Rows of start, size, faults of rhyme and faults of metre, for the best variant at each place."""
        verse = self.verse
        found = [np.zeros((4, 0), np.int64)]
        for pattern in patterns:
            if not len(starts := self._places(form, pattern.size, lines)):
                continue
            rhyme, metre = verse.faults(pattern, starts)
            fits = np.bitwise_count(rhyme) <= (pattern.size + 1) // 4
            fits &= np.bitwise_count(metre) <= (pattern.size + 1) // 3
            if pattern.words:
                # Words are slow to compare, so a poem must first show some stanzas with the right rhymes.
                faultless = np.bincount(verse.poem[starts[rhyme == 0]], minlength=len(self.sizes))
                fits &= (4 * pattern.size * faultless >= self.sizes)[verse.poem[starts]]
                fits[fits] = verse.repeats(pattern.words, starts[fits])
            starts, size = starts[fits], pattern.size
            # The last stanza of a chain takes in the lines that close it.
            left = verse.remaining[starts] + 1
            closing = (left <= min(len(pattern.rhyme), 2 * size - 1)) & verse.rhymed[starts + left - 1]
            sizes = np.where(closing, left, size)
            found.append(np.array([starts, sizes, rhyme[fits], metre[fits]]))
        table = np.concatenate(found, axis=1)
        if len(found) > 2:
            table = table[:, np.argsort(table[0] * 256 + np.bitwise_count(table[2:]).sum(axis=0), kind="stable")]
            table = table[:, np.diff(table[0], prepend=-1) > 0]
        return table

    def _in_stanzas(self, form: Form, patterns: list[Pattern], poems: Flags) -> StanzaSpans:
        verse = self.verse
        table = self._candidates(form, patterns, np.flatnonzero(poems[verse.poem]))
        starts, sizes, rhyme, metre = table[:, _tiling(table[0], table[1], table[2] == 0)]
        if not len(starts):
            return StanzaSpans(starts, sizes)
        poem = verse.poem[starts]

        def total(values: Ints | None) -> Ints:
            return np.bincount(poem, values, len(self.sizes)).astype(np.int64)

        count, covered = total(None), total(sizes)
        size, outside = covered // np.maximum(count, 1), self.sizes - covered
        fits = (count >= form.at_least) & (outside <= form.tolerance * (self.sizes - size))
        fits &= outside + total(np.bitwise_count(rhyme)) <= form.tolerance * self.sizes
        fits &= outside + total(np.bitwise_count(metre)) <= (form.tolerance + _MISSCANNED) * self.sizes
        # A fault at the same place in most stanzas is no damage: it is another form.
        for faults in (rhyme, metre):
            for line in range(int(faults.max()).bit_length()):
                fits &= total(faults >> line & 1) <= np.maximum(count // 2, size >= _UNMISTAKABLE)
        return StanzaSpans(starts[fits[poem]], sizes[fits[poem]])


def _tiling(starts: Ints, sizes: Ints, faultless: Flags) -> Ints:
    """Which stanzas to take, from first to last. A damaged one only fills a gap between faultless ones."""
    if (starts[:-1] + sizes[:-1] <= starts[1:]).all():
        return np.arange(len(starts))
    sure = np.append(starts[faultless], np.iinfo(np.int64).max)
    usable = np.flatnonzero(faultless | (starts + sizes <= sure[np.searchsorted(sure, starts)]))
    following = np.searchsorted(starts[usable], (starts + sizes)[usable]).tolist()
    taken, at = [], 0
    while at < len(following):
        taken.append(at)
        at = following[at]
    return usable[taken]
