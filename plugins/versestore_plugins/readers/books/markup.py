"""What the tags, classes and types of HTML mean, in Project Gutenberg, Standard Ebooks, Wikisource and web pages."""

import re
from functools import lru_cache
from typing import Any

from versestore_plugins.readers.books.words import could_be_title


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Not `head`, in which the parser leaves the newer elements of a page that has no `body` tag.
NOT_TEXT = _names("title script style template svg iframe")
_PLAYERS = _names("object audio video canvas")
BLOCK_TAGS = _names(
    """p div section article main header footer hgroup blockquote pre center ul ol li dl dt dd table tr h1 h2 h3 h4 h5
    h6 hr body address fieldset form details summary figure nav aside"""
)
HEADING_TAGS = _names("h1 h2 h3 h4 h5 h6")
POEM_TYPES = _names("z3998:poem z3998:song z3998:hymn")
STANZA = _names("stanza strophe estrofa strofa sloka lg linegroup ws-poem-stanza")
LINE = _names("line l verse-line poem-line ws-poem-line vers verso zeile")
VERSE = (
    POEM_TYPES | STANZA | _names("poem poetry verse z3998:verse ws-poem poem-text poem-body gedicht poema poeme poesia")
)
TITLE = _names("title poem-title poemtitle titel titre titulo titolo")
SPEAKER = _names("speaker speech-title personnage sprecher")
LINE_NUMBER = _names("linenum lnum ln line-number linenumber lineno zeilennummer ws-poem-versenum")
AUTHOR = _names("ws-author header_author_text header-author-text z3998:author")
PAGE_TITLE = _names("ws-title header_title_text header-title-text")

_REASONS = {
    "boilerplate": "imprint colophon copyright-page licensecontainer license licence copyright",
    "front matter": "titlepage halftitlepage dedication frontispiece cover acknowledgments",
    "contents": "toc loi index doc-toc doc-index",
    "preface": "preface foreword introduction afterword",
    "cast": "z3998:dramatis-personae",
    "epigraph": "epigraph motto",
    "note": """footnote footnotes endnote endnotes rearnote rearnotes note sidenote tnote transnote references reflist
        mw-references-wrap doc-footnote doc-endnotes glossary bibliography se:bridgehead bridgehead
        sdfootnote sdendnote msofootnotetext msoendnotetext""",
    "note mark": "noteref fnanchor reference footnote-ref doc-noteref",
    "page number": "pagenum pageno pagenumber pagebreak ws-pagenum doc-pagebreak x-ebookmaker-pageno",
    "caption": "caption figcenter figleft figright wp-caption thumbcaption",
    "stage direction": "z3998:stage-direction stage-direction stagedir stage didascalie regie",
    "navigation": """navigation nav navbar menu breadcrumb breadcrumbs sidebar widget footer site-header site-footer
        entry-meta entry-footer share sharedaddy related cookie-banner banner contentinfo complementary search
        noprint ws-noexport ws-header headertemplate headercontainer textdaten mw-editsection catlinks printfooter
        sitesub mw-jump-link""",
    "comment": "comments comment comment-list comments-area",
}
_REASON_OF = {name: reason for reason, names in _REASONS.items() for name in names.split()}
_REASON_OF_TAG = {"figcaption": "caption", "caption": "caption", "del": "deletion", "rt": "note", "aside": "note"}
_REASON_OF_TAG |= dict.fromkeys(
    ("nav", "footer", "button", "select", "label", "textarea", "noscript", "dialog"), "navigation"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_MARK = re.compile(r"[\[({]?(?:\d{1,3}|[*†‡]+)[\])}]?|\[\w\]")
_INDENT = re.compile(r"(?:i|indent)(\d{1,2})")


def names(element: Any) -> frozenset[str]:
    """Its classes, types, role and id."""
    return _named(tuple(element.items()))


@lru_cache(1024)
def _named(attributes: tuple[tuple[str, str], ...]) -> frozenset[str]:
    return _names(" ".join(value for name, value in attributes if name in ("class", "epub:type", "role", "id")).lower())


def all_text(element: Any, line_end: str = " ") -> str:
    from lxml import etree

    parts = []
    for event, inner in etree.iterwalk(element, ("start", "end")):
        parts.append(line_end * (inner.tag in BLOCK_TAGS or inner.tag in ("br", "td", "th", "option")))
        parts.append((inner.text if event == "start" else inner is not element and inner.tail) or "")
    return "".join(parts)


def reason_to_skip(element: Any, named: frozenset[str]) -> str | None:
    """What an element is, if it is no part of any poem."""
    tag = element.tag
    if tag == "sup" or (tag == "a" and "#" in element.get("href", "")):
        return "note mark" if _MARK.fullmatch(all_text(element).strip()) else None
    if tag in _PLAYERS:  # one that was never closed holds the rest of the page
        return None if next(element.iter("br", "h2", "div"), element.find("p[2]")) is not None else "hidden text"
    if not element.attrib:
        return _REASON_OF_TAG.get(tag)
    titles = tag in HEADING_TAGS or "subtitle" in named  # a poem that is printed without one has a hidden title
    if not titles and (element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))):
        return "hidden text"
    if named & POEM_TYPES and "epigraph" not in named:
        return None
    if tag == "body" and named & {"frontmatter", "backmatter"}:
        poems = any(names(inner) & POEM_TYPES for inner in element.iter())
        return None if poems else "front matter" if "frontmatter" in named else "back matter"
    if tag in ("html", "body", "main", "article") and not element.get("epub:type"):
        return None
    for name in sorted(name for name in named if name in _REASON_OF and element.find(".//main") is None):
        # Ids are made from titles, so a poem called Introduction may have such a one. A heading names what follows it.
        by_id = name == element.get("id", "").lower() and name not in element.get("epub:type", "") + element.get(
            "class", ""
        )
        of_site = _REASON_OF[name] in ("navigation", "comment", "boilerplate")
        if not (by_id or tag in HEADING_TAGS) or (of_site and tag != "section"):
            return _REASON_OF[name]
    return _REASON_OF_TAG.get(tag)


def furniture(root: Any) -> set[Any]:
    """What stands beside the main part of a page, if it has one, but for its title."""
    articles = root.xpath("//article[.//h1][not(@*[name()='epub:type'])]")
    mains = root.xpath("//*[@id='mw-content-text']") or root.xpath("//main|//*[@role='main']") or articles
    if len(mains) != 1:
        return set()
    around = (
        other
        for outer in (mains[0], *mains[0].iterancestors())[:-1]
        for other in outer.getparent()
        if other is not outer
    )
    return {element for element in around if element.tag not in ("h1", "article") and not names(element) & VERSE}


def is_title_line(element: Any) -> bool:
    """Whether a bold element is a line by itself that could be a title."""
    following = element.getnext()
    ends_line = not (element.tail or "").strip() and (following is None or following.tag == "br")
    return ends_line and element.find(".//br") is None and could_be_title(all_text(element).strip())


def is_spanned(element: Any) -> bool:
    """Whether it opens with a `span` that is a line, as verse does in Standard Ebooks."""
    return len(element) > 0 and element[0].tag == "span" and not f"{element.text or ''}{element[0].tail or ''}".strip()


@lru_cache(256)
def indent(named: frozenset[str]) -> int | None:
    """Of a line whose class gives one, as `i2` does."""
    return next((2 * int(found[1]) for name in named if (found := _INDENT.fullmatch(name))), None)
