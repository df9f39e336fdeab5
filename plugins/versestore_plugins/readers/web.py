"""Web pages, and EPUB and FictionBook books."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote

from versestore.plugin import Poem, Source, VersestoreError, open_archive, tidy
from versestore_plugins.readers.books import BookReader, markup, read_book
from versestore_plugins.readers.books.blocks import WIDE_GAP
from versestore_plugins.readers.books.names import byline
from versestore_plugins.readers.books.pages import Pages, parse_html
from versestore_plugins.readers.parsing import declared_text, parse_xml, xml_chunks

# What FictionBook's elements are in HTML, with their classes.
_FICTION = {
    **{"section": "section", "poem": "div poem", "stanza": "div stanza", "v": "div line", "subtitle": "h6"},
    **{"emphasis": "i", "empty-line": "p", "cite": "blockquote", "annotation": "div note", "date": "p note"},
    **{"epigraph": "div epigraph", "text-author": "p note", "strikethrough": "del", "style": "span"},
}
_GUIDE = {"toc": "contents", "cover": "front matter", "title-page": "front matter", "copyright-page": "boilerplate"}


class HtmlReader(BookReader):
    """A web page, or a book in one file."""

    name = "html"
    suffixes = (".html", ".htm", ".xhtml")

    def read(self, source: Source) -> Iterable[Poem]:
        root, pages = parse_html(declared_text(source)), Pages(source)
        about = _about_page(root)
        if "title" in about:  # a wiki's own heading is the page's path
            for heading in root.xpath("//h1[@id='firstHeading']"):
                heading.set("class", "navigation")
        pages.add(root)
        return read_book(pages.book(about), source)


def _about_page(root: Any) -> dict[str, Any]:
    about: dict[str, Any] = {}
    # After a bar or a dash comes the name of the site, and then the title is a page's and not a book's.
    title, *site = re.split(r" [|–—-] ", tidy(root.findtext(".//title") or ""))
    if (signed := re.fullmatch(r"(.+?),? (by .+)", title)) and (name := byline(signed[2])):
        title, about["author"] = signed[1], name
    if title and "Project Gutenberg" not in title:
        about["title" if site else "work"] = title
    named = {x.get("name", "").lower(): tidy(x.get("content", "")) for x in root.iter("meta")}
    for name, field in {"author": "author", "dc.creator": "author", "dc.title": "work"}.items():
        if named.get(name) and not (name == "author" and field in about):
            about[field] = re.sub(r"(.+), (.+), [\d?-]+", r"\2 \1", named[name])
    for element in root.xpath("//*[contains(@id, 'ws-') or contains(@class, 'ws-') or starts-with(@id, 'header')]"):
        for field, names in (("author", markup.AUTHOR), ("title", markup.PAGE_TITLE)):
            if markup.names(element) & names and (text := tidy(markup.all_text(element))):
                about[field] = text
    return about


class FictionBookReader(BookReader):
    """FB2, the usual format of Russian e-books."""

    name = "fb2"
    suffixes = (".fb2",)
    bare = False
    yields_to_folders = True

    def read(self, source: Source) -> Iterable[Poem]:
        root, pages = parse_xml(xml_chunks(source)), Pages(source)
        if root.tag != "FictionBook":
            raise VersestoreError("it is not a FictionBook")
        people = root.xpath("description/title-info/author")
        names = (tidy(" ".join(x.xpath("first-name/text()|middle-name/text()|last-name/text()"))) for x in people)
        about = {"author": " & ".join(filter(None, names)), "work": root.findtext("description/title-info/book-title")}
        for body in root.iterchildren("body"):
            for element in list(body.iter()):
                tag, _, name = _FICTION.get(element.tag, element.tag).partition(" ")
                if element.tag == "title":
                    tag = (
                        "div"
                        if element.getparent() is body
                        else f"h{min(6, 1 + len(element.xpath('ancestor::*')) - 1)}"
                    )
                    name = "titlepage" * (tag == "div" and body.find("section/title") is not None)
                    for line in element.iterchildren("p"):
                        line.tag, line.tail = "span", " "
                name = "noteref" if element.get("type") == "note" else name
                element.tag = tag
                element.set("class", name)
            if body.get("name") in ("notes", "comments"):
                pages.skip_page(body, "note")
            else:
                pages.add(body, WIDE_GAP)
        return read_book(pages.book({name: value for name, value in about.items() if value}), source)


class EpubReader(BookReader):
    """The pages of the book, in reading order."""

    name = "epub"
    suffixes = (".epub",)
    bare = False
    yields_to_folders = True

    def read(self, source: Source) -> Iterable[Poem]:
        pages = Pages(source)
        with open_archive(io.BytesIO(source.data())) as archive:
            names = set(archive.namelist())
            container = (
                parse_xml([archive.read("META-INF/container.xml")]) if "META-INF/container.xml" in names else None
            )
            path = None if container is None else next(iter(container.xpath("//rootfile/@full-path")), None)
            if path not in names:
                raise VersestoreError("it is not an EPUB book")
            package = parse_xml([archive.read(path)])
            gutenberg = any("gutenberg" in (x.text or "") for x in package.iter("identifier"))
            css = "".join(
                archive.read(name).decode(errors="replace") for name in sorted(names) if name.endswith(".css")
            )
            for name, reason in _spine(package, posixpath.dirname(path), archive).items():
                root = parse_html(declared_text(replace(source, open=partial(archive.open, name))))
                if reason and not source.verbatim:
                    pages.skip_page(root, reason)
                else:
                    pages.add(root, 1 if gutenberg else WIDE_GAP, css)  # Project Gutenberg cuts its files by size
        book = pages.book(_about_book(package))
        book.published = True
        return read_book(book, source)


def _spine(package: Any, folder: str, archive: zipfile.ZipFile) -> dict[str, str | None]:
    """The name of each page in the archive, with the reason if it holds no poems."""

    def member(link: str) -> str:
        name = posixpath.normpath(posixpath.join(folder, unquote(link)))
        return packed.get(tidy(name), name)

    names = set(archive.namelist())
    # Some packers write names in UTF-8 and do not say so.
    packed = {
        tidy(
            x.filename if x.flag_bits & 0x800 else x.filename.encode("cp437", "replace").decode(errors="replace")
        ): x.filename
        for x in archive.infolist()
    }
    locked = (
        parse_xml([archive.read("META-INF/encryption.xml")]).xpath("//@URI")
        if "META-INF/encryption.xml" in names
        else []
    )
    items = {item.get("id"): item for item in package.iter("item")}
    guide = {member(link.get("href", "")): _GUIDE.get(link.get("type")) for link in package.iter("reference")}
    pages: dict[str, str | None] = {}
    for link in package.iter("itemref"):
        item = items.get(link.get("idref"))
        if item is None or (name := member(item.get("href", ""))) not in names:
            raise VersestoreError(f"it is damaged: a page is missing{'' if item is None else ', ' + name}")
        if name in map(unquote, locked):
            raise VersestoreError("it is locked against copying (DRM)")
        if not item.get("media-type", "").startswith("image/"):
            pages[name] = "contents" if "nav" in item.get("properties", "").split() else guide.get(name)
            pages[name] = pages[name] or ("outside the reading order" if link.get("linear") == "no" else None)
    return pages if None in pages.values() else dict.fromkeys(pages)


def _about_book(package: Any) -> dict[str, Any]:
    """Its date is that of the file, and its language often a program's default, so neither is taken."""
    people: dict[str, list[str]] = {"aut": [], "trl": []}
    for person in package.iter("creator", "contributor"):
        roles = [value for name, value in person.items() if name.endswith("role")]
        roles += package.xpath("//meta[@property='role'][@refines=$id]/text()", id=f"#{person.get('id')}")
        for role in people.keys() & (roles or (["aut"] if person.tag == "creator" else [])):
            people[role].append(tidy(person.text or ""))
    first = package.xpath("//date[@*='original-publication']/text()")
    about = {
        "author": " & ".join(people["aut"]),
        "translator": " & ".join(people["trl"]),
        "work": package.findtext(".//title"),
        "year": next(iter(first), None),
    }
    return {name: value for name, value in about.items() if value}
