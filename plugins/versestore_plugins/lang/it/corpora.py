"""Makes the files of the Italian corpus ready to ingest, as they are fetched."""

import json
import logging
from collections import defaultdict

from versestore_plugins.lang.postdata import as_json_lines, as_record

SAMPLED_POEMS, SAMPLED_CHARACTERS = 20, 1000

log = logging.getLogger("versestore.fetch")


def poems(data: bytes, name: str) -> bytes:
    """An anonymous work has its title for an author, and some works are in Latin, Occitan or Milanese."""
    from py3langid import classify

    records, works = [as_record(poem, "it") for poem in json.loads(data)], defaultdict(list)
    for record in records:
        works[record["author"] or "", record["work"] or ""].append(record)
    for (author, work), of_work in works.items():
        sample = of_work[:: -(-len(of_work) // SAMPLED_POEMS)]
        lang = classify("\n".join(record["text"][:SAMPLED_CHARACTERS] for record in sample))[0]
        # A sonnet or two tell too little.
        if lang != "la" and sum(len(record["text"]) for record in of_work) < 2 * SAMPLED_CHARACTERS:
            lang = "it"
        if lang not in ("it", "la"):
            log.info("Left out, as it is not in Italian: %s, %s.", author, work)
        for record in of_work:
            record |= {"lang": lang} | ({"author": "unknown"} if _is_title(author, work) else {})
    return as_json_lines(record for record in records if record["lang"] in ("it", "la"))


def _is_title(author: str, work: str) -> bool:
    return author.isupper() or "\n" in author.strip() or bool(work and author.casefold().startswith(work.casefold()))
