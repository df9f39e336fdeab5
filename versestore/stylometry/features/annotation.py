"""Checks that poems have the layers that families read. Without one, a poem would seem to have none of a feature."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from versestore.errors import VersestoreError
from versestore.layers import LAYERS
from versestore.registry import registry
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.features.families import Choice

log = logging.getLogger(__name__)


def check_annotated(store: Store, poem_ids: Iterable[int], choices: Sequence[Choice]) -> None:
    """Refuse poems that lack a layer which `annotate` could give them, and mention the layers that it could not."""
    readers = {layer: f"the family {family.name}" for family, _ in reversed(choices) for layer in family.layers}
    check_layers(store, poem_ids, readers)


def check_layers(store: Store, poem_ids: Iterable[int], readers: Mapping[str, str]) -> None:
    """The same for any layers, each with the name of what reads it."""
    if not readers:
        return
    missing = store.rows(f"""
        SELECT layer, lang, kind, count(*), min(source_id)
        FROM (SELECT poem_id, lang, kind, source_id, unnest({list(readers)}) AS layer
              FROM _poems WHERE {among(poem_ids)})
        ANTI JOIN (FROM _results WHERE active) USING (poem_id, layer) GROUP BY ALL ORDER BY ALL
    """)
    for layer, lang, kind, count, example in missing:
        if kind == "prose" and not LAYERS[layer].in_prose:
            continue
        if any(tagger.priority > 0 and layer in tagger.layers(lang) for tagger in registry().items["tagger"].values()):
            poems = f"{count} poems, such as {example}, lack" if count > 1 else f"The poem {example} lacks"
            raise VersestoreError(
                f"{poems} the {layer} layer, which {readers[layer]} reads. Run `versestore annotate` first."
            )
        log.warning("No tagger gives the language %s a %s layer, so %s has less to count.", lang, layer, readers[layer])
