"""The layers of a poem's form, its stanzas and its pauses."""

from typing import Any

from versestore.plugin import Column, Layer


class Pauses(Layer):
    """A caesura lies inside its line."""

    def fits(self, column: str, value: Any, syllables: int) -> bool:
        return column != "caesura" or 0 < value < syllables


FORMS = Layer(
    "forms",
    "poem",
    {
        "form": Column(
            "Its form, such as sonnet or ottava rima; NULL where none fits",
            allows_none=True,
            ignore_case=True,
            hint="the form's name in lower case, such as sonnet, or none",
        )
    },
    "Each poem's form",
)

STANZA_KIND = Layer(
    "stanza_kind",
    "stanza",
    {
        "stanza_kind": Column(
            "The kind of stanza that it is or consists of, such as quatrain or lira; NULL where none fits",
            allows_none=True,
            ignore_case=True,
            hint="the stanza's kind in lower case, such as quatrain, or none",
        )
    },
    "The kind of each printed stanza",
)

FOUND_STANZA = Layer(
    "found_stanza",
    "line",
    {
        "found_stanza": Column(
            "The number of its stanza by rhyme and metre, whatever the edition prints; NULL outside regular stanzas",
            "integer",
            allows_none=True,
            reviewed=False,
        )
    },
    "Stanzas as rhyme and metre show them",
)

PAUSES = Pauses(
    "pauses",
    "line",
    {
        "run_on": Column(
            "Whether no mark of punctuation ends the line; NULL in an unpunctuated poem, or if its end is lost",
            "boolean",
            allows_none=True,
        ),
        "caesura": Column(
            "The number of syllables before the line's caesura; NULL if it has none",
            "integer",
            optional=True,
            allows_none=True,
            hint="the number of syllables before the caesura, or none",
        ),
        "caesura_kind": Column(
            "stop, comma, or metrical where only the metre asks for a pause",
            optional=True,
            values=("stop", "comma", "metrical"),
            reviewed=False,
        ),
        "light_ending": Column(
            "Whether it runs on from a pronoun, auxiliary or the like on its last beat (English)",
            "boolean",
            optional=True,
        ),
        "weak_ending": Column(
            "Whether it runs on from a conjunction or preposition on its last beat (English)", "boolean", optional=True
        ),
    },
    "Pauses at the end of a line and inside it",
)
