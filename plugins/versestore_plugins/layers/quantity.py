"""The layer of verse that counts long and short syllables."""

from versestore.plugin import Column, Layer

NAMED_LINES = ("hexameter", "pentameter", "hendecasyllable")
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
        )
    },
    "Which syllables are long",
    confidence="confidence",
)
