"""Runs the analyses of a study file, and writes their tables and plots."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, one_or_many, replacing
from versestore.runtime.plots import drawing, save_plot, shorten
from versestore.runtime.spreadsheet import as_csv
from versestore.store import Store, StoreLike, open_store
from versestore.studies.files import Experiment, find_study, model_name, read_study
from versestore.studies.kinds import analysis_of, as_outcome
from versestore.studies.records import compare, record_of
from versestore.studies.settings import KINDS
from versestore.stylometry.experiments.outcome import Outcome, no_plot
from versestore.stylometry.experiments.pool import TooLittleData

log = logging.getLogger(__name__)


def replay(
    file: PathLike,
    stores: StoreLike | Sequence[StoreLike],
    out: PathLike | None = None,
    *,
    only: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, dict[str, pa.Table]]:
    """Run the analyses of a study file, or the published `book` or `slides`, and return each one's tables.

    Each subcorpus comes from the first store with enough data for it, and is skipped if there is none. `only` names
    experiments or subcorpora to run. The folder `out` gets each table as CSV, each plot as SVG, and any tree, model
    or report. A message says whether each result is the one that was saved.
    """
    path = find_study(file)
    experiments = list(_chosen(read_study(path), only))
    folder = None if out is None else Path(out).expanduser()
    results = {}
    with ExitStack() as stack:
        given: list[StoreLike] = one_or_many(stores)
        opened = [stack.enter_context(open_store(store)) for store in given]
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        replayer = _Replayer(
            opened, path.parent, folder or Path(stack.enter_context(TemporaryDirectory())), jobs, scheduler
        )
        for experiment in experiments:
            if outcomes := dict(replayer.outcomes(experiment)):
                results[experiment.name] = tables = _joined(outcomes)
                if folder:
                    replayer.write(experiment.name, tables, outcomes)
    if not results:
        raise VersestoreError(f"No experiment of {file} found enough data.")
    return results


def _chosen(experiments: list[Experiment], only: Sequence[str]) -> Iterator[Experiment]:
    names = {experiment.name for experiment in experiments}
    labels = {label for experiment in experiments for label in experiment.settings if label}
    if unknown := set(only) - names - labels:
        raise VersestoreError(f"The file has no {min(unknown)!r}. It has: {', '.join(sorted(names) + sorted(labels))}.")
    chosen = [experiment for experiment in experiments if experiment.name in (names.intersection(only) or names)]
    models = {
        model_name(one["model"]) for entry in chosen if KINDS[entry.kind].reads_model for one in entry.settings.values()
    }
    # Models come first, wherever the file has them, and with the analyses that need them.
    for experiment in sorted(experiments, key=lambda entry: entry.kind != "train"):
        if experiment.name in models:
            yield experiment
        elif experiment in chosen:
            wanted = labels.intersection(only) or experiment.settings
            yield replace(experiment, settings={key: one for key, one in experiment.settings.items() if key in wanted})


def _joined(outcomes: dict[str, Outcome]) -> dict[str, pa.Table]:
    parts: dict[str, list[pa.Table]] = {}
    for label, outcome in outcomes.items():
        for name, table in outcome.tables.items():
            labelled = table.add_column(0, "subcorpus", pa.repeat(label, table.num_rows)) if label else table
            parts.setdefault(name, []).append(labelled)
    return {name: pa.concat_tables(tables, promote_options="permissive") for name, tables in parts.items()}


@dataclass
class _Replayer:
    stores: list[Store]
    home: Path
    """The study file's folder."""
    folder: Path
    jobs: int | None
    scheduler: str | None
    models: dict[str, Any] = field(default_factory=dict)

    def outcomes(self, experiment: Experiment) -> Iterator[tuple[str, Outcome]]:
        kind = KINDS[experiment.kind]
        for label, settings in experiment.settings.items():
            title = f"{experiment.name} {label}".strip()
            log.info("Running %s", title)
            arguments: dict[str, Any] = {"jobs": self.jobs, "scheduler": self.scheduler}
            if kind.writes:
                arguments["out"] = self._path(f"{experiment.name}.replayed.{kind.writes}")
            if kind.reads_model:
                arguments["model"] = self.models.get(model_name(settings["model"])) or self.home / settings["model"]
            reasons = []
            for store in self.stores:
                try:
                    result = analysis_of(experiment.kind, settings).run(store, **arguments)
                except TooLittleData as error:
                    reasons.append(str(error))
                    continue
                if experiment.kind == "train":
                    self.models[experiment.name] = result
                if experiment.record:
                    compare(title, experiment.record, record_of(store, as_outcome(result).table))
                yield label, as_outcome(result)
                break
            else:
                log.warning("Skipped %s. %s", title, max(reasons, key=len, default=""))

    def write(self, name: str, tables: dict[str, pa.Table], outcomes: dict[str, Outcome]) -> None:
        for table_name, table in tables.items():
            with replacing(self._path(f"{name}.{table_name}.csv")) as scratch:
                scratch.write_bytes(as_csv([table.column_names, *(row.values() for row in table.to_pylist())]).encode())
        if trees := [outcome.figures["newick"] + "\n" for outcome in outcomes.values() if "newick" in outcome.figures]:
            with replacing(self._path(f"{name}.nwk")) as scratch:
                scratch.write_text("".join(trees), encoding="utf-8")
        if all(outcome.draw is not no_plot for outcome in outcomes.values()):
            widths, heights = zip(*(outcome.size for outcome in outcomes.values()), strict=True)
            with drawing(max(widths), sum(heights)) as figure:
                panels = figure.subfigures(len(outcomes), 1, height_ratios=heights, squeeze=False)[:, 0]
                for panel, (label, outcome) in zip(panels, outcomes.items(), strict=True):
                    outcome.draw(panel)
                    panel.suptitle(shorten(label, 60), fontweight="bold")
            save_plot(figure, self._path(f"{name}.svg"))

    def _path(self, name: str) -> Path:
        for store in self.stores:
            store.output_path(self.folder / name)
        return self.folder / name
