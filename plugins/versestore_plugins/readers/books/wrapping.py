"""Undoes what the width of the page did: tells wrapped prose from verse, and joins run-over lines."""

from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from versestore_plugins.readers.books.blocks import PROSE, VERSE, Block, Book, Line
from versestore_plugins.readers.books.hyphens import Mender, ends_in_hyphen
from versestore_plugins.readers.books.words import ends_sentence, starts_small

NARROWEST_PAGE = 56
WIDEST_PAGE = 135
# No line of verse is this long, while most paragraphs are.
PARAGRAPH_CHARACTERS = 250


def _room(line: Line, following: Line) -> int:
    """The width that a line would need to hold one more word."""
    return line.end + 1 + len(following.text.partition(" ")[0])


def _page_width(blocks: list[Block]) -> int:
    ends = sorted(line.end for block in blocks for line in block.lines[:-1] if line.end <= WIDEST_PAGE)
    return ends[-1 - len(ends) // 500] if ends else 0


def mark_prose(book: Book) -> None:
    """Paragraphs, wrapped or on one line. Short ones are known by the width of the long ones."""
    blocks = [block for block in book.blocks if block.is_stanza and not block.marked]
    if all(line.end < NARROWEST_PAGE - 3 for block in blocks for line in block.lines):
        return
    for block in blocks:
        if _is_paragraphs(block.lines) or (len(block.lines) > 3 and _is_wrapped(block.lines)):
            block.role = PROSE
    widths = [median(line.end for line in block.lines) for block in blocks if block.role == PROSE]
    width = median(widths) if widths else _page_width(blocks) - 3
    prevails = 2 * sum(block.size for block in blocks if block.role == PROSE) > sum(block.size for block in blocks)
    if widths or (book.published and _has_capitals(blocks, _page_width(blocks))):
        for block in blocks:
            if (
                block.role == VERSE
                and not block.lines[0].text.isupper()
                and _is_short_paragraph(block.lines, width, prevails)
            ):
                block.role = PROSE


def part_verse_from_paragraphs(book: Book) -> None:
    """A file with no blank lines may go straight on from a poem to a commentary."""
    blocks: list[Block] = []
    for block in book.blocks:
        if block.size < PARAGRAPH_CHARACTERS or not _is_paragraphs(block.lines):
            blocks.append(block)
            continue
        runs = [list(run) for _, run in groupby(block.lines, lambda line: len(line.text) > WIDEST_PAGE)]
        verse = len(runs) > 1 and any(
            len(run) > 7 and 2 * sum(ends_sentence(x.text) for x in run) < len(run) for run in runs
        )
        blocks += [block.part(run, block.gap if run is runs[0] else 1) for run in runs] if verse else [block]
    book.blocks = blocks


def _is_paragraphs(lines: list[Line]) -> bool:
    """Whether most of it is long lines that each end a sentence."""
    ended = [len(line.text) for line in lines if len(line.text) > WIDEST_PAGE and ends_sentence(line.text)]
    if not ended:
        return False
    most = 2 * sum(size for size in ended if size > PARAGRAPH_CHARACTERS) > sum(len(line.text) for line in lines)
    return most or (len(lines) > 3 and sum(ends_sentence(line.text) for line in lines) > 0.8 * len(lines))


def _hangs(lines: list[Line]) -> bool:
    """Whether it has indents within a sentence, as verse has and prose has not."""
    return 50 * sum(b.indent > a.indent and not ends_sentence(a.text) for a, b in pairwise(lines)) >= len(lines)


def _is_wrapped(lines: list[Line]) -> bool:
    """Whether its lines fill one width, and break where they may and not where the sense does."""
    if max(line.end for line in lines) < NARROWEST_PAGE or _hangs(lines):
        return False
    ends = sorted(line.end for line in lines[1:])  # a speaker's name may have been put before the first
    width = ends[-1 - len(ends) // 4]
    # Where paragraphs have no blank line between them, the last line of each is short.
    inner = [(a, b) for a, b in pairwise(lines) if not ends_sentence(a.text) or _room(a, b) > width]
    full = sum(_room(a, b) > width - 4 for a, b in inner)
    small = sum(starts_small(b.text) for _, b in inner)
    stopped = sum(not a.text[-1].isalnum() for a, _ in inner)
    fills = NARROWEST_PAGE <= width <= WIDEST_PAGE and full >= 0.8 * len(inner)
    return fills and 3 * small >= len(inner) >= len(lines) / 3 and stopped <= 0.4 * len(inner) + 1


def _is_short_paragraph(lines: list[Line], width: float, expected: bool) -> bool:
    pairs = list(pairwise(lines))
    if width < NARROWEST_PAGE - 3 or (len(pairs) > 2 and not expected) or lines[0].end < 45 or _hangs(lines):
        return False
    if not all(_room(a, b) > min(width, 72) - (8 if expected else 2) for a, b in pairs):
        return False
    runs_on = any(starts_small(b.text) for _, b in pairs)
    unstopped = all(a.text[-1].isalnum() for a, _ in pairs) and (expected or len(lines[-1].text) < width / 2)
    return (runs_on or unstopped) and (expected or lines[-1].text[-1] not in ",;")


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
    if width < NARROWEST_PAGE and not any(x.indent or x.text[-1] == "\xad" for block in blocks for x in block.lines):
        return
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
    level = (pair for block in blocks for pair in pairwise(block.lines) if pair[1].indent <= pair[0].indent)
    full = (b for a, b in level if _room(a, b) > width and a.text[-1].isalnum())
    rests = (line for line in full if starts_small(line.text) and len(line.text) < width / 2)
    flush_joins = capitals and not steps and width >= NARROWEST_PAGE and any(rests)

    def runs_over(first: Line, last: Line, line: Line) -> bool:
        step = line.indent - first.indent
        if step < 2 and not flush_joins:
            return last.text[-1] == "\xad"
        small = starts_small(line.text)
        if last.text[-1] == "\xad" or (line.text[0] == "[" and small and "]" not in line.text and step > 8):
            return True
        if step > 1 and small and ends_in_hyphen(last.text) and len(line.text) < len(last.text) / 2:
            return True
        if steps[step]:
            if _room(last, line) > (least if small else max(width - 4, NARROWEST_PAGE)):
                return True
            return (
                capitals and steps[step] > 20 and (small or last.end > least) and step >= 4 and last.text[-1].isalpha()
            )
        return flush_joins and small and not ends_sentence(last.text) and _room(last, line) > width - 3

    for block in blocks:
        joined, last = block.lines[:1], block.lines[0]
        for line in block.lines[1:]:
            first, runs_on = joined[-1], runs_over(joined[-1], last, line)
            last = Line(line.text, line.indent)
            if runs_on and not (line.label and first.label):
                rest = line.text if "]" in line.text else line.text.removeprefix("[")
                first.text, first.label = mender.join(first.text, rest), first.label or line.label
                line.text, line.label = "", None
            else:
                joined.append(line)
        # A long verse by itself, which its hanging indent shows to be one.
        block.lines, block.marked = joined, block.marked or (len(joined) == 1 and block.gap < 3)


def mark_long_lines(book: Book) -> None:
    """A line by itself is a paragraph if it is far longer than the book's verses."""
    lengths = sorted(len(line.text) for block in book.blocks if block.is_stanza for line in block.lines)
    longest = max(85, 1.4 * lengths[-1 - len(lengths) // 100]) if lengths else 150
    for block in book.blocks:
        if block.is_lone and not block.marked and block.size > longest:
            block.role = PROSE


def mark_speeches_in_prose(book: Book) -> None:
    """Where a play's verses open with capitals, lines that do not are prose."""
    blocks = [block for block in book.blocks if block.is_stanza and not block.marked] if book.dramatic else []
    small = {line for block in blocks for line in block.lines[1:] if starts_small(line.text) and line.text[0].isalpha()}
    if 5 * len(small) > sum(len(block.lines) - 1 for block in blocks):
        return
    for block in blocks:
        uncapitalised = [line for line in block.lines if line in small]
        wide = all(x.end >= 45 for x in block.lines[:-1] if not ends_sentence(x.text))
        if 5 * len(uncapitalised) >= 2 * (len(block.lines) - 1) and (len(uncapitalised) > 2 or wide):
            block.role = PROSE
