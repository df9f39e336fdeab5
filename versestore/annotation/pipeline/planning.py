"""Compares what a store holds with what its chains should give, and lists the work that is left."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile

from versestore.annotation.pipeline.chain import Chain
from versestore.annotation.pipeline.worker import Step
from versestore.plugin.layers import Layer
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import CORPUS_RUN, EDITED_RUN, layers_of


@dataclass(frozen=True)
class Held:
    gaps: bool
    stale: bool
    chosen: bool


@dataclass
class Work:
    """What a set of poems in the same state needs."""

    lang: str
    poems: list[tuple[int, int]]
    """Each poem's id and number of lines."""
    switches: list[tuple[str, int]] = field(default_factory=list)
    """A layer, and a run that holds it already and only has to be put into use."""
    steps: list[Step] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """Layers that nothing installed can give."""

    @property
    def poem_ids(self) -> list[int]:
        return [poem_id for poem_id, _ in self.poems]

    @property
    def line_count(self) -> int:
        return sum(count for _, count in self.poems)

    @property
    def next_steps(self) -> tuple[Step, ...]:
        """The steps that can share a batch now. An isolated tagger runs alone, so that a crash is pinned on it."""
        steps = tuple(takewhile(lambda step: step.run_id is not None, self.steps))
        return tuple(takewhile(lambda step: not step.tagger.isolated, steps)) or steps[:1]

    def steps_for(self, layers: Iterable[str]) -> tuple[Step, ...]:
        """The steps that must run before these layers are up to date."""
        wanted, found = set(layers), []
        for step in reversed(self.steps):
            if wanted.intersection(step.layers):
                wanted.update(step.reads)
                found.append(step)
        return tuple(reversed(found))


def plan(store: Store, chain_of: Callable[[str, str], Chain], poems: str) -> list[Work]:
    """The work for the poems that meet a SQL condition on `poem_id`."""
    # Each result is packed into one number, so that poems in the same state group cheaply.
    declared = layers_of(store)
    layers = list(declared)
    groups = store.rows(f"""
        WITH held AS (
            SELECT poem_id, list_sort(list(
                (run_id::BIGINT * {len(layers)} + list_position({layers}, layer) - 1) * 8
                + gaps::INT * 4 + stale::INT * 2 + chosen::INT
            )) AS results
            FROM _results WHERE run_id != {EDITED_RUN} AND layer IN {layers} AND {poems} GROUP BY poem_id
        ), failed AS (
            SELECT poem_id, list_sort(list(tagger)) AS taggers FROM _failures GROUP BY poem_id
        )
        SELECT corpus, lang, kind, results, taggers, list_sort(list((poem_id, line_count))) AS members
        FROM _poems LEFT JOIN held USING (poem_id) LEFT JOIN failed USING (poem_id)
        WHERE {poems} GROUP BY ALL ORDER BY min(poem_id)
    """)
    works = []
    for corpus, lang, kind, results, failed, members in groups:
        held = {}
        for code in results or ():
            run_id, position = divmod(code // 8, len(layers))
            held[layers[position], run_id] = Held(bool(code & 4), bool(code & 2), bool(code & 1))
        wanted = {name: layer for name, layer in declared.items() if layer.in_prose or kind == "verse"}
        works.append(_work(Work(lang, members), chain_of(corpus, lang), held, wanted, failed or []))
    return works


def _work(
    work: Work, chain: Chain, held: dict[tuple[str, int], Held], wanted: dict[str, Layer], failed: list[str]
) -> Work:
    tagged = {layer for step in chain.steps for layer in step.layers}
    from_corpus = {
        layer
        for (layer, run_id), result in held.items()
        if run_id == CORPUS_RUN and (layer not in tagged or not (result.gaps or layer in chain.over_corpus))
    }
    work.switches += [
        (name, CORPUS_RUN) for name in wanted if name in from_corpus and not held[name, CORPUS_RUN].chosen
    ]
    present = from_corpus | {layer for (layer, _), result in held.items() if result.chosen}
    changing: set[str] = set()
    for step in chain.steps:
        layers = [layer for layer in step.layers if layer in wanted and layer not in from_corpus]
        if not layers or step.tagger.name in failed:
            continue
        if unmet := set(step.reads) - present:
            if step.tagger.name in chain.chosen and not failed:
                raise VersestoreError(
                    f"The tagger {step.tagger.name} requires the layer {min(unmet)}, "
                    f"and nothing installed gives it for these poems in {work.lang}."
                )
            continue
        todo = []
        for layer in layers:
            result = held.get((layer, step.run_id or -1))
            siblings = step.layers if layer in step.tagger.adapts_to else ()
            if not result or result.stale or changing & {*step.reads, *step.tagger.adapts_to} - {*siblings}:
                todo.append(layer)
                changing.add(layer)
            elif not result.chosen:
                work.switches.append((layer, step.run_id or -1))
        if todo:
            settled = [layer for layer in step.tagger.adapts_to if layer in present and layer not in todo]
            work.steps.append(replace(step, layers=tuple(todo), reads=(*step.reads, *settled)))
        present |= set(layers)
    work.missing = [] if failed else [name for name, layer in wanted.items() if layer.expected and name not in present]
    return work
