"""Measures how far two values, or two reviewers, agree."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise

from versestore.audit.records import Item, Label
from versestore.store.fields import Field

Parts = dict[str, tuple[int, int]]
"""For each measure, how many parts were right, and of how many."""

_FINER_MEASURES = {"tokens": ("by_token",), "digits": ("by_syllable",), "group": ("precision", "recall")}


def finer_measures(field: Field) -> list[str]:
    """The measures that count the parts of a field's values."""
    return [f"{field.name}_{measure}" for measure in _FINER_MEASURES.get(field.notation, ())]


def edit_distance(one: str, other: str) -> int:
    """The fewest characters to change, add or drop to turn one string into the other."""
    costs = list(range(len(other) + 1))
    for row, char in enumerate(one, 1):
        above, costs = costs, [row]
        for column, against in enumerate(other):
            costs.append(min(above[column] + (char != against), above[column + 1] + 1, costs[-1] + 1))
    return costs[-1]


def finer_parts(field: Field, value: str, truth: str) -> Parts:
    """How a value of a whole line fares by token, by syllable or by pair of lines."""
    if field.notation == "group":
        given, real = set(value.split()), set(truth.split())
        counts = [(len(given & real), len(given)), (len(given & real), len(real))]
    elif field.notation == "tokens":
        tokens = _cuts(truth)
        counts = [(len(tokens & _cuts(value)), len(tokens))]
    elif field.notation == "digits":
        wrong = sum(a != b for a, b in zip(value, truth, strict=False))
        if len(value) != len(truth):
            wrong = edit_distance(value, truth)
        counts = [(max(len(truth) - wrong, 0), len(truth))]
    else:
        return {}
    return dict(zip(finer_measures(field), counts, strict=True))


def _cuts(tokens: str) -> set[tuple[int, int]]:
    """Each word as its place among the line's letters, so that punctuation which one side leaves out does not count."""
    lengths = [length for token in tokens.split() if (length := sum(map(str.isalnum, token)))]
    return set(pairwise(accumulate(lengths, initial=0)))


def reviewer_pairs(items: Iterable[Item]) -> dict[tuple[str, str], list[tuple[Label, Label]]]:
    """For each two reviewers, their labels of the items that both judged."""
    pairs = defaultdict(list)
    for item in items:
        for one, other in combinations(sorted(item.labels), 2):
            pairs[one, other].append((item.labels[one], item.labels[other]))
    return pairs


def same_values(field: Field, labels: Iterable[tuple[Label, Label]]) -> list[bool]:
    """Whether two reviewers give one value, for each item but those that both call wrong and one leaves uncorrected."""
    folded = str.lower if field.declared.ignore_case else str
    return [
        one.ok == other.ok and folded(one.correction or "") == folded(other.correction or "")
        for one, other in labels
        if one.ok or other.ok or None not in (one.correction, other.correction)
    ]


def kappa(labels: Sequence[tuple[Label, Label]]) -> float | None:
    """Cohen's kappa; None where both reviewers gave one and the same verdict throughout."""
    verdicts = [(bool(a.ok), bool(b.ok)) for a, b in labels]
    one, other = (sum(column) / len(verdicts) for column in zip(*verdicts, strict=True))
    chance = one * other + (1 - one) * (1 - other)
    observed = sum(a == b for a, b in verdicts) / len(verdicts)
    return (observed - chance) / (1 - chance) if chance < 1 else None
