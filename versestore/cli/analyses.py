"""What the commands that analyse a store share: groups of options, and saving to a study file."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import wraps
from inspect import Parameter, Signature, signature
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
    reading,
)
from versestore.cli.output import emit, emit_object
from versestore.runtime.errors import VersestoreError

if TYPE_CHECKING:
    import pyarrow as pa

    from versestore.stylometry.experiments.outcome import Outcome

Command = Callable[..., Any]
Save = Annotated[Path | None, typer.Option(help="Add this analysis to a .toml study file, for `experiment replay`.")]

# These say where things lie or how to show them, and so are no part of a study.
_INPUTS = ("store", "sources", "paths", "lang", "prose")
_OUTPUTS = ("out", "plot", "newick")
_CIRCUMSTANCES = (*_INPUTS, *_OUTPUTS, "table", "format", "jobs", "scheduler")


def workers(jobs: JobsOption = None, scheduler: SchedulerOption = None) -> None: ...
def _store(store: StoreArgument) -> None: ...
def _shown(table: TableOption = None, plot: PlotOption = None, format: FormatOption = Format.table) -> None: ...
def _saving(save: Save = None) -> None: ...


def taking(*groups: Command) -> Callable[[Command], Command]:
    """Give a command the parameters of other functions, which it gets as `**options`.

    In the help, they stand before its own keyword-only ones.
    """

    def decorate(command: Command) -> Command:
        own = _parameters(command)
        first = [one for one in own if one.kind == one.POSITIONAL_OR_KEYWORD]
        last = [one for one in own if one.kind == one.KEYWORD_ONLY]
        return _declared(command, [*first, *_parameters(*groups), *last])

    return decorate


def _parameters(*functions: Command) -> list[Parameter]:
    return [one for function in functions for one in signature(function, eval_str=True).parameters.values()]


def _declared(command: Command, parameters: list[Parameter]) -> Command:
    """Show typer these parameters as the command's own."""
    named = [one.replace(kind=one.KEYWORD_ONLY) for one in parameters]
    vars(command)["__signature__"] = Signature(named)
    command.__annotations__ = {one.name: one.annotation for one in named}
    return command


def _settings(options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if name not in _CIRCUMSTANCES and value is not None}
    return {name: str(value) if isinstance(value, Path) else value for name, value in given.items()}


def savable(kind: str) -> Callable[[Command], Command]:
    """Give a command the option --save. It must return its result, and name its options as the kind's settings.

    One that prints only a part of its result returns a function that gives the whole.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def saving(save: Path | None, **options: Any) -> None:
            if save is None:
                command(**options)
                return
            from versestore.runtime.files import is_database
            from versestore.store import open_store
            from versestore.studies.files import check_study_path, model_name, save_experiment
            from versestore.studies.kinds import as_outcome
            from versestore.studies.records import record_of

            target = check_study_path(save)
            if target.resolve() in [options[name].resolve() for name in _OUTPUTS if options.get(name)]:
                raise VersestoreError(f"{target} cannot be both the study and another output. Choose another name.")
            result = command(**options)
            table = as_outcome(result() if callable(result) else result).table
            paths = [path.expanduser() for path in options.get("sources") or [options["store"]] if path]
            with ExitStack() as stack:
                stores = [stack.enter_context(open_store(path)) for path in paths if is_database(path)]
                record = record_of(stores[0] if stores else None, table)
            if kind == "report":  # `run` also takes the options of reading, which are no settings
                options = {name: value for name, value in options.items() if name not in signature(reading).parameters}
            name = model_name(options["out"]) if kind == "train" else None
            save_experiment(target, kind, _settings(options), name=name, record=record)

        return _declared(saving, _parameters(command, _saving))

    return decorate


def analysis(app: typer.Typer, *groups: Command, rows: bool = False) -> Callable[[Command], None]:
    """Make a command of a function with no body: its name is a kind of analysis, and its parameters some settings.

    With `rows`, its JSON is the main table alone.
    """

    def decorate(declaration: Command) -> None:
        kind = declaration.__name__.replace("_", "-")

        @wraps(declaration)
        def command(**options: Any) -> Any:
            return _run(kind, rows, options)

        app.command(kind)(savable(kind)(_declared(command, _parameters(_store, declaration, *groups, _shown))))

    return decorate


def drawn(work: Callable[[], "Outcome"], plot: Path | None, inputs: Sequence[Path]) -> "Outcome":
    """Refuse a bad path for the plot before the work, and save the plot after it."""
    from versestore.runtime.files import check_output
    from versestore.runtime.plots import check_plot_path

    if plot:
        check_plot_path(check_output(plot, inputs))
    outcome = work()
    if plot:
        outcome.save_plot(plot)
    return outcome


def named_table(outcome: "Outcome", name: str | None) -> "pa.Table":
    """By default, the main one."""
    if name is not None and name not in outcome.tables:
        raise VersestoreError(f"There is no table {name!r}. Tables: {', '.join(outcome.tables)}.")
    return outcome.tables[name] if name else outcome.table


def _run(kind: str, rows: bool, options: dict[str, Any]) -> Any:
    from versestore.runtime.files import replacing
    from versestore.runtime.plots import check_plot_path
    from versestore.store import open_store
    from versestore.studies.kinds import run_experiment

    plot, newick, table, jobs, scheduler = map(options.get, ("plot", "newick", "table", "jobs", "scheduler"))
    with open_store(options["store"]) as store:
        plot, newick = plot and check_plot_path(store.output_path(plot)), newick and store.output_path(newick)
        outcome = run_experiment(store, kind, _settings(options), jobs=jobs, scheduler=scheduler)
    shown = named_table(outcome, table)
    if plot:
        outcome.save_plot(plot)
    if newick:
        with replacing(newick) as scratch:
            scratch.write_text(outcome.figures["newick"] + "\n", encoding="utf-8")
    if table or rows:
        emit(shown, options["format"])
    else:
        emit_object(outcome.summary, outcome.table, options["format"])
    return outcome
