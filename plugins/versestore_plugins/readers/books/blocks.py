"""A book as blocks of text, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from versestore.plugin import tidy

VERSE, PROSE, HEADING, SPEAKER, RULE = "verse", "prose", "heading", "speaker", "rule"
WIDE_GAP = 4
"""The blank lines that a heading in markup stands for."""


@dataclass(slots=True)
class Line:
    text: str
    """Without its indent."""
    indent: int = 0
    label: str | None = None

    @property
    def end(self) -> int:
        return self.indent + len(self.text)


def printed(text: str, label: str | None = None) -> Line:
    """A line with the spaces that it has on the page."""
    bare = text.lstrip()
    return Line(bare.rstrip(), len(text[: len(text) - len(bare)].expandtabs(4)), label)


@dataclass(slots=True, eq=False)
class Block:
    """Lines with no blank one between them."""

    lines: list[Line]
    gap: int = 1
    """The number of blank lines before it."""
    role: str = VERSE
    """It is verse until found to be something else. A role with no constant here is a reason to set it aside."""
    marked: bool = False
    """The markup says that it is verse."""
    italic: bool = False
    level: int = 0
    """Of a heading in markup, from 1."""
    poem: int = 0
    """Tells apart the elements that the markup calls poems."""
    speaker: str | None = None
    place: int = 0

    @property
    def text(self) -> str:
        return tidy(" ".join(line.text for line in self.lines))

    @property
    def size(self) -> int:
        return sum(len(line.text) for line in self.lines)

    @property
    def is_stanza(self) -> bool:
        return self.role == VERSE and len(self.lines) > 1

    @property
    def is_lone(self) -> bool:
        return self.role == VERSE and len(self.lines) == 1

    def part(self, lines: list[Line], gap: int = 0, role: str | None = None) -> "Block":
        """A block for some of its lines."""
        return replace(self, lines=lines, gap=gap, role=role or self.role)


@dataclass
class Book:
    blocks: list[Block]
    about: dict[str, Any] = field(default_factory=dict)
    """What it says of itself: `author`, `title`, `work`, `year`, `born`, `lang`, and anything else for `meta`."""
    published: bool = False
    """It has a publisher's header or a table of contents, and so may have a title page too."""
    underscores: bool = False
    """It marks _italics_ so."""
    listed: set[str] = field(default_factory=set)
    """The titles in its contents."""
    aside: list[tuple[int, str, str]] = field(default_factory=list)

    def set_aside(self, blocks: Iterable[Block], reason: str) -> None:
        self.aside += [(block.place, reason, block.text) for block in blocks]

    def sweep(self) -> None:
        """Take out the blocks whose role is a reason to. The space above one passes to the next."""
        kept, gap = [], 0
        for block in self.blocks:
            if block.role == RULE or (block.lines and block.role in (VERSE, PROSE, HEADING, SPEAKER)):
                block.gap, gap = max(gap, block.gap), 0
                kept.append(block)
            else:
                self.set_aside([block], block.role)
                gap = max(gap, block.gap)
        self.blocks = kept


def stanza_gap(blocks: list[Block]) -> int:
    """The blank lines between two stanzas of one poem."""
    return min(
        (block.gap for at, block in enumerate(blocks) if at and block.gap and blocks[at - 1].role != RULE), default=1
    )
