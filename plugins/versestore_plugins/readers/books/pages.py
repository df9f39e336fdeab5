"""Cuts HTML into blocks. Nothing that a page points to is ever loaded, and no script runs."""

import re
from dataclasses import dataclass, replace
from typing import Any

from versestore.plugin import VersestoreError, tidy
from versestore_plugins.readers.books import markup
from versestore_plugins.readers.books.blocks import HEADING, RULE, SPEAKER, VERSE, WIDE_GAP, Block, Book, Line
from versestore_plugins.readers.books.plain import PARAGRAPH, text_blocks, text_lines

_SPACES = re.compile(r"[ \t\r\n\f]+")
_OUTER_TAGS = re.compile(r"\A\s*<\?xml[^>]*>|</(?:body|html)\s*>", re.IGNORECASE)
_KEEPS_BREAKS = re.compile(r"white-space\s*:\s*pre")
_SET_APART = re.compile(
    r"text-align\s*:\s*(?:center|right)|margin-top\s*:\s*(?:[1-9]|0?\.[5-9])|center|stanza|first|break|space"
)


def parse_html(text: str) -> Any:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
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

    def __init__(self, verbatim: bool = False) -> None:
        self._verbatim = verbatim
        self._blocks: list[Block] = []
        self._may_join: set[Block] = set()
        self._lines, self._labels = [""], dict[int, str]()
        self._asides: list[Block] = []
        self._styles: frozenset[str] | None = None
        self._gap, self._poems = 1, 0
        self._line_ended = self._css_keeps_breaks = False
        self._last_line: tuple[Any, Block] | None = None

    def skip(self, element: Any, reason: str) -> None:
        self._asides.append(Block([Line(markup.all_text(element))], 0, reason))

    def add(self, root: Any, gap: int = 1) -> None:
        from lxml import etree

        self._gap = gap
        self._css_keeps_breaks = any(_KEEPS_BREAKS.search(style.text or "") for style in root.iter("style"))
        etree.strip_elements(root, *markup.NOT_TEXT, with_tail=False)
        main = next(iter(root.xpath("//*[@id='mw-content-text']") or root.xpath("//main|//*[@role='main']")), None)
        beside = (
            set()
            if main is None
            else {
                x for y in (main, *main.iterancestors()) for x in (*y.itersiblings(), *y.itersiblings(preceding=True))
            }
        )
        contexts, walk = [_Context(root)], etree.iterwalk(root, ("start", "end"))
        for event, element in walk:
            if event == "end":
                context = contexts.pop()
                if context.ends == "paragraph":
                    self._flush(context)
                elif context.ends == "line" and self._lines[-1].strip():
                    self._lines.append("")
                    self._line_ended = True
                self._write(element.tail, contexts[-1])
                continue
            named = markup.names(element)
            furniture = element in beside and element.tag not in ("h1", "main") and not named & markup.VERSE
            reason = markup.reason_to_skip(element, named) or ("navigation" if furniture else None)
            if self._take_number(element, named) or (reason and not self._verbatim):
                if element.tag in markup.BLOCK_TAGS:
                    self._flush(contexts[-1])
                if reason:
                    self.skip(element, reason)
                contexts.append(_Context())
                walk.skip_subtree()
            else:
                contexts.append(self._enter(element, named, contexts[-1]))
                self._write(element.text, contexts[-1])
        self._flush(contexts[0])

    def _take_number(self, element: Any, named: frozenset[str]) -> bool:
        cell = element.tag == "td" and len(element.getparent()) > 1 and len(element) < 2
        if (cell or named & markup.LINE_NUMBER) and (number := markup.all_text(element).strip()).isdecimal():
            if cell or len(self._lines) - 1 in self._labels:
                self.skip(element, "number")
            else:
                self._labels[len(self._lines) - 1] = number
            return True
        return False

    def _enter(self, element: Any, named: frozenset[str], outer: _Context) -> _Context:
        tag, context = element.tag, replace(outer, ends="")
        if tag == "br":
            self._lines += [] if self._line_ended else [""]
            self._line_ended = False
        elif tag == "img" and len(alt := element.get("alt", "").strip("\"“‘' ")) == 1:
            self._write(alt, outer)  # an ornamented initial
        elif tag in ("td", "th") and self._lines[-1].strip():
            self._lines[-1] += "\t"
        style = {"em": "i", "i": "i", "strong": "b", "b": "b", "a": "a" if element.get("href") else ""}.get(tag)
        context.styles |= {style} if style else set()
        speaker = bool(named & markup.SPEAKER) or (tag == "td" and "z3998:persona" in named)
        if (
            tag in markup.BLOCK_TAGS
            or speaker
            or named & markup.STANZA
            or (tag in ("td", "cite") and (named & markup.VERSE or element.getparent().tag == "blockquote"))
        ):
            self._flush(outer)
            context.holder, context.ends = element, "paragraph"
            if speaker and not self._verbatim:
                context.role = SPEAKER
            elif re.fullmatch("h[1-6]", tag):
                context.role, context.level = HEADING, int(tag[1])
            elif element.getparent().tag == "hgroup" and tag == "p":
                context.role, context.level = HEADING, 0
            elif named & markup.TITLE and len(markup.all_text(element)) < PARAGRAPH:
                context.role, context.level = HEADING, 6
            elif tag == "hr":
                self._blocks.append(Block([], 1, RULE))
        elif named & markup.LINE or markup.indent(named) is not None:
            context.ends = "line"
        if named & markup.POEM_TYPES and (tag == "article" or (tag == "section" and not outer.poem)):
            context.poem = self._poems = self._poems + 1
        context.in_verse = tag not in ("header", "cite") and (
            outer.in_verse or bool((named & markup.VERSE and tag != "body") or named & markup.POEM_TYPES)
        )
        keeps = _KEEPS_BREAKS.search(element.get("style", "")) or (
            self._css_keeps_breaks
            and named & markup.VERSE
            and element.find(".//br") is None
            and element.find(".//div") is None
        )
        context.keeps_breaks = outer.keeps_breaks or tag == "pre" or bool(keeps)
        if not self._lines[-1].strip() and (indent := markup.indent(named)):
            self._lines[-1] = "\xa0" * indent
        return context

    def _write(self, text: str | None, context: _Context) -> None:
        if not text:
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
            self._labels = {0: labels[max(labels)]} if labels else {}
        else:
            self._labels = {}
            if context.role == VERSE:
                blocks = text_blocks(lines, labels)
            else:
                self._asides += [Block([Line(label)], 0, "number") for label in labels.values()]
                blocks = [Block([Line(tidy(" ".join(lines)))], 1, context.role, level=context.level)]
            for block in blocks:
                self._place(block, context, styles, first=block is blocks[0], only=len(blocks) == 1)
        self._blocks += self._asides
        self._asides = []

    def _place(self, block: Block, context: _Context, styles: frozenset[str], first: bool, only: bool) -> None:
        holder = context.holder
        named, parent = markup.names(holder), holder.getparent()
        block.poem, block.italic = context.poem, "i" in styles
        if first:
            block.gap = WIDE_GAP if block.level else max(self._gap, block.gap if context.keeps_breaks else 1)
        self._gap = 1
        short = block.is_lone and block.size < PARAGRAPH and only
        spanned = (
            any(child.tag == "span" and not (child.tail or "").strip() for child in holder[:1])
            and not (holder.text or "").strip()
        )
        block.marked = (
            block.role == VERSE
            and context.in_verse
            and (block.is_stanza or spanned or (not context.poem and block.size < PARAGRAPH))
        )
        if block.role == VERSE and "a" in styles and not block.marked and not self._verbatim:
            block.role = "navigation"
        in_stanza = parent is not None and bool(markup.names(parent) & markup.STANZA)
        apart = not in_stanza and _SET_APART.search(
            " ".join([holder.get("class", ""), holder.get("style", ""), holder.get("align", "")])
        )
        last, self._last_line = self._last_line, None
        if (
            block.role == VERSE
            and (short or (only and in_stanza and holder.tag == "div"))
            and "b" not in styles
            and not named & markup.STANZA
            and not (context.poem and holder.tag == "p")
        ):
            self._last_line = None if apart and "center" in apart[0] else (parent, block)
            if last and last[0] is parent and not apart:
                if in_stanza or holder.tag in ("div", "tr", "li", "dd") or named & markup.LINE:
                    last[1].lines += block.lines
                    self._last_line = last
                    return
                self._may_join.add(block)
        self._blocks.append(block)

    def book(self, about: dict[str, Any], prose: bool) -> Book:
        """Where few paragraphs have line breaks, neighbouring short ones are the verses of a stanza."""
        breaks = sum(len(block.lines) - 1 for block in self._blocks if block.is_stanza)
        by_line = not prose and 2 * breaks < len(self._may_join)
        blocks, last = [], None
        for block in self._blocks + self._asides:
            if last and block in self._may_join and (by_line or (block.marked and not prose)):
                last.lines += block.lines
            else:
                blocks.append(block)
                last = block if block.role == VERSE else last
        return Book(blocks, about)
