"""What every experiment returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.runtime.files import PathLike
from versestore.runtime.notebook import page
from versestore.runtime.plots import drawing, save_plot, svg_text


def no_plot(figure: Any) -> None:
    """What an outcome draws that has only tables."""


@dataclass(frozen=True)
class Outcome:
    """An experiment's tables and plot."""

    tables: dict[str, pa.Table]
    """The first is the main one."""
    draw: Callable[[Any], None] = no_plot
    """Draws the plot on a matplotlib figure or subfigure."""
    size: tuple[float, float] = (7, 4)
    """The plot's width and height in inches."""
    figures: dict[str, Any] = field(default_factory=dict)
    """The headline numbers."""

    @property
    def table(self) -> pa.Table:
        """The main table."""
        return next(iter(self.tables.values()))

    @property
    def summary(self) -> dict[str, Any]:
        """The headline numbers and every table, as plain values."""
        return {**self.figures, **{name: table.to_pylist() for name, table in self.tables.items()}}

    def _repr_html_(self) -> str:
        numbers = {name: [value] for name, value in self.figures.items() if isinstance(value, int | float | str)}
        plots = [] if self.draw is no_plot else [svg_text(self._figure())]
        return page(*plots, *([pa.table(numbers)] if numbers else []), self.table)

    def save_plot(self, path: PathLike) -> Path:
        """Write the plot as SVG, PNG or PDF."""
        return save_plot(self._figure(), path)

    def _figure(self) -> Any:
        with drawing(*self.size) as figure:
            self.draw(figure)
        return figure
