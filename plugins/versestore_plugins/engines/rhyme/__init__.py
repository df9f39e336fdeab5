"""The `rhyme` layer: which lines of a poem rhyme together, in any language that has sounds."""

import pyarrow as pa

from versestore.plugin import Context, Tagger, hookimpl


class RhymeTagger(Tagger):
    """Finds rhymes and assonances from the lines' sounds, the endings that poets pair, and the poem's own scheme."""

    name = "rhyme"
    version = "2"
    requires = ("tokens", "sounds")
    provides = ("rhyme",)
    priority = 10
    learns = True
    isolated = False

    def fit(self, lines: pa.Table, context: Context) -> bytes:
        from versestore_plugins.engines.rhyme.tagger import learn_rhymes

        return learn_rhymes(lines, context)

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        from versestore_plugins.engines.rhyme.tagger import tag_rhymes

        return tag_rhymes(lines, context)


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [RhymeTagger()]
