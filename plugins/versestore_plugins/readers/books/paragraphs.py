"""Cuts a word processor's paragraphs into blocks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from versestore.plugin import Source
from versestore_plugins.readers.books.blocks import HEADING, RULE, WIDE_GAP, Block, Book, Line
from versestore_plugins.readers.books.plain import PARAGRAPH, text_blocks, text_lines
from versestore_plugins.readers.books.words import could_be_title

USUAL_SPACING = 8
"""Points, as in Word's own template."""


@dataclass
class Paragraph:
    """Its text has a form feed for a page break."""

    text: str
    styles: str = ""
    """The names of its style and of those that it is based on, in lower case and with a bar after each."""
    level: int = 0
    bold: bool = False
    before: float | None = None
    after: float | None = None


def paragraph_book(given: Sequence[Paragraph | Block], source: Source) -> Book:
    """A stanza is a paragraph with line breaks in it, or in a file with few of these a run of short paragraphs."""
    paragraphs = list(_by_looks(given))
    texts = [text.strip() for text in paragraphs if isinstance(text, str) and 0 < len(text.strip()) < PARAGRAPH]
    breaks = sum(text.strip().count("\n") for text in paragraphs if isinstance(text, str))
    by_paragraph = source.prose or 2 * breaks >= len(texts)
    blocks: list[Block] = []
    for are_text, group in groupby(paragraphs, lambda paragraph: isinstance(paragraph, str)):
        lines: list[str] = []
        for paragraph in group:
            if isinstance(paragraph, Block):
                blocks.append(paragraph)
            elif not by_paragraph and len(paragraph) < PARAGRAPH:
                lines += text_lines(paragraph)
            elif paragraph.strip():
                lines += [*([""] if lines and lines[-1] else []), *text_lines(paragraph.strip("\n")), ""]
        if are_text:
            blocks += [Block(list(map(Line, lines)))] if source.verbatim else text_blocks(lines)
    return Book(blocks)


def _by_looks(given: Sequence[Paragraph | Block]) -> Iterator[str | Block]:
    """Headings and page breaks as blocks, and an empty paragraph where there is more space than usual."""
    paragraphs = [x for x in given if isinstance(x, Paragraph) and x.text.strip()]
    before, after = (
        next(iter(Counter(sorted((getattr(x, side) for x in paragraphs), key=lambda x: x or 0)).most_common(1)), [0])[0]
        for side in ("before", "after")
    )
    bold_is_rare = 3 * sum(len(x.text) for x in paragraphs if x.bold) < sum(len(x.text) for x in paragraphs)
    for paragraph in given:
        if isinstance(paragraph, Block):
            yield paragraph
            continue
        for at, whole in enumerate(paragraph.text.split("\f")):
            text, named = (
                whole.strip(),
                re.search(r"(?:^|\|)(title|heading ?\d|subtitle|caption|toc ?\w+|contents \d)\|", paragraph.styles),
            )
            style = named[1] if named else ""
            yield from [Block([], 1, RULE)] * (at > 0)
            if not text:
                yield from [whole] * ("\f" not in paragraph.text)
            elif style == "subtitle" or style.startswith(("caption", "toc", "contents")):
                yield Block([Line(text)], role={"subtitle": HEADING, "caption": style}.get(style, "contents"))
            elif style or paragraph.level:
                level = 0 if style == "title" else paragraph.level or int(style[-1])
                yield Block([Line(text)], WIDE_GAP, HEADING, level=1 + level)
            elif bold_is_rare and paragraph.bold and "\n" not in text and could_be_title(text):
                yield Block([Line(text)], WIDE_GAP, HEADING, level=6)
            else:
                yield from [""] * ((paragraph.before or 0) > max(before or 0, USUAL_SPACING - 3))
                yield whole
                yield from [""] * ((paragraph.after or 0) > (USUAL_SPACING if after is None else after))
