"""The JSON of the Corpus of Czech Verse: a file a book."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Raw, Struct

from versestore.plugin import Poem, PoemGroup, Reader, Source
from versestore_plugins.readers.annotated import ending_of, join_stanzas, tidy_stanzas
from versestore_plugins.readers.ccv.words import WordedLine, token_columns
from versestore_plugins.readers.parsing import parse_json

_FEET = {"J": "I", "T": "T", "D": "D", "A": "A"}
_BEATS = str.maketrans("SWVX", "1000", "-")


class _Metre(Struct):
    type: str = "N"
    foot: str | int | None = None
    pattern: str | None = None


class _Text(Struct, gc=False):
    text: str


class _Line(WordedLine, gc=False):
    stress: str | None = None
    rhyme: int | None = None
    metre: Raw = Raw(b"[]")
    """Left as JSON, so that each distinct value is decoded only once."""


class _BarePoem(Struct, kw_only=True):
    body: list[list[_Text]]
    p_author: dict[str, Any] | None = None
    b_author: dict[str, Any] | None = None
    biblio: dict[str, Any] | None = None
    book_id: str | int = ""
    poem_id: str | int | None = None


class _Poem(_BarePoem, kw_only=True):
    body: list[list[_Line]]  # type: ignore[assignment]


class CzechVerseReader(Reader):
    """Keeps the corpus's tokens, sounds, tags, lemmata, stress, metre and rhyme."""

    name = "ccv"
    suffixes = (".json",)

    def accepts(self, source: Source) -> bool:
        return b'"p_author"' in source.head or (b'"xsampa"' in source.head and b'"punct"' in source.head)

    def read(self, source: Source) -> Iterator[PoemGroup]:
        shape: Any = list[_BarePoem] if source.text_only else list[_Poem]
        poems, book_lines = [], []
        for poem in parse_json(source, shape, "a book of the Corpus of Czech Verse"):
            stanzas = tidy_stanzas(poem.body)
            lines = [line for stanza in stanzas for line in stanza]
            book_lines += lines
            author, book = poem.p_author or {}, poem.biblio or {}
            name, book_author = _name(author), _name(poem.b_author or {})
            poems.append(
                Poem(
                    join_stanzas([line.text for line in stanza] for stanza in stanzas),
                    # A poem's own id is unique only within its book.
                    id=poem.poem_id and f"{poem.book_id}-{poem.poem_id}".lstrip("-"),
                    lang="cs",
                    author=name,
                    born=author.get("born") or None,
                    title=book.pop("p_title", None),
                    work=book.pop("b_title", None),
                    year=book.pop("year", None),
                    meta={
                        **book,
                        "book_id": poem.book_id,
                        "died": author.get("died") or None,
                        "pseudonym": None if author.get("name") == name else author.get("name"),
                        "book_author": None if book_author == name else book_author,
                    },
                    annotation={} if source.text_only else _line_values(lines),
                )
            )
        yield PoemGroup(poems, {} if source.text_only or not book_lines else token_columns(book_lines))


def _name(author: dict[str, Any]) -> str | None:
    return author.get("identity") or author.get("name")


def _line_values(lines: list[_Line]) -> dict[str, Any]:
    stress = [line.stress for line in lines]
    metres = [_metre(bytes(line.metre)) for line in lines]
    return {
        "stress": stress,
        "metre": [name for name, _, _ in metres],
        "beats": [beats for _, beats, _ in metres],
        "ending": [metre[2] or ending_of(spoken or "") for metre, spoken in zip(metres, stress, strict=True)],
        "rhyme_group": [line.rhyme for line in lines],
    }


@lru_cache(maxsize=4096)
def _metre(metres: bytes) -> tuple[str | None, str | None, str | None]:
    """The first metre, its beats and its ending. The dactylo-trochees X and Y have no one foot, and N has no beats."""
    for metre in msgspec.json.decode(metres, type=list[_Metre] | None) or ():
        beats = (metre.pattern or "").translate(_BEATS)
        name = f"{_FEET[metre.type]}{metre.foot}" if metre.type in _FEET else metre.type if len(metre.type) > 1 else "F"
        return name, beats if "1" in beats else None, ending_of(beats)
    return None, None, None
