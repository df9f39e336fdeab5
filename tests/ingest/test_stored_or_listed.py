"""Every word of a file is stored or listed as set aside, in every format, and a damaged file gets a plain refusal."""

import io
import random
import re
import zipfile
from collections import Counter
from contextlib import suppress
from html import escape
from itertools import count, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from versestore.corpus.intake.accounting import accounted
from versestore.corpus.intake.regrouping import obey
from versestore.corpus.intake.stretches import ROLES, Ruling, list_stretches
from versestore.plugin import Poem, Source, VersestoreError
from versestore.plugin.registry import registry

ROUNDS = 60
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
    *("Ann ^%", "JOHN !%", "^% %{1} %   page 3", "[Pg 4] ^% %", "!% No. 1", "!% No. 2", "Ann\n^% %.\nTom\n(%)\n^% %."),
    *("ANN (%\n% %):\n^% %", "(^% %\n%.)", "II. i. 4. ^% %.", "1\n^% %.", "^% % 1", "THE PROLOGUE"),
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


def packed(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def as_epub(book, _):
    package = '<package><item id="a" href="a.html"/><itemref idref="a"/></package>'
    container = '<container><rootfile full-path="p.opf"/></container>'
    return packed({"META-INF/container.xml": container, "p.opf": package, "a.html": as_html(book, None)})


def as_odt(book, _):
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "text"))
    body = "".join(f"<text:p>{line}</text:p>" for line in as_text(book, None).split("\n"))
    content = f"<office:document-content {spaces}><office:body><office:text>{body}</office:text></office:body>"
    return packed(
        {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content + "</office:document-content>"}
    )


def as_rtf(book, _):
    text = re.sub(r"[^\x00-\x7f]|[{}]", lambda x: rf"\u{ord(x[0])}?", as_text(book, None))
    return "{\\rtf1 " + text.replace("\n", "\\par ") + "}"


def as_xml(book, holders, line):
    wrapped = ((holders[TAGS.index(tag) % len(holders)].split("/"), piece) for piece, _, tag, _ in book)
    return "".join(
        "".join(f"<{x}>" for x in path)
        + "".join(f"<{line}>{x}</{line}>" if path[-1] in ("lg", "stanza") else f"{x} " for x in piece.split("\n"))
        + "".join(f"</{x}>" for x in reversed(path))
        for path, piece in wrapped
    )


def as_tei(book, _):
    holders = [
        "lg",
        "div/lg",
        "div/head",
        "p",
        "sp/lg",
        "sp/speaker",
        "sp/p",
        "stage",
        "l/note",
        "l/del",
        "list/item",
        "p/lg",
    ]
    return f"<TEI><text><body>{as_xml(book, holders, 'l')}</body></text></TEI>"


def as_fb2(book, _):
    holders = ["poem/stanza", "section/poem/stanza", "section/title/p", "p", "epigraph/p", "subtitle", "cite/p"]
    return f"<FictionBook><body>{as_xml(book, holders, 'v')}</body></FictionBook>"


FORMATS = {"text": as_text, "markdown": as_text, "html": as_html, "docx": as_word, "epub": as_epub}
FORMATS |= {"odt": as_odt, "rtf": as_rtf, "tei": as_tei, "fb2": as_fb2}


def worded(book):
    names = (f"qz{''.join(letters)}" for size in count(3) for letters in product("abcdefgh", repeat=size))

    def word(found):
        return {"": str, "^": str.title, "!": str.upper}[found[1]](next(names))

    return [(re.sub(r"([!^]?)%", word, piece), *rest) for piece, *rest in book]


def words(text):
    return Counter(re.findall("qz[a-h]+", text.lower()))


def opened(content, **options):
    return Source(
        Path("book"), lambda: io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def read(reader, source):
    return list(accounted(registry().get("reader", reader).read(source), source))


@pytest.mark.parametrize("reader", FORMATS)
@settings(max_examples=40)
@given(book=books, prose=st.sampled_from([False, False, False, True]), data=st.data())
def test_every_word_has_one_role(docx, reader, book, prose, data):
    book = worded(book)
    source = opened(FORMATS[reader](book, docx), prose=prose, listing=True)
    poems, seen = read(reader, source), words(as_text(book, None))
    stored, listed = words(" ".join(poem.text for poem in poems)), words(repr(source.aside))
    described = words(repr([(x.title, x.author, x.work, x.meta, x.speakers) for x in poems]))
    assert not stored & listed
    assert not [note for note in source.notes if "words were" in note]
    assert reader == "tei" or {*stored, *listed, *described} == set(seen)  # a speaker may have nothing to say there
    assert not prose or {poem.kind for poem in poems} <= {"prose"}
    for poem in poems:
        lines = sum(map(bool, poem.text.split("\n")))
        assert all(len(values) == lines for values in (poem.speakers, poem.labels, poem.places) if values)
    stretches = list_stretches(poems, source)
    assert words(" ".join(x.text for x in stretches)) == seen
    if not stretches:
        return
    # Whatever a user rules is obeyed, and changes the role of nothing else.
    choice = st.tuples(st.sampled_from(ROLES[:7]), st.sampled_from([None, True, False]))
    ruled = data.draw(st.dictionaries(st.integers(0, len(stretches) - 1), choice, min_size=1, max_size=4))
    poems, after = obey([Ruling(stretches[at].anchor, *choice) for at, choice in ruled.items()], poems, source)
    assert [x.role for x in after] == [ruled[at][0] if at in ruled else x.role for at, x in enumerate(stretches)]
    for kind in ("verse", "prose"):
        expected = words(" ".join(x.text for x in after if x.role == kind))
        assert words(" ".join(poem.text for poem in poems if poem.kind == kind)) == expected


def test_words_that_a_reader_drops_are_named_and_listed():
    source = opened("")
    source.shows("The miller keeps his lantern lit")
    list(accounted([Poem("The miller keeps")], source))
    assert (source.aside, "his lantern lit" in source.notes[0]) == ([("unaccounted", "his lantern lit")], True)


SAMPLES = {
    "csv": 'title,author,line_no,text\nA,B,1,The miller keeps\nA,B,2,"his lamp, alight"\n',
    "jsonl": '{"text": "The miller\\nkeeps", "year": 1850, "annotation": {"stress": ["010", "1"]}}\n',
    "json": '{"poems": [{"title": "A", "text": [["The miller", "keeps"]]}]}',
    "conllu": "# newdoc = a\n# text = del\n1-2\tdel" + "\t_" * 8 + "\n1\tde\tde\tADP" + "\t_" * 6 + "\n\n",
    "passages": '<passage author="A"><s><token lemma="a">The</token></s></passage>',
    "rhymedata": "TITLE x\nRHYME a a\nThe miller\nkeeps\n",
}
NOISE = [*'\n\n\n\f\t <>[](){}_*|:.\\"&#-1', "\n\n", "²", "\xa0", "\u200b", "\x92", "ß", "٣", "</p>", "<br>", "---\n"]


def damaged(text, rng):
    for _ in range(rng.randint(1, 6)):
        at, other = rng.randint(0, len(text)), rng.randint(0, len(text))
        text = (
            text[:at]
            + rng.choice([rng.choice(NOISE), "", text[other : other + 30]])
            + text[at + rng.choice([0, 0, 1, 9]) :]
        )
    return text


@pytest.mark.parametrize("reader", [*FORMATS, *SAMPLES])
def test_a_damaged_file_is_read_whole_or_refused_with_a_cause(docx, reader):
    rng = random.Random(reader)
    for _ in range(ROUNDS):
        book = [(rng.choice(PIECES), rng.randint(0, 3), rng.choice(TAGS), rng.choice(CLASSES)) for _ in range(12)]
        content = SAMPLES.get(reader) or FORMATS[reader](worded(book), docx)
        if isinstance(content, bytes):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                files = {name: archive.read(name).decode() for name in archive.namelist()}
            name = max(files, key=lambda name: len(files[name]))
            content = packed(files | {name: damaged(files[name], rng)})
        source = opened(content if isinstance(content, bytes) else damaged(content, rng))
        with suppress(VersestoreError):
            read(reader, source)
        assert not [note for note in source.notes if "words were" in note], source.data()
