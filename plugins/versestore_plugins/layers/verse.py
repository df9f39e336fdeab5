"""The layers of scansion and rhyme."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from versestore.plugin import Column, Layer, find_language

_NAMES = """
    hexameter pentameter hendecasyllable sapphic adonic alcaic-hendecasyllable alcaic-enneasyllable
    alcaic-decasyllable asclepiad greater-asclepiad glyconic pherecratean priapean aristophanean greater-sapphic
    iambic-trimeter senarius choliambic catalectic-trimeter iambic-dimeter iambic-septenarius trochaic-septenarius
    lecythion anapaestic-dimeter dactylic-tetrameter hemiepes archilochian elegiambus iambelegus galliambic
    ionic-dimeter ionic-trimeter ionic-tetrameter
"""
NAMED_LINES = tuple(_NAMES.split())
"""The metres that go by a name, in lower case. A person may type these as a `metre`."""

QUANTITY = Layer(
    "quantity",
    "line",
    {
        "quantity": Column(
            "1 for each long syllable and 0 for each short one, without the elided; NULL outside quantitative verse",
            notation="digits",
            signs="⏑–",
            hint="1 for each long syllable and 0 for each short one, leaving out those that are elided",
        ),
        "elision": Column(
            "1 for each syllable that is left where two words meet in an elision, and 0 for the rest",
            optional=True,
            notation="digits",
            reviewed=False,
        ),
    },
    "Which syllables are long",
    confidence="confidence",
)

FEET = {"I": "01", "T": "10", "D": "100", "A": "010", "An": "001"}
ENDINGS = {"m": "masculine", "f": "feminine", "d": "dactylic"}


class MetreLayer(Layer):
    """Beats follow a corrected metre, or go if it does not fit the syllables. The ending follows the beats."""

    def corrected(self, line: dict[str, Any], column: str) -> None:
        if column == "metre" and (feet := re.fullmatch(r"(An|[ITDA])(\d\d?)", line["metre"])) and line["beats"]:
            pattern, length = (FEET[feet[1]] * int(feet[2])).rstrip("0"), len(line["beats"])
            line["beats"] = pattern.ljust(length, "0") if 0 <= length - len(pattern) < len(ENDINGS) else None
        if column != "ending" and "1" in (line["beats"] or ""):
            line["ending"] = list(ENDINGS)[min(line["beats"][::-1].index("1"), 2)]

    def fits(self, column: str, value: Any, syllables: int) -> bool:
        counted = re.fullmatch(r"(An|[ITDAS])(\d\d?)", value) if column == "metre" else None
        if not counted:
            return True
        positions = len((FEET.get(counted[1], "1") * int(counted[2])).rstrip("0"))
        return abs(syllables - 1 - positions) <= max(3, positions // 3)


class SyllableLayer(Layer):
    """Whoever gives a line's syllables need not find their letters."""

    def derive(self, lines: pa.Table, lang: str) -> Mapping[str, pa.Array]:
        from versestore_plugins.engines.letters.offsets import syllable_offsets

        return syllable_offsets(lines, find_language(lang).onsets)


STRESS = Layer(
    "stress",
    "line",
    {
        "stress": Column(
            "1 or 0 for each metrical syllable, as the line is spoken",
            notation="digits",
            hint="1 or 0 for each syllable as the line is spoken",
        ),
        "confidence": Column(
            "The tagger's estimate, from 0 to 1, that its scansion of the line is right", "number", optional=True
        ),
    },
    "Which syllables are stressed",
    expected=True,
    confidence="confidence",
)

METRE = MetreLayer(
    "metre",
    "line",
    {
        "metre": Column(
            "I, T, D, A or An with the number of feet; Dk (dolnik) with the number of beats; S with the number of "
            "syllables; a name, such as hexameter; F for accentual or free verse",
            pattern="|".join((r"(An|Dk|[ITDAS])[1-9]\d?|F", *NAMED_LINES)),
            strict=False,
            hint="I, T, D, A, An or Dk with the feet (I5), S with the syllables (S11), a name (hexameter) or F",
        ),
        "beats": Column(
            "1 for each strong position of the metre, 0 for each weak one",
            optional=True,
            notation="digits",
            hint="1 for each strong position of the metre and 0 for each weak one",
        ),
        "ending": Column("m masculine, f feminine or d dactylic", optional=True, values=ENDINGS, hint="m, f or d"),
    },
    "Each line's metre",
    expected=True,
    confidence="confidence",
)

_OFFSET = Column("", "integer", derived=True, reviewed=False)
SYLLABLES = SyllableLayer(
    "syllables",
    "syllable",
    {
        "syllable_tokens": Column("The token that holds its nucleus, from 1", "token"),
        "nuclei": Column("Its vowel, diphthong or syllabic consonant", hint="its vowel or diphthong, in IPA"),
        "codas": Column("The consonants that close it, with spaces between", reviewed=False),
        "syllable_starts": replace(_OFFSET, description="The number of the line's characters before it"),
        "syllable_ends": replace(_OFFSET, description="The number of characters up to its end"),
        "nucleus_places": replace(_OFFSET, description="The number of characters before its nucleus"),
    },
    "Metrical syllables",
    expected=True,
)

RHYME = Layer(
    "rhyme",
    "line",
    {
        "rhyme_group": Column(
            "Equal for the lines of a poem that rhyme together; NULL for a line that rhymes with none",
            "integer",
            notation="group",
            hint="the numbers of all the lines that it rhymes with, or none",
        ),
        "rhyme_kind": Column("full or assonance, where the source tells them apart", optional=True, reviewed=False),
    },
    "Which lines rhyme",
    expected=True,
)
