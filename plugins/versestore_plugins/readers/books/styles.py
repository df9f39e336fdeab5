"""Applies what a style sheet says about lines and bold type. No sheet is fetched."""

import re
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from typing import Any

from versestore.plugin import tidy

_TELLING = re.compile(
    r"display\s*:\s*(?:block|inline)|white-space\s*:\s*(?:pre|break)|font-weight\s*:\s*(?:bold|[7-9]00)"
)
_UNBROKEN = "[not(following-sibling::*[1][self::br]) or preceding-sibling::*[1][not(self::br)]]"
"""Most books have a break between their lines as well, and those lines need no rule."""
MOST_RULES = 500


def apply_styles(root: Any, css: str) -> None:
    """Copy those declarations into each element's `style`, and make a `b` of each bold `span`."""
    for select, declarations in _rules(css) if _TELLING.search(css) else ():
        for element in select(root):
            element.set("style", tidy(f"{declarations};{inline}") if (inline := element.get("style")) else declarations)
    for span in root.xpath(".//span[contains(@style, 'font-weight')]"):
        if re.search(r"font-weight\s*:\s*(?:bold|[7-9]00)", span.get("style", "")):
            span.tag = "b"


@lru_cache(4)
def _rules(css: str) -> list[tuple[Any, str]]:
    """The strongest first, so that it comes last in an element's style."""
    import tinycss2
    from cssselect import HTMLTranslator, SelectorError, parse
    from lxml.etree import XPath, XPathError

    rules = []
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (found := _TELLING.findall(tinycss2.serialize(rule.content))):
            for selector in tinycss2.serialize(rule.prelude).split(","):
                # An EPUB's namespaces are plain attribute names here.
                with suppress(SelectorError, XPathError, RecursionError):
                    plain = selector.replace("epub|", "epub\\:")
                    path = HTMLTranslator().css_to_xpath(plain) + _UNBROKEN * all("display" in x for x in found)
                    rules.append((parse(plain)[0].specificity(), XPath(path), tidy(";".join(found))))
    return [rule[1:] for rule in sorted(rules[:MOST_RULES], key=itemgetter(0))][::-1]
