"""The base class of audit samplers, what they are given and what they return."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Frame:
    """What a sampler draws from: the items of one layer, numbered from 0 in order.

    They are words or lines. A stanza or a poem counts as its first line.
    """

    layer: str
    poems: pa.Table
    """The columns of the view `poems`, with `first_item`, `items`, and `first_row` and `rows` in `lines`."""
    lines: pa.Table
    """The lines with items: `poem_id`, `line_no`, `stanza_no`, `first_item`, `items`, and the sampler's `reads`."""
    size: int
    """The number of items."""


@dataclass(frozen=True)
class Stratum:
    """A part of the frame, and the units drawn from it at random with equal chances and without replacement."""

    name: str
    available: int
    """How many units there were to draw from."""
    units: Sequence[Sequence[int]]
    """The items of each unit that was drawn. Intervals allow for errors that go together within a unit."""


class AuditSampler(ABC):
    """Chooses the items that a reviewer is to check."""

    name: str
    layers: tuple[str, ...] = ()
    """The layers to audit if the user names none."""
    reads: tuple[str, ...] = ()
    """More columns for `Frame.lines`, of any layer, or `confidence`, or `checked` (reviewed or corrected already)."""
    estimates: bool = True
    """False if the draw is not random: its items are then reviewed in order, and count toward no estimate."""
    design_effect: float = 1.0
    """How many times more items than a simple random sample it needs for the same margin of error."""

    @abstractmethod
    def draw(self, frame: Frame, size: int, rng: np.random.Generator) -> Sequence[Stratum]:
        """Draw `size` items, or whole units that hold at least as many. `size` is at most `frame.size`."""
