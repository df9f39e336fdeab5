"""A book as blocks of text, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from versestore.plugin import Poem, Source, tidy
from versestore_plugins.readers.books.words import WORD

VERSE, PROSE, HEADING, SPEAKER, RULE = "verse", "prose", "heading", "speaker", "rule"
TITLE, AUTHOR, DIRECTION = "title", "author", "stage direction"
AMONG_VERSE = "prose among verse"
WIDE_GAP = 4
"""The blank lines that a heading in markup stands for."""


@dataclass(slots=True, eq=False)
class Line:
    text: str
    """Without its indent."""
    indent: int = 0
    label: str | None = None
    role: str = "other"
    """What it turns out to be. So a line that no rule places is listed, and not lost."""
    place: int = 0
    opens: bool = False

    @property
    def end(self) -> int:
        return self.indent + len(self.text)


def printed(text: str, label: str | None = None) -> Line:
    """A line with the spaces that it has on the page."""
    bare = text.lstrip()
    if len(bare) == len(text):
        return Line(bare.rstrip(), 0, label)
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
    author: str | None = None
    scene: bool = False
    """It heads a scene by its name."""

    @property
    def text(self) -> str:
        return tidy(" ".join(line.text for line in self.lines))

    @property
    def size(self) -> int:
        return sum([len(line.text) for line in self.lines])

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
    listing: bool = False
    dramatic: bool = False
    """Most of it is speeches."""
    lines: list[Line] = field(init=False)
    """Every line, and every piece that was cut off one."""
    text: str = field(init=False)
    """As it was given. One search of this spares most files a rule that would go through every line."""

    def __post_init__(self) -> None:
        self.lines = [line for block in self.blocks for line in block.lines]
        self.text = "\n".join([line.text for line in self.lines])
        for place, line in enumerate(self.lines):
            line.place = place
        for block in self.blocks:
            if block.lines:
                block.lines[0].opens = True

    def give(self, blocks: Iterable[Block], role: str) -> None:
        """Settle the role of their lines."""
        for block in blocks:
            for line in block.lines:
                line.role = role

    def piece(self, line: Line, text: str, role: str) -> Line:
        """Keep count of text that the caller takes out of a line."""
        self.lines.append(Line(text.strip(), role=role, place=line.place, opens=True))
        return self.lines[-1]

    def account(self, source: Source, poems: list[Poem]) -> None:
        """Tell the source of every line that is in no poem's text."""
        runs: list[list[Line]] = []
        for line in self.lines:
            if line.label:
                account, role = (source.use, "line number") if line.role == VERSE else (source.set_aside, "number")
                account(line.label, role, line.place)
            if line.text and line.role not in (VERSE, PROSE):
                last = runs[-1][-1] if runs else line
                if line.opens or last.role != line.role or last.place != line.place - 1:
                    runs.append([])
                runs[-1].append(line)
        authors = set(WORD.findall(" ".join({poem.author or "" for poem in poems}).lower()))
        for run in sorted(runs, key=lambda lines: lines[0].place):
            role, text = run[0].role, "\n".join(line.text for line in run)
            if role == AUTHOR and authors.isdisjoint(WORD.findall(text.lower())[-1:]):
                role = "byline"
            if role in (TITLE, AUTHOR, SPEAKER):
                source.use(text, role, run[0].place)
            else:
                source.set_aside(text, role, run[0].place)

    def sweep(self) -> None:
        """Take out the blocks whose role is a reason to. The space above one passes to the next."""
        kept, gap = [], 0
        for block in self.blocks:
            if block.role == RULE or (block.lines and block.role in (VERSE, PROSE, HEADING, SPEAKER)):
                block.gap, gap = max(gap, block.gap), 0
                kept.append(block)
            else:
                self.give([block], block.role)
                gap = max(gap, block.gap)
        self.blocks = kept


def stanza_gap(blocks: list[Block]) -> int:
    """The blank lines between two stanzas of one poem."""
    return min(
        (block.gap for at, block in enumerate(blocks) if at and block.gap and blocks[at - 1].role != RULE), default=1
    )
