"""Finds the poet's name at the head of a file, and the poets' names in an anthology."""

from collections import Counter
from itertools import pairwise, takewhile
from statistics import median

from versestore_plugins.readers.books.blocks import AUTHOR, HEADING, RULE, VERSE, WIDE_GAP, Block, Book, Line
from versestore_plugins.readers.books.names import ANONYMOUS, byline, has_name_shape, is_person, written_name
from versestore_plugins.readers.books.words import COLLECTION, DISPLAYED, Shape, key, number_of, shape

MOST_HEAD_LINES = 6


def part_names_from_titles(book: Book) -> None:
    """An anthology may set each title and its poet's name on two lines running."""
    heads = {
        block: named[0]
        for block, below in pairwise(book.blocks)
        if len(block.lines) == 2 and block.role == VERSE and below.is_stanza and block.size < 150
        if len(named := [line for line in block.lines if is_person(line.text)]) == 1
        if all(shape(line.text) in (*DISPLAYED, Shape.OPEN) for line in block.lines)
    }
    if len({name.text for name in heads.values()}) > 1 and 30 * len(heads) > len(book.blocks):
        book.blocks = [
            part
            for x in book.blocks
            for part in ([x.part(x.lines[:1], x.gap, HEADING), x.part(x.lines[1:], 1, HEADING)] if x in heads else [x])
        ]


def read_head(book: Book) -> None:
    """A file may open with a name and a title, in either order and with no blank line below them."""
    lines = [line for block in book.blocks[:4] for line in block.lines[:40]]
    if book.published or len(lines) < 4 or not book.blocks[0].lines or book.blocks[0].role != VERSE:
        return
    head, (first, second) = book.blocks[0], (line.text for line in lines[:2])
    if not any(" " in text and shape(text) in DISPLAYED for text in (first, second)) and not is_person(first):
        return
    usual = median(len(line.text) for line in lines[2:])
    if any(map(byline, (first, second))) or 2 * sum(shape(line.text) in DISPLAYED for line in lines[2:]) > len(lines):
        return
    starred = head.is_lone and book.blocks[1].role == RULE  # stars stand for a missing title
    apart = 1 < len(head.lines) < 4 and len(book.blocks) > 1 and shape(second) != Shape.RUNNING
    titled = (second.isupper() and not first.isupper()) or (shape(second) == Shape.OPEN and len(second) < 0.6 * usual)
    if (head.is_stanza and is_person(first) and (apart or titled or shape(second) in DISPLAYED)) or (
        starred and is_person(first)
    ):
        name = lines[0]
    elif head.is_stanza and is_person(second) and (first.isupper() or (apart and len(head.lines) == 2)):
        name = lines[1]
    elif head.is_stanza and second.isupper() and " " in first and not first.isupper() and has_name_shape(first):
        name = lines[0]
    else:
        return
    name.role = AUTHOR
    book.about.setdefault("author", written_name(name.text))
    head.lines.remove(name)
    if not head.lines:
        del book.blocks[:2]
        return

    def goes_on(line: Line) -> bool:
        return line.text.isupper() and not number_of(line.text)

    count = 1 + len(list(takewhile(goes_on, head.lines[1:MOST_HEAD_LINES]))) * head.lines[0].text.isupper()
    title = head.part(head.lines[:count], WIDE_GAP, HEADING)
    rest = head.lines[count:]
    subtitle = [head.part([rest.pop(0)], 0, HEADING)] if rest and (apart or rest[0].text[0] == "(") else []
    book.blocks[:1] = [title, *subtitle, *([head.part(rest, 0)] if rest else [])]


def mark_poets(book: Book) -> None:
    """An anthology has its names in one place: over the titles, under them, or after the poems."""
    if book.dramatic or sum(len(block.lines) == 1 for block in book.blocks) < 2:
        return
    blocks = [Block([], role=RULE), *(block for block in book.blocks if block.role != RULE), Block([], 99, RULE)]
    places = {at: place for at in range(1, len(blocks) - 1) if (place := _place(*blocks[at - 1 : at + 2]))}
    sure = {at: place for at, place in places.items() if is_person(blocks[at].text)}
    if not sure:
        return
    place = Counter(sure.values()).most_common(1)[0][0]
    names = {key(blocks[at].text) for at in sure if sure[at] == place}
    alike = [at for at in places if places[at] == place]
    # Poems may be called after people, or dedicated to them, so most of what stands there must be names.
    share = sum(at in sure for at in alike) / len(alike)
    signed = sum(block.is_stanza for block in blocks) < 12 * len(alike) or place == "over"
    if share < 0.5 or not signed or len(names) < (4 if book.about.get("author", "Various") != "Various" else 2):
        return
    looks = {(blocks[at].text.isupper(), blocks[at + 1].text.isupper()) for at in sure if sure[at] == place}

    work = key(book.about.get("work", ""))
    like_names = {
        at
        for at in alike
        if (blocks[at].text.isupper(), blocks[at + 1].text.isupper()) in looks
        if has_name_shape(blocks[at].text) and key(blocks[at].text) not in work
    }
    # One word is a surname if every poem has a name. Otherwise it may head a part of the book, and has no poet.
    all_named = len(alike) >= sum(len(a.lines) == 1 and b.is_stanza for a, b in pairwise(blocks))

    def is_poet(at: int) -> bool:
        text = blocks[at].text
        named = all_named or " " in text or any(name.endswith(key(text)) for name in names)
        return at in sure or bool(ANONYMOUS.fullmatch(text)) or (named and at in like_names)

    poets = list(filter(is_poet, alike))
    doubtful = {blocks[at] for at in like_names.difference(poets) if not number_of(blocks[at + 1].text)}
    _give_poets(blocks, poets, place, doubtful)
    book.sweep()


def _place(before: Block, block: Block, after: Block) -> str | None:
    """Where a line stands, if it is set as a name may be."""

    def is_title(other: Block) -> bool:
        short = 0 < len(other.lines) < 3 and other.size < 100
        return other.role == HEADING or (short and (shape(other.text) in DISPLAYED or bool(number_of(other.text))))

    if len(block.lines) != 1 or block.size > 70 or shape(block.text) not in DISPLAYED or number_of(block.text):
        return None
    higher = 0 < block.level < after.level or block.gap >= after.gap or (after.gap == 2 and block.level == after.level)
    if is_title(after) and (higher or not before.is_stanza) and not is_person(after.text):
        return "over"
    if before.is_stanza and (is_title(after) or after.gap > block.gap):
        return "after"
    return "under" if is_title(before) and not is_person(before.text) and after.is_stanza else None


def _give_poets(blocks: list[Block], poets: list[int], place: str, doubtful: set[Block]) -> None:
    widest = max(blocks[at].gap for at in poets)
    for last, at, following in zip([0, *poets], poets, [*poets[1:], len(blocks)], strict=False):
        blocks[at].role, name = AUTHOR, written_name(blocks[at].text)
        if place == "over":
            blocks[at + 1].role, blocks[at + 1].gap = HEADING, max(2, blocks[at].gap)
        for far, block in enumerate(blocks[at - 1 : last : -1] if place == "after" else blocks[at + 1 : following]):
            heads = far > 0 and len(block.lines) == 1 and shape(block.text) in DISPLAYED and not number_of(block.text)
            # A name over poems holds until a new part of the book, and any other for one poem.
            new_part = block in doubtful or block.gap > widest or (block.gap > 2 and COLLECTION.search(block.text))
            if heads and (place != "over" or new_part):
                break
            block.author = name
