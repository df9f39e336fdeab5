"""Cuts plain text into blocks."""

import re

from versestore.plugin import tidy
from versestore_plugins.readers.books.blocks import HEADING, RULE, VERSE, WIDE_GAP, Block, Line, printed

LEAST_DOUBLE_SPACED = 6
PARAGRAPH = 200
"""Characters. A paragraph of this length is no verse among others."""

_SEPARATOR = re.compile(r"(?:[*=~#_•·◆◇❦⁂§+-] ?){3,}|[*⁂❦§#]|\*\*|\* \*")
_DASHES = re.compile(r"(?:[–—―─-] ?)+")
_MARKED = re.compile(r"(#{1,6}) (.+?)(?: #+)?")


def text_lines(text: str) -> list[str]:
    return re.split("[\n\v\u2028]", text.replace("\u2029", "\n\n").replace("\f", "\n\f\n"))


def text_blocks(lines: list[str], labels: dict[int, str] | None = None) -> list[Block]:
    """The labels, by line, are taken out as they are used."""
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
        blocks[-1].lines.append(printed(lines[at], labels.pop(at, None) if labels else None))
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
