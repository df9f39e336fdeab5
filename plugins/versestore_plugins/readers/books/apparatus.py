"""Finds what publishers and editors put around a text: boilerplate, credits, captions, footnotes and contents."""

import re
from collections import Counter
from itertools import groupby

from versestore_plugins.readers.books.blocks import HEADING, PROSE, RULE, VERSE, WIDE_GAP, Block, Book, Line
from versestore_plugins.readers.books.marks import mark_footnotes, take_page_marks
from versestore_plugins.readers.books.words import CONTENTS, DISPLAYED, key, number_of, shape

_START = re.compile(r"\*+ ?START OF (?:TH(?:E|IS) )?PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT", re.IGNORECASE)
_END = re.compile(
    r"\W*(?:The )?Ende? (?:of |dieses )(?:th(?:e|is) )?Proje[ck]t Gutenberg|\*+ ?START:? FULL LICENSE", re.IGNORECASE
)
_FIELD = re.compile(r"(Title|Author|Translator|Editor)s?\s*:\s+(.+)", re.IGNORECASE)
_FIELD_NAME = re.compile(r"(?im)^(?:title|author|translator|editor)")
_BANNER = re.compile(
    r"(?is)\W*(?:The )?Project Gutenberg(?:'s)?(?: E-?(?:book|text),?)?(?: of)? (.+?),?\sby\s([^*#\n]+)"
)
_CREDIT = re.compile(
    r"\W*(?:This (?:\w+ )?(?:e-?text|e-?book|file) was |E-?text )?"
    r"(?:produced|prepared|transcribed|scanned|typed|digiti[sz]ed) (?:by|from)"
    r"|.*(?:Project Gutenberg|Distributed Proofread|https?://|\bwww\.|\w@\w+\.\w)",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"©|Copyright,? (?:©|\(c\)|\d{4}|by)|All rights reserved\W*$|(?:Source: )?https?://\S+$", re.IGNORECASE
)
_BRACKETED = re.compile(
    r"\[_?(?:(?P<caption>Illustra[tz]ion|Ilustración|Picture|Image|Abbildung|Frontispiece|Decoration|Plate\b)"
    r"|(?P<note>Footnote|Sidenote|Note\b|Nota\b|Fußnote|Transcriber|Editor|Anmerkung|Variant|(?:Pg|Page|p\.) \d))",
    re.IGNORECASE,
)
_LEGAL = re.compile(r"COPYRIGHT|LICEN[CS]|DISTRIBUT|COMMERCIAL|PERMISSION|ELECTRONIC|E-?TEXT|GUTENBERG|RIGHTS RESERVED")
_PAGE = re.compile(r"(?:(?:\s*\.){3,}\s*|\s{2,}|\t)(?:\d{1,4}|[ivxl]+)\.?$")
_LEADERS = re.compile(r"\.\s?\.\s?\.\s*\d{1,4}$")
_ENTRY_NUMBER = re.compile(r"^(?:\d+|[IVXLC]+)[.)]?\s+")
HEADER_LINES = 600


def mark_apparatus(book: Book) -> None:
    small = book.text.lower()
    if any(word in small for word in ("gutenberg", "small print", "full license")):
        _gutenberg(book)
    if _FIELD_NAME.search(book.text):
        _typed_header(book)
    if any(word in small for word in ("[", "©", "copyright", "all rights", "http")):
        book.blocks = [part for block in book.blocks for part in _without_notices(block)]
        _bracketed(book.blocks)
    _licences(book.blocks)
    take_page_marks(book)
    mark_footnotes(book)
    book.sweep()
    if any(len(block.lines) < 3 for block in book.blocks) or ".." in small or ". ." in small:
        _contents(book)
        book.sweep()


def _gutenberg(book: Book) -> None:
    """Project Gutenberg's header, licence and credits, in the forms that they have had since the 1990s."""
    lines = [(block, line) for block in book.blocks for line in block.lines]
    outside: set[int] = set()
    since, ended, starts = 0, False, 0
    for at, (block, line) in enumerate(lines):
        if _START.match(line.text) and (ended or not starts or (at < HEADER_LINES and "SMALL" in line.text)):
            wrapped = line.text[-1] != "*" and line is not block.lines[-1] and lines[at + 1][1].text[-1] == "*"
            outside.update(id(line) for _, line in lines[since : at + 1 + wrapped])
            if not starts:
                _read_header(book, list(dict.fromkeys(block for block, _ in lines[:at])))
            elif ended and "SMALL" not in line.text:
                book.about.clear()  # books joined end to end have no one author
            elif ended:
                continue
            ended, starts = False, starts + 1
        elif not ended and _END.match(line.text):
            since, ended = at, True
    outside.update(id(line) for _, line in (lines[since:] if ended else []))
    if not outside:
        return
    blocks = []
    for block in book.blocks:
        for out, group in groupby(block.lines, lambda line: id(line) in outside):
            blocks.append(block.part(list(group), WIDE_GAP if out else block.gap, "boilerplate" if out else None))
        blocks += [] if block.lines else [block]
    inside = [block for block in blocks if block.role in (VERSE, PROSE)]
    for block in inside[:6] + inside[-2:]:
        if len(block.lines) < 10 and _CREDIT.match(block.text[:600]):
            block.role = "boilerplate"
    book.blocks, book.published, book.underscores = blocks, True, True


def _read_header(book: Book, header: list[Block]) -> None:
    found: dict[str, str] = {}
    for block in header:
        name = None
        for line in block.lines:
            if field := _FIELD.fullmatch(line.text):
                name = field[1].lower()
                found[name] = f"{found[name]} & {field[2]}" if name in found and name != "title" else field[2]
            elif name and name != "title" and line.indent and ":" not in line.text:
                found[name] += f" & {line.text}"
            elif ":" in line.text:
                name = None
    if header and (banner := _BANNER.match("\n".join(line.text for line in header[0].lines)[:300])):
        book.about = {
            "work": banner[1],
            "author": re.sub(r"(?i) (?:This e-?book|Copyright).*", "", banner[2]),
        } | book.about
    book.about |= {"work" if name == "title" else name: value for name, value in found.items()}


def _typed_header(book: Book) -> None:
    """`Title:` starts a poem, and an `Author:` beside it is a byline."""
    blocks = []
    for block in book.blocks:
        fields = []
        while block.role == VERSE and block.lines and (field := _FIELD.fullmatch(block.lines[0].text)):
            fields.append((field[1].lower() != "title", field, block.lines.pop(0)))
        for other, field, line in sorted(fields, key=lambda found: found[0]):
            if not other:
                book.piece(line, line.text[: field.start(2)], HEADING)
                line.text = field[2]
                blocks.append(block.part([line], block.gap, HEADING))
                blocks[-1].level = 1
            else:
                blocks.append(block.part([line], 1, HEADING if field[1].lower() == "author" else "note"))
        blocks += [block] if block.lines or not fields else []
    book.blocks = blocks


def _without_notices(block: Block) -> list[Block]:
    """A notice of copyright or a caption may stand right under a verse."""

    def role(line: Line) -> str:
        if block.role in (VERSE, PROSE) and line.text[0] in "[©CcAaShH":
            if _NOTICE.match(line.text):
                return "boilerplate"
            if line.text[-1] == "]" and (found := _BRACKETED.match(line.text)):
                return found.lastgroup or "note"
        return block.role

    roles = list(map(role, block.lines))
    if all(role == block.role for role in roles):
        return [block]
    kept = [line for line, role in zip(block.lines, roles, strict=True) if role == block.role]
    notices = [block.part([line], 0, role) for line, role in zip(block.lines, roles, strict=True) if role != block.role]
    return [block.part(kept, block.gap), *notices]


def _bracketed(blocks: list[Block]) -> None:
    """`[Illustration: ...]` and `[Footnote: ...]`, which may run over several blocks."""
    for at, block in enumerate(blocks):
        if block.role in (VERSE, PROSE) and block.lines and (found := _BRACKETED.match(block.lines[0].text)):
            depth, last = 0, at
            for last, inner in enumerate(blocks[at : at + 12], at):  # noqa: B007
                if (depth := depth + inner.text.count("[") - inner.text.count("]")) <= 0:
                    break
            if depth > 0 or blocks[last].text.rstrip("._ ").endswith("]"):
                for inner in blocks[at : (at if depth > 0 else last) + 1]:
                    inner.role = found.lastgroup or "note"


def _licences(blocks: list[Block]) -> None:
    """A notice in capitals, which old e-texts repeat between their poems."""
    for block in blocks:
        shouted = block.role == VERSE and block.lines and block.lines[-1].text.isupper() and block.text.isupper()
        if shouted and len(set(_LEGAL.findall(block.text))) > 1:
            block.role = "boilerplate"


def _entry(line: Line) -> str:
    return key(_ENTRY_NUMBER.sub("", _PAGE.sub("", line.text[:150])))


def _contents(book: Book) -> None:
    """Contents and indexes: lines that end in page numbers, or that stand elsewhere at the top of a block."""
    blocks = [block for block in book.blocks if block.role != RULE]
    tops = [_entry(block.lines[0]) if len(block.lines[0].text) < 150 else "" for block in blocks]
    later = Counter(top for top, block in zip(tops, blocks, strict=True) if len(block.lines) <= 2)
    inside, ahead = False, Counter(tops)
    for at, block in enumerate(blocks):
        later[tops[at]] -= len(block.lines) <= 2
        ahead[tops[at]] -= 1
        if len(block.lines) == 1 and CONTENTS.fullmatch(block.text) and not block.marked:
            following = blocks[at + 1 : at + 2]
            inside = not following or _is_list(following[0], ahead, blocks[at + 2 : at + 3])
            block.role = "contents" if inside else block.role
            continue
        if inside:
            come_to = (
                len(block.lines) == 1
                and tops[at] in book.listed
                and not ahead[tops[at]]
                and not _PAGE.search(block.lines[0].text[-40:])
            )
            inside = not come_to and _is_list(block, ahead, blocks[at + 1 : at + 2])
        lines = block.lines
        if inside or (len(lines) > 2 and not block.marked and _is_untitled_list(lines, later)):
            block.role, book.published = "contents", True
            book.listed.update(filter(None, map(_entry, lines)))


def _is_list(block: Block, ahead: Counter[str], following: list[Block]) -> bool:
    """Whether a block goes on with contents. A heading above text is not part of them."""
    lines = block.lines
    paged = sum(bool(_PAGE.search(line.text[-40:]) or re.search(r"\D \d{1,3}\.?$", line.text[-6:])) for line in lines)
    if len(lines) == 1 and not number_of(block.text) and paged:
        return True
    if len(lines) == 1:
        over_text = any(len(x.lines) > 1 or x.size > 150 for x in following) and not _is_list(following[0], ahead, [])
        return (
            block.size < 150
            and not over_text
            and (block.gap < 3 or ahead[_entry(lines[0])] > 0 or (not block.level and block.gap < 4))
        )
    entries = sum(
        (ahead[_entry(line)] > 0 and bool(_entry(line))) or shape(line.text) in DISPLAYED or bool(number_of(line.text))
        for line in lines
    )
    return 2 * entries > len(lines) or 3 * paged >= len(lines)


def _is_untitled_list(lines: list[Line], later: Counter[str]) -> bool:
    if lines[1].text[-1] in ",;" or lines[-1].text[-1] in ",;":
        return False
    if 2 * sum(bool(_LEADERS.search(line.text[-15:])) for line in lines) > len(lines):
        return True
    if later[_entry(lines[1])] <= 0 and later[_entry(lines[-1])] <= 0:
        return False
    found = {entry for entry in map(_entry, lines) if entry and later[entry] > 0}
    return len(found) > max(2, 0.7 * len(lines))
