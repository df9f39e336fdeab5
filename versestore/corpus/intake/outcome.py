"""What an ingest did, or would do."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa

from versestore.corpus.intake.identity import StoredPoem
from versestore.runtime.notebook import page

_POEM_COLUMNS = ("poem_id", "source_id", "lang", "author", "title", "work", "year", "kind", "line_count")
ACTIONS = ("added", "updated", "unchanged", "kept")


@dataclass
class Ingested:
    """The result of `ingest`."""

    problems: dict[str, str] = field(default_factory=dict)
    """The cause for each file that could not be read. None of its poems went in."""
    empty: list[str] = field(default_factory=list)
    """The poems with no author that were left out for having no text."""
    _rows: list[tuple[str, str, str | None, StoredPoem, str | None, str | None]] = field(
        default_factory=list, repr=False
    )
    _aside: list[tuple[str, str, int, str]] = field(default_factory=list, repr=False)

    def _repr_html_(self) -> str:
        return page(self.summary, *(f"Cannot read {file}: {cause}." for file, cause in self.problems.items()))

    def add(
        self, action: str, file: str, reader: str | None, poem: StoredPoem, first_line: str | None, layers: str | None
    ) -> None:
        self._rows.append((action, file, reader, poem, first_line, layers))

    def add_aside(self, file: str, passages: Iterable[tuple[str, str]]) -> None:
        self._aside += [(file, reason, text.count(" ") + 1, text) for reason, text in passages]

    def words_aside(self) -> Counter[str]:
        """The number of words set aside for each reason."""
        counts: Counter[str] = Counter()
        for _, reason, words, _ in self._aside:
            counts[reason] += words
        return counts

    def meta_keys(self) -> list[str]:
        """Those of the poems that are new or changed."""
        return sorted(
            {key for action, _, _, poem, *_ in self._rows if action in ACTIONS[:2] for key in poem.meta or ()}
        )

    def poem_rows(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names and rows of `poems`, as plain values."""
        names = ["action", "file", "reader", *_POEM_COLUMNS, "first_line", "layers"]
        return names, [(*row[:3], *(getattr(row[3], name) for name in _POEM_COLUMNS), *row[4:]) for row in self._rows]

    def summary_rows(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The names and rows of `summary`, as plain values."""
        groups: dict[tuple[str, str], list[tuple[str, StoredPoem]]] = {}
        for action, _, _, poem, *_ in self._rows:
            groups.setdefault((poem.corpus, poem.lang), []).append((action, poem))
        rows = []
        for key, group in groups.items():
            actions = [action for action, _ in group]
            poems = [poem for action, poem in group if action in ACTIONS[:3]]
            authors = [poem.author for poem in poems]
            sizes = len(poems), sum(poem.line_count for poem in poems), len({*authors} - {None}), authors.count(None)
            rows.append((*key, *sizes, *map(actions.count, ACTIONS)))
        return ["corpus", "lang", "poems", "lines", "authors", "no_author", *ACTIONS], rows

    @cached_property
    def poems(self) -> pa.Table:
        """A row for each poem. Its `action` is added, updated, unchanged, or kept though its file has lost it."""
        return _table(*self.poem_rows())

    @cached_property
    def summary(self) -> pa.Table:
        """A row for each corpus and language: what the files hold, and how many poems had each action."""
        return _table(*self.summary_rows())

    @cached_property
    def set_aside(self) -> pa.Table:
        """A row for each passage that went into no poem, such as a preface or a note, with the reason."""
        return _table(["file", "reason", "words", "text"], [*self._aside])


def _table(names: list[str], rows: list[tuple[Any, ...]]) -> pa.Table:
    return pa.table([[row[at] for row in rows] for at in range(len(names))], names=names)
