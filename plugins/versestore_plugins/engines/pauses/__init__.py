"""The `pauses` layer: run-on lines, the caesura, and light and weak endings."""

from hashlib import sha256

import pyarrow as pa

from versestore.plugin import Context, Tagger, hookimpl


class PauseTagger(Tagger):
    """Finds where a line pauses, from its punctuation and from what its language's metres and grammar say."""

    name = "pauses"
    requires = ("tokens",)
    adapts_to = ("stress", "metre", "syllables", "pos")
    provides = ("pauses",)
    priority = 10
    isolated = False

    def model(self, context: Context) -> str:
        from versestore_plugins.engines.pauses.rules import rules_of

        return sha256(repr(rules_of(context.lang)).encode()).hexdigest()[:12]

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        from versestore_plugins.engines.pauses.tagger import tag_pauses

        return tag_pauses(lines, context.lang)


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [PauseTagger()]
