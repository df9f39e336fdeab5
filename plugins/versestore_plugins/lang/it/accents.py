"""Which Italian words take an accent in a line: some always, some never, and the light ones where there is room."""

from typing import NamedTuple

import numpy as np

from versestore_plugins.engines.arrays import Flags, Ints, shifted
from versestore_plugins.engines.batch import TokenTests
from versestore_plugins.engines.syllabic.vowels import Vowels

ARTICLES = "il lo la i gli li le"
PREPOSITIONS = """di de a ad da in con per tra fra del dello della dei de' degli delle dell' degl' al allo alla ai a'
    agli alle all' agl' dal dallo dalla dai da' dagli dalle dall' nel nello nella nei ne' negli nelle nell' negl'
    col colla coi co' coll' sul sulla sui sulle sull' pei tra' 'l"""
PRONOUNS = "mi ti si ci vi ne mel tel sel sen ten nol ve i' e'"
CONJUNCTIONS = "e ed et o od né ned sed ched ché ma che se"
WEAK = " ".join([ARTICLES, PREPOSITIONS, PRONOUNS, CONJUNCTIONS, "non un'"])


class Light(NamedTuple):
    """Words whose accent depends on those around it."""

    words: str
    leans: bool = True
    """Whether it loses its accent to a full word after it, where just one syllable parts it from an accent each way."""
    follows: bool = False
    """Whether it keeps it all the same after a full word, as in diss'io."""
    after_accent: bool = True
    """Whether it may follow an accent directly."""
    opens: bool = True
    """Whether it may be the line's first syllable."""


ADVERBS = "già ben pur or hor poi mai qui là qua lì men mal fuor ciò sù giù no"
VERBS = "va far fé fe' vien può dir so vo vo' par vuol vuo' puoi sta dà fai sai"
POSSESSIVES = "mio mia miei mie tuo tua tuoi tue suo sua suoi sue"
# The heaviest first: each kind takes the room that those before it have left.
LIGHT = (
    Light(f"{ADVERBS} {VERBS} quel quei qual quai tai due tre", leans=False),
    Light("come era eran", leans=False),
    Light("sanza senza ogne ogni sotto contra sovra sopra verso dopo dietro tal fa far"),
    Light("noi voi ei", leans=False, opens=False),
    Light("sì più piú"),
    Light("io ïo tu", follows=True, after_accent=False, opens=False),
    Light("è fu son se' sei sia fia fui fu' fur hai uno", follows=True, after_accent=False, opens=False),
    Light("ha à ho ò han un una cui el", after_accent=False, opens=False),
    Light(f"{POSSESSIVES} lor su gran buon bel chi", follows=True, after_accent=False, opens=False),
)
LEANING = (
    "già sì più piú tal tai qual quai quel due tre un una come sanza senza ogne ogni sotto contra sovra sopra verso"
)
"""Light words that lean on the word after them."""
ELIDED = "[^aeiouàèéìòù]'$"


def find_weak(words: TokenTests) -> tuple[Flags, Flags]:
    weak = words.among(WEAK)
    return weak, words.among(*(kind.words for kind in LIGHT)) | words.matching(ELIDED)


def _gaps(stressed: Flags, place: Ints, at: Ints) -> tuple[Ints, Ints]:
    """How far the syllables `at` are from the accent before and the one after. A line starts as if just after one."""
    accents = np.concatenate([[-9], np.flatnonzero(stressed), [len(stressed)]])
    before, after = accents[np.searchsorted(accents, at) - 1], accents[np.searchsorted(accents, at, "right")]
    return np.minimum(at - before, place[at] + 1), after - at


class _Syllables:
    """Arrays with one item for each metrical syllable of a batch."""

    def __init__(self, vowels: Vowels, carriers: Ints) -> None:
        word, line = vowels.word[carriers], vowels.line[carriers]
        self._token, self._words = vowels.tokens[word], vowels.wording
        self.place = np.arange(len(line)) - np.searchsorted(line, line)
        """From 0."""
        is_anchor = (vowels.anchors[word] == carriers) & (np.diff(carriers, prepend=-1) != 0)
        self.is_open = is_anchor & vowels.free[word] & ~vowels.ends_line[word]
        """Those whose accent is still to be settled."""
        self.ends_word = np.diff(word, append=-1) != 0
        self.is_short = self.ends_word & (np.diff(word, prepend=-1) != 0)
        self.before_pause = vowels.before_pause[word] & self.ends_word & (self.place > 0)
        self.is_elided = vowels.matching(ELIDED)[word] & self.is_open & ~vowels.weak[word]
        self.after_long_word = self.after(~vowels.weak[word] & ~self.is_short)
        is_clitic = self._words.among(WEAK) | self._words.matching("^[^aeiou]*'[^aeiou]?$")
        self.before_clitic = shifted(is_clitic, 1)[self._token]
        self.after_full_word = ~shifted(is_clitic, -1)[self._token] & (self.place > 0)
        last = is_anchor & vowels.ends_line[word]
        self.in_hendecasyllable = np.isin(line, line[last & (self.place == 9)])

    def among(self, words: str, *, after: str = "", before: str = "") -> Flags:
        found = self._words.among(words)
        if after or before:
            found &= self._words.after(after) | self._words.before(before)
        return np.asarray(found[self._token] & self.is_open)

    def after(self, flags: Flags) -> Flags:
        return np.asarray(shifted(flags, -1) & (self.place > 0))


def _any(flags: list[Flags]) -> Flags:
    return np.asarray(np.logical_or.reduce(flags))


def _light_words(syllables: _Syllables) -> list[Flags]:
    """The syllables of each kind in LIGHT. A word before a pause is not light, and some count as the heaviest."""
    among = syllables.among
    kinds = [among(kind.words) & ~syllables.before_pause for kind in LIGHT]
    # As in com'io, il duca mio and l'uno.
    heavier = syllables.after(syllables.is_elided) | (among(POSSESSIVES) & syllables.after_long_word)
    kinds[0] |= (heavier | among("un uno una", after="l'", before="di de de' d' del")) & _any(kinds)
    return kinds


def _firm_accents(syllables: _Syllables, stressed: Flags, is_light: Flags) -> Flags:
    """Of two accents in a row, that of an elided word gives way, and that of a short word on a weak place."""
    among, place = syllables.among, syllables.place
    stressed = (
        stressed & ~is_light & ~(syllables.is_elided & shifted(is_light, 1)) & ~(among("com' ond'") & (place == 0))
    )
    is_slight = (syllables.is_short & syllables.is_open | among("perché avea però")) & ~syllables.before_pause
    gives_way = syllables.is_elided | (is_slight & (place % 2 == 0) & (place != 8))
    opens = among("sì poi ciò or", before="ch' che") & (place == 0)
    return np.asarray(np.where(shifted(stressed, 1), stressed & ~gives_way, stressed | opens))


def _main_accents(syllables: _Syllables, stressed: Flags, kinds: list[Flags]) -> Flags:
    """Light words on the sixth and the fourth syllable of a hendecasyllable, which needs one of the two."""
    sixth, fourth = (syllables.in_hendecasyllable & (syllables.place == place) for place in (5, 3))
    for needed, other in ((sixth, -2), (fourth, 2)):
        is_bare = ~shifted(stressed, other) & ~(shifted(stressed, 1) & shifted(_any(kinds), other))
        stressed = stressed | (needed & is_bare & _any(kinds) & ~shifted(stressed, -1))
    # They also hold their own on the sixth before an accent, and on the fourth after a word's last.
    stands = _any(kinds[:-2]) & ~syllables.among(LEANING)
    stressed |= stands & sixth & shifted(stressed, 1) & ~shifted(stressed, -1)
    return np.asarray(
        stressed | (stands & fourth & shifted(stressed & syllables.ends_word, -1) & ~shifted(stressed, 1))
    )


def spoken_accents(vowels: Vowels, carriers: Ints, stressed: Flags) -> Flags:
    syllables = _Syllables(vowels, carriers)
    kinds, place = _light_words(syllables), syllables.place
    stressed = _main_accents(syllables, _firm_accents(syllables, stressed, _any(kinds)), kinds)
    turns, may_stand = (place % 2 == 1, (place % 2 == 0) & (place > 0)), ~syllables.among("su chi")
    for kind, members in zip(LIGHT, kinds, strict=True):
        stands = syllables.before_clitic | (not kind.leans) | (syllables.after_full_word & kind.follows & (place != 7))
        stands &= may_stand
        for turn in turns:
            at = np.flatnonzero(members & turn)
            before, after = _gaps(stressed, place, at)
            fits = np.where(before > 1, (before + after > 4) | stands[at], (after > 2) & kind.after_accent)
            stressed[at] |= fits & (after > 1)
    opens = _any([members for kind, members in zip(LIGHT, kinds, strict=True) if kind.opens])
    return np.asarray(stressed | (opens & (place == 0) & ~shifted(stressed, 1)))
