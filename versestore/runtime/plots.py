"""One style for every plot, and the ways to save one."""

import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, check_output, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".svg", ".png", ".pdf")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
# Dark enough for lettering. The first five are Okabe and Ito's, or darker shades of them.
_INKS = (
    *("#0072B2", "#D55E00", "#008A62", "#B8508A", "#A87400", "#5B2D9E"),
    *("#7A3E12", "#0C9AB0", "#C1121F", "#667A00", "#14246E", "#E020C8"),
)

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a name is a $
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "versestore",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e5e5e5",
    "legend.frameon": False,
    "savefig.dpi": 130,
}


@contextmanager
def _styled() -> Iterator[None]:
    import matplotlib
    from matplotlib.rcsetup import cycler

    with matplotlib.rc_context({**_STYLE, "axes.prop_cycle": cycler(color=COLOURS)}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


@contextmanager
def drawing(width: float = 7, height: float = 4) -> Iterator["Figure"]:
    """Yield a figure of this size in inches, to draw on within the block. It needs no display."""
    from matplotlib.figure import Figure

    with _styled():
        yield Figure((width, height), layout="constrained")


def check_plot_path(path: PathLike) -> Path:
    """Refuse a path that a plot cannot be saved to. Call it before the work that the plot shows."""
    if Path(path).suffix.lower() not in FORMATS:
        raise VersestoreError(f"Cannot tell the format of the plot {path}. End its name in {', '.join(FORMATS)}.")
    return check_output(path)


def save_plot(figure: "Figure", path: PathLike) -> Path:
    """Write a figure as SVG, PNG or PDF, by the file's ending."""
    target = check_plot_path(path)
    undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}.get(target.suffix.lower())
    with _styled(), replacing(target) as scratch:
        figure.savefig(scratch, metadata=undated)
    return target


def svg_text(figure: "Figure") -> str:
    """A figure as an <svg> element, to put into a page."""
    text = io.StringIO()
    with _styled():
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]


def shorten(label: object, width: int = 28) -> str:
    """A label on one line, with no control characters, and short enough to leave room for the plot."""
    text = " ".join("".join(char if char.isprintable() else " " for char in str(label)).split())
    return text if len(text) <= width else text[: width - 1] + "…"


def shorten_apart(labels: Sequence[str], width: int = 28) -> list[str]:
    """Short labels that still differ: each keeps its start and end, and stays whole if those do not suffice."""
    whole = [shorten(label, len(label)) for label in labels]
    tail = width // 3
    short = [text if len(text) <= width else f"{text[: width - tail - 1]}…{text[-tail:]}" for text in whole]
    uses = Counter(short)
    return [text if uses[text] == 1 else full for text, full in zip(short, whole, strict=True)]


def distinct_colours(names: Iterable[str]) -> dict[str, str]:
    """A colour of its own for each name, or none at all if there are more than the eye can tell apart."""
    ordered = sorted(set(names))
    return dict(zip(ordered, _INKS, strict=False)) if len(ordered) <= len(_INKS) else {}
