import pyarrow as pa
import pytest

from versestore.plugin import Context
from versestore_plugins.engines.espeak import EspeakTagger
from versestore_plugins.engines.rhyme import RhymeTagger
from versestore_plugins.engines.tokens import Tokeniser


@pytest.fixture(scope="session")
def batch():
    """Poems as the tagger gets them. A slash ends a line and a bar ends a stanza."""

    def make(lang, *poems):
        rows = [
            {"poem_id": number, "stanza_no": stanza_no, "text": text.strip()}
            for number, poem in enumerate(poems, 1)
            for stanza_no, stanza in enumerate(poem.split("|"), 1)
            for text in stanza.split("/")
        ]
        lines = pa.Table.from_pylist(rows)
        for tagger, column in ((Tokeniser(), "forms"), (EspeakTagger(), "phonemes")):
            lines = lines.append_column(column, tagger.tag(lines, Context(lang, tagger.configure(lang, {})))[column])
        return lines

    return make


@pytest.fixture(scope="session")
def scheme(batch):
    """A poem's rhyme letters: capitals for full rhyme, small letters for assonance, a dash for none."""

    def letters(lang, poem, state=None):
        rows = RhymeTagger().tag(batch(lang, poem), Context(lang, state=state)).to_pylist()
        first = {"full": "A", "assonance": "a", None: "-"}
        return "".join(chr(ord(first[row["rhyme_kind"]]) + (row["rhyme_group"] or 1) - 1) for row in rows)

    return letters
