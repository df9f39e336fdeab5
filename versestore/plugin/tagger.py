"""The base classes of taggers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pyarrow as pa

from versestore.plugin.words import poem_offsets
from versestore.runtime.errors import VersestoreError


@dataclass(frozen=True)
class Context:
    """What a tagger knows besides its batch."""

    lang: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What `Tagger.configure` returned."""
    state: bytes | None = None
    """What `Tagger.fit` returned, if the tagger learns."""


class Tagger(ABC):
    """Fills layers for batches of lines.

    A batch is an Arrow table of whole poems in one language, in order: `poem_id`, `line_no`, `stanza_no`, `text`,
    and the columns of the required layers. A poem's result must not depend on the other poems of its batch.
    Taggers are pickled for workers, so keep models and caches in module-level functions, not on the object.
    """

    name: str
    version: str = "1"
    """Raise it when the output changes: stores then annotate again."""
    languages: tuple[str, ...] | None = None
    """None stands for every language."""
    requires: tuple[str, ...] = ()
    provides: tuple[str, ...]
    adapts_to: tuple[str, ...] = ()
    """Layers that are in the batch only when its poems have them. One that it provides too is there when it is settled
    already, and the others should then fit it."""
    priority: int = 0
    """Unless the user chooses, a layer goes to the highest priority above 0."""
    learns: bool = False
    """Whether `fit` is called before `tag`."""
    isolated: bool = True
    """Whether to use a worker process even for little work, so that a hang or a crash can be survived."""
    options: tuple[str, ...] = ()
    """The names that `--set TAGGER.NAME=VALUE` accepts."""

    def layers(self, lang: str) -> tuple[str, ...]:
        """The layers it fills for this language; none if the language is not supported."""
        return self.provides if self.languages is None or lang in self.languages else ()

    def unavailable(self) -> str | None:
        """Why it cannot run on this machine, and what to do about it. Must be quick."""
        return None

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        """Check the user's options and turn them into settings, which the store keeps as JSON."""
        if unknown := sorted(set(options) - set(self.options)):
            known = ", ".join(self.options) or "none"
            raise VersestoreError(f"The tagger {self.name} has no option {unknown[0]!r}. Its options: {known}.")
        return dict(options)

    def model(self, context: Context) -> str:
        """The identity of the model in use, if `version` does not cover it. Must be quick."""
        return ""

    def fit(self, lines: pa.Table, context: Context) -> bytes:
        """Learn from one large batch drawn from the store. The result comes back as `context.state`."""
        return b""

    @abstractmethod
    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        """Return the provided layers' columns, with one row for each row of `lines`."""


class PoemTagger(Tagger):
    """A tagger that works on one poem at a time, in plain Python."""

    @abstractmethod
    def tag_poem(self, lines: list[dict[str, Any]], context: Context) -> list[dict[str, Any]]:
        """Return a dictionary of the provided columns for each line."""

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        rows, tagged = lines.to_pylist(), []
        for start, end in pairwise(poem_offsets(lines)):
            poem = self.tag_poem(rows[start:end], context)
            if len(poem) != end - start:
                raise VersestoreError(f"returned {len(poem)} rows for {end - start} lines")
            tagged += poem
        names = dict.fromkeys(name for row in tagged for name in row)
        return pa.table({name: [row.get(name) for row in tagged] for name in names})
