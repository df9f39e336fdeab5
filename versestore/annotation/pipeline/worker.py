"""Runs taggers on one batch. This is all that a worker does; it never sees the store."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from versestore.annotation.pipeline.checks import checked_layer
from versestore.plugin import Context, Tagger, poem_offsets
from versestore.plugin.column_check import completed
from versestore.plugin.layers import LAYERS, Layer
from versestore.plugin.registry import registry
from versestore.runtime.batches import LINE_SCHEMA, pack, unpack
from versestore.runtime.errors import VersestoreError

KEYS = ["poem_id", "line_no"]


@dataclass(frozen=True)
class Step:
    """A tagger, and the layers wanted from it."""

    tagger: Tagger
    context: Context
    layers: tuple[str, ...]
    reads: tuple[str, ...]
    run_id: int | None
    """None while a tagger that learns has yet to be fitted."""
    declared: Mapping[str, Layer] = field(default_factory=lambda: dict(LAYERS), compare=False)
    """The declarations travel with it, so that a worker need not load every plugin."""


@dataclass
class Tagged:
    """What came of a batch."""

    layers: list[tuple[str, int, bytes]] = field(default_factory=list)
    """The name, run and packed rows of each layer, in the order in which they were made."""
    failures: list[tuple[int, str, str]] = field(default_factory=list)
    """A poem, the tagger that failed on it, and why."""


Task = tuple[tuple[Step, ...], bytes]
"""Steps, and the packed lines of a batch."""


def warm_up(_: None) -> None:
    """Load what every batch needs: the plugins, and pandas, which Arrow imports for its first array."""
    registry()
    pa.array([0])


def tag_batch(task: Task) -> Tagged:
    tagged = Tagged()
    for step, lines in _in_turn(task, tagged):
        assert step.run_id is not None
        for name in step.layers if len(lines) else ():
            tagged.layers.append((name, step.run_id, pack(lines.select([*KEYS, *step.declared[name].columns]))))
    return tagged


def tagged_lines(task: Task) -> bytes:
    """The lines with all their layers, of the poems on which no step failed."""
    *_, (_, lines) = _in_turn(task, Tagged())
    return pack(lines)


def _in_turn(task: Task, tagged: Tagged) -> Iterator[tuple[Step, pa.Table]]:
    """Run the steps in order, each on the output of those before. A poem on which one fails goes no further."""
    steps, packed = task
    lines = unpack(packed)
    for step in steps:
        parts = _tag_isolating_failures(step, lines, tagged) if len(lines) else []
        lines = pa.concat_tables(parts).combine_chunks() if parts else lines[:0]
        yield step, lines


def tag(step: Step, lines: pa.Table) -> pa.Table:
    """The lines with the step's layers added."""
    readable = [column for name in step.reads for column in step.declared[name].columns]
    output = step.tagger.tag(lines.select(LINE_SCHEMA.names + readable), step.context)
    for name in step.layers:
        columns = checked_layer(output, lines, step.declared[name])
        for column in columns.column_names:
            lines = lines.append_column(column, columns[column])
        lines = completed(lines, step.declared[name], step.context.lang)
    return lines


def _tag_isolating_failures(step: Step, lines: pa.Table, tagged: Tagged) -> list[pa.Table]:
    try:
        return [tag(step, lines)]
    except (Exception, SystemExit) as error:
        offsets = poem_offsets(lines)
        if len(offsets) == 2:
            tagged.failures.append((pc.min(lines["poem_id"]).as_py(), step.tagger.name, describe(error)))
            return []
    middle = int(offsets[len(offsets) // 2])
    # Packing leaves each half with offsets from zero, as any other batch has.
    halves = (unpack(pack(half)) for half in (lines[:middle], lines[middle:]))
    return [part for half in halves for part in _tag_isolating_failures(step, half, tagged)]


def fit(task: tuple[Step, bytes]) -> bytes:
    """What a tagger learns from a sample of the store."""
    step, packed = task
    try:
        return bytes(step.tagger.fit(unpack(packed), step.context))
    except (Exception, SystemExit) as error:
        raise VersestoreError(describe(error)) from None


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, VersestoreError) else f"raised {type(error).__name__}: {error}"
