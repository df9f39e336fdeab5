"""Rhyme of the vowels alone. Any two lines may share their vowels by chance, so it counts only as a poem's rule."""

import numpy as np

from versestore.plugin import Language
from versestore_plugins.engines.hashing import Hashes, combine
from versestore_plugins.engines.rhyme.endings import LOOSE, Endings
from versestore_plugins.engines.rhyme.groups import chain, connect
from versestore_plugins.engines.rhyme.layout import WINDOW, Flags, Floats, LineLayout, Rows, ahead
from versestore_plugins.engines.rhyme.likeness import perfect, possible

_SHORT_POEM = 8
_RULE = 0.4
"""The share of its lines from which assonance is a poem's rule."""
_FEWEST_LINKS, _UNEXPLAINED = 4, 0.15
"""Where it is no custom, so many lines, and such a share of all, must assonate with one they do not rhyme with."""

Pairs = tuple[Rows, Rows]


def _quality(letters: Rows, merged: dict[int, int]) -> Rows:
    distinct, ids = np.unique(letters, return_inverse=True)
    return np.array([ord(chr(code).translate(LOOSE).translate(merged)) for code in distinct], np.int64)[ids]


def vowels_of(endings: Endings, language: Language) -> Hashes:
    """What lines must share to assonate: the stressed vowel, and the last one after it."""
    if language.assonance:
        # The custom passes over a diphthong's glide, and takes a final i for e and u for o: fácil goes with tarde.
        stressed = _quality(np.choose(endings.primary, endings.letters), {})
        return combine(stressed, _quality(endings.letters[0], str.maketrans("iu", "eo")) * (endings.primary > 0))
    depth = np.minimum(endings.primary, 1) if language.initial_stress else endings.anchor
    return combine(np.choose(depth, [vowel.loose for vowel in endings.vowels]), endings.vowels[0].loose * (depth > 0))


def _runs(layout: LineLayout, echoing: Flags, full: Flags, free: Flags, step: int) -> Pairs:
    """Pairs in a long run of one assonance: on every second line in a romance, on every line in an epic laisse."""
    line = np.flatnonzero(echoing[step - 1])
    run = connect(layout.size, line, line + step)
    links = np.bincount(run[line], minlength=layout.size)[run]
    fully = np.bincount(run[line], full[step - 1, line], layout.size)[run]
    # A short run can be chance, unless it fills much of the poem.
    fills = (links >= 3) & (3 * step * links >= layout.poem_size)
    fills |= (links >= np.maximum(layout.poem_size // step - 1, 1)) & (layout.poem_size >= 4)
    long = (free & (fills | (links >= 5))) | (links * step >= 16)
    found = long & (fully < links) & (fully <= 0.85 * links)

    # One faulty line does not end the run.
    gap, line = np.nonzero(echoing[[step - 1, 2 * step - 1]])
    partner = line + (gap + 1) * step
    run = connect(layout.size, line, partner)
    kept = np.bincount(run, found)[run[line]] > 0
    return line[kept], partner[kept]


def _by_stanza(layout: LineLayout, echoing: Flags, full: Flags, free: Flags) -> Pairs:
    """Pairs at a place where most of the poem's stanzas have an assonance of their own, as in seguidillas."""
    gap, line = np.nonzero((echoing & free & (layout.stanza == ahead(layout.stanza)))[:3])
    total, count = layout.elsewhere(echoing, gap, line)
    fully = layout.elsewhere(full, gap, line)[0] + full[gap, line]
    regular = (total >= 0.7 * count) & (count >= np.where(gap == 1, 1, 2)) & (fully <= total)
    regular &= (count + 1) * layout.stanza_size[line] * 2 >= layout.poem_size[line]
    copla = (layout.poem_size[line] < _SHORT_POEM) & (count == 0) & (gap == 1)
    return line[regular | copla], (line + gap + 1)[regular | copla]


def _regular(layout: LineLayout, echoing: Flags, full: Flags, free: Flags, poems: Flags) -> Pairs:
    """The pairs that stand where their poem has assonance, among the lines of `poems`."""
    # Nearly all verse that changes its assonance does so every four lines.
    in_fours = (layout.stanza_size == layout.poem_size) & (layout.poem_size % 4 == 0) & (layout.poem_size > 8)
    rows, part = np.flatnonzero(poems), layout.part(poems, np.where(in_fours, layout.place // 4, layout.stanza))
    arguments = part, echoing[:, rows], full[:, rows], free[rows]
    found = [_by_stanza(*arguments), *(_runs(*arguments, step) for step in (1, 2))]
    one, other = map(np.concatenate, zip(*found, strict=True))
    return rows[one], rows[other]


def _added_where_proved(layout: LineLayout, first: Rows, one: Rows, other: Rows, ruled: Flags) -> Rows:
    """The rhymes of `first` all stand, and lines without one are added where many need an assonance."""
    alone = np.bincount(first, minlength=layout.size)[first] == 1
    # Neighbours join only in a poem that has few rhymes, or abab on like vowels would become one group.
    new = (alone[one] | alone[other]) & (((other - one) % 2 == 0) | (layout.poem_mean(alone)[one] > 2 / 3))
    opening = np.unique(one[new & (other - one <= 2)])
    links = np.bincount(layout.poem[opening], minlength=len(layout.poem_starts))[layout.poem]
    new &= (ruled & (links >= np.maximum(_FEWEST_LINKS, _UNEXPLAINED * layout.poem_size)))[one]
    return connect(layout.size, first[one[new]], first[other[new]])[first]


def join_assonances(endings: Endings, layout: LineLayout, vowels: Hashes, first: Rows, *, customary: bool) -> Rows:
    """The groups of `first`, with the poem's assonances added. Where they are not `customary`, they need more proof."""
    echoing = possible(endings, layout) & (vowels == ahead(vowels))
    unexplained = (echoing[:2] & (first != ahead(first)[:2])).any(axis=0)
    poems = np.ones(layout.size, bool) if customary else layout.poem_mean(unexplained) >= _UNEXPLAINED
    if not poems.any():
        return first
    full = perfect(endings)
    line, partner = chain(first)
    in_full = np.zeros(layout.size, bool)
    exact = full[np.minimum(partner - line, WINDOW) - 1, line]
    in_full[line[exact]] = in_full[partner[exact]] = True

    one, other = _regular(layout, echoing, full, layout.poem_mean(in_full) < 0.7, poems)
    taken = np.zeros(layout.size, bool)
    taken[one] = taken[other] = True
    share = layout.poem_mean(taken)
    if not customary:
        return _added_where_proved(layout, first, one, other, share >= _RULE)
    # Where assonance is the rule and the lines between go unrhymed, a full rhyme among those is chance.
    ruled = (share >= _RULE) & (2 * layout.poem_mean(in_full & ~taken) < 1 - share)
    kept = ~ruled[line]
    return connect(layout.size, np.append(line[kept], one), np.append(partner[kept], other))


def assonant(endings: Endings, layout: LineLayout, vowels: Hashes, scores: Floats, first: Rows) -> Flags:
    """Which lines are in a group that is held together by its vowels."""
    line, partner = chain(first)
    differ = [sound.loose[line] != sound.loose[partner] for sound in endings.consonants]
    after_stress = np.minimum(endings.anchor[line], endings.anchor[partner])
    consonants_differ = np.any([differs & (after_stress >= depth) for depth, differs in enumerate(differ)], axis=0)
    consonants_differ |= endings.primary[line] != endings.primary[partner]
    # Poets rhymed perfecto with secreto in full, and the likeness model knows it.
    unusual = scores[np.minimum(partner - line, len(scores)) - 1, line] < 1
    loose = (vowels[line] == vowels[partner]) & consonants_differ & unusual
    links, loose_links = (np.bincount(first[line], count, layout.size) for count in (None, loose))
    # A long assonance has many full rhymes by chance; one odd line leaves the four of an octave full.
    found: Flags = np.where(links > 3, 4 * loose_links > links, loose_links == links)[first]
    return found
