"""Accuracy against the length of the passage."""

from collections.abc import Sequence
from typing import Any

from versestore.store import StoreLike
from versestore.stylometry.attribution.validation import LENGTHS, evaluate
from versestore.stylometry.experiments.outcome import Outcome


def accuracy_curve(
    store: StoreLike,
    *,
    lengths: Sequence[int] = (),
    where: str | None = None,
    metre: str | None = None,
    features: str | None = None,
    model: Any = None,
    seed: int = 0,
) -> Outcome:
    """`evaluate` on passages of just these numbers of lines, or of the usual ones."""
    chosen: dict[str, Any] = {"where": where, "metre": metre, "features": features, "model": model, "seed": seed}
    return evaluate(store, sample_lines=min(lengths, default=None), lengths=lengths or LENGTHS, **chosen)
