"""The layer of verse that counts long and short syllables."""

from versestore.plugin import Column, Layer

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
