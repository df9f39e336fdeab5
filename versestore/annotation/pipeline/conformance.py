"""Checks that a tagger keeps the contract that the pipeline relies on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from versestore.annotation.pipeline.chain import default_taggers, in_order, required_layers
from versestore.annotation.pipeline.choices import usable_tagger
from versestore.annotation.pipeline.worker import Step, describe, tag
from versestore.plugin import Context, Tagger
from versestore.plugin.layers import LAYERS
from versestore.runtime.batches import LINE_SCHEMA, pack, unpack
from versestore.runtime.errors import VersestoreError
from versestore.runtime.executor import open_executor

ORDINARY = [
    ["The kettle sings upon the stove,", "The cat is by the door;", "And no one in the house has moved", "Since four."],
    ["Der Regen fällt aufs alte Dach,", "wir geh'n nicht mehr hinaus."],
    ["Vuelve la tarde al río sin ruido,", "a v okně svítí měsíc."],
]
AWKWARD = [["* * *", "1616", "—"], ["ἡ θάλασσα и небо"], ["O"], ['<del> =1+1 \'tis "so" \\ %s {0}', "la " * 300 + "la"]]


def check_tagger(tagger: Tagger | str, lang: str | None = None, options: Mapping[str, str] | None = None) -> pa.Table:
    """Try a tagger, or the installed one of this name, on sample lines. Returns `check`, `passed` and `problem`."""
    tagger = usable_tagger(tagger) if isinstance(tagger, str) else tagger
    lang = lang or (tagger.languages or ("en",))[0]
    rows = [_outcome("declares its name, version and layers", lambda: _declares(tagger, lang))]
    if rows[0]["passed"]:
        step = _step(tagger, lang, tagger.layers(lang), options or {})
        ordinary, awkward = (_with_required_layers(step, poems) for poems in (ORDINARY, AWKWARD))
        checks: dict[str, Callable[[], object]] = {
            "returns aligned rows of the right types": lambda: tag(_fitted(step, ordinary), ordinary),
            "copes with awkward lines": lambda: tag(_fitted(step, awkward), awkward),
            "gives the same result twice": lambda: _repeats(_fitted(step, ordinary), ordinary),
            "treats each poem on its own": lambda: _ignores_neighbours(_fitted(step, ordinary), ordinary),
            "works in another process": lambda: _travels(_fitted(step, ordinary), ordinary),
        }
        rows += [_outcome(name, check) for name, check in checks.items()]
    return pa.Table.from_pylist(rows)


def _outcome(name: str, check: Callable[[], object]) -> dict[str, object]:
    try:
        check()
    except Exception as error:
        return {"check": name, "passed": False, "problem": describe(error)}
    return {"check": name, "passed": True, "problem": ""}


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise VersestoreError(problem)


def _declares(tagger: Tagger, lang: str) -> None:
    _require(isinstance(tagger.name, str) and isinstance(tagger.version, str), "name and version must be strings")
    _require({*tagger.requires, *tagger.provides} <= set(LAYERS), f"layers must be among {', '.join(LAYERS)}")
    _require(not set(tagger.requires) & set(tagger.provides), "requires a layer that it provides")
    _require(tagger.layers(lang), f"provides nothing for {lang}")


def _step(tagger: Tagger, lang: str, layers: Sequence[str], options: Mapping[str, str]) -> Step:
    return Step(tagger, Context(lang, tagger.configure(lang, options)), tuple(layers), required_layers(tagger), 0)


def _fitted(step: Step, lines: pa.Table) -> Step:
    state = step.tagger.fit(lines, step.context) if step.tagger.learns else None
    return replace(step, context=replace(step.context, state=state))


def _with_required_layers(step: Step, poems: list[list[str]]) -> pa.Table:
    rows = [(poem_id, no, 1, text) for poem_id, poem in enumerate(poems, 1) for no, text in enumerate(poem, 1)]
    lines = pa.table(list(zip(*rows, strict=True)), schema=LINE_SCHEMA)
    defaults, needed = default_taggers(step.context.lang), list(step.reads)
    for layer in needed:  # grows as it goes
        _require(layer in defaults, f"Nothing installed gives the layer {layer} for {step.context.lang}.")
        needed += [name for name in required_layers(defaults[layer]) if name not in needed]
    for upstream in in_order({layer: defaults[layer] for layer in needed}):
        layers = [layer for layer in needed if defaults[layer] is upstream]
        lines = tag(_fitted(_step(upstream, step.context.lang, layers, {}), lines), lines)
    return lines.drop_columns([c for layer in needed if layer not in step.reads for c in LAYERS[layer].columns])


def _repeats(step: Step, lines: pa.Table) -> None:
    _require(tag(step, lines).equals(tag(step, lines)), "two calls on the same lines differ")


def _ignores_neighbours(step: Step, lines: pa.Table) -> None:
    poems = [unpack(pack(lines.filter(pc.field("poem_id") == poem_id))) for poem_id in range(1, len(ORDINARY) + 1)]
    alone = pa.concat_tables(tag(step, poem) for poem in poems)
    _require(alone.equals(tag(step, lines)), "a poem's result depends on the rest of its batch")


def _tag_packed(task: tuple[Step, bytes]) -> bytes:
    return pack(tag(task[0], unpack(task[1])))


def _travels(step: Step, lines: pa.Table) -> None:
    with open_executor(1, isolated=True) as executor:
        there = unpack(executor.submit(_tag_packed, (step, pack(lines)), timeout=120)())
    _require(there.equals(tag(step, lines)), "a worker process gives another result")
