"""Which Italian words take an accent in a line: some always, some never, and the light ones where there is room."""

from typing import NamedTuple

import numpy as np

from versestore_plugins.engines.arrays import Flags, Ints, shifted
from versestore_plugins.engines.syllabic.vowels import Vowels
from versestore_plugins.engines.syllabic.wording import Wording

ARTICLES = "il lo la i gli li le"
PREPOSITIONS = """di de a ad da in con per tra fra del dello della dei de' degli delle dell' degl' al allo alla ai a' agli
    alle all' agl' dal dallo dalla dai da' dagli dalle dall' nel nello nella nei ne' negli nelle nell' negl' col colla
    coi co' coll' sul sulla sui sulle sull' pei tra' 'l"""
PRONOUNS = "mi ti si ci vi ne mel tel sel sen ten nol"
CONJUNCTIONS = "e ed et o od né ned sed ched ché ma"
HARDLY_EVER = "ve che se non i' e' un'"


class Light(NamedTuple):
    """Words whose accent depends on those around it."""

    words: str
    room: int
    """The least distance, in syllables, between the accents on either side."""
    after_accent: bool = True
    """Whether it may follow an accent directly."""
    opens: bool = True
    """Whether it may be the line's first syllable."""
    late: bool = True
    """Whether it may be the eighth when the sixth has an accent."""


ADVERBS = "già ben pur or hor poi mai qui là qua lì men mal fuor ciò sù giù no"
VERBS = "va far fé fe' vien può dir so vo vo' par vuol vuo' puoi sta dà fai sai"
POSSESSIVES = "mio mia miei mie tuo tua tuoi tue suo sua suoi sue"
# The heaviest first: each kind takes the room that those before it have left.
LIGHT = (
    Light(f"{ADVERBS} {VERBS} quel quei qual quai tai due tre", 4),
    Light("come era eran", 4),
    Light("sanza senza ogne ogni sotto contra sovra sopra verso dopo dietro tal fa far", 4, late=False),
    Light("noi voi ei", 4, opens=False),
    Light("sì più piú", 4, late=False),
    Light("io ïo tu", 4, after_accent=False, opens=False),
    Light("è fu son se' sei sia fia fui fu' fur hai uno", 4, after_accent=False, opens=False, late=False),
    Light("ha à ho ò han un una cui el", 5, after_accent=False, opens=False),
    Light(f"{POSSESSIVES} lor su gran buon bel chi", 5, after_accent=False, opens=False),
    Light(HARDLY_EVER, 7, after_accent=False, opens=False),
)
LEANING = "sì più piú tal tai qual quai quel due tre un una come sanza senza ogne ogni sotto contra sovra sopra verso"
"""Light words that lean on the word after them."""
ELIDED = "[^aeiouàèéìòù]'$"


def find_weak(words: Wording) -> tuple[Flags, Flags]:
    weak = words.among(ARTICLES, PREPOSITIONS, PRONOUNS, CONJUNCTIONS, HARDLY_EVER)
    return weak, words.among(*(kind.words for kind in LIGHT[:-1])) | words.matching(ELIDED)


def _gaps(stressed: Flags, place: Ints) -> tuple[Ints, Ints]:
    """The distance to the accent before and to the one after. A line starts as if just after one."""
    at = np.arange(len(stressed))
    before = at - np.maximum.accumulate(np.where(shifted(stressed, -1), at - 1, -9))
    after = np.minimum.accumulate(np.where(shifted(stressed, 1), at + 1, len(at))[::-1])[::-1] - at
    return np.where(before > place, place + 1, before), after


def spoken_accents(vowels: Vowels, carriers: Ints, stressed: Flags) -> Flags:
    word, line = vowels.word[carriers], vowels.line[carriers]
    token, among = vowels.tokens[word], vowels.wording.among
    place = np.arange(len(line)) - np.searchsorted(line, line)
    is_open = (vowels.anchors[word] == carriers) & vowels.free[word] & ~vowels.ends_line[word]
    ends_word = np.diff(word, append=-1) != 0
    is_short = ends_word & (np.diff(word, prepend=-1) != 0)
    before_pause = vowels.before_pause[word] & ends_word & (place > 0)
    kinds = [among(kind.words)[token] & is_open & ~(before_pause & (kind.words != HARDLY_EVER)) for kind in LIGHT]
    is_elided = vowels.matching(ELIDED)[word] & stressed
    # A light word takes over the accent of an elided one (com'io), and a possessive after its noun has its own.
    follows_noun = among(POSSESSIVES)[token] & shifted(~vowels.weak[word] & ~is_short, -1) & (place > 0)
    takes_over = shifted(is_elided, -1) & (place > 0) & np.logical_or.reduce(kinds)
    stressed = stressed & ~shifted(takes_over, 1)
    is_pronoun = (
        among("un uno una")[token] & (vowels.wording.after("l'") | vowels.wording.before("di de de' d' del"))[token]
    )
    kinds[0] |= is_open & (follows_noun & ~before_pause | takes_over | is_pronoun)
    is_light = np.logical_or.reduce(kinds)
    stressed &= ~is_light

    # Of two accents in a row, that of an elided word gives way, and that of a monosyllable on a weak place.
    gives_way = is_elided | (
        (is_short | among("perché avea però")[token]) & ~before_pause & (place % 2 == 0) & (place != 8)
    )
    stressed &= ~(is_open & (gives_way & shifted(stressed, 1) | is_elided & (place == 0) & among("com' ond'")[token]))

    stressed |= (
        (place == 0) & among("sì poi ciò or")[token] & vowels.wording.before("ch' che")[token] & ~shifted(stressed, 1)
    )
    # The line needs its fourth or its sixth.
    for needed, other in ((5, -2), (3, 2)):
        bare = (place == needed) & ~shifted(stressed, other) & ~(shifted(stressed, 1) & shifted(is_light, other))
        stressed |= bare & is_light & ~kinds[-1] & ~shifted(stressed, -1)
    # Beside another accent, a light word keeps its own on the sixth before the seventh, and the fourth after the third.
    stands_alone = np.logical_or.reduce(kinds[:-2]) & ~among(LEANING)[token]
    stressed |= stands_alone & (place == 5) & shifted(stressed, 1) & ~shifted(stressed, -1)
    stressed |= stands_alone & (place == 3) & shifted(stressed & ends_word, -1) & ~shifted(stressed, 1)
    for kind, members in zip(LIGHT, kinds, strict=True):
        for turn in (place % 2 == 1, (place % 2 == 0) & (place > 0)):
            before, after = _gaps(stressed, place)
            fits = (after > 1) & (before + after >= kind.room) & ((before > 1) | kind.after_accent)
            stressed |= members & turn & fits & ((place != 7) | (before > 2) | kind.late)
    opens = np.logical_or.reduce([members for kind, members in zip(LIGHT, kinds, strict=True) if kind.opens])
    stressed |= opens & (place == 0) & ~shifted(stressed, 1)
    return stressed
