"""The tokeniser, for any language and alphabet."""

import pyarrow as pa

from versestore.plugin import Context, Tagger, hookimpl, poem_offsets
from versestore_plugins.engines.tokens.splitting import split_lines

__all__ = ["Tokeniser", "split_lines"]


class Tokeniser(Tagger):
    """Splits lines into words and punctuation. Verse forms such as o'er, 'tis and geh'n stay one word."""

    name = "tokeniser"
    version = "2"
    provides = ("tokens",)
    priority = 10
    isolated = False

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        return pa.table({"forms": split_lines(lines["text"].to_pylist(), context.lang, poem_offsets(lines))})


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [Tokeniser()]
