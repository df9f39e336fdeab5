"""Every word of a file is either stored or listed as set aside."""

import io
import re
from collections import Counter
from html import escape
from itertools import count, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from versestore.plugin import Source
from versestore.registry import registry

# Each % becomes a word that stands nowhere else in the file, capitalised after ^ and in capitals after !.
LONG = "% " * 9 + "%"
PIECES = [
    *(
        "^% % % %,\n^% % %.",
        "^% % %\n  ^% % % %;\n^% %.   10",
        f"^{LONG}\n      % %,\n^% %.",
        "^% % % %",
        "^% %.",
        "% %,",
    ),
    *("^% ^%", "!% !%", "!%\n!% !%", "# ^%", "Title: ^%", "Author: ^% ^%", "by ^% ^%", "“^% % %.”", "—^%", "^%, 1850."),
    *("I", "II.", "2", "II. ^%", "Canto I", "ACT I", "SCENE II. ^% %.", "Sonnet 3", "Chorus", "* * *", "THE END", ""),
    *("CONTENTS", "^% %     12\n^%     14", "NOTES", "PREFACE", "Dramatis Personae", f"^{LONG}\n{LONG}\n{LONG}\n% %:"),
    *("^% %[1] %\n^% %", "[1] ^% %.", "[Illustration: ^%", "[Footnote: ^% %]", "© 1999 ^%", "^" + "% " * 60 + "%."),
    *("ANN.\n^% % %", "TOM.\n^% % [^% %] %\n[^%", "ANN (%). ^% %", "TOM: ^% %", "!%.\n^% %", "[_^% %._]", "Enter ^%."),
    *("*** START OF THE PROJECT GUTENBERG EBOOK !% ***", "*** END OF THE PROJECT GUTENBERG EBOOK !% ***"),
]
TAGS = ["p", "p", "p", "div", "pre", "h2", "h3", "blockquote", "td", "li", "i", "aside", "header", "main", "article"]
CLASSES = ["", "", "", "poem", "stanza", "line", "title", "speaker", "linenum", "note", "z3998:poem"]
books = st.lists(
    st.tuples(st.sampled_from(PIECES), st.integers(0, 4), st.sampled_from(TAGS), st.sampled_from(CLASSES)),
    min_size=4,
    max_size=25,
)


def as_text(book, _):
    return "".join(piece + "\n" * (1 + gap) for piece, gap, _, _ in book)


def as_html(book, _):
    return "<title>Page</title>" + "".join(
        f'<{tag} class="{name}">{escape(piece).replace(chr(10), "<br>")}' + f"</{tag}>" * (gap > 0) + " "
        for piece, gap, tag, name in book
    )


def as_word(book, docx):
    return docx("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in as_text(book, None).split("\n")))


@pytest.mark.parametrize(
    ("reader", "writer"), [("text", as_text), ("markdown", as_text), ("html", as_html), ("docx", as_word)]
)
@settings(max_examples=120)
@given(book=books, prose=st.sampled_from([False, False, False, True]))
def test_every_word_is_stored_or_listed(docx, reader, writer, book, prose):
    names = (f"qz{''.join(letters)}" for size in count(3) for letters in product("abcdefgh", repeat=size))

    def word(found):
        return {"": str, "^": str.title, "!": str.upper}[found[1]](next(names))

    def words(text):
        return Counter(re.findall("qz[a-h]+", text.lower()))

    book = [(re.sub(r"([!^]?)%", word, piece), *rest) for piece, *rest in book]
    content = writer(book, docx)
    source = Source(
        Path("book"), lambda: io.BytesIO(content.encode() if isinstance(content, str) else content), prose=prose
    )
    poems = list(registry().get("reader", reader).read(source))
    stored, listed = words(" ".join(poem.text for poem in poems)), words(repr(source.aside))
    described = words(repr([(x.title, x.author, x.work, x.meta, x.speakers) for x in poems]))
    assert {*stored, *listed, *described} == set(words(as_text(book, None)))
    assert not stored & listed
    assert max(stored.values(), default=1) == 1
    for poem in poems:
        lines = sum(map(bool, poem.text.split("\n")))
        assert all(len(values) == lines for values in (poem.speakers, poem.labels) if values)
