"""Markdown, with Pandoc's line blocks, fenced divisions and notes."""

import re
import tomllib
from collections.abc import Iterable
from typing import Any

from versestore.plugin import Poem, Source, VersestoreError
from versestore_plugins.readers.books import BookReader, read_book
from versestore_plugins.readers.books.pages import Pages, parse_html
from versestore_plugins.readers.fields import field_of

_FRONT_MATTER = re.compile(
    r"\A(?:---[ \t]*\n(?=\s*[\w-]+:)(?P<yaml>(?:(?:[\w-]+:.*|[ \t]+\S.*|[-#] .*|)\n)+?)(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\n(?P<toml>(?s:.*?)\n)\+\+\+)[ \t]*(?:\n|\Z)"
)
_TAGS = (
    "[abiusp]|[bh]r|em|strong|span|div|su[pb]|small|big|center|font|pre|blockquote|cite|del|ins|img|table|t[rdh]"
    "|tbody|thead|h[1-6]|section|article|aside|figure|figcaption|details|summary|style|script|[uo]l|li"
)
# What a poet or an editor types, and Markdown would take for something else.
_AS_TYPED = [
    (
        re.compile(rf"(?i)(?<!\\)<(?!!--|https?:|/?(?:{_TAGS})(?:\s+[\w-]+=[^<>]*)?\s*/?>)(?=[/\w?!])"),
        "&lt;",
    ),
    (re.compile(r"(?<=[^\W_])\*+(?=[^\W_])"), lambda stars: "\\*" * len(stars[0])),
    (re.compile(r"(?m)(\S[ \t]*\n.*\S.*\n)(?=(?:-{3,}|={3,})[ \t]*$)"), "\\1\n"),  # a rule under a stanza
]
_LINE_BLOCK = re.compile(r"(?m)^\|(?:[ \xa0\t].*(?<!\|)(?:\n +\S.*)*)?$")
_FENCE = re.compile(r"(?m)^:{3,}[ \t]*(?:\{?\.?([\w-]+)[^\n]*)?$")


class MarkdownReader(BookReader):
    """Every line break is kept, with or without the spaces that Markdown asks for."""

    name = "markdown"
    suffixes = (".md", ".markdown")

    def read(self, source: Source) -> Iterable[Poem]:
        from markdown_it import MarkdownIt
        from mdit_py_plugins.footnote import footnote_plugin

        text, about = source.text(), dict[str, Any]()
        if front := _FRONT_MATTER.match(text):
            text = text[front.end() :]
            for name, value in _front_matter(front).items():
                field = field_of(str(name)) or str(name)
                people = (
                    x.get("name", "") if isinstance(x, dict) else x
                    for x in (value if isinstance(value, list) else [value])
                )
                about[field] = (" & " if field == "author" else "; ").join(
                    str(x) for x in people if x and not isinstance(x, list | dict)
                )
        for pattern, replacement in _AS_TYPED:
            text = pattern.sub(replacement, text)  # type: ignore[call-overload]
        text = _LINE_BLOCK.sub(lambda line: re.sub(r"\n +", " ", line[0][1:]), text)
        text = _FENCE.sub(lambda fence: f'\n<div class="{fence[1]}">\n' if fence[1] else "\n</div>\n", text)
        # A verse may start with a dash or a number, or be indented, and is no list, link target or code for that.
        # Old e-texts open quotations with `, and the lines between two of those would be run together.
        ignored = ["list", "code", "reference", "backticks"]
        markdown = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 100}).disable(ignored)
        markdown.use(footnote_plugin, move_to_end=False, always_match_refs=True)
        for rule, html in {
            "footnote_ref": "",
            "footnote_reference_open": "<aside>",
            "footnote_reference_close": "</aside>",
        }.items():
            markdown.add_render_rule(rule, lambda *_, html=html: html)
        markdown.disable("footnote_inline")
        pages = Pages(source)
        page = markdown.render(re.sub(r"\^\[([^][]*)\]", r'<span class="note">\1</span>', text))
        pages.add(parse_html(re.sub(r"<br ?/?><br />\n", "<br />", page)))  # a break that was typed and added too
        return read_book(pages.book(about), source)


def _front_matter(found: re.Match[str]) -> dict[Any, Any]:
    import yaml

    try:
        if found["toml"]:
            return tomllib.loads(found["toml"])
        # People leave a title with a colon in it unquoted.
        quoted = re.sub(r"(?m)^([\w-]+): +([^\s\"'\[{|>].*)", lambda x: f"{x[1]}: |-\n  {x[2].strip()}", found["yaml"])
        return dict(yaml.load(quoted, yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise VersestoreError(f"its front matter is faulty: {' '.join(str(error).split())}") from None
