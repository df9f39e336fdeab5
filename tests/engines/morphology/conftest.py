import numpy as np
import pyarrow as pa
import pytest

import versestore
from versestore.plugin import Context
from versestore_plugins.engines.tokens import split_lines


@pytest.fixture(scope="session")
def tag():
    """Run a tagger on poems, and return each poem's tokens as dictionaries."""

    def run(tagger, lang, *poems, **options):
        texts = [poem.split("\n") for poem in poems]
        lengths = [len(lines) for lines in texts]
        poem_ids = np.repeat(np.arange(len(poems)), lengths)
        forms = split_lines([line for lines in texts for line in lines], lang, np.cumsum([0, *lengths]))
        lines = pa.table({"poem_id": poem_ids, "forms": forms})
        tagged = tagger.tag(lines, Context(lang, tagger.configure(lang, options))).append_column("forms", forms)
        tokens = [[] for _ in poems]
        for poem_id, line in zip(poem_ids, tagged.to_pylist(), strict=True):
            tokens[poem_id] += [dict(zip(line, values, strict=True)) for values in zip(*line.values(), strict=True)]
        return tokens

    return run


@pytest.fixture(scope="session")
def labels():
    """The last (upos, xpos, lemma) of each form in a store."""

    def read(store):
        rows = versestore.sql(store, "SELECT form, upos, xpos, lemma FROM tokens ORDER BY poem_id, line_no, token_no")
        return {form: tuple(rest) for form, *rest in (row.values() for row in rows.to_pylist())}

    return read
