"""What the scanner needs to be told about a language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from versestore.plugin import VersestoreError

PLACES = ("middle", "first", "last", "only")
DEPARTURES = (
    "first inversion", "inversion", "last inversion", "double iamb", "headless", "extra", "missing", "caesura"
)  # fmt: skip

Pieces = Mapping[str, float]
"""Pieces of a line with their weights. `1001>0101` is read as 1001 where the metre has 0101."""

Mode = tuple[float, dict[str, float]]
"""A kind of passage: how common it is, and the shares of the families that its lines belong to."""


def _check(what: str, given: Iterable[object], known: Sequence[object]) -> None:
    for value in given:
        if value not in known:
            raise VersestoreError(f"{what} is {value!r}, but must be one of: {', '.join(map(str, known))}.")


@dataclass(frozen=True)
class Family:
    """Lines made of an opening, any number of steps, and an ending.

    >>> adonic = Family("adonic", "adonic", openings={"1001": 1}, endings={"0": 1})
    >>> scan("Over de velden", "nl", Prosody(families=(adonic,)))
    [('adonic', '10010')]
    """

    name: str
    label: str
    """The value of `metre`, with {} for the number of feet."""
    openings: Pieces
    steps: Pieces = field(default_factory=dict)
    endings: Pieces = field(default_factory=lambda: {"": 1, "0": 1})
    rhythms: int = 30
    """How many of its likeliest rhythms are tried for each length of line."""


@dataclass(frozen=True)
class Licence:
    """A way in which poets drop an unstressed syllable, or make two of one.

    The conditions are regular expressions that must match in full. `nucleus`, `coda` and `onset` see phonemes with
    spaces between, and `spelling` sees the word in lower case.

    >>> elision = Licence("elision", -1, places=("last",), nucleus="ə", coda="", before_vowel=True)
    >>> scan("De zonne ontwaakt en kleurt het wijde land", "nl", Prosody(licences=(elision,)))
    [('I5', '0101010101')]
    """

    name: str
    change: int
    """-1 drops the syllable, and +1 adds another after it."""
    odds: float = -1.0
    """The log odds that it is used, before training adjusts them word by word."""
    places: tuple[str, ...] = PLACES
    """Where in the word: `only`, `first`, `middle` or `last`."""
    nucleus: str = ".*"
    coda: str = ".*"
    onset: str = ".*"
    """The consonants since the word's previous nucleus."""
    spelling: str = ".*"
    before_vowel: bool = False
    """Whether the next word must start with a vowel."""
    slurs: bool = False
    """Whether a reader still sounds the dropped syllable, lightly, so that only the metre passes over it."""
    at_line_end: bool = False
    """Whether a reader who `sounds_all` always adds the syllable at the end of a line."""
    added_lean: float = -3.0
    """The log odds that the added syllable takes a beat."""
    in_names: bool = False
    """Whether the word must have a capital, inside its line."""

    def __post_init__(self) -> None:
        _check(f"The change of the licence {self.name}", [self.change], (-1, 1))
        _check(f"A place of the licence {self.name}", self.places, PLACES)


FOREIGN_LETTER = Licence("letter", +1, 0.0, ("only",), spelling=r"[^\p{Latin}\p{Cyrillic}\PL]", added_lean=0)
"""Nobody knows what a reader calls a letter of another alphabet, so the metre may give it two syllables."""


@dataclass(frozen=True)
class Delivery:
    """How far a reader lets the metre sway the stresses.

    >>> scan("De regen ritselt in het hoge riet", "nl", Prosody(delivery=Delivery(pull=4, threshold=0)))
    [('I5', '0101010101')]
    """

    pull: float = 0.8
    """How far a beat raises, and its absence lowers, the log odds that a monosyllable is stressed."""
    threshold: float = 1.0
    """The log odds above which a monosyllable is stressed."""
    word_pull: float = 1.5
    """The same as `pull`, for a syllable's claim to the main stress of a longer word."""
    secondary_stress: bool = False
    """Whether a beat on a word's other syllables counts as stress."""
    classes: Mapping[str, float] = field(default_factory=dict)
    """For some parts of speech, the least log odds that a monosyllable is stressed, before the metre is known."""
    words: Mapping[str, float] = field(default_factory=dict)
    """The same for the words that match a pattern."""
    yielding: float = 0.0
    """What a light word loses of a beat that the word beside it takes over."""
    sounds_all: bool = False
    """Whether every syllable that the metre drops is sounded, and each part of a hyphenated word stressed."""
    departures: Mapping[str, float] = field(default_factory=dict)
    """Those of `Prosody.departures` that such a reader makes more or less often."""
    reluctance: float = -inf
    """Such a reader inverts two opening monosyllables only if the first leans more to a beat by this much."""


_PROSE = Delivery()
DELIVERIES = {
    "prose": _PROSE,
    "speech": _PROSE,
    "recital": Delivery(pull=4.0, threshold=0.0, word_pull=5.0, secondary_stress=True),
}


@dataclass(frozen=True)
class FreeStress:
    """For a language with one stress to a word, which may fall anywhere, so that the metre has to settle it.

    >>> scan("Тихо плине синя річка\\nПід вербою у гаю", "uk", Prosody(free_stress=FreeStress()))
    [('T4', '10101010'), ('T4', '1010101')]
    """

    clitics: frozenset[str] = frozenset()
    """The words that a beat does not stress."""
    enclitics: frozenset[str] = frozenset()
    """Those of them that may follow a line's last beat."""
    light: frozenset[str] = frozenset()
    """The longer words that are stressed only on a beat."""
    drawing: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For some clitics, the words whose stress they take if the metre asks for it."""
    shown: str = ""
    """A pattern of the words whose spelling does show their stress."""


@dataclass(frozen=True)
class Prosody:
    """`RULES` of a language's `accentual.py`: its habits of scansion. The defaults suit Germanic verse.

    >>> scan("De regen ritselt in het hoge riet", "nl", Prosody())
    [('I5', '0101000101')]
    """

    licences: tuple[Licence, ...] = ()
    departures: Mapping[str, float] = field(
        default_factory=lambda: {"first inversion": 0.08, "inversion": 0.003, "extra": 0.01, "missing": 0.08}
    )
    """How often a line leaves its metre in each of the ways in DEPARTURES. One that is left out never occurs."""
    endings: tuple[float, float, float] = (0.5, 0.49, 0.01)
    """The shares of masculine, feminine and dactylic endings in binary metres."""
    families: tuple[Family, ...] = ()
    """Metres of its own. One that has the name of a usual family replaces it."""
    modes: Sequence[Mode] = ()
    """Its kinds of passage, if they are not `metres.MODES`."""
    beats_follow_inversion: bool = False
    """Whether `beats` shows an inverted foot as it is read, or as the metre has it."""
    free_stress: FreeStress | None = None
    heavy_compounds: bool = False
    """Whether a word such as `aufstehen` keeps its first stress, although verse puts the beat on the second."""
    delivery: Delivery | None = _PROSE
    """None where the metre has no say in stress."""
    deliveries: Mapping[str, Delivery] = field(default_factory=dict)
    """Its own meanings for the names in DELIVERIES."""
    calibration: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """Confidence is the first, times the probabilities of the rhythm and of the stresses raised to the others."""
    weak_words: str = ""
    """Unstressed monosyllables besides those that espeak knows, with spaces between. A model needs none."""

    def __post_init__(self) -> None:
        _check("A departure", self.departures, DEPARTURES)

    @property
    def all_licences(self) -> tuple[Licence, ...]:
        return (*self.licences, FOREIGN_LETTER)
