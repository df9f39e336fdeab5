"""Which taggers made the annotation that a model reads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from versestore.store import Store
from versestore.store.results import among

CORPUS = "corpus"


class Source(NamedTuple):
    """What made a layer. For a corpus's own annotation, `model` is the corpus."""

    tagger: str
    version: str | None
    model: str | None
    settings: str | None

    def __str__(self) -> str:
        if self.tagger == CORPUS:
            return f"the corpus {self.model}"
        details = [self.model, self.settings if json.loads(self.settings or "{}") else None]
        text = ", ".join(filter(None, details))
        return f"{self.tagger} {self.version or ''}".strip() + (f" ({text})" if text else "")


def sources_of(store: Store, poem_ids: Iterable[int], layers: Sequence[str]) -> dict[str, dict[Source, list[int]]]:
    """For each layer, the poems that have it, up to date, from each source."""
    found: dict[str, dict[Source, list[int]]] = {layer: {} for layer in layers}
    for layer, *source, poems in store.rows(f"""
        SELECT layer, runs.tagger, runs.version, if(run_id = 0, corpus, runs.model), settings, list(poem_id)
        FROM sources JOIN runs USING (run_id) JOIN _poems USING (poem_id)
        WHERE {among(poem_ids)} AND NOT stale GROUP BY ALL ORDER BY ALL
    """):
        if layer in found:
            found[layer][Source(*source)] = poems
    return found


@contextmanager
def annotated(store: Store, poem_ids: Iterable[int], afresh: bool) -> Iterator[Store]:
    """The store itself, or a copy of these poems annotated from bare text."""
    if afresh:
        from versestore.annotation.pipeline.scratch import retagged  # the taggers take long to import

        with retagged(store, poem_ids) as scratch:
            yield scratch
    else:
        yield store
