import pyarrow as pa
import pytest

from versestore.plugin import Context
from versestore_plugins.engines.forms import FormTagger


@pytest.fixture(scope="session")
def sketch():
    """A poem's rows from its rhyme letters. Small letters are assonance, a space ends a stanza, and # is a heading."""

    def rows(scheme, metres="I5", words="", poem_id=1):
        signs = [(number, sign) for number, stanza in enumerate(scheme.split(), 1) for sign in stanza]
        metres, words, made, verses = metres.split() or [None], "".join(words.split()), [], 0
        for line, (stanza_no, sign) in enumerate(signs):
            word = words[line] if words and words[line] != "?" else "".join("abcdefghij"[int(n)] for n in str(line))
            made.append(
                {
                    "poem_id": poem_id,
                    "stanza_no": stanza_no,
                    "text": "IV." if sign == "#" else f"a line of word{word},",
                    "rhyme_group": ord(sign) if sign.isalpha() else None,
                    "rhyme_kind": ("assonance" if sign.islower() else "full") if sign.isalpha() else None,
                    "metre": "F" if sign == "#" else metres[verses % len(metres)],
                }
            )
            verses += sign != "#"
        return made

    return rows


@pytest.fixture(scope="session")
def named():
    texts = dict.fromkeys(("text", "rhyme_kind", "metre"), pa.string())
    schema = pa.schema(dict.fromkeys(("poem_id", "stanza_no", "rhyme_group"), pa.int32()) | texts)

    def tag(rows, lang="en", settings=None):
        return FormTagger().tag(pa.Table.from_pylist(rows, schema), Context(lang, settings or {})).to_pydict()

    return tag
