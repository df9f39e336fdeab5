"""Scores the reading of books against the markup of Standard Ebooks' EPUBs.

    python benchmarks/books.py BOOK.epub... [--errors STYLE]

Each book is read as it is, and as plain text in three styles. The truth comes from the markup alone: a verse is a
`span` in a paragraph of a poem, outside its headers, epigraphs and prefaces, and a poem is an `article`.
"""

import argparse
import io
import re
import textwrap
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lxml import etree

from versestore.plugin import Source
from versestore.plugin.registry import registry

TYPE = "{http://www.idpf.org/2007/ops}type"
NOT_VERSE = {"epigraph", "dedication", "preface", "z3998:dramatis-personae", "endnotes", "frontmatter", "backmatter"}
STYLES = {
    "epub": "the file itself",
    "gutenberg": "titles in capitals after four blank lines, lines wrapped at 70 columns, notes marked [1]",
    "typed": "titles as written after two blank lines, nothing wrapped",
    "flat": "one blank line between any two blocks, titles as written, prose wrapped",
}


@dataclass
class Paragraph:
    kind: str
    """title, subtitle, verse, speaker, rule or prose."""
    lines: list[tuple[int, str]]
    """With their indents."""
    poem: Any = None
    """The element that it is verse of."""
    level: int = 0


def paragraphs(path: Path) -> Iterator[Paragraph]:
    with zipfile.ZipFile(path) as book:
        package = etree.fromstring(book.read("epub/content.opf"))
        links = {item.get("id"): item.get("href") for item in package.iter("{*}item")}
        for link in package.iter("{*}itemref"):
            root = etree.fromstring(book.read(f"epub/{links[link.get('idref')]}"))
            for element in root.iter(etree.Element):
                element.tag = etree.QName(element).localname
            for element in root.iter("a"):
                if "noteref" in element.get(TYPE, ""):
                    element.text = f"[{element.text}]"
            for number, note in enumerate(root.xpath("//*[@id='endnotes']/ol/li"), 1):
                first = next(note.iter("p"))
                first.text = f"[{number}] {(first.text or '').strip()}"
            for element in root.iter("i"):
                if "stage-direction" in element.get(TYPE, ""):
                    element.text, element.tail = f"[{element.text or ''}", f"]{element.tail or ''}"
            leaves = "//body//*[self::p or self::hr or self::td or self::cite or starts-with(name(), 'h')]"
            for element in root.xpath(leaves + "[not(self::header or self::hgroup or .//p or ancestor::p)]"):
                yield _paragraph(element)


def _text(element: Any) -> str:
    return " ".join("".join(element.itertext()).replace("\u2060", "").replace("↩", "").split())


def _paragraph(element: Any) -> Paragraph:
    around = [element, *element.iterancestors()]
    types = {name for outer in around for name in outer.get(TYPE, "").split()}
    if re.fullmatch(r"h\d", element.tag):
        opens = next((x.tag for x in around if x.tag in ("article", "section")), None) == "article"
        return Paragraph("title", [(0, _text(element))], level=2 if opens else int(element.tag[1]))
    spans = element.findall("span")
    if spans and not any(
        re.search(r"\w", re.sub(r"\[\d+\]", "", x or "")) for x in [element.text, *(x.tail for x in element)]
    ):
        lines = [(int(re.sub(r"\D", "", span.get("class", "")) or 0), _text(span)) for span in spans]
        headed = any(outer.tag in ("header", "hgroup", "footer", "cite") for outer in around)
        if not all(span.get(TYPE) for span in spans):
            poem = next((x for x in around if x.tag == "article"), None)
            poem = next((x for x in around if "z3998:poem" in x.get(TYPE, "")), None) if poem is None else poem
            return Paragraph("verse", lines, None if headed or types & NOT_VERSE else poem)
    kinds = {"hr": "rule", "td": "speaker" if "z3998:persona" in types else "prose"}
    kind = "subtitle" if element.getparent().tag == "hgroup" else kinds.get(element.tag, "prose")
    return Paragraph(kind, [(0, _text(element))])


def render(book: list[Paragraph], style: str) -> str:
    text, below = "", 0
    for paragraph in book:
        lines, above, after = [line for _, line in paragraph.lines], 1, 1
        if paragraph.kind == "rule":
            lines = ["       *       *       *       *       *"]
        elif paragraph.kind == "title" and style != "flat":
            above = {"gutenberg": 4, "typed": 2}[style] if paragraph.level <= 2 else 2 if style == "gutenberg" else 1
        if paragraph.kind == "verse":
            lines = ["  " * (indent + (style == "gutenberg")) + line for indent, line in paragraph.lines]
        if style == "gutenberg" and paragraph.kind in ("title", "speaker"):
            lines, after = [lines[0].upper() + "." * (paragraph.kind == "speaker")], int(paragraph.kind == "title")
        if style == "gutenberg" or (style == "flat" and paragraph.kind == "prose"):
            hang = [line[: len(line) - len(line.lstrip())] + " " * 6 * (paragraph.kind == "verse") for line in lines]
            lines = [
                x
                for line, indent in zip(lines, hang, strict=True)
                for x in textwrap.wrap(line, 70, subsequent_indent=indent, break_on_hyphens=False)
            ]
        if any(lines):
            text += "\n" * (above if below else 0) + "\n".join(lines) + "\n"
            below = after
    return text


def letters(line: str) -> str:
    return "".join(re.findall(r"[^\W\d_]+", re.sub(r"\[[A-Z][^\]]*\]", "", line)))


def score(book: list[Paragraph], reader: str, data: bytes, errors: bool) -> Counter[str]:
    poems: dict[Any, list[str]] = {}
    for paragraph in book:
        if paragraph.kind == "verse" and paragraph.poem is not None:
            poems.setdefault(paragraph.poem, []).extend(line for _, line in paragraph.lines if letters(line))
    source = Source(Path("book"), lambda: io.BytesIO(data))
    found = [x for x in registry().get("reader", reader).read(source) if x.kind == "verse"]
    stored = [[line for line in poem.text.split("\n") if letters(line)] for poem in found]
    true, got = (Counter(letters(line) for poem in side for line in poem) for side in (poems.values(), stored))
    # A poem's bounds are right if one stored poem has its first and last verses, and no verse of another.
    verses = [[x for x in map(letters, poem) if x in true] for poem in stored]
    ends = {(poem[0], poem[-1]) for poem in verses if poem}
    wrong = [poem for poem in poems.values() if (letters(poem[0]), letters(poem[-1])) not in ends]
    if errors:
        for name, side, missing in (("lost", poems.values(), true - got), ("not verse", stored, got - true)):
            print(*(f"{name}: {line}" for poem in side for line in poem if letters(line) in missing), sep="\n")
        print(*(f"bounds: {poem[0]} ... {poem[-1]}" for poem in wrong), sep="\n")
    return Counter(
        verses=true.total(), kept=(true & got).total(), stored=got.total(), poems=len(poems), wrong=len(wrong)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("books", nargs="+", type=Path)
    parser.add_argument("--errors", choices=STYLES, help="List the errors in one style.")
    options = parser.parse_args()
    books = {path: list(paragraphs(path)) for path in options.books}
    print("| Style | Verses | Kept | Stored lines not verse | Poems | Bounds right |\n" + "| --- " * 6 + "|")
    for style in [options.errors] if options.errors else STYLES:
        total: Counter[str] = Counter()
        for path, book in books.items():
            reader, data = ("epub", path.read_bytes()) if style == "epub" else ("text", render(book, style).encode())
            total += score(book, reader, data, bool(options.errors))
        kept, stray, right = (
            total["kept"] / total["verses"],
            1 - total["kept"] / total["stored"],
            1 - total["wrong"] / total["poems"],
        )
        print(f"| {style} | {total['verses']:,} | {kept:.2%} | {stray:.2%} | {total['poems']} | {right:.1%} |")


if __name__ == "__main__":
    main()
