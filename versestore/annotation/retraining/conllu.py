"""Reads CoNLL-U files as labelled lines."""

import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from versestore.annotation.retraining.examples import EXAMPLES
from versestore.plugin import Source
from versestore.plugin.layers import UPOS
from versestore.runtime.errors import VersestoreError

_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")

Token = tuple[str, str | None, str | None]


def _label(field: str) -> str | None:
    return None if field in ("", "_") else field


def _text(path: Path) -> str:
    try:
        return Source(path, lambda: path.open("rb")).text()
    except OSError as error:
        raise VersestoreError(f"Cannot read {path}: {error.strerror}.") from None
    except (VersestoreError, UnicodeError):
        raise VersestoreError(f"{path} is neither a store nor CoNLL-U, which is text in UTF-8.") from None


def _sentences(path: Path) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    covered, fused = 0, None
    for number, row in enumerate(_text(path).split("\n"), 1):
        if not row.strip() or row.lstrip().startswith("#"):
            continue
        fields = [field.strip() for field in row.strip().split("\t")]
        if len(fields) < 4 or not (index := _ID.fullmatch(fields[0])):
            raise VersestoreError(
                f"{path}, line {number}: this is not CoNLL-U. "
                "A word's line starts with its number, form, lemma and UPOS, with tabs between them."
            )
        form, lemma, upos = fields[1], _label(fields[2]), _label(fields[3].upper())
        if upos and upos not in UPOS:
            raise VersestoreError(f"{path}, line {number}: {upos!r} is not a UPOS tag. Use {', '.join(UPOS)}.")
        if index[1] == "1" and index[2] != "." and sentence:
            yield sentence
            sentence, covered = [], 0
        if index[2] == "-":
            covered, fused = int(index[3]), form
        elif not index[2] and (fused or int(index[1]) > covered):
            sentence.append((fused or form, upos, lemma))
            fused = None
    if not sentence:
        raise VersestoreError(f"{path} has no sentences.")
    yield sentence


def read_conllu(path: Path) -> pa.Table:
    """A poem of one line for each sentence. Fused words (im, del, don't) are one token, labelled as their first."""
    rows = [(number, *map(list, zip(*sentence, strict=True))) for number, sentence in enumerate(_sentences(path))]
    return pa.table([list(column) for column in zip(*rows, strict=True)], schema=EXAMPLES)
