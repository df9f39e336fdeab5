"""Makes the files of the English corpora ready to ingest, as they are fetched."""

import json
import re
from contextlib import suppress

# What is left of an em space, and two letters that an editor saved as ISO 2022 escapes.
_DAMAGE = {"\udc80\udc83": "\u2003", "\x1b$(C(+\x1b(B": "Œ", "\x1bN|": "ü", "¨i": "ï"}
# UTF-8 that was read in a code page and saved again.
_TWICE_ENCODED = {"cp1252": r"[ÂÃÅ][^ -~]|â[^ -~]{2}|â– ", "mac_roman": r"[√≈¬][^ -~]|‚Ä[^ -~]"}


def mend_rhymedata(data: bytes, name: str) -> bytes:
    """Its files are UTF-8 with stray Mac Roman bytes, and passages that were encoded twice."""
    text = data.decode("utf-8", "surrogateescape")
    for damaged, whole in _DAMAGE.items():
        text = text.replace(damaged, whole)
    for encoding, pattern in _TWICE_ENCODED.items():
        for damaged in set(re.findall(pattern, text)):
            with suppress(UnicodeError):
                text = text.replace(damaged, damaged.replace(" ", "\xa0").encode(encoding).decode())
    text = re.sub("[\udc80-\udcff]", lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("mac_roman"), text)
    return re.sub(r"\r\n?", "\n", text).encode()


def scenes(data: bytes, name: str) -> bytes:
    """The file numbers each play's scenes alike, and calls the author of the disputed play "target"."""
    records = (
        {
            "id": f"{scene['play']} {scene['id']}",
            "lang": "en",
            "author": None if scene["author"] == "target" else scene["author"],
            "work": scene["play"],
            "title": scene["id"],
            "meta": dict(zip(("act", "scene"), scene["id"].split("."), strict=False)),
            "text": "\n".join(line["text"] for line in scene["lines"]),
        }
        for scene in json.loads(data)
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
