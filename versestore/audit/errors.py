"""Sorts wrong values into kinds, to show which are the commonest."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

import pyarrow as pa

from versestore.store.fields import Field

_ERRORS = pa.schema(
    [("layer", pa.string()), ("error", pa.string()), ("count", pa.int64()), ("share", pa.float64())]
    + [("source_id", pa.string()), ("line_no", pa.int32())]
    + [(name, pa.string()) for name in ("example", "value", "correction")]
)


@dataclass(frozen=True, slots=True)
class Mistake:
    """A wrong value, and the right one if it is known."""

    field: Field
    source_id: str
    line_no: int
    example: str
    """The line or the word."""
    value: str
    truth: str | None
    count: int = 1

    @property
    def kind(self) -> str:
        value, truth = self.value, self.truth
        if truth is None:
            return "no agreed correction"
        if self.field.notation == "group":
            missed, false = set(truth.split()) - set(value.split()), set(value.split()) - set(truth.split())
            how = "the wrong line's" if missed and false else "missed" if missed else "false"
            return f"{how} {self.field.name}"
        if not value and not self.field.declared.allows_none:
            return "no value"
        if self.field.notation == "digits":
            return _digits_kind(value, truth)
        if self.field.notation in ("tokens", "phonemes"):
            given, real = value.split(), truth.split()
            changes = [change for change in SequenceMatcher(None, given, real).get_opcodes() if change[0] != "equal"]
            for _, start, end, first, last in changes[:1]:
                value, truth = " ".join(given[start:end]), " ".join(real[first:last])
        return f"{value or '∅'} for {truth or '∅'}"


def _digits_kind(value: str, truth: str) -> str:
    if extra := len(value) - len(truth):
        return f"{abs(extra)} syllable{'s' * (abs(extra) > 1)} too {'many' if extra > 0 else 'few'}"
    wrong = [position for position, pair in enumerate(zip(value, truth, strict=True)) if pair[0] != pair[1]]
    if len(wrong) == 1:
        return f"{value[wrong[0]]} for {truth[wrong[0]]} on {'a later' if wrong[0] else 'the first'} syllable"
    if len(wrong) == 2 and wrong[1] == wrong[0] + 1 and value[wrong[0]] != value[wrong[1]]:
        return f"stress one syllable {'early' if value[wrong[0]] == '1' else 'late'}"
    return "several syllables"


def commonest(mistakes: Iterable[Mistake], top: int) -> pa.Table:
    """The `top` kinds of mistake in each layer, with their share of the layer's mistakes and the first example."""
    layers: dict[str, dict[str, list[Mistake]]] = defaultdict(lambda: defaultdict(list))
    for mistake in mistakes:
        layers[mistake.field.name][mistake.kind].append(mistake)
    rows = []
    for layer, kinds in layers.items():
        counts = Counter({kind: sum(mistake.count for mistake in found) for kind, found in kinds.items()})
        for kind, count in counts.most_common(top):
            first = kinds[kind][0]
            example = first.source_id, first.line_no, first.example, first.value, first.truth
            rows.append(dict(zip(_ERRORS.names, (layer, kind, count, count / counts.total(), *example), strict=True)))
    return pa.Table.from_pylist(rows, _ERRORS)
