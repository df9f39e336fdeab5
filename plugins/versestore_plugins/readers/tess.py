"""The `.tess` files of the Tesserae project, in which each line follows its citation: `<verg. aen. 1.1> Arma...`."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import mean
from typing import NamedTuple

from versestore.plugin import Poem, Reader, Source, VersestoreError, split_sentences

_CITED = re.compile(r'\s*"?<([^<>]*\d[^<>]*|[^<>]*\.[^<>]*)>(.*)')
_LONGEST_VERSE = 85
"""Passages that have more letters than this on average are sections of prose."""


class _Line(NamedTuple):
    part: str
    """The book or poem: all of the citation's number but its last level."""
    label: str
    text: str


def _lines(source: Source) -> list[_Line]:
    lines: list[_Line] = []
    for row in source.lines():
        if found := _CITED.match(row):
            part, _, label = (found[1].split() or [""])[-1].strip(".").rpartition(".")
            # With no space after the work's name, the name is not a part.
            lines.append(
                _Line(part if len(found[1].split()) > 1 else re.sub(r"^\D*", "", part), label, found[2].strip())
            )
        elif not lines:
            source.set_aside(row, "front matter")
        elif row.strip():
            lines.append(_Line(lines[-1].part, "", row.strip()))
    if not lines:
        raise VersestoreError("no line begins with a citation, such as <verg. aen. 1.1>")
    return [line for line in lines if line.text]


class TessReader(Reader):
    """Each book or poem of the citations is a poem. The file's name begins `author.work`."""

    name = "tess"
    suffixes = (".tess",)
    authors_from_folders = True
    yields_to_folders = True

    def read(self, source: Source) -> Iterator[Poem]:
        names = [name.replace("_", " ") for name in source.path.stem.split(".")]
        author, work = (names[0].title(), names[1]) if len(names) > 1 else (None, names[0])
        lines = _lines(source)
        is_prose = source.prose or mean([len(line.text) for line in lines] or [0]) > _LONGEST_VERSE
        greek = sum(bool(re.search("[α-ω]", line.text)) for line in lines)
        for part, group in groupby(lines, lambda line: line.part):
            passages = list(group)
            texts = ["\n".join(split_sentences(line.text)) if is_prose else line.text for line in passages]
            yield Poem(
                ("\n\n" if is_prose else "\n").join(texts),
                lang="grc" if 2 * greek > len(lines) else None,
                author=author,
                title=f"{work} {part}".strip(),
                work=work,
                kind="prose" if is_prose else "verse",
                labels=None if is_prose else [line.label or None for line in passages],
            )
