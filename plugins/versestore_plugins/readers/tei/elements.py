"""Names that the parts of the TEI reader share."""

import re
from functools import cache
from typing import Any

from versestore.plugin import TEI_NAMESPACE

XML = "{http://www.w3.org/XML/1998/namespace}"
OURS = f"{{{TEI_NAMESPACE}}}"
_PLACE = "versestore-place"

DIVISIONS = ("div", *(f"div{level}" for level in range(8)))

_POEM = re.compile(r"poema?|sonn?ett?o?|gedicht|báseň|ode|elegy|ballad|hymn|epigram|song|lied|romance")


def select(element: Any, path: str) -> list[Any]:
    """The elements at a path. Compiled, that is several times quicker than `findall`."""
    found: list[Any] = _compiled(path)(element)
    return found


@cache
def _compiled(path: str) -> Any:
    from lxml import etree

    return etree.XPath(path, regexp=False)


def is_poem(element: Any) -> bool:
    """Whether the markup calls it a poem, or a kind of poem."""
    return element.tag == "poem" or any(_POEM.fullmatch(element.get(name, "").lower()) for name in ("type", "subtype"))


def number_elements(body: Any) -> None:
    """Give each its place, with room for the lines of its text."""
    for at, element in enumerate(body.iter("*")):
        element.set(_PLACE, str(at * 1000))


def place_of(element: Any) -> int | None:
    """None unless the elements were numbered. One that was made since has the place of its parent."""
    place = element.get(_PLACE) or (None if (parent := element.getparent()) is None else parent.get(_PLACE))
    return place and int(place)
