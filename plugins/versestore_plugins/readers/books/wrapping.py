"""Undoes what the width of the page did: tells wrapped prose from verse, and joins run-over lines and broken words."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from statistics import median

from versestore_plugins.readers.books.blocks import PROSE, VERSE, Block, Book, Line
from versestore_plugins.readers.books.words import WORD, ends_sentence, starts_small

NARROWEST_PAGE = 56
WIDEST_PAGE = 135
# No line of verse is this long, while most paragraphs are.
PARAGRAPH_CHARACTERS = 250

_BROKEN = re.compile(r"([^\W\d_]+)([-‐¬\xad])$")


class Mender:
    """Joins two printed lines. The rest of the book tells whether a hyphen between them belongs to the word."""

    def __init__(self, book: Book) -> None:
        self._texts = [line.text for block in book.blocks for line in block.lines]
        self._whole_words = book.underscores  # Project Gutenberg's proofreaders have mended the broken ones

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", " ".join(self._texts).lower()))

    def join(self, before: str, after: str) -> str:
        broken = _BROKEN.search(before[-40:]) if before[-1:] in "-‐¬\xad" else None
        if not broken or not (rest := WORD.match(after)):
            return f"{before} {after}"
        a, b, words = broken[1].lower(), rest[0].lower(), self._words
        if b in ("und", "oder", "and", "or") and not words[a + b]:
            return f"{before} {after}"
        compound = self._whole_words or after[0].isupper() or (min(words[a], words[b]) > 1 and min(len(a), len(b)) > 2)
        seen = words[f"{a}-{b}"] - words[a + b]
        return before + after if broken[2] in "-‐" and (seen > 0 or (compound and not seen)) else before[:-1] + after

    def mended(self, lines: list[Line]) -> list[str]:
        """Lines of prose, with those that end in half a word joined to the next."""
        texts: list[str] = []
        for line in lines:
            if texts and texts[-1][-1] in "-‐¬\xad" and _BROKEN.search(texts[-1][-2:]) and len(texts[-1]) < 10_000:
                texts[-1] = self.join(texts[-1], line.text)
            else:
                texts.append(" " * line.indent + line.text)
        return texts


def _room(line: Line, following: Line) -> int:
    """The width that a line would need to hold one more word."""
    return line.end + 1 + len(following.text.partition(" ")[0])


def _page_width(blocks: list[Block]) -> int:
    ends = sorted(line.end for block in blocks for line in block.lines[:-1] if line.end <= WIDEST_PAGE)
    return ends[-1 - len(ends) // 500] if ends else 0


def mark_prose(book: Book) -> None:
    """Paragraphs, wrapped or on one line."""
    blocks = [block for block in book.blocks if block.role == VERSE and not block.marked]
    sure = [block for block in blocks if len(block.lines) > 3 and _is_wrapped(block.lines, 0)]
    width = int(median(max(x.end for x in block.lines) for block in sure)) if sure else _page_width(blocks)
    capitals = _has_capitals(blocks, width)
    for block in blocks:
        lines = block.lines
        if len(lines) > 1 and (
            _is_wrapped(lines, 0 if len(lines) > 3 else width, capitals or bool(sure)) or _is_paragraphs(lines)
        ):
            block.role = PROSE


def _is_paragraphs(lines: list[Line]) -> bool:
    long = sum(len(line.text) for line in lines if len(line.text) > PARAGRAPH_CHARACTERS and ends_sentence(line.text))
    return 2 * long > sum(len(line.text) for line in lines)


def _is_wrapped(lines: list[Line], page_width: int, expected: bool = True) -> bool:
    """Whether each line took all the words that it had room for, and breaks fall where they may."""
    width = max(line.end for line in lines[len(lines) > 2 :])  # a speaker's name may have been put before the first
    if not NARROWEST_PAGE <= width <= WIDEST_PAGE:
        return False
    pairs = list(pairwise(lines))
    if len(pairs) < 3 and not expected:
        return False
    if any(b.indent > a.indent and not ends_sentence(a.text) for a, b in pairs):  # verse with run-overs or indents
        return False
    # Where paragraphs have no blank line between them, the last line of each is short.
    inner = [(a, b) for a, b in pairs if len(pairs) < 8 or not ends_sentence(a.text) or _room(a, b) > width]
    full = sum(_room(a, b) > max(width, page_width) - 5 for a, b in inner)
    small = sum(starts_small(b.text) for _, b in inner)
    stopped = sum(not a.text[-1].isalnum() for a, _ in inner)
    if len(pairs) < 3:
        return (
            full == len(pairs)
            and (small > 0 or (not stopped and len(lines[-1].text) < width / 2))
            and lines[-1].text[-1] not in ",;"
        )
    return full >= 0.8 * len(inner) and 3 * small >= len(inner) > len(pairs) / 2 and stopped <= 0.4 * len(inner) + 1


def _has_capitals(blocks: list[Block], width: int) -> bool:
    """Whether verses start with a capital. Lines that may be run-overs do not count."""
    starts = [
        starts_small(b.text)
        for block in blocks[:: 1 + len(blocks) // 500]
        for a, b in pairwise(block.lines)
        if b.indent <= a.indent and (width < NARROWEST_PAGE or _room(a, b) < width - 10 or b.indent < a.indent)
    ]
    return 10 * sum(starts) <= len(starts)


def join_run_overs(book: Book, mender: Mender) -> None:
    blocks = [block for block in book.blocks if block.is_stanza]
    width = _page_width(blocks)
    capitals = _has_capitals(blocks, width)
    deeper = [(a, b) for block in blocks for a, b in pairwise(block.lines) if b.indent > a.indent + 1]
    least = min(50, max(30, 0.75 * width)) if capitals else max(50, width - 4)
    sure = [(a, b) for a, b in deeper if starts_small(b.text) and _room(a, b) > least]
    # Indented verses, such as pentameters, are nearly as long as those above them, or follow short lines too.
    if len(sure) > 1 and min(len(b.text) / len(a.text) for a, b in sure) > 0.6:
        sure = []
    steps = Counter(b.indent - a.indent for a, b in sure)
    if not capitals:
        every = Counter(b.indent - a.indent for a, b in deeper)
        steps = Counter({step: n for step, n in steps.items() if n > 0.6 * every[step] and width >= NARROWEST_PAGE})
    flush = [
        b
        for block in blocks
        for a, b in pairwise(block.lines)
        if b.indent <= a.indent and _room(a, b) > width >= NARROWEST_PAGE and starts_small(b.text)
    ]
    flush_joins = capitals and not steps and len(flush) > 0 and any(len(b.text) < width / 2 for b in flush)

    def runs_over(first: Line, last: Line, line: Line) -> bool:
        step, small = line.indent - first.indent, starts_small(line.text)
        if last.text[-1] == "\xad" or (line.text[0] == "[" and small and "]" not in line.text and step > 8):
            return True
        if step > 1 and small and _BROKEN.search(last.text[-2:]) and len(line.text) < len(last.text) / 2:
            return True
        if steps[step]:
            if _room(last, line) > (least if small else max(width - 4, NARROWEST_PAGE)):
                return True
            return (
                capitals and steps[step] > 20 and (small or last.end > least) and step >= 4 and last.text[-1].isalpha()
            )
        return flush_joins and small and _room(last, line) > width - 3

    for block in (
        blocks
        if steps or flush_joins or deeper or "\xad" in "".join(x.text[-1] for b in blocks for x in b.lines)
        else []
    ):
        joined = [Line(block.lines[0].text, block.lines[0].indent, block.lines[0].label)]
        for last, line in pairwise(block.lines):
            if runs_over(joined[-1], last, line) and not (line.label and joined[-1].label):
                rest = line.text if "]" in line.text else line.text.removeprefix("[")
                joined[-1].text, joined[-1].label = mender.join(joined[-1].text, rest), joined[-1].label or line.label
            else:
                joined.append(Line(line.text, line.indent, line.label))
        # A long verse by itself, which its hanging indent shows to be one.
        block.lines, block.marked = joined, block.marked or (len(joined) == 1 and block.gap < 3)


def mark_long_lines(book: Book) -> None:
    """A line by itself is a paragraph if it is far longer than the book's verses."""
    lengths = sorted(len(line.text) for block in book.blocks if block.is_stanza for line in block.lines)
    longest = max(85, 1.4 * lengths[-1 - len(lengths) // 100]) if lengths else 150
    for block in book.blocks:
        if block.is_lone and not block.marked and block.size > longest:
            block.role = PROSE
