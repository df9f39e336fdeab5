"""What is known of each feature family before any poem is read: its view, and how much it counts."""

from collections.abc import Sequence
from typing import NamedTuple

VIEWS = VERSIFICATION, VOCABULARY, PUNCTUATION = "versification", "vocabulary", "punctuation"
WORDING = "wording"
"""What is read of every text beside the families: the words under one spelling, and their order."""
UNMARKED = "unmarked"
"""All the evidence but punctuation and capitals."""
MARK = r"[,;:.!?…/()]|(^|[ _])-|-([ _]|$)"
_VERSE_LAYERS = {"sounds", "stress", "metre", "syllables", "rhyme"}


class Emphasis(NamedTuple):
    view: str
    ridge: float
    """The family's share of the ridge's kernel."""
    profile: float
    """The weight of each of its features in a profile: low where they repeat each other, as n-grams do."""
    has_marks: bool = False
    """Whether some of its features have punctuation. Those belong to that view."""


# Rounded from weights fitted to Czech, German, English and Spanish poets together.
_KNOWN = {
    "word_pieces": Emphasis(VOCABULARY, 17, 0.085),
    "lemma": Emphasis(VOCABULARY, 12, 1.1),
    "delexicalised": Emphasis(VOCABULARY, 8, 0.1, has_marks=True),
    "word": Emphasis(VOCABULARY, 3, 0.4),
    "word_contexts": Emphasis(VOCABULARY, 3.5, 0.3),
    "word_joints": Emphasis(VOCABULARY, 3, 0.15, has_marks=True),
    "token_pairs": Emphasis(VOCABULARY, 3, 0.4, has_marks=True),
    "line_frames": Emphasis(VOCABULARY, 3, 0.05),
    "line_shapes": Emphasis(PUNCTUATION, 13, 0.05),
    "line_joins": Emphasis(PUNCTUATION, 7, 0.3),
    "capitals": Emphasis(PUNCTUATION, 4, 0.1),
    "marks": Emphasis(PUNCTUATION, 4, 0.1),
    "stanza_ends": Emphasis(PUNCTUATION, 3, 0.05),
    "punctuation": Emphasis(PUNCTUATION, 3, 0.1),
    "line_end_punctuation": Emphasis(PUNCTUATION, 3, 0.3),
    "sounds": Emphasis(VERSIFICATION, 6, 0.05),
    "word_rhythms": Emphasis(VERSIFICATION, 4, 0.05),
    "rhyme_sounds": Emphasis(VERSIFICATION, 3, 0.2),
    "rhyme_pos": Emphasis(VERSIFICATION, 2, 0.1),
    "rhyme_length": Emphasis(VERSIFICATION, 1.5, 0.05),
    "rhyme_stress": Emphasis(VERSIFICATION, 1.5, 0.05),
    "rhyme_scheme": Emphasis(VERSIFICATION, 1.5, 0.15),
    "rhythm_deviations": Emphasis(VERSIFICATION, 2, 0.05),
    "pauses": Emphasis(VERSIFICATION, 1.5, 0.1, has_marks=True),
    "line_forms": Emphasis(VERSIFICATION, 1, 0.02),
    "rhythm_ngrams": Emphasis(VERSIFICATION, 1, 0.02),
    "rhythm_types": Emphasis(VERSIFICATION, 1, 0.1),
    "word_boundaries": Emphasis(VERSIFICATION, 1, 0.05),
}


def emphasis_of(family: str, layers: Sequence[str] = ()) -> Emphasis:
    """Any other family gets middling weights, and its view from the layers that it reads."""
    return _KNOWN.get(family, Emphasis(VERSIFICATION if _VERSE_LAYERS.intersection(layers) else VOCABULARY, 5, 0.2))
