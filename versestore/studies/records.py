"""What a study notes of the store and the result, so that a replay can say whether it found the same."""

import hashlib
import logging

import msgspec
import pyarrow as pa

from versestore import __version__
from versestore.store import Store

log = logging.getLogger(__name__)


class Fingerprint(msgspec.Struct, omit_defaults=True):
    """The version of versestore, and hashes."""

    versestore: str
    result: str
    poems: str | None = None
    annotation: str | None = None


def record_of(store: Store | None, table: pa.Table) -> Fingerprint:
    # Rounded, since the last digits of a sum depend on the machine.
    rows = [
        [round(value, 3) + 0 if isinstance(value, float) else value for value in row.values()]
        for row in table.to_pylist()
    ]
    if store is None:
        return Fingerprint(__version__, _hash(rows))
    poems = store.rows(
        "SELECT text_hash, poems.author, poems.work FROM _poems JOIN poems USING (poem_id) ORDER BY poem_id"
    )
    sources = store.rows("SELECT layer, tagger, version, edited, count(*) FROM sources GROUP BY ALL ORDER BY ALL")
    return Fingerprint(__version__, _hash(rows), _hash(poems), _hash(sources))


def _hash(rows: object) -> str:
    return hashlib.sha256(msgspec.json.encode(rows)).hexdigest()[:16]


def compare(name: str, saved: Fingerprint, found: Fingerprint) -> None:
    """Say whether a replay gave the saved result and, if not, what else differs."""
    if saved.result == found.result:
        log.info("%s gives the same result as when it was saved.", name)
        return
    causes = {
        f"it was saved by versestore {saved.versestore}": saved.versestore != found.versestore,
        "the store has other poems, authors or works": saved.poems not in (None, found.poems),
        "the annotation comes from other taggers or corrections": saved.annotation not in (None, found.annotation),
    }
    why = "; ".join(cause for cause, holds in causes.items() if holds) or "its settings, model or poems have changed"
    log.warning("%s does NOT give the result that was saved: %s.", name, why)
