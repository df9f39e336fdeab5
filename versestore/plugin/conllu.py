"""Parses CoNLL-U, for the reader of that format and for training and scoring taggers."""

import re
from collections.abc import Iterator
from itertools import chain

from versestore.plugin.source import Source
from versestore.runtime.errors import VersestoreError

_ID = re.compile(r"\d+(?:[-.]\d+)?")
_COLUMNS = 10


def conllu_sentences(source: Source) -> Iterator[tuple[dict[str, str], list[list[str]]]]:
    """Each sentence's comments by name, and the ten columns of each token. Those after UPOS may be missing.

    A contraction such as `del` is one token, with the labels of its first word. Empty nodes are no tokens.
    """
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    for number, line in enumerate(chain(map(str.strip, source.lines()), [""]), 1):
        if rows and (not line or (line.startswith("1\t") and rows[-1][0].isdigit())):
            yield comments, list(_surface_tokens(rows))
            comments, rows = {}, []
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif line:
            row = [cell.strip() or "_" for cell in line.split("\t")]
            if not 4 <= len(row) <= _COLUMNS or not _ID.fullmatch(row[0]):
                raise VersestoreError(
                    f"line {number} is not a CoNLL-U word, which has a number, form, lemma, UPOS and up to 6 more "
                    "columns, with tabs between them"
                )
            rows.append(row + ["_"] * (_COLUMNS - len(row)))


def _surface_tokens(rows: list[list[str]]) -> Iterator[list[str]]:
    covered = 0
    for at, row in enumerate(rows):
        first, _, last = row[0].partition("-")
        if last and at + 1 < len(rows):
            covered = int(last)
            yield [*row[:2], *rows[at + 1][2:9], row[9]]
        elif first.isdigit() and int(first) > covered:
            yield row
