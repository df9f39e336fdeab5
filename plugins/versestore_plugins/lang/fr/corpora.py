"""Makes the files of the French corpus ready to ingest, as they are fetched."""

import json
import re
from typing import Any

from versestore_plugins.lang.postdata import as_json_lines, as_record

# The corpus has a code for each poet, and for these two no name.
_UNNAMED = {"MOL": "Molière", "VOL": "Voltaire"}
_CODE = re.compile(rf"(?<![A-Za-z])({'|'.join(_UNNAMED)})(?![A-Za-z])")


def poems(data: bytes, name: str) -> bytes:
    return as_json_lines(
        as_record(poem, "fr") | {"author": _author(poem, name), "year": poem.get("date")} for poem in json.loads(data)
    )


def _author(poem: dict[str, Any], file: str) -> Any:
    if (name := poem["author"]) and name.strip() not in ("", *_UNNAMED):
        return name
    code = _CODE.search(" ".join(value for value in (file, *poem.values()) if isinstance(value, str)))
    return code and _UNNAMED[code[1]]
