"""Word files."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from versestore.plugin import Poem, Reader, Source, VersestoreError, open_archive
from versestore_plugins.readers.books import read_book
from versestore_plugins.readers.books.blocks import HEADING, WIDE_GAP, Block, Book, Line
from versestore_plugins.readers.books.plain import paragraph_blocks
from versestore_plugins.readers.books.words import could_be_title
from versestore_plugins.readers.parsing import parse_xml

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del": "deletion", "moveFrom": "deletion", "drawing": "text box", "pict": "text box", "rt": "note"}
_SIDE_PARTS = {"footnotes": "note", "endnotes": "note", "comments": "comment", "header": "header", "footer": "footer"}
_USUAL_SPACING = 160


class WordReader(Reader):
    """Reads the text as it stands with all changes accepted, without notes, comments, headers and footers."""

    name = "docx"
    suffixes = (".docx",)
    priority = 0
    authors_from_folders = True
    bare = True

    def read(self, source: Source) -> Iterable[Poem]:
        with open_archive(io.BytesIO(source.data())) as archive:
            names = archive.namelist()
            main = _main_part(archive)
            document, styles = parse_xml([archive.read(main)]), dict[str, str]()
            if (name := posixpath.join(posixpath.dirname(main), "styles.xml")) in names:
                # Ids are in the language of the user's Word, but built-in styles keep their English names.
                styles = {
                    _value(x, "styleId"): _value(x.find("name")) for x in parse_xml([archive.read(name)]).iter("style")
                }
            for name in names:
                if (part := re.fullmatch(r"word/([a-z]+)\d*\.xml", name)) and part[1] in _SIDE_PARTS:
                    for paragraph in parse_xml([archive.read(name)]).iter("p"):
                        source.set_aside(_text(paragraph), _SIDE_PARTS[part[1]])
        return read_book(Book(paragraph_blocks(_paragraphs(document, styles, source), source)), source)


def _main_part(archive: zipfile.ZipFile) -> str:
    names = archive.namelist()
    links = parse_xml([archive.read("_rels/.rels")]) if "_rels/.rels" in names else []
    targets = [x.get("Target", "").lstrip("/") for x in links if x.get("Type", "").endswith("/officeDocument")]
    for name in (*targets, "word/document.xml"):
        if name in names and not name.startswith(("xl/", "ppt/")):
            return name
    raise VersestoreError("it is not a Word document")


def _value(element: Any, name: str = "val") -> str:
    values = [] if element is None else [value for key, value in element.items() if key.endswith("}" + name)]
    return str(values[0]) if values else ""


def _is_on(setting: Any) -> bool:
    return setting is not None and _value(setting) not in ("0", "false", "off")


def _is_bold(paragraph: Any) -> bool:
    return all(_is_on(run.find("rPr/b")) for run in paragraph.iter("r") if _text(run).strip())


def _text(element: Any) -> str:
    parts = (part for run in element.iter("r") for part in run)
    return "".join((x.text or "") if x.tag in ("t", "delText") else _CHARACTERS.get(x.tag, "") for x in parts)


def _paragraphs(document: Any, styles: dict[str, str], source: Source) -> Iterator[str | Block]:
    from lxml import etree

    etree.strip_elements(document, "Fallback")  # a text box again, for older programs
    # A paragraph whose mark was deleted runs on into the next.
    run_on = {
        mark.getparent().getparent().getparent() for mark in document.xpath("//pPr/rPr/*[self::del or self::moveFrom]")
    }
    hidden = [x.getparent().getparent() for x in document.xpath("//r/rPr/vanish") if _is_on(x)]
    for element in [*document.iter(*_UNSEEN), *hidden]:
        source.set_aside(
            " ".join(map(_text, list(element.iter("p")) or [element])), _UNSEEN.get(element.tag, "hidden text")
        )
        element.clear()
    paragraphs = list(document.iter("p"))
    spacings = [_value(paragraph.find("pPr/spacing"), "after") for paragraph in paragraphs]
    usual = max(sorted(set(spacings)), key=spacings.count, default="")
    bold = {paragraph for paragraph in document.xpath("//p[.//r/rPr/b]") if _is_bold(paragraph)}
    bold_is_rare = 3 * sum(len(_text(paragraph)) for paragraph in bold) < len(document.xpath("string()"))
    text = ""
    for paragraph, spacing in zip(paragraphs, spacings, strict=True):
        text += _text(paragraph)
        if paragraph in run_on and paragraph is not paragraphs[-1]:
            continue
        style = _value(paragraph.find("pPr/pStyle"))
        style = styles.get(style, style).lower()
        if text.strip() and (heading := re.fullmatch(r"title|heading ?(\d)", style)):
            yield Block([Line(text.strip())], WIDE_GAP, HEADING, level=1 + int(heading[1] or 0))
        elif text.strip() and (other := re.fullmatch(r"(subtitle)|(caption)|toc ?\w+", style)):
            yield Block([Line(text.strip())], role=HEADING if other[1] else other[2] or "contents")
        elif bold_is_rare and paragraph in bold and "\n" not in text.strip() and could_be_title(text.strip()):
            yield Block([Line(text.strip())], WIDE_GAP, HEADING, level=6)
        else:
            yield text
            if text.strip() and spacing.isdigit() and int(spacing) > int(usual if usual.isdigit() else _USUAL_SPACING):
                yield ""  # extra space below a verse ends its stanza
        text = ""
