import pyarrow as pa
import pytest

from versestore.plugin import Context
from versestore.plugin.registry import registry


@pytest.fixture(scope="session")
def tagged():
    """Each line of some poems, with the columns of the language's default taggers for the layers and what they need."""

    def run(lang, *poems, layers=("stress",), **settings):
        rows = [
            {"poem_id": poem_id, "stanza_no": stanza_no, "text": text.strip()}
            for poem_id, poem in enumerate(poems)
            for stanza_no, stanza in enumerate(poem.strip().split("\n\n"), 1)
            for text in stanza.split("\n")
        ]
        columns, done = pa.Table.from_pylist(rows).to_pydict(), set()

        def fill(layer):
            able = [tagger for tagger in registry().items["tagger"].values() if layer in tagger.layers(lang)]
            tagger = max(able, key=lambda tagger: tagger.priority)
            for needed in tagger.requires:
                if needed not in done:
                    fill(needed)
            found = tagger.tag(pa.table(columns), Context(lang, settings))
            columns.update(zip(found.column_names, found.columns, strict=True))
            done.update(tagger.layers(lang))

        for layer in layers:
            if layer not in done:
                fill(layer)
        return pa.table(columns).to_pylist()

    return run
