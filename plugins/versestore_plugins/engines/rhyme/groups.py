"""From rhyming pairs to numbered groups."""

import numpy as np

from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.layout import WINDOW, Flags, Floats, LineLayout, Rows, ahead
from versestore_plugins.engines.rhyme.likeness import perfect
from versestore_plugins.engines.rhyme.scheme import SONNET, echoes, period

_SURE = 0.9
_CLEAR = 2.0
"""The likeness from which a rhyme needs no help from the scheme."""


def connect(size: int, line: Rows, partner: Rows) -> Rows:
    """For each of `size` lines, the first line that a path of the given pairs leads to."""
    first = np.arange(size)
    while len(apart := np.flatnonzero(first[line] != first[partner])):
        one, other = first[line[apart]], first[partner[apart]]
        np.minimum.at(first, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(first, jumped := first[first]):
            first = jumped
    return first


def chain(first: Rows) -> tuple[Rows, Rows]:
    """Each line that has a later one in its group, and the next such line."""
    order = np.argsort(first, kind="stable")
    linked = first[order[1:]] == first[order[:-1]]
    return order[:-1][linked], order[1:][linked]


def _accidental(layout: LineLayout, scores: Floats, first: Rows, line: Rows, partner: Rows) -> Flags:
    """Which links only join two rhymes that happen to have the same sound, as in aabb ccaa."""
    rhyming = layout.paired & (first == ahead(first))
    gap = np.minimum(partner - line - 1, WINDOW - 1)
    inside = layout.stanza[line] == layout.stanza[partner]
    has_earlier, has_later = np.zeros((2, layout.size), bool)
    has_earlier[partner[inside]] = has_later[line[inside]] = True
    settled = has_earlier[line].astype(int) + has_later[partner]

    total, count = layout.elsewhere(rhyming, gap, line)
    by_stanza = (count > 0) & (total >= 0.6 * count)
    total, count = echoes(layout, rhyming, gap, line, period(layout, rhyming)[line])
    by_period = inside & (count > 0) & (total == count) & (layout.stanza_size[line] > SONNET)
    sonnet = (layout.poem_size[line] == SONNET) & ((layout.place[line] < 8) == (layout.place[partner] < 8))

    # Two rhymes do not run straight on into the next stanza by chance.
    runs_on = ~inside & (gap < 4)
    carried = runs_on & (np.bincount(layout.stanza[line], runs_on)[layout.stanza[line]] > 1)
    # A rondeau or a villanelle is built on its two rhymes.
    size = np.bincount(first)[first]
    pervasive = (size[line] >= 6) & (3 * size[line] >= layout.poem_size[line])

    leaves_lines_unrhymed = layout.poem_mean(size > 1)[line] < 0.85
    across = (settled == 2) | ((settled == 1) & (leaves_lines_unrhymed | (scores[gap, line] < _CLEAR)))
    deliberate = by_stanza | by_period | sonnet | carried | pervasive
    accidental: Flags = np.where(inside, (settled == 2) & (gap >= 2), across) & ~deliberate
    return accidental


def _cluster(layout: LineLayout, beliefs: Floats) -> Rows:
    """Groups from the sure pairs. A doubtful pair joins two of them only if their other pairs bear it out."""
    gap, line = np.nonzero(beliefs > 0.5)
    partner, sure = line + gap + 1, beliefs[gap, line] > _SURE
    first = connect(layout.size, line[sure], partner[sure])

    doubtful = np.zeros(layout.size, bool)
    doubtful[first[line[~sure]]] = doubtful[first[partner[~sure]]] = True
    doubtful = doubtful[first]
    gap, line = np.nonzero(layout.paired & doubtful & ahead(doubtful))
    one, other = np.sort([first[line], first[line + gap + 1]], axis=0)
    couples, couple = np.unique(one * layout.size + other, return_inverse=True)
    # Two groups that rhyme well enough by themselves need more reason to merge than a line that has no other rhyme.
    size = np.bincount(first)
    bar = np.where(np.minimum(size[one], size[other]) > 1, 0.7, 0.5)
    # Far pairs say little: even within a group, the networks doubt them.
    votes = np.bincount(couple, (beliefs[gap, line] - bar) / (gap + 1) ** 2, len(couples))
    return connect(layout.size, *np.divmod(couples[votes > 0], layout.size))[first]


def _join_quatrains(endings: Endings, layout: LineLayout, first: Rows) -> Rows:
    """In a sonnet, with or without a tail, a rhyme of the first quatrain that the second takes up is one rhyme."""
    opening = layout.poem_starts[layout.poem]
    stanzas = layout.stanza_size.take([opening + place for place in (0, 4, 8, 11)], mode="clip").T
    tailed = (layout.poem_size > SONNET) & (stanzas == [4, 4, 3, 3]).all(axis=1)
    octave = ((layout.poem_size == SONNET) | tailed) & (layout.place < 8)
    rhymed = octave & (np.bincount(first)[first] > 1)
    gap, line = np.nonzero(
        layout.paired & rhymed & (layout.place < 4) & ahead(rhymed & (layout.place >= 4)) & perfect(endings)
    )
    return connect(layout.size, first[line], first[line + gap + 1])[first]


def _complete_octaves(endings: Endings, layout: LineLayout, first: Rows) -> Rows:
    """Add the one line that keeps a sonnet from opening abbaabba, if it at least shares a vowel with its rhyme."""
    starts = layout.poem_starts[layout.poem_size[layout.poem_starts] == SONNET]
    alone = np.bincount(first, minlength=layout.size)[first] == 1
    rhymes = starts[:, None, None] + np.array([[0, 3, 4, 7], [1, 2, 5, 6]])
    groups = first[rhymes]
    usual = np.sort(groups)[:, :, 1:2]
    fits = groups == usual
    nearly = fits.sum(axis=(1, 2), keepdims=True) == 7
    sonnet, rhyme, place = np.nonzero(nearly & ~fits & alone[rhymes])
    line, partner = rhymes[sonnet, rhyme, place], rhymes[sonnet, rhyme, place ^ 1]
    stressed, last = endings.stressed.loose, endings.vowels[0].loose
    alike = (stressed[line] == stressed[partner]) | ((last[line] == last[partner]) & ~endings.weak[line])
    alike &= endings.audible[line]
    return connect(layout.size, line[alike], first[partner[alike]])[first]


def rhyme_groups(endings: Endings, layout: LineLayout, scores: Floats, beliefs: Floats) -> Rows:
    """The first line of each line's group; a line that rhymes with none is its own."""
    # Lines that hardly sound alike rhyme only where the scheme leaves no doubt.
    first = _cluster(layout, beliefs * (1 - 0.16 * np.clip(-3 - scores, 0, 3)))
    line, partner = chain(first)
    kept = ~_accidental(layout, scores, first, line, partner)
    first = _join_quatrains(endings, layout, connect(layout.size, line[kept], partner[kept]))
    return _complete_octaves(endings, layout, first)


def numbered(layout: LineLayout, first: Rows) -> Rows:
    """The groups numbered from 1 in each poem, in order of appearance, with 0 for a line alone."""
    rhymed = np.bincount(first, minlength=layout.size)[first] > 1
    opens = rhymed & (first == np.arange(layout.size))
    before = np.cumsum(opens) - opens
    return np.where(rhymed, before[first] - before[layout.poem_starts][layout.poem] + 1, 0)
