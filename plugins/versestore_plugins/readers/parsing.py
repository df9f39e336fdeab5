"""Parses JSON and XML files, with errors that say where the fault is."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from html.entities import html5
from itertools import islice
from typing import Any, TypeVar

import msgspec

from versestore.plugin import Source, VersestoreError

Shape = TypeVar("Shape")

MOST_XML_DEPTH = 256
"""libxml2's own limit."""

CHUNK_LINES = 2000
FEED_CHARACTERS = 1_000_000

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w-]+)""", re.IGNORECASE)
_DECLARED_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset\s*=\s*["']?(?!utf)([\w-]+)""", re.IGNORECASE)
# Taking it off the root is far quicker than taking it off each element.
_TEI_NAMESPACE = re.compile(r"""(<TEI\s[^<>]*?)xmlns=["']http://www\.tei-c\.org/ns/1\.0["']""")
_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;|apos;)([A-Za-z]\w*;)")


def parse_json(source: Source, shape: type[Shape], what: str) -> Shape:
    """A file's JSON, checked against a msgspec type."""
    try:
        try:
            return msgspec.json.decode(source.data(), type=shape)  # corpora are large, and nearly always UTF-8
        except msgspec.ValidationError:
            raise
        except (msgspec.DecodeError, UnicodeDecodeError):
            return msgspec.json.decode(source.text(), type=shape)
    except msgspec.ValidationError as error:
        raise VersestoreError(f"it is not {what}: {error}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise VersestoreError(f"it is not valid JSON: {error}") from None


def _heed_declaration(source: Source, declared: re.Match[bytes] | None) -> None:
    """An encoding that a file declares takes the place of the language's code page."""
    with suppress(LookupError):  # such as Word's `unicode`
        if declared and (name := codecs.lookup(declared[1].decode()).name) != "ascii":
            source.code_page = lambda _: "cp1252" if name == "iso8859-1" else name


def declared_text(source: Source) -> str:
    """A file's HTML as text."""
    if not source.encoding:
        _heed_declaration(source, _DECLARED_ENCODING.match(source.head) or _DECLARED_CHARSET.search(source.head))
    return source.text()


def xml_chunks(source: Source) -> Iterator[str]:
    """A file's XML as text."""
    _heed_declaration(source, _DECLARED_ENCODING.match(source.head))
    lines, own_entities = source.lines(), set()

    def character(entity: re.Match[str]) -> str:
        """Editions use HTML's entities through a DTD, which is not fetched."""
        known = entity[1] in html5 and entity[1][:-1] not in own_entities
        return "".join(f"&#{ord(letter)};" for letter in html5[entity[1]]) if known else entity[0]

    for number, chunk in enumerate(iter(lambda: "".join(islice(lines, CHUNK_LINES)), "")):
        if number == 0:
            chunk = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), chunk)
            chunk = _TEI_NAMESPACE.sub(lambda match: match[1].ljust(len(match[0])), chunk, 1)
        own_entities.update(re.findall(r"<!ENTITY\s+(\w+)", chunk))
        yield _ENTITY.sub(character, chunk)


def stream_xml(chunks: Iterable[str | bytes], tags: Sequence[str] = (), comments: bool = False) -> Iterator[Any]:
    """Each element with one of these tags once it is complete, and last the root; all without namespaces on tags.

    Nothing outside the chunks is ever read.
    """
    from lxml import etree

    parser = etree.XMLPullParser(
        ["end"] if tags else [],
        tag=[f"{{*}}{tag}" for tag in tags] or None,
        resolve_entities="internal",
        no_network=True,
        remove_comments=not comments,
        remove_pis=True,
        collect_ids=False,
    )
    last = None
    try:
        for chunk in chunks:
            for start in range(0, len(chunk), FEED_CHARACTERS):
                parser.feed(chunk[start : start + FEED_CHARACTERS])
                for _, last in parser.read_events() if tags else ():
                    yield _without_namespaces(last)
        root = parser.close()
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg.lower() and "entity" not in error.msg.lower():
            raise VersestoreError(f"its elements nest deeper than the limit of {MOST_XML_DEPTH}") from None
        hint = ". Entities from other files are never read" if re.search("ntity.*not defined", error.msg) else ""
        raise VersestoreError(f"it is not well-formed XML: {error.msg}{hint}") from None
    if root is not last:
        yield _without_namespaces(root)


def parse_xml(chunks: Iterable[str | bytes]) -> Any:
    """The root of a whole document."""
    return next(stream_xml(chunks))


def _without_namespaces(top: Any) -> Any:
    from lxml import etree

    for element in top.iter(etree.Element, etree.Entity):
        if not isinstance(tag := element.tag, str):
            raise VersestoreError(f"it uses the entity {element.text} from another file, and those are never read")
        if "}" in tag:
            element.tag = tag.rpartition("}")[2]
    return top
