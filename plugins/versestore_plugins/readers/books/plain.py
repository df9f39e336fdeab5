"""Cuts plain text into blocks."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from versestore.plugin import Source, tidy
from versestore_plugins.readers.books.blocks import HEADING, RULE, VERSE, WIDE_GAP, Block, Line, printed

LEAST_DOUBLE_SPACED = 6
PARAGRAPH = 200
"""Characters. A paragraph of this length is no verse among others."""

_SEPARATOR = re.compile(r"(?:[*=~#_•·◆◇❦⁂§+-] ?){3,}|[*⁂❦§#]|\*\*|\* \*")
_DASHES = re.compile(r"(?:[–—―─-] ?)+")
_MARKED = re.compile(r"(#{1,6}) (.+?)(?: #+)?")


def text_lines(text: str) -> list[str]:
    return re.split("[\n\v\u2028]", text.replace("\u2029", "\n\n").replace("\f", "\n\f\n"))


def text_blocks(lines: list[str], labels: Mapping[int, str] | None = None) -> list[Block]:
    texts = [line.strip() if line.isprintable() else tidy(line) for line in lines]
    blocks: list[Block] = []
    gap = 1
    for at, text in enumerate(texts):
        if not text:
            blocks += [Block([], gap, RULE)] if lines[at] == "\f" else []
            gap += 1
            continue
        if text[0] in "*=~#_•·◆◇❦⁂§+-–—―─":
            text = tidy(text)
            alone = gap > 0 and not any(texts[at + 1 : at + 2])
            dashes = _DASHES.fullmatch(text)
            if (_SEPARATOR.fullmatch(text) and not (dashes and " " in text)) or (alone and dashes):
                if set(text) <= set("=-~") and not gap and blocks[-1].is_lone:
                    blocks[-1].role, blocks[-1].level = HEADING, 1 if "=" in text else 2  # underlined
                else:
                    blocks.append(Block([], gap, RULE))
                gap = 0
                continue
            if marked := _MARKED.fullmatch(text):
                blocks.append(Block([Line(marked[2])], WIDE_GAP, HEADING, level=len(marked[1])))
                gap = 0
                continue
        if gap or blocks[-1].role in (RULE, HEADING):
            blocks.append(Block([], gap))
        blocks[-1].lines.append(printed(lines[at], labels.get(at) if labels else None))
        gap = 0
    return blocks


def single_spaced(blocks: list[Block]) -> list[Block]:
    """Undo a blank line after every verse."""
    texts = [block for block in blocks if block.role == VERSE]
    short = {block for block in texts if block.is_lone and block.size < PARAGRAPH and not block.marked}
    if len(short) < max(LEAST_DOUBLE_SPACED, 0.9 * len(texts)) or 50 * sum(x.is_stanza for x in texts) > len(texts):
        return blocks
    joined: list[Block] = []
    for block in blocks:
        if joined and block.gap == 1 and block in short and joined[-1] in short:
            joined[-1].lines += block.lines
        else:
            block.gap = block.gap if block.level else max(1, block.gap // 2)
            joined.append(block)
    return joined


def paragraph_blocks(paragraphs: Iterable[str | Block], source: Source) -> list[Block]:
    """Blocks from paragraphs, of which some are blocks already. An empty one is a blank line.

    A stanza is a paragraph with line breaks in it, or in a file with few of these a run of short paragraphs.
    """
    paragraphs = list(paragraphs)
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
    return blocks
