"""Commands that train, test and apply attribution models."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.analyses import Output, Save, Workers, analyse, grouped, named_table
from versestore.cli.options import Format, FormatOption, ModelOutOption, Sources, StoreArgument
from versestore.cli.output import LENGTH_COLUMNS, VERDICT_COLUMNS, emit, emit_object
from versestore.runtime.errors import VersestoreError
from versestore.studies.settings import Attribute, Evaluate, Explain, Train, Verify

app = typer.Typer()

_EVIDENCE_COLUMNS = ["source_id", "view", "family", "feature", "speaks_for", "weight", "example"]


@app.command()
@grouped
def evaluate(store: StoreArgument, settings: Evaluate, workers: Workers, output: Output) -> None:
    """Test how well the candidates can be told apart. Tables: lengths, strangers, by_author, confusion, confounds."""
    outcome = analyse(settings, store, output.save, output.plot, **vars(workers))
    if output.table is not None:
        emit(named_table(outcome, output.table), output.format)
    elif output.format == Format.table and settings.protocol != "book":
        emit(outcome.table, output.format, [*LENGTH_COLUMNS, "outsiders_attributed"])
    else:
        emit_object(outcome.summary, outcome.table, output.format)


@app.command()
@grouped
def train(
    store: StoreArgument, out: ModelOutOption, settings: Train, format: FormatOption = Format.table, save: Save = None
) -> None:
    """Learn from every poem that has an author, and save the model."""
    emit(analyse(settings, store, save, out=out).table, format)


@app.command()
def model_info(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that train wrote.")],
    format: FormatOption = Format.table,
) -> None:
    """Show a model's settings, features and taggers and, as JSON, its training poems."""
    import pyarrow as pa

    summary = versestore.load_model(model).summary
    rows = [
        (f"{name}.{key}".rstrip("."), None if item is None else str(item))
        for name, value in {**summary, "poems": len(summary["poems"])}.items()
        for key, item in (value.items() if isinstance(value, dict) else [("", one) for one in _as_list(value)])
    ]
    emit_object(summary, pa.table(list(zip(*rows, strict=True)), ["setting", "value"]), format)


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


@app.command()
@grouped
def attribute(sources: Sources, settings: Attribute, format: FormatOption = Format.table, save: Save = None) -> None:
    """Give a best guess, a probability and a verdict for each poem that has no author."""
    verdicts, top = analyse(settings, sources, save), settings.top
    ranked = ["runner_up", "runner_up_probability", *verdicts.column_names[verdicts.column_names.index("note") + 1 :]]
    emit(verdicts, format, [*VERDICT_COLUMNS[:-2], *ranked[: 2 * top - 2]] if top else VERDICT_COLUMNS)


@app.command()
@grouped
def explain(sources: Sources, settings: Explain, format: FormatOption = Format.table, save: Save = None) -> None:
    """List the features that weighed most in each verdict, and the lines that show them."""
    emit(analyse(settings, sources, save), format, _EVIDENCE_COLUMNS)


@app.command()
@grouped
def verify(
    sources: Sources,
    settings: Verify,
    known: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="In place of a model: a file or folder by the known hand.")
    ] = None,
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """Ask whether a text is by one candidate, or by the same hand as another text."""
    if known and save:
        raise VersestoreError("A study holds no poems, so --save needs a --model in place of --known.")
    verified = analyse(settings, sources, save, known=known or ())
    emit(verified, format, verified.column_names)
