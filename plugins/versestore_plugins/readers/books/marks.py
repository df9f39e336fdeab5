"""Takes the marks of pages and notes out of the text, and finds the notes that they refer to."""

import re
from itertools import pairwise

from versestore_plugins.readers.books.blocks import HEADING, PROSE, VERSE, Book, Line

_PAGE_WORD = r"(?:page|pg|p|seite|s|p[aá]g(?:ina)?|str(?:ana)?|стр|с|fol)\.? ?(?:\d{1,4}[rv]?|[ivxlc]{1,8})"
_PAGE = re.compile(rf"(?:^|\s\s|\t)\s*(?=\w+[. ]){_PAGE_WORD}$| ?[\[{{](?=\w+[. ]){_PAGE_WORD}[\]}}]", re.IGNORECASE)
_RAISED = "[¹²³⁴-⁹][⁰¹²³⁴-⁹]*"
_OPENS_NOTE = re.compile(rf"\[\^?(?:\d{{1,3}}|[A-Za-z*†])\]|[({{<]\d{{1,3}}[)}}>]|{_RAISED}|[*†‡]\)?(?![\w*])")
# A letter in brackets is a mark only after a stop or a space: within a word it is one that the editor supplies.
_NOTE = re.compile(
    rf" ?(?:\[\^?\d{{1,3}}\]|\{{\d{{1,3}}\}}|<\d{{1,3}}>|\[[*†]\]|{_RAISED})"
    r"|(?<=[^\s\d(])\(\d\d?\)|(?<=[.,;:!?’”])\[[A-Z]\]"
)
_MAY_HOLD = re.compile(r"[\[{<(¹²³⁴-⁹]")
_GLUED_NOTE = re.compile(r"(\d\d?)(?=$|[^\W\d_]{2}|[^\W\d_] )(?!st|nd|rd|th|[eè]re?\b|[eè]me)")
_CITES_LINE = re.compile(r"(?:[IVX]+\. ?[ivx]+\.|Lines?|[Ll]l?\.|Vers|V\.) \d{1,4}(?:[-,] ?\d+)*[.:](?: |$)")
MOST_GLUED_NOTES = 40


def _take(book: Book, line: Line, marks: re.Pattern[str], role: str) -> None:
    if found := marks.findall(line.text):
        book.piece(line, " ".join(found), role)
        line.text = marks.sub("", line.text).strip()


def _take_all(book: Book, marks: re.Pattern[str], role: str, lines: list[Line]) -> None:
    for line in lines:
        _take(book, line, marks, role)
    if not all(line.text for line in lines):
        for block in book.blocks:
            block.lines = [line for line in block.lines if line.text]
        book.sweep()


def take_page_marks(book: Book) -> None:
    """`page 13` alone or in the margin, and `[Pg 13]` anywhere."""
    lines = [x for block in book.blocks if block.role == VERSE for x in block.lines]
    ends = [
        x
        for x in lines
        if "[" in x.text or "{" in x.text or (x.text[-1] in "0123456789ivxlc" and _PAGE.search(x.text[-16:]))
    ]
    for before, block in pairwise(book.blocks) if ends else ():
        # The end of a page hides the space above a title.
        if 0 < len(block.lines) < 3 and before.lines and _PAGE.match(before.lines[-1].text) and block.text.isupper():
            block.gap = max(block.gap, 2)
    _take_all(book, _PAGE, "page number", ends)


def take_note_marks(book: Book) -> None:
    if not _MAY_HOLD.search(book.text):
        return
    lines = (line for block in book.blocks if block.role in (VERSE, PROSE, HEADING) for line in block.lines)
    _take_all(book, _NOTE, "note mark", [line for line in lines if _MAY_HOLD.search(line.text)])


def mark_footnotes(book: Book) -> None:
    """A block that opens with a mark is a note if an earlier line refers to it."""
    _glued_notes(book)
    in_notes = False
    for block in book.blocks:
        cites = block.role == VERSE and block.lines and _CITES_LINE.match(block.lines[0].text)
        in_notes = bool(cites or (in_notes and block.gap < 2 and block.role == VERSE and not block.text[:5].isupper()))
        block.role = "note" if in_notes else block.role
    if not any(block.lines and _OPENS_NOTE.match(block.lines[0].text) for block in book.blocks):
        return
    referred: set[str] = set()
    for block in book.blocks:
        mark = _OPENS_NOTE.match(block.lines[0].text) if block.lines else None
        if mark and mark[0] in referred and block.role in (VERSE, PROSE):
            block.role = "note"
        else:
            referred.update(found for line in block.lines for found in _OPENS_NOTE.findall(line.text, 2))


def _glued_notes(book: Book) -> None:
    """Text that was copied from a web page has its raised numbers on the line: `1` or `1A note`, at its end."""
    if not book.blocks or book.blocks[-1].role != VERSE:
        return
    block = book.blocks[-1]
    tail = {found[1]: x for x in block.lines[-MOST_GLUED_NOTES:] if (found := _GLUED_NOTE.match(x.text))}
    if "1" in tail:
        marks = re.compile(rf"(?<=[^\d\s]) ?(?:{'|'.join(tail)})(?=[.,;:!?)»]*$)")
        referring = [x for x in book.lines[: tail["1"].place] if marks.search(x.text[-8:])]
        if referring:
            at = block.lines.index(tail["1"])
            book.blocks[-1:] = [block.part(block.lines[:at], block.gap), block.part(block.lines[at:], 1, "note")]
            _take_all(book, marks, "note mark", referring)
