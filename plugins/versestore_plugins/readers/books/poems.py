"""Makes poems of a book's sections: one of a title with its numbered parts, and one of each scene."""

import re
from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import Any

from versestore.plugin import Poem, split_sentences, tidy
from versestore_plugins.readers.books.blocks import PROSE, TITLE, VERSE, Block, Book
from versestore_plugins.readers.books.hyphens import Mender
from versestore_plugins.readers.books.sections import Section, give_heading
from versestore_plugins.readers.books.speeches import is_mostly_spoken
from versestore_plugins.readers.books.words import COLLECTION, PLAY_PART, PREFACE, key, number_of

SONNET_LINES = 14
MOST_DEPTH = 6
LONG_CYCLE = 12
LONG_PART_LINES = 80
_FIELDS = ("id", "author", "born", "work", "year", "lang")
_ITALICS = re.compile(r"(?<![^\W_])_+(?=[^\s_])|(?<=[^\s_])_+(?![^\W_])")


def nest(sections: list[Section]) -> list[Section]:
    """Put numbered sections under the title or the greater number that stands over them."""
    top: list[Section] = []
    path: list[Section] = []
    for section in sections:
        depth = min(_depth(section, path), MOST_DEPTH)
        (path[depth - 1].parts if depth else top).append(section)
        path[depth:] = [section]
    return top


def _depth(section: Section, path: list[Section]) -> int:
    number = section.number
    if not path or section.is_scene or not section.heading:
        return 0
    if poem := section.heading.poem:
        owner = next((at for at, x in enumerate(path) if x.heading and x.heading.poem == poem), None)
        if owner is None or number is None:
            return 0 if owner is None else owner + 1
    if number is None:
        return 0
    steps = [
        (number.value - x.number.value, -at) for at, x in enumerate(path) if x.number and x.number.kind == number.kind
    ]
    if onward := [step for step in steps if step[0] > 0]:
        return -min(onward)[1]
    last = path[-1]
    if last.number and last.number.kind == number.kind and last.blocks and not last.is_named:
        return len(path) - 1
    if not last.title or PREFACE.fullmatch(last.title) or (last.blocks and section.is_named and not poem):
        return 0
    divided = last.number is not None and last.number.kind in ("canto", "chapter")
    opens = divided or number.value <= (2 if last.blocks else 1) or (not last.blocks and not section.is_named) or poem
    return len(path) if opens and not last.is_below(section) else 0


def _all_blocks(section: Section) -> list[Block]:
    return [*section.blocks, *(block for part in section.parts for block in _all_blocks(part))]


def _is_cycle(section: Section, book: Book, titles: int) -> bool:
    """Whether the parts under a title are poems of their own."""
    if not section.title or not section.parts or (section.number and section.number.kind in ("canto", "chapter")):
        return False
    parts = [_all_blocks(part) for part in section.parts]
    lengths = [sum(len(block.lines) for block in part) for part in parts]
    collection = COLLECTION.search(section.title) is not None
    stanzas = all(len(part) <= 1 for part in parts) and median(lengths) < SONNET_LINES
    if 2 * lengths.count(SONNET_LINES) > len(parts) and (len(parts) > 2 or collection):
        return True
    if not stanzas and (_is_book_title(section, book) or len(parts) > max(LONG_CYCLE, titles)):
        return True
    if section.heading and section.heading.poem:
        return False
    titled = sum(x.is_named and x.number is not None and x.number.kind in ("arabic", "roman") for x in section.parts)
    if 3 * titled >= len(parts) and median(lengths) < LONG_PART_LINES:
        return True
    return collection and not section.blocks and (titles < 3 or len(parts) > LONG_CYCLE or not stanzas)


def _is_book_title(section: Section, book: Book) -> bool:
    return key(section.title or "") == key(book.about.get("work") or "") != ""


def _flatten(section: Section, book: Book, titles: int) -> Iterator[Section]:
    if _is_cycle(section, book, titles):
        yield section
        for part in section.parts:
            part.author = part.author or section.author
            if not part.is_named and not _is_book_title(section, book):
                part.title = f"{section.title} {part.title}"
            yield from _flatten(part, book, titles)
        return
    section.blocks, waiting = _all_blocks(section), [*section.parts]
    while waiting:
        give_heading(book, part := waiting.pop(), "subheading")
        waiting += part.parts
    yield section


def make_poems(book: Book, sections: list[Section], mender: Mender) -> list[Poem]:
    titles = sum(section.is_named and section.number is None for section in sections)
    sections = [flat for section in nest(sections) for flat in _flatten(section, book, titles)]
    _read_title_page(book, sections)
    filled = [section for section in sections if section.blocks]
    # In an anthology each poem has its byline. Elsewhere, one that differs from the book's author is not to be trusted.
    bylines = len(filled) == 1 or len({section.author for section in filled}) > 2 or not book.about.get("author")
    one_play = all(section.is_scene for section in filled[1:-1])
    dramatic = is_mostly_spoken([block for section in filled for block in section.blocks])
    poems: list[Poem] = []
    play, scene = None, dict[str, Any]()
    for section in sections:
        poem = described(book, alone=len(filled) == 1)
        poem.title = section.title or poem.title
        poem.author = (bylines and section.author) or poem.author
        if section.is_scene:
            scene = _scene(section, scene)
            poem.work = (one_play and poem.work) or play or poem.work
            poem.meta = {**poem.meta, **scene}
        elif dramatic and PLAY_PART.fullmatch(section.title or ""):
            poem.work = (one_play and poem.work) or play or poem.work
            poem.meta = {**poem.meta, "play_part": key(section.title or "").removeprefix("the").capitalize()}
        elif section.title:
            play, scene = section.title if not (play and one_play) else play, {}
        if section.subtitles:
            poem.meta = {**poem.meta, "subtitle": " ".join(section.subtitles)}
        if section.blocks:
            poem.author = section.blocks[0].author or poem.author
            give_heading(book, section, TITLE)
            poems += _with_text(poem, section.blocks, book, mender, dramatic or section.is_scene)
    return poems


def described(book: Book, alone: bool) -> Poem:
    """A poem with what the book says of itself. A `title` is that of its only poem, or else the work's."""
    about = dict(book.about)
    title = about.pop("title", None)
    fields = {name: about.pop(name, None) for name in _FIELDS}
    if not alone:
        fields |= {"id": None, "work": fields["work"] or title}
    return Poem("", title=title if alone else None, meta=about, **fields)


def _read_title_page(book: Book, sections: list[Section]) -> None:
    """A title and a byline above the first poem's own title are the book's."""
    for section in sections:
        if section.author and (not section.blocks or _is_book_title(section, book)):
            known = book.about.get("author")
            if not known or (key(known) in key(section.author) and key(known) != key(section.author)):
                book.about["author"] = section.author
            if section.title and not book.about.get("work"):
                book.about["work"] = section.title
        elif (
            section.title
            and not section.blocks
            and not section.number
            and "author" in book.about
            and not book.published
        ):
            book.about.setdefault("work", section.title)
        if section.blocks or section.author:
            return


def _scene(section: Section, last: dict[str, Any]) -> dict[str, Any]:
    scene, number = dict(last), section.number
    while number and number.kind in ("act", "scene"):
        scene = {"act": number.value} if number.kind == "act" else scene | {"scene": number.value}
        number = number_of(number.rest)
    return scene


def _with_text(poem: Poem, blocks: list[Block], book: Book, mender: Mender, in_play: bool) -> Iterator[Poem]:
    """The poem with its verse, and beside it one with its speeches in prose."""
    if any(block.role == PROSE for block in blocks):
        # A speech of one line is taken to be like the last longer one.
        role = next(block.role for block in blocks if not block.is_lone)
        for block in blocks:
            role = block.role = role if block.is_lone and block.speaker and not block.marked else block.role
    for kind in (VERSE, PROSE):
        texts, speakers, labels, places = [], [], [], []
        for block in blocks:
            if block.role == kind:
                book.give([block], kind)
                lines = [line.text for line in block.lines]
                if kind == PROSE:
                    lines = split_sentences(tidy(" ".join(mender.mended(block.lines))))
                places += [x.place for x in block.lines] if kind == VERSE else [block.lines[0].place] * len(lines)
                texts.append("\n".join(map(tidy, lines)))
                speakers += [block.speaker] * len(lines)
                labels += [line.label for line in block.lines] if kind == VERSE else []
        if texts:
            text = plain_italics("\n\n".join(texts), book)
            yield replace(
                poem,
                text=text,
                kind=kind,
                places=places,
                speakers=speakers if any(speakers) else None,
                labels=labels if any(labels) else None,
                # A dialogue among poems may well have short lines, so ingest is not to join them.
                shared=None if in_play or not any(speakers) else [False] * len(speakers),
            )


def plain_italics(text: str, book: Book) -> str:
    return _ITALICS.sub("", text) if book.underscores and "_" in text else text
