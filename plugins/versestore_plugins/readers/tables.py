"""CSV, TSV and Excel files, with a row for each poem or each line, or with metadata for other files."""

import csv
import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, dropwhile, groupby, islice, pairwise, zip_longest
from operator import not_
from statistics import median, mode
from typing import Any

from versestore.plugin import Description, Poem, Reader, Source, VersestoreError, split_prose, tidy
from versestore_plugins.readers.fields import METADATA, NAMES, plain_name
from versestore_plugins.sheets import Sheet, visible_sheets

Row = dict[str, str]
MOST_NOTE_ROWS = 10

_EXTRA = "+"
"""Opens the name of a column that is no field of ours."""
_HEADER_WITHIN = 30
_GUARDED = re.compile(r"'(?=\s*[-+=@])")


class TableReader(Reader):
    priority = 0

    @abstractmethod
    def sheets(self, source: Source) -> Iterator[Sheet]:
        """The cells of each table in the file."""

    def _tables(self, source: Source) -> Iterator[tuple[dict[str, int], Iterator[Row]]]:
        for sheet in self.sheets(source):
            top = list(islice(sheet, 2 * _HEADER_WITHIN))
            at, columns = _header(top)
            for row in top[:at] if columns else chain(top, sheet):
                source.set_aside(" ".join(row), "outside the table")
            if columns:
                for place, name in enumerate(top[at]):
                    # A column with no name holds row numbers.
                    if (
                        place not in columns.values()
                        and tidy(name)
                        and not name.startswith(("Unnamed: ", "__index_level"))
                    ):
                        columns[_EXTRA + tidy(name) + f" {place + 1}" * (_EXTRA + tidy(name) in columns)] = place
                yield columns, _rows(chain(top[at + 1 :], sheet), top[at], columns, at + 2)

    def describe(self, source: Source) -> list[Description] | None:
        rows: list[Description] = []
        for columns, table in self._tables(source):
            if "text" in columns:
                return None
            for row in table:
                if key := row.get("file") or row.get("id"):
                    described = {
                        name.removeprefix(_EXTRA): cell for name, cell in row.items() if name not in ("file", "id")
                    }
                    rows.append(Description(key, described))
        return rows or None

    def read(self, source: Source) -> Iterator[Poem]:
        found = False
        for columns, table in self._tables(source):
            if "text" in columns:
                found = True
                yield from (_poem(rows, source) for rows in _by_poem(list(table), columns))
            else:
                source.set_aside(" ".join(cell for row in table for cell in row.values()), "outside the table")
        if not found:
            raise VersestoreError("it needs a header row, with a column `text` for verse or `file` for metadata")


class CsvReader(TableReader):
    """Takes the delimiter that makes sense of the header row."""

    name = "csv"
    suffixes = (".csv", ".tsv", ".tab")

    def sheets(self, source: Source) -> Iterator[Sheet]:
        csv.field_size_limit(2**31 - 1)  # a cell may hold an epic
        lines = source.lines()
        top = list(islice(lines, _HEADER_WITHIN))
        delimiter = max("\t,;|", key=lambda mark: len(_header(list(csv.reader(top, delimiter=mark)))[1]))
        if len(_header(list(csv.reader(top, delimiter=delimiter)))[1]) == 1:  # one column: commas are the verse's own
            delimiter = next((mark for mark in "\t,;|" if mark in top[0]), "\t")
        yield self._cells(source, delimiter)

    def _cells(self, source: Source, delimiter: str) -> Sheet:
        # Typed by hand or by a script, a tab-separated file has quotation marks that belong to the verse.
        raw = delimiter == "\t" and not _quotes_pair_up(source)
        quoting: Any = csv.QUOTE_NONE if raw else csv.QUOTE_MINIMAL
        rows = csv.reader(source.lines(), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)
        try:
            yield from rows
        except csv.Error as error:
            raise VersestoreError(f"its quotation marks do not pair up, by line {rows.line_num}: {error}") from None


def _quotes_pair_up(source: Source) -> bool:
    """Whether a tab-separated file can be read as a spreadsheet writes it, with no cell that swallows rows."""
    try:
        rows = csv.reader(source.lines(), delimiter="\t", strict=True)
        # A cell's own tabs are indents.
        return not any("\n" in cell and re.search(r"\S\t", cell) for row in rows for cell in row)
    except csv.Error:
        return False


class ExcelReader(TableReader):
    """Reads every visible sheet, with the values that formulas last had."""

    name = "xlsx"
    suffixes = (".xlsx", ".xlsm")

    def sheets(self, source: Source) -> Iterator[Sheet]:
        return visible_sheets(source)

    def read(self, source: Source) -> Iterator[Poem]:
        """With no header row, a sheet may have a poem in each column, under its title."""
        if next(self._tables(unheeded := replace(source, aside=[], passages=[])), None):
            yield from super().read(source)
            return
        columns = []
        for sheet in map(list, self.sheets(source)):
            # A caption may stand above the columns.
            top = next((at for at, row in enumerate(sheet[:6]) if sum(map(bool, row)) > 1), 0)
            top = top if not any(map(any, sheet[top - 1 : top])) else 0
            cells = ([cell.strip() for cell in column] for column in zip_longest(*sheet[top:], fillvalue=""))
            filled = [column for column in cells if any(column)]
            notes = not any(map(_is_poem, filled)) and sum(map(any, sheet)) <= MOST_NOTE_ROWS
            source.set_aside(" ".join(chain.from_iterable(sheet if notes else sheet[:top])), "outside the table")
            columns += [] if notes else filled
        if not columns or not all(map(_is_poem, columns)):
            yield from super().read(unheeded)
        for column in columns:
            first, *rest = dropwhile(not_, column)
            titled = len(first) < 0.6 * median(map(len, filter(None, rest))) or not rest[0]
            text = "\n".join(rest if titled else [first, *rest])
            yield Poem(
                split_prose(text) if source.prose else text,
                title=first if titled else None,
                kind="prose" if source.prose else "verse",
            )


def _is_poem(column: list[str]) -> bool:
    """Names, titles and numbers are short or repeat themselves, and whole poems are long."""
    lines = [cell for cell in column if cell]
    words = median(len(cell.split()) for cell in lines)
    return len(lines) > 2 and 4 <= words <= 15 and 2 * len(set(lines)) > len(lines)


def _header(top: list[list[str]]) -> tuple[int, dict[str, int]]:
    """The row that names the most columns, and where each is. Titles and notes may stand above it."""
    found = [_columns(row, top[at + 1 :]) for at, row in enumerate(top[:_HEADER_WITHIN])]
    at = max(range(len(found)), key=lambda at: len(found[at]), default=0)
    return (at, found[at]) if found and found[at].keys() & {"text", "file", "id"} else (0, {})


def _columns(header: list[str], below: list[list[str]]) -> dict[str, int]:
    names = [plain_name(cell) for cell in header]
    columns: dict[str, int] = {}
    for column, aliases in NAMES.items():
        for at in (names.index(alias) for alias in aliases if alias in names):
            cells = [row[at].strip() for row in below if at < len(row) and row[at].strip()]
            # `line` or `lines` may head the verses, or their number.
            numeric = column == "text" and names[at] != "text" and cells and all(map(_is_number, cells))
            if at not in columns.values() and not numeric:
                columns.setdefault(column, at)
    if "name" in names and columns and not columns.keys() & {"text", "file", "id"}:
        columns["file"] = names.index("name")
    return columns


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[\d.,]+", cell) is not None


def _rows(sheet: Iterable[list[str]], header: list[str], columns: dict[str, int], first: int) -> Iterator[Row]:
    for number, cells in enumerate(sheet, first):
        if any(cell.strip() for cell in cells[len(header) :]):
            raise VersestoreError(
                f"row {number} has more cells than the header. Put text with commas in quotation marks"
            )
        if cells != header:
            row = {name: cells[at].strip() if at < len(cells) else "" for name, at in columns.items()}
            yield {name: cell[1:] if _GUARDED.match(cell) else cell for name, cell in row.items()}


def _by_poem(rows: list[Row], columns: dict[str, int]) -> list[list[Row]]:
    """Rows are whole poems if texts have line breaks. Otherwise they are lines, and those with the same labels join."""
    texts = [row["text"] for row in rows if row["text"]]
    broken = sum("\n" in text for text in texts)
    # Rows of one short line under the same title show that a cell with a break is only two lines.
    named = [(row.get("id") or row.get("title"), "\n" not in row["text"] and len(row["text"]) < 150) for row in rows]
    joined = sum(bool(a[0] and a == b and a[1]) for a, b in pairwise(named))
    if not texts or ("line_no" not in columns and 5 * broken >= len(texts) and joined < broken):
        return [[row] for row in rows if any(row.values())]
    labels: list[str] = [name for name in ("id", "file", "title", "author", "work") if name in columns]
    poems: list[list[Row]] = []
    for row in rows:
        goes_on = poems and all(_same_label(poems[-1], row, name) for name in labels)
        if goes_on and not (_place(row) == (1, 1) and any(earlier["text"] for earlier in poems[-1][:1])):
            poems[-1].append(row)
        elif any(row.values()):
            poems.append([row])
    return _in_order(rows, labels) or poems if "line_no" in columns else poems


def _same_label(poem: list[Row], row: Row, name: str) -> bool:
    """A label that stands only in a poem's first row holds for those below, as with merged cells."""
    if row[name] or (row["text"] and len(poem) > 1 and poem[1][name]):
        return _label(row, name) == _label(poem[0], name)
    return True


def _label(row: Row, name: str) -> str:
    """A title or name that is typed in every row may differ in case or a last stop. An id may not."""
    return row[name] if name in ("id", "file") else _plain(row[name])


@lru_cache(1024)
def _plain(label: str) -> str:
    return unicodedata.normalize("NFKC", tidy(label)).casefold().rstrip(".") or label


def _number(cell: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(r"(\d+)(?:[.,]0*)?", cell)) else None


def _place(row: Row) -> tuple[int, int | None]:
    return _number(row.get("stanza_no", "")) or 1, _number(row.get("line_no", ""))


def _in_order(rows: list[Row], labels: list[str]) -> list[list[Row]] | None:
    """Poems from rows in any order, if each row has its labels and a line number of its own."""
    poems: dict[tuple[str, ...], dict[tuple[int, int], Row]] = {}
    for row in rows:
        if row["text"]:
            key, (stanza_no, line_no) = tuple(_label(row, name) for name in labels), _place(row)
            if (labels and not key[0]) or line_no is None or (stanza_no, line_no) in poems.setdefault(key, {}):
                return None
            poems[key][stanza_no, line_no] = row
    if "stanza_no" not in rows[0] and not all(row["text"] for row in rows):
        return None  # empty rows part the stanzas
    if len({key[:1] for key in poems}) < len(poems) and any("" in key for key in poems):
        return None
    return [[lines[place] for place in sorted(lines)] for lines in poems.values()]


def _poem(rows: list[Row], source: Source) -> Poem:
    about = {name: mode([row[name] for row in rows if row.get(name)] or [None]) for name in ("id", "file", *METADATA)}
    meta, marks = _extras(rows, source)
    if "stanza_no" in rows[0]:
        rows, stanza = [row for row in rows if row["text"]], ""
        for row in rows:
            stanza = row["stanza_no"] = row["stanza_no"] or stanza
    stanzas = groupby(rows, lambda row: row.get("stanza_no"))
    text = "\n\n".join("\n".join(row["text"] for row in stanza) for _, stanza in stanzas)
    return Poem(
        split_prose(text, wrapped=len(rows) == 1) if source.prose else text,
        id=about["id"] or about["file"],
        lang=about["lang"],
        author=about["author"],
        born=about["born"],
        title=about["title"],
        work=about["work"],
        year=about["year"],
        kind="prose" if source.prose else "verse",
        meta=meta,
        speakers=marks.get("speaker"),
        labels=marks.get("label"),
        shared=[cell.lower() in ("true", "1", "yes") for cell in marks["is_shared"]] if "is_shared" in marks else None,
    )


def _extras(rows: list[Row], source: Source) -> tuple[dict[str, str], dict[str, list[str]]]:
    """What the other columns say of the poem as a whole, and of each of its lines."""
    meta, marks = {}, {}
    for name in rows[0]:
        values = list(dict.fromkeys(row[name] for row in rows if row[name]))
        # A label that never changes classes the poem, and numbers no line.
        of_lines = name in ("speaker", "is_shared") or (name == "label" and (len(values) > 1 or not rows[0][name]))
        if of_lines and not source.prose:
            marks[name] = [row[name] for row in rows for line in row["text"].split("\n") if tidy(line)]
        elif name.startswith(_EXTRA) or name in ("speaker", "label"):
            if len(values) > 1:
                source.set_aside(" ".join(values), f"column {name.removeprefix(_EXTRA)}")
            elif values:
                meta[name.removeprefix(_EXTRA)] = values[0]
    return meta, marks
