"""Turns the JSON in which the POSTDATA project publishes its corpora into JSON Lines, as they are fetched."""

import json

_KEPT_AS_META = ("date", "structure", "url")


def as_json_lines(data: bytes, lang: str) -> bytes:
    """A file is a list of poems, whose `text` is a list of stanzas of lines. Their annotation is left out."""
    rows = []
    for poem in json.loads(data):
        stanzas = (
            "\n".join(filter(None, (" ".join(line["verse"].split()) for line in lines))) for lines in poem["text"]
        )
        record = {
            "lang": lang,
            "author": poem["author"],
            "work": poem.get("work") or poem.get("collection"),
            "title": poem.get("title"),
            "meta": {key: poem[key] for key in _KEPT_AS_META if poem.get(key)},
            "text": "\n\n".join(filter(None, stanzas)),
        }
        rows += [json.dumps(record, ensure_ascii=False) + "\n"] * bool(record["text"])
    return "".join(rows).encode()
