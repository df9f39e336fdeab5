"""Names that the parts of the TEI reader share."""

import re
from typing import Any

from versestore.plugin import TEI_NAMESPACE

XML = "{http://www.w3.org/XML/1998/namespace}"
OURS = f"{{{TEI_NAMESPACE}}}"

DIVISIONS = ("div", *(f"div{level}" for level in range(8)))

_POEM = re.compile(r"poema?|sonn?ett?o?|gedicht|báseň|ode|elegy|ballad|hymn|epigram|song|lied|romance")


def is_poem(element: Any) -> bool:
    """Whether the markup calls it a poem, or a kind of poem."""
    return element.tag == "poem" or any(_POEM.fullmatch(element.get(name, "").lower()) for name in ("type", "subtype"))
