"""Turns the JSON in which the POSTDATA project publishes its corpora into JSON Lines, as they are fetched."""

import json
from collections.abc import Iterable
from typing import Any

_KEPT_AS_META = ("date", "structure", "url")


def as_record(poem: dict[str, Any], lang: str) -> dict[str, Any]:
    """A file is a list of poems, whose `text` is a list of stanzas of lines. Their annotation is left out."""
    stanzas = ("\n".join(filter(None, (" ".join(line["verse"].split()) for line in lines))) for lines in poem["text"])
    return {
        "lang": lang,
        "author": poem["author"],
        "work": poem.get("work") or poem.get("collection"),
        "title": poem.get("title"),
        "meta": {key: poem[key] for key in _KEPT_AS_META if poem.get(key)},
        "text": "\n\n".join(filter(None, stanzas)),
    }


def as_json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records if record["text"]).encode()
