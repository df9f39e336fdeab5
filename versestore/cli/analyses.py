"""What the commands that analyse a store share: groups of options, plots, and saving to a study file."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from versestore.cli.options import (
    Format,
    FormatOption,
    JobsOption,
    PlotOption,
    SchedulerOption,
    StoreArgument,
    TableOption,
)
from versestore.cli.output import emit, emit_object
from versestore.runtime.errors import VersestoreError
from versestore.studies.settings import Analysis

if TYPE_CHECKING:
    import pyarrow as pa

    from versestore.stylometry.experiments.outcome import Outcome

Command = Callable[..., None]
Save = Annotated[Path | None, typer.Option(help="Add this analysis to a .toml study file, for `experiment replay`.")]


def grouped(command: Command, **classes: type) -> Command:
    """Let a command take a dataclass, whose fields typer then shows as options. `classes` narrows those annotated."""
    parameters = signature(command).parameters
    groups: dict[str, Any] = {name: x.annotation for name, x in parameters.items() if is_dataclass(x.annotation)}
    groups |= classes

    @wraps(command)
    def flat(**options: Any) -> None:
        built = {name: group(**{x.name: options.pop(x.name) for x in fields(group)}) for name, group in groups.items()}
        command(**built, **options)

    shown = [
        option.replace(kind=option.KEYWORD_ONLY)
        for name, one in parameters.items()
        for option in (signature(groups[name]).parameters.values() if name in groups else [one])
    ]
    vars(flat)["__signature__"] = Signature(shown)
    flat.__annotations__ = {option.name: option.annotation for option in shown}
    return flat


def analyse(
    settings: Analysis, source: Path | list[Path], save: Path | None, plot: Path | None = None, **more: Any
) -> Any:
    """Run an analysis, save its plot, and add it to a study. A bad path is refused before the work."""
    from versestore.runtime.files import check_output

    inputs = source if isinstance(source, list) else [source]
    check_study(save, plot, more.get("out"))
    if plot:
        from versestore.runtime.plots import check_plot_path

        check_plot_path(check_output(plot, [*inputs, *(x for x in settings.given().values() if isinstance(x, Path))]))
    result = settings.run(source, **more)
    if plot:
        result.save_plot(plot)
    if save:
        add_to_study(save, settings, inputs, result, more.get("out"))
    return result


def check_study(study: Path | None, *outputs: Path | None) -> None:
    if study:
        from versestore.studies.files import check_study_path

        if check_study_path(study).resolve() in [output.resolve() for output in outputs if output]:
            raise VersestoreError(f"{study} cannot be both the study and another output. Choose another name.")


def add_to_study(study: Path, settings: Analysis, inputs: Sequence[Path], result: Any, out: Path | None) -> None:
    from versestore.runtime.files import is_database
    from versestore.store import open_store
    from versestore.studies.files import model_name, save_experiment
    from versestore.studies.kinds import as_outcome
    from versestore.studies.records import record_of

    stores = [path for path in map(Path.expanduser, inputs) if is_database(path)]
    with open_store(stores[0]) if stores else nullcontext() as store:
        record = record_of(store, as_outcome(result).table)
    given = {name: str(value) if isinstance(value, Path) else value for name, value in settings.given().items()}
    name = model_name(out) if out and settings.writes == "model" else None
    save_experiment(study, settings.kind, given, name=name, record=record)


def named_table(outcome: "Outcome", name: str | None) -> "pa.Table":
    """By default, the main one."""
    if name is not None and name not in outcome.tables:
        raise VersestoreError(f"There is no table {name!r}. Tables: {', '.join(outcome.tables)}.")
    return outcome.tables[name] if name else outcome.table


@dataclass
class Output:
    table: TableOption = None
    plot: PlotOption = None
    format: FormatOption = Format.table
    save: Save = None


@dataclass
class TreeOutput(Output):
    newick: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the tree here, as Newick.")] = None


@dataclass
class Workers:
    jobs: JobsOption = None
    scheduler: SchedulerOption = None


@dataclass
class _NoWorkers:
    pass


def add_analysis(app: typer.Typer, kind: type[Analysis], output: type[Output] = Output, rows: bool = False) -> None:
    """Add the command of an analysis that gives tables and a plot. With `rows`, its JSON is the main table alone."""

    def command(store: StoreArgument, settings: Analysis, workers: Workers, output: Output) -> None:
        from versestore.runtime.files import replacing
        from versestore.store import open_store

        newick = output.newick if isinstance(output, TreeOutput) else None
        check_study(output.save, newick)
        if newick:
            with open_store(store) as opened:
                newick = opened.output_path(newick)
        outcome = analyse(settings, store, output.save, output.plot, **vars(workers))
        if newick:
            with replacing(newick) as scratch:
                scratch.write_text(outcome.figures["newick"] + "\n", encoding="utf-8")
        if output.table or rows:
            emit(named_table(outcome, output.table), output.format)
        else:
            emit_object(outcome.summary, outcome.table, output.format)

    classes = {"settings": kind, "workers": Workers if kind.parallel else _NoWorkers, "output": output}
    app.command(kind.kind, help=kind.__doc__)(grouped(command, **classes))
