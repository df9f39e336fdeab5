"""The plot of `date`: the dates beside the check, and the features that moved them."""

from collections import defaultdict
from typing import Any

from versestore.runtime.plots import COLOURS, shorten, shorten_apart

MOST_PANELS = 4
MOST_TEXTS = 30

Row = dict[str, Any]


def dates_plot(tables: dict[str, list[Row]], figure: Any) -> None:
    """A row of panels for each set of dated works, as far as `MOST_PANELS`."""
    checks = [check for check in tables["checks"] if check["view"] == "all"][:MOST_PANELS]
    if not checks:
        figure.text(0.5, 0.5, "No text could be dated.", ha="center")
        return
    for check, part in zip(checks, figure.subfigures(len(checks), squeeze=False)[:, 0], strict=True):
        of_case = {name: [row for row in rows if row.get("case") == check["case"]] for name, rows in tables.items()}
        panels = [
            _left_out,
            *([_intervals] if of_case["dates"] else []),
            *([_features] if len(of_case["dates"]) == 1 else []),
        ]
        if len(panels) == 3:
            axes = part.subplot_mosaic("AB\nAC", height_ratios=(1, 5)).values()
        else:
            axes = part.subplots(1, len(panels), squeeze=False)[0]
        for panel, on in zip(panels, axes, strict=True):
            panel(on, check, of_case)


def _left_out(axes: Any, check: Row, tables: dict[str, list[Row]]) -> None:
    given, found = ([row[key] for row in tables["left_out"]] for key in ("given_year", "year"))
    ends, margin = [min(given), max(given)], check["margin"]
    band = [[end + side for end in ends] for side in (-margin, margin)]
    axes.fill_between(ends, *band, color=COLOURS[0], alpha=0.1, lw=0, label=f"within {margin} years")
    axes.plot(ends, ends, color="#999999", lw=0.8)
    axes.scatter(given, found, s=22 if len(given) < 100 else 8, alpha=0.7, lw=0)
    errors = f"Mean error {check['mean_error']:.1f} years; with the median year {check['median_year_error']:.1f}"
    title = f"{check['works']} dated works, each left out ({shorten(check['learnt_from'])})\n{errors}"
    axes.set(xlabel="known year", ylabel=f"year by style, from about {check['lines']:,} lines", title=title)
    axes.locator_params(integer=True)
    axes.legend(loc="upper left")


def _intervals(axes: Any, check: Row, tables: dict[str, list[Row]]) -> None:
    rows = sorted(tables["dates"][:MOST_TEXTS], key=lambda row: row["year"])
    places, known = range(len(rows)), [row["given_year"] for row in tables["left_out"]]
    axes.errorbar([row["year"] for row in rows], places, xerr=check["margin"], fmt="o", color="black", ms=4, lw=1)
    for view, marker, colour in (("versification", "^", COLOURS[1]), ("vocabulary", "s", COLOURS[2])):
        if points := [(row[view], at + 0.25) for at, row in enumerate(rows) if view in row]:
            axes.scatter(*zip(*points, strict=True), marker=marker, color=colour, s=16, label=f"{view} alone")
    axes.set_yticks(places, shorten_apart([row["name"] for row in rows], 30))
    cut = f" (the first {MOST_TEXTS} of {len(tables['dates'])})" * (len(tables["dates"]) > MOST_TEXTS)
    span = min(known) - check["margin"] - 1, max(known) + check["margin"] + 1
    axes.set(ylim=(len(rows) - 0.3, -0.7), xlim=span, title=f"Year and 80% interval{cut}")
    axes.locator_params("x", integer=True)
    axes.grid(axis="x")
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize=7)


def _features(axes: Any, check: Row, tables: dict[str, list[Row]]) -> None:
    rows, bars = tables["features"], defaultdict(list)
    for at, row in enumerate(rows):
        bars[row["view"]].append((at, 100 * row["share"] * (1 if row["points"] == "later" else -1)))
    colours = {"versification": COLOURS[1], "vocabulary": COLOURS[2], "punctuation": COLOURS[7]}
    for view, of_view in bars.items():
        axes.barh(*zip(*of_view, strict=True), color=colours[view], label=view)
    axes.set_yticks(range(len(rows)), [shorten(row["meaning"], 58) for row in rows], fontsize=7)
    axes.set(ylim=(len(rows), -1), xlabel="earlier ← per cent of the evidence → later")
    axes.axvline(0, color="black", lw=0.8)
    axes.legend(fontsize=7)
