"""The built-in layers."""

from versestore.plugin import Layer, hookimpl
from versestore_plugins.layers import shape, verse, words


@hookimpl
def versestore_layers() -> list[Layer]:
    """Each comes after those that it is made from."""
    return [
        *(words.TOKENS, words.LEMMA, words.POS, words.SOUNDS),
        *(verse.STRESS, verse.QUANTITY, verse.METRE, verse.SYLLABLES, verse.RHYME),
        *(shape.FORMS, shape.STANZA_KIND, shape.FOUND_STANZA, shape.PAUSES),
    ]
