"""OpenDocument and RTF files."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from versestore.plugin import Poem, Source, VersestoreError, open_archive
from versestore_plugins.readers.books import BookReader, read_book
from versestore_plugins.readers.books.paragraphs import Paragraph, paragraph_book
from versestore_plugins.readers.parsing import parse_xml

_UNSEEN = {
    "text:tracked-changes": "deletion",
    "text:note": "note",
    "office:annotation": "comment",
    "text:table-of-content": "contents",
    "draw:frame": "text box",
    "text:ruby-text": "note",
}
_IN_PARAGRAPHS = "descendant::text()[ancestor::text:p or ancestor::text:h]"
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835}
_LEVEL = re.compile(r"\x01(\d)")
_RTF_SIDE_TEXT = re.compile(r"(?:\\\*\s*)?\\(?:footnote|annotation|header[lrf]?|footer[lrf]?)\b")


class OdtReader(BookReader):
    """Reads the text with all changes accepted, without notes and comments."""

    name = "odt"
    suffixes = (".odt",)

    def read(self, source: Source) -> Iterable[Poem]:
        from odfdo import Document

        with open_archive(io.BytesIO(source.data())) as archive:
            names = archive.namelist()
            if not {"content.xml", "mimetype"} <= set(names) or b"opendocument.text" not in archive.read("mimetype"):
                raise VersestoreError("it is not an OpenDocument text")
            for name in {"content.xml", "styles.xml"}.intersection(names):
                root = parse_xml([archive.read(name)])  # for its limits, and its account of a fault
                if name == "content.xml" and root.find("body/text") is None:
                    raise VersestoreError("it is damaged: it has no body")
        document = Document(io.BytesIO(source.data()))
        parts = [document.content, *([document.styles] if "styles.xml" in names else [])]
        styles = {x.get_attribute("style:name"): x for part in parts for x in part.get_elements("//style:style")}

        @cache
        def looks(name: Any, depth: int = 0) -> dict[str, str]:
            """A style's properties, with those that it inherits."""
            if (style := styles.get(name)) is None or depth > 20:
                return {}
            declared = {key: str(value) for x in (style, *style.children) for key, value in x.attributes.items()}
            above = looks(declared.get("style:parent-style-name"), depth + 1)
            return above | declared | {"names": f"{name.replace('_20_', ' ').lower()}|{above.get('names', '')}"}

        source.shows(" ".join(document.body.xpath(_IN_PARAGRAPHS)))
        for tag, reason in _UNSEEN.items():
            for element in reversed(document.body.get_elements(f"descendant::{tag}")):
                source.set_aside(" ".join(element.xpath(_IN_PARAGRAPHS)), reason)
                element.delete()
        for link in document.body.get_elements("descendant::text:a"):
            link.tag = "text:span"  # or its address would be part of the text
        paragraphs = []
        for element in document.body.get_elements("descendant::text:p|descendant::text:h"):
            style = looks(element.get_attribute("text:style-name"))
            text = element.inner_text
            spans = element.get_elements("text:span")
            bold = style.get("fo:font-weight") == "bold" or any(
                looks(x.get_attribute("text:style-name")).get("fo:font-weight") == "bold"
                and x.inner_text.strip() == text.strip()
                for x in spans
            )
            before, after = ("\f" * (style.get(f"fo:break-{side}") == "page") for side in ("before", "after"))
            level = (element.get_attribute_integer("text:outline-level") or 1) if element.tag == "text:h" else 0
            margins = (_points(style.get(f"fo:margin-{side}", "")) for side in ("top", "bottom"))
            paragraphs.append(Paragraph(before + text + after, style.get("names", ""), level, bold, *margins))
        return read_book(paragraph_book(paragraphs, source), source)


def _points(length: str) -> float | None:
    found = re.fullmatch(r"(\d*\.?\d+)(pt|in|cm|mm)", length)
    return round(float(found[1]) * _POINTS[found[2]]) if found else None


class RtfReader(BookReader):
    """Reads the words, the breaks and the headings. Type and spacing are not heeded."""

    name = "rtf"
    suffixes = (".rtf",)

    def read(self, source: Source) -> Iterable[Poem]:
        if not source.head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
            raise VersestoreError("it is damaged, or its format is not what its name says")
        # The converter gives one sign for a paragraph's end and a line's, and none for a page's or for a heading.
        raw = re.sub(r"\\(line|page)\b ?", lambda x: r"\'0b" if x[1] == "line" else r"\'0c", source.text())
        raw = re.sub(r"\\outlinelevel([0-8])\b ?", r"\\'01\1", raw)
        text = whole = _rtf_text(raw, source)
        if _RTF_SIDE_TEXT.search(raw):
            whole = _rtf_text(_RTF_SIDE_TEXT.sub(r"\\par ", raw), source)
            words = Counter(_LEVEL.sub("", whole).split()) - Counter(_LEVEL.sub("", text).split())
            source.set_aside(" ".join(words.elements()), "note")
        source.shows(_LEVEL.sub("", whole))
        paragraphs = [
            Paragraph(
                _LEVEL.sub("", line).replace("\v", "\n"),
                level=int(found[1]) + 1 if (found := _LEVEL.search(line)) else 0,
            )
            for line in text.split("\n")
        ]
        return read_book(paragraph_book(paragraphs, source), source)


def _rtf_text(raw: str, source: Source) -> str:
    from striprtf.striprtf import rtf_to_text

    text = str(rtf_to_text(raw, source.encoding or "cp1252"))
    text = re.sub(r'\("(?:https?|mailto):[^"]*"\)', "", text)  # it prints where a link leads
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
