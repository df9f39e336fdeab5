"""The JSON of the Deutsches Lyrik Korpus."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from versestore.plugin import Poem, Reader, Source
from versestore_plugins.lang.de.tags import STTS
from versestore_plugins.readers.annotated import align, ending_of, join_stanzas, metre_of, tidy_stanzas, upos_by_shape
from versestore_plugins.readers.parsing import parse_json

_ENTITY = re.compile(r"&(?:amp;)*(#\d+|#x[\da-fA-F]+|[a-zA-Z]+);")
_BEATS = str.maketrans("+-", "10")
_COUNTS = {"single": 1, "di": 2, "tri": 3, "tetra": 4, "penta": 5, "hexa": 6, "septa": 7}
_FEET = {"iambic": "I", "trochaic": "T"}


class _Text(Struct, gc=False):
    text: str


class _Line(_Text, gc=False):
    tokens: list[str] = []
    pos: list[str] = []
    meter: str | None = None
    measure: str | None = None


class _BarePoem(Struct):
    metadata: dict[str, Any]
    poem: dict[str, dict[str, _Text]]


class _Poem(Struct):
    metadata: dict[str, Any]
    poem: dict[str, dict[str, _Line]]


class GermanLyricReader(Reader):
    """Keeps the corpus's tokens, tags and metre."""

    name = "dlk"
    suffixes = (".json",)

    def accepts(self, source: Source) -> bool:
        return b'"metadata"' in source.head and (b'"stanza.' in source.head or b'"pub_year"' in source.head)

    def read(self, source: Source) -> Iterator[Poem]:
        shape: Any = dict[str, _BarePoem] if source.text_only else dict[str, _Poem]
        for key, poem in parse_json(source, shape, "a file of the Deutsches Lyrik Korpus").items():
            for line in (line for stanza in poem.poem.values() for line in stanza.values()):
                if "&" in line.text:
                    line.text = _unescaped(line.text)
            stanzas = tidy_stanzas([list(stanza.values()) for stanza in poem.poem.values()])
            about = _stated(poem.metadata)
            author = _stated(about.pop("author", {}))
            yield Poem(
                join_stanzas([line.text for line in stanza] for stanza in stanzas),
                id=key,
                lang="de",
                author=author.get("name") or (poem.metadata.get("author") or {}).get("name"),
                born=author.get("birth"),
                title=about.pop("title", None),
                work=about.pop("booktitle", None),
                year=about.pop("pub_year", None),
                meta=about | {"died": author.get("death")},
                annotation={} if source.text_only else _annotation([line for stanza in stanzas for line in stanza]),
            )


def _stated(values: dict[str, Any]) -> dict[str, Any]:
    return {key: _unescaped(x) if isinstance(x, str) else x for key, x in values.items() if x not in (None, "N.A.")}


def _unescaped(text: str) -> str:
    """Some of the corpus's texts still have the character references of their XML source."""
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text) if "&" in text else text


def _annotation(lines: list[_Line]) -> dict[str, list[Any]]:
    rows = [(*_tokens(line), *_metre(line.meter, line.measure)) for line in lines]
    columns = map(list, zip(*rows, strict=True))
    return dict(zip(("forms", "upos", "xpos", "metre", "beats", "ending"), columns, strict=False))


def _tokens(line: _Line) -> tuple[Any, ...]:
    words, tags = "\n".join(line.tokens).replace("·", "").split("\n"), line.pos
    aligned = align(line.text, words) if line.tokens else None
    if aligned is None:
        return None, None, None
    forms, slots = aligned
    if len(tags) != len(words):
        return forms, None, None
    if len(forms) != len(tags) or -1 in slots:
        xpos = [tags[slot] if slot >= 0 else None for slot in slots]
        return forms, [STTS.upos(t) if t else upos_by_shape(f) for f, t in zip(forms, xpos, strict=True)], xpos
    return forms, list(map(STTS.upos, tags)), tags


@lru_cache(maxsize=50_000)
def _metre(meter: str | None, measure: str | None) -> tuple[str | None, str | None, str | None]:
    """`meter` marks the beats. `measure` names them loosely, so only its plain labels count for irregular ones."""
    beats = (meter or "").translate(_BEATS)
    if not beats or beats.strip("01"):
        return None, None, None
    name = metre_of(beats)
    foot, _, rest = (measure or "").removeprefix("alexandrine.").partition(".")
    count, _, variant = rest.partition(".")
    if measure in ("hexameter", "pentameter") and not name.startswith("T"):
        name = measure
    elif name == "F" and foot in _FEET and count in _COUNTS and variant in ("", "invert", "spondeus"):
        fits = len(beats) - 2 * _COUNTS[count] + (foot == "trochaic") in (0, 1)
        name = f"{_FEET[foot]}{_COUNTS[count]}" if fits else name
    return name, beats, ending_of(beats)
