"""A line's tokens, and the layers that have a value for each."""

from versestore.plugin import UPOS, Column, Layer

TOKENS = Layer(
    "tokens",
    "line",
    {
        "forms": Column(
            "The line's words and punctuation, as written and in order",
            notation="tokens",
            hint="the line's words and marks, with a space between tokens",
        )
    },
    "How each line is cut into tokens",
    in_prose=True,
    expected=True,
)

LEMMA = Layer(
    "lemma",
    "token",
    {"lemmas": Column("Its dictionary form", hint="the word's dictionary form", ignore_case=True, shown_as="lemma")},
    "Dictionary forms",
    in_prose=True,
    expected=True,
)

POS = Layer(
    "pos",
    "token",
    {
        "upos": Column("Universal Dependencies part of speech", values=UPOS, strict=False, at_line_end=True),
        "xpos": Column(
            "The tag in the source's own tag set",
            optional=True,
            hint="a tag of the source's own tag set",
            at_line_end=True,
        ),
    },
    "Parts of speech",
    in_prose=True,
    expected=True,
)

SOUNDS = Layer(
    "sounds",
    "token",
    {
        "phonemes": Column(
            "Its pronunciation, with a space between phonemes; NULL for punctuation",
            notation="phonemes",
            hint="IPA with a space between phonemes and ˈ before the stressed vowel, as in l ˈiː b ə",
        )
    },
    "Pronunciations",
    expected=True,
)
