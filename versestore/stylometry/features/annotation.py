"""Checks that poems have the layers that families read. Without one, a poem would seem to have none of a feature."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from versestore.plugin.layers import LAYERS
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import among, layers_of
from versestore.stylometry.features.families import Choice

log = logging.getLogger(__name__)


def readers_of(choices: Sequence[Choice]) -> dict[str, str]:
    """The layers that these families read, each with the name of one that does."""
    readers = {layer: f"the family {family.name}" for family, _ in reversed(choices) for layer in family.layers}
    return {layer: readers[layer] for layer in (*LAYERS, *readers) if layer in readers}


def can_tag(layer: str, lang: str, kind: str) -> bool:
    """Whether `annotate` gives this layer to such texts."""
    taggers = registry().items["tagger"].values()
    possible = layer in LAYERS and (kind != "prose" or LAYERS[layer].in_prose)
    return possible and any(tagger.priority > 0 and layer in tagger.layers(lang) for tagger in taggers)


def check_layers(store: Store, poem_ids: Iterable[int], readers: Mapping[str, str], *, strict: bool = False) -> None:
    """Refuse poems that lack a layer which `annotate` could give them, and mention the layers that it could not.

    A model needs more, and with `strict` every poem must have every layer, up to date.
    """
    if not readers:
        return
    missing = store.rows(f"""
        SELECT layer, lang, kind, count(*), min(source_id)
        FROM (SELECT poem_id, lang, kind, source_id, unnest({list(readers)}) AS layer
              FROM _poems WHERE {among(poem_ids)})
        ANTI JOIN (FROM {"sources WHERE NOT stale" if strict else "_results WHERE active"}) USING (poem_id, layer)
        GROUP BY ALL ORDER BY ALL
    """)
    declared = {**LAYERS, **layers_of(store)}
    for layer, lang, kind, count, example in missing:
        if can_tag(layer, lang, kind):
            poems = f"{count:,} poems, such as {example}" if count > 1 else f"the poem {example}"
            raise VersestoreError(
                f"The {layer} layer, which {readers[layer]} reads, is missing or out of date for {poems}. "
                "Run `versestore annotate` first."
            )
        problem = f"No tagger gives {lang} {kind} a {layer} layer, which {readers[layer]} reads."
        applies = layer not in declared or kind != "prose" or declared[layer].in_prose
        taggers = [name for name, tagger in registry().items["tagger"].items() if layer in tagger.layers(lang)]
        if applies and (layer not in LAYERS or (taggers and not declared[layer].expected)):
            remedy = (
                f"Run `versestore annotate --tagger {taggers[0]}`" if taggers else "Install its plugin, and annotate"
            )
            raise VersestoreError(
                f"The {layer} layer, which {readers[layer]} reads, is missing for {example}. {remedy}."
            )
        if strict:
            raise VersestoreError(f"{problem} Choose other features.")
        if applies:
            log.warning("%s", problem)
