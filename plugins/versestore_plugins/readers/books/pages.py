"""Cuts HTML into blocks. Nothing that a page points to is ever loaded, and no script runs."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any

from versestore.plugin import Source, VersestoreError, tidy
from versestore_plugins.readers.books import markup
from versestore_plugins.readers.books.blocks import HEADING, RULE, SPEAKER, VERSE, WIDE_GAP, Block, Book, Line
from versestore_plugins.readers.books.plain import PARAGRAPH, text_blocks, text_lines
from versestore_plugins.readers.books.styles import apply_styles

_STYLES = {"em": "i", "i": "i", "strong": "b", "b": "b", "a": "a"}
_SPACES = re.compile(r"[\t\r\n\f][ \t\r\n\f]*| [ \t\r\n\f]+")
_OUTER_TAGS = re.compile(r"\A\s*<\?xml[^>]*>|</(?:body|html)\s*>", re.IGNORECASE)
_FLOATS = re.compile(r"float\s*:|position\s*:\s*absolute")
_KEEPS_BREAKS = re.compile(r"white-space\s*:\s*(?:pre|break)")
_OWN_LINE = re.compile(r"display\s*:\s*block(?!.*display)")
# XHTML has these, and the parser of HTML does not know them.
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_EMPTY = re.compile(r"<(title|script|style|textarea|iframe|audio|video|object)\b[^<>]*/>")
_SET_APART = re.compile(
    r"text-align\s*:\s*(?:center|right)|margin-top\s*:\s*(?:[1-9]|0?\.[5-9])|center|stanza|first|break|space"
)


def parse_html(text: str) -> Any:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    text = _EMPTY.sub("", _CDATA.sub(lambda found: escape(found[1], quote=False).replace("&gt;", ">"), text))
    root = etree.fromstring((_OUTER_TAGS.sub("", text).strip() or "<p></p>").encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise VersestoreError(f"its HTML cannot be read to the end: {fatal[0].message.split(',')[0].strip()}")
    return etree.Element("html") if root is None else root


@dataclass(slots=True)
class _Context:
    """What the elements around a piece of text say about it."""

    holder: Any = None
    """The nearest that makes a paragraph."""
    role: str = VERSE
    level: int = 0
    poem: int = 0
    in_verse: bool = False
    keeps_breaks: bool = False
    styles: frozenset[str] = frozenset()
    ends: str = ""
    """What the element itself ends: a `line` or a `paragraph`."""


class Pages:
    """Gathers the blocks of one page after another."""

    def __init__(self, source: Source) -> None:
        self._source, self._verbatim = source, source.verbatim
        self._blocks: list[Block] = []
        self._may_join: set[Block] = set()
        self._lines, self._labels = [""], dict[int, str]()
        self._asides: list[Block] = []
        self._styles: frozenset[str] | None = None
        self._gap, self._poems = 1, 0
        self._line_ended = self._bold_is_rare = False
        self._last_line: tuple[Any, Block] | None = None

    def skip(self, element: Any, reason: str) -> None:
        lines = [Line(text) for text in map(tidy, markup.all_text(element, "\0").split("\0")) if text]
        self._asides.append(Block(lines, 0, reason))

    def skip_page(self, root: Any, reason: str) -> None:
        self._show(root)
        self.skip(root, reason)

    def _show(self, root: Any) -> None:
        from lxml import etree

        etree.strip_elements(root, *markup.NOT_TEXT, with_tail=False)
        self._source.shows(etree.tostring(root, method="text", encoding="unicode"))

    def add(self, root: Any, gap: int = 1, css: str = "") -> None:
        from lxml import etree

        self._gap = gap
        apply_styles(root, css + "".join(style.text or "" for style in root.iter("style")))
        self._show(root)
        self._bold_is_rare = 3 * sum(map(len, root.xpath("//b//text()|//strong//text()"))) < len(root.xpath("string()"))
        beside = markup.furniture(root)
        contexts, walk = [_Context(root)], etree.iterwalk(root, ("start", "end"))
        for event, element in walk:
            if element.tag == "br":
                if event == "end":
                    self._lines += [] if self._line_ended else [""]
                    self._line_ended = False
                    self._write(element.tail and element.tail.removeprefix("\n"), contexts[-1])
                continue
            if event == "end":
                context = contexts.pop()
                if context.ends == "paragraph":
                    self._flush(context)
                else:
                    self._end_line(context.ends == "line")
                self._write(element.tail, contexts[-1])
                continue
            named = markup.names(element)
            reason = markup.reason_to_skip(element, named) or ("navigation" if element in beside else None)
            if (numbered := self._take_number(element, named)) or (reason and not self._verbatim):
                if reason and not numbered:
                    if element.tag in markup.BLOCK_TAGS:
                        self._flush(contexts[-1])
                    self.skip(element, reason)
                contexts.append(_Context())
                walk.skip_subtree()
            else:
                contexts.append(self._enter(element, named, contexts[-1]))
                self._write(element.text, contexts[-1])
        self._flush(contexts[0])
        self._asides += [Block([Line(self._labels.pop(at))], 0, "number") for at in list(self._labels)]

    def _end_line(self, wanted: bool) -> None:
        if wanted and self._lines[-1].strip():
            self._lines.append("")
            self._line_ended = True

    def _take_number(self, element: Any, named: frozenset[str]) -> bool:
        cell = element.tag == "td" and len(element.getparent()) > 1 and len(element) < 2
        aside = cell or named & markup.LINE_NUMBER or ((css := element.get("style")) and _FLOATS.search(css))
        if aside and (number := markup.all_text(element).strip()).isdecimal():
            if cell or len(self._lines) - 1 in self._labels:
                self.skip(element, "number")
            else:
                self._labels[len(self._lines) - 1] = number
            return True
        return False

    def _enter(self, element: Any, named: frozenset[str], outer: _Context) -> _Context:
        tag, css, indent = element.tag, element.get("style"), markup.indent(named)
        context = _Context(
            outer.holder, outer.role, outer.level, outer.poem, outer.in_verse, outer.keeps_breaks, outer.styles
        )
        if tag == "img" and len(alt := element.get("alt", "").strip("\"“‘' ")) == 1:
            self._source.shows(alt)
            self._write(alt, outer)  # an ornamented initial
        elif tag in ("td", "th") and self._lines[-1].strip():
            self._lines[-1] += "\t"
        if tag in _STYLES and (tag != "a" or element.get("href")):
            context.styles |= {_STYLES[tag]}
        role, level = self._role(element, named, outer)
        cell = tag in ("td", "cite") and (named & markup.VERSE or element.getparent().tag == "blockquote")
        cell = cell or (
            tag == "td"
            and element.find("br") is not None
            and any(x.find(".//br") is not None for x in element.getparent() if x is not element)
        )
        if tag in markup.BLOCK_TAGS or role or cell or named & markup.STANZA:
            self._flush(outer)
            context.holder, context.ends = element, "paragraph"
            context.role, context.level = (role, level) if role else (outer.role, outer.level)
            self._blocks += [Block([], 1, RULE)] if tag == "hr" else []
        elif (own_line := bool(css and _OWN_LINE.search(css))) or named & markup.LINE or indent is not None:
            self._end_line(own_line)
            context.ends = "line"
        if named & markup.POEM_TYPES and (tag == "article" or (tag == "section" and not outer.poem)):
            context.poem = self._poems = self._poems + 1
        verse = bool(named & (markup.POEM_TYPES if tag == "body" else markup.VERSE))
        context.in_verse = (outer.in_verse or verse) and tag not in ("header", "cite")
        context.keeps_breaks |= tag == "pre" or bool(css and _KEEPS_BREAKS.search(css))
        if indent and not self._lines[-1].strip():
            self._lines[-1] = "\xa0" * indent
        return context

    def _role(self, element: Any, named: frozenset[str], outer: _Context) -> tuple[str | None, int]:
        """Of a speaker's name or a heading, with its level."""
        tag = element.tag
        if named & markup.SPEAKER or (tag == "td" and "z3998:persona" in named):
            return SPEAKER, 0
        if tag in markup.HEADING_TAGS:
            return HEADING, int(tag[1])
        if tag == "p" and element.getparent().tag == "hgroup":
            return HEADING, 0
        titled = tag in markup.BLOCK_TAGS and named & markup.TITLE and len(markup.all_text(element)) < PARAGRAPH
        opens = self._bold_is_rare and outer.role == VERSE and not outer.poem and not outer.keeps_breaks
        bold = (
            opens and tag in ("b", "strong") and not "".join(self._lines[-2:]).strip() and markup.is_title_line(element)
        )
        return (HEADING, 6) if titled or bold else (None, 0)

    def _write(self, text: str | None, context: _Context) -> None:
        if not text or (not context.keeps_breaks and not self._lines[-1] and not text.strip(" \t\r\n")):
            return
        if context.keeps_breaks:
            first, *rest = text_lines(text.replace("\r\n", "\n"))
            self._lines[-1] += first
            self._lines += rest
        else:
            text = _SPACES.sub(" ", text)
            self._lines[-1] += (
                text.lstrip(" ") if self._lines[-1][-1:] in ("", " ") or self._lines[-1].isspace() else text
            )
        if not text.isspace() and text:
            self._line_ended = False
            if any(map(str.isalpha, text)):
                self._styles = context.styles if self._styles is None else self._styles & context.styles

    def _flush(self, context: _Context) -> None:
        """End the paragraph."""
        lines, styles, labels = self._lines, self._styles or frozenset(), self._labels
        self._lines, self._styles, self._line_ended = [""], None, False
        if not any(map(tidy, lines)):
            if len(lines) > 1 or "\xa0" in lines[0] or (context.ends and context.holder.tag == "p" and not labels):
                self._last_line = None  # a spacer
            self._labels = {0: labels.pop(max(labels))} if labels else {}
        else:
            self._labels = {}
            if context.role == VERSE:
                blocks = text_blocks(lines, labels)
            else:
                blocks = [Block([Line(tidy(" ".join(lines)))], 1, context.role, level=context.level)]
            for block in blocks:
                self._place(block, context, styles, first=block is blocks[0], only=len(blocks) == 1)
        self._blocks += [*self._asides, *(Block([Line(label)], 0, "number") for label in labels.values())]
        self._asides = []

    def _place(self, block: Block, context: _Context, styles: frozenset[str], first: bool, only: bool) -> None:
        holder = context.holder
        block.poem, block.italic = context.poem, "i" in styles
        if first:
            block.gap = WIDE_GAP if block.level else max(self._gap, block.gap if context.keeps_breaks else 1)
        last, self._last_line, self._gap = self._last_line, None, 1
        if block.role == VERSE and context.in_verse:
            # An element for a whole poem holds its notes too.
            block.marked = block.is_stanza or markup.is_spanned(holder) or (not context.poem and block.size < PARAGRAPH)
        if block.role == VERSE and "a" in styles and not block.marked and not self._verbatim:
            block.role = "navigation"
        named, parent = markup.names(holder), holder.getparent()
        in_stanza = parent is not None and bool(markup.names(parent) & markup.STANZA)
        line = (block.is_lone and block.size < PARAGRAPH) or (block.role == VERSE and in_stanza and holder.tag == "div")
        if line and only and not named & markup.STANZA and not (context.poem and holder.tag == "p"):
            looks = "" if in_stanza else " ".join(holder.get(name, "") for name in ("class", "style", "align"))
            self._last_line = None if "center" in looks else ((parent, holder.tag), block)
            if last and last[0] == (parent, holder.tag) and not _SET_APART.search(looks):
                if in_stanza or holder.tag in ("div", "tr", "li", "dd") or named & markup.LINE:
                    last[1].lines += block.lines
                    self._last_line = last
                    return
                self._may_join.add(block)
        self._blocks.append(block)

    def book(self, about: dict[str, Any]) -> Book:
        """Where few paragraphs have line breaks, neighbouring short ones are the verses of a stanza."""
        breaks = sum(len(block.lines) - 1 for block in self._blocks if block.is_stanza)
        prose = self._source.prose
        by_line = not prose and 2 * breaks < len(self._may_join)
        blocks, last = [], None
        for block in self._blocks + self._asides:
            if last and block in self._may_join and (by_line or (block.marked and not prose)):
                last.lines += block.lines
            else:
                blocks.append(block)
                last = block if block.role == VERSE else last
        return Book(blocks, about)
