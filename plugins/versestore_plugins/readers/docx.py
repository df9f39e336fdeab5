"""Word files."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from html import escape
from typing import Any

from versestore.plugin import Poem, Source, VersestoreError, open_archive
from versestore_plugins.readers.books import BookReader, read_book
from versestore_plugins.readers.books.blocks import Block
from versestore_plugins.readers.books.pages import Pages, parse_html
from versestore_plugins.readers.books.paragraphs import Paragraph, paragraph_book
from versestore_plugins.readers.parsing import declared_text, parse_xml

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del": "deletion", "moveFrom": "deletion", "drawing": "text box", "pict": "text box", "rt": "note"}
_SIDE_PARTS = {"footnotes": "note", "endnotes": "note", "comments": "comment", "header": "header", "footer": "footer"}


class WordReader(BookReader):
    """Reads the text as it stands with all changes accepted, without notes, comments, headers and footers."""

    name = "docx"
    suffixes = (".docx",)

    def read(self, source: Source) -> Iterable[Poem]:
        with open_archive(io.BytesIO(source.data())) as archive:
            names = archive.namelist()
            main = _main_part(archive)
            document, sheet = parse_xml([archive.read(main)]), posixpath.join(posixpath.dirname(main), "styles.xml")
            styles = (
                {_value(x, "styleId"): x for x in parse_xml([archive.read(sheet)]).iter("style")}
                if sheet in names
                else {}
            )
            for name in names:
                if (part := re.fullmatch(r"word/([a-z]+)\d*\.xml", name)) and part[1] in _SIDE_PARTS:
                    for paragraph in parse_xml([archive.read(name)]).iter("p"):
                        source.shows(_text(paragraph))
                        source.set_aside(_text(paragraph), _SIDE_PARTS[part[1]])
            paragraphs = list(_paragraphs(document, styles, source, partial(_embedded, archive, main, source)))
        return read_book(paragraph_book(paragraphs, source), source)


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


def _text(element: Any) -> str:
    parts = (part for run in element.iter("r") for part in run)
    return "".join(
        (x.text or "")
        if x.tag in ("t", "delText")
        else "\f"
        if _value(x, "type") == "page"
        else _CHARACTERS.get(x.tag, "")
        for x in parts
    )


def _embedded(archive: zipfile.ZipFile, main: str, source: Source, link: str) -> list[Block]:
    """A page or a text that Word takes into the document as it opens it."""
    folder, names = posixpath.dirname(main), archive.namelist()
    rels = f"{folder}/_rels/{posixpath.basename(main)}.rels"
    targets = parse_xml([archive.read(rels)]).xpath("//*[@Id=$id]/@Target", id=link) if rels in names else []
    found = [posixpath.join(folder, x).lstrip("/") for x in targets] or [x for x in names if "chunk" in x.lower()]
    if len(found) != 1 or found[0] not in names or not found[0].endswith((".htm", ".html", ".xhtml", ".txt")):
        raise VersestoreError("it embeds another document. Open it in Word and save it again")
    text = declared_text(replace(source, open=partial(archive.open, found[0])))
    pages = Pages(source)
    pages.add(parse_html(f"<pre>{escape(text)}</pre>" if found[0].endswith(".txt") else text))
    return pages.book({}).blocks


def _paragraphs(
    document: Any, styles: dict[str, Any], source: Source, embedded: Callable[[str], list[Block]]
) -> Iterator[Paragraph | Block]:
    from lxml import etree

    etree.strip_elements(document, "Fallback")  # a text box again, for older programs
    source.shows(" ".join(document.xpath("//r/t/text()|//r/delText/text()")))
    # A paragraph whose mark was deleted runs on into the next, and so does a dropped capital.
    run_on = set(document.xpath("//p[pPr/rPr/del or pPr/rPr/moveFrom]"))
    run_on |= {
        x.getparent().getparent() for x in document.iter("framePr") if _value(x, "dropCap") in ("drop", "margin")
    }
    unseen = {x: _UNSEEN[x.tag] for x in document.iter(*_UNSEEN)}
    unseen |= {x.getparent().getparent(): "hidden text" for x in document.xpath("//r/rPr/vanish") if _is_on(x)}
    for mark in document.iter("footnoteReference", "endnoteReference"):
        run = mark.getparent()
        if _value(mark, "customMarkFollows") in ("1", "true", "on"):
            unseen[run if _text(run) or run.getnext() is None else run.getnext()] = "note mark"
    for run in document.xpath("//r[rPr/vertAlign]"):
        if _value(run.find("rPr/vertAlign")) == "superscript" and re.fullmatch(r"\d{1,3}\)?", _text(run).strip()):
            unseen[run] = "note mark"
    for element, reason in unseen.items():
        source.set_aside(" ".join(map(_text, list(element.iter("p")) or [element])), reason)
        element.clear()

    @cache
    def lineage(style: str) -> list[Any]:
        """A style and those that it is based on."""
        found: list[Any] = []
        while style in styles and styles[style] not in found:
            found.append(styles[style])
            style = _value(found[-1].find("basedOn"))
        return found

    elements, text = list(document.iter("p", "altChunk")), ""
    for element in elements:
        if element.tag == "altChunk":
            yield from embedded(_value(element, "id"))
            continue
        text += _text(element)
        if element in run_on and element is not elements[-1]:
            continue
        style = _value(element.find("pPr/pStyle"))
        yield _paragraph(text, [element, *lineage(style)], style)
        text = ""


def _paragraph(text: str, holders: list[Any], style: str) -> Paragraph:
    """The holders are the paragraph and its styles, of which the first that has a setting decides."""
    settings = {
        x.tag: x for holder in reversed(holders) for properties in holder.iterchildren("pPr") for x in properties
    }
    # Ids are in the language of the user's Word, but built-in styles keep their English names.
    names = "".join(f"{_value(x.find('name'))}|" for x in holders[1:]) or f"{style}|"
    level, runs = (
        _value(settings.get("outlineLvl")),
        [run for run in holders[0].iter("r") if run.findtext("t", "").strip()],
    )
    bold = any(_is_on(x.find("rPr/b")) for x in holders[1:]) or all(_is_on(run.find("rPr/b")) for run in runs)
    before, after = (_value(settings.get("spacing"), side) for side in ("before", "after"))
    return Paragraph(
        "\f" * _is_on(settings.get("pageBreakBefore")) + text,
        names.lower(),
        int(level) + 1 if level in tuple("012345678") else 0,
        bold,
        *(int(twips) / 20 if twips.isdecimal() else None for twips in (before, after)),
    )
