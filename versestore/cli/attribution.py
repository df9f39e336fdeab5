"""Commands that train, test and apply attribution models."""

from pathlib import Path
from typing import Annotated, Any

import typer

import versestore
from versestore.cli.analyses import drawn, named_table, savable, taking, workers
from versestore.cli.options import (
    MODEL_FILE,
    MODELS,
    ClosedSet,
    FittedLinesOption,
    Format,
    FormatOption,
    LangOption,
    MetreOption,
    ModelFeaturesOption,
    ModelFile,
    ModelName,
    ModelOutOption,
    PlotOption,
    ProtocolRhymesOption,
    Reference,
    Retag,
    SeedOption,
    Sources,
    StoreArgument,
    TableOption,
    Together,
    WhereOption,
    Which,
)
from versestore.cli.output import LENGTH_COLUMNS, VERDICT_COLUMNS, emit, emit_object

app = typer.Typer()

_EVIDENCE_COLUMNS = ["source_id", "view", "family", "feature", "speaks_for", "weight", "example"]


def _candidates(
    where: WhereOption = None,
    reference: Reference = None,
    metre: MetreOption = None,
    features: ModelFeaturesOption = None,
    retag: Retag = False,
    seed: SeedOption = 0,
) -> None: ...


def _testing(
    sample_lines: FittedLinesOption = None,
    min_rhymes: ProtocolRhymesOption = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{MODELS} By default ensemble, or svm in the book's protocol.")
    ] = None,
    protocol: Annotated[str, typer.Option(help="works holds out whole works; book follows the publication.")] = "works",
    open_set: Annotated[bool, typer.Option("--open-set", help="Also test with the true author left out.")] = False,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Shuffle the authors, which should give chance.")] = False,
) -> None: ...


@app.command()
@savable("evaluate")
@taking(_candidates, _testing, workers)
def evaluate(
    store: StoreArgument,
    *,
    table: TableOption = None,
    plot: PlotOption = None,
    format: FormatOption = Format.table,
    **options: Any,
) -> object:
    """Test how well the candidates can be told apart. Tables: lengths, strangers, by_author, confusion, confounds."""
    outcome = drawn(lambda: versestore.evaluate(store, **options), plot, [store])
    if table is not None:
        emit(named_table(outcome, table), format)
    elif format == Format.table and options["protocol"] != "book":
        emit(outcome.table, format, [*LENGTH_COLUMNS, "outsiders_attributed"])
    else:
        emit_object(outcome.summary, outcome.table, format)
    return outcome


@app.command()
@savable("train")
@taking(_candidates)
def train(
    store: StoreArgument,
    out: ModelOutOption,
    *,
    model: ModelName = "ensemble",
    sample_lines: Annotated[
        int | None, typer.Option(min=1, help="Lines in a training sample, for any model but the ensemble.")
    ] = None,
    closed_set: ClosedSet = False,
    format: FormatOption = Format.table,
    **options: Any,
) -> object:
    """Learn from every poem that has an author, and save the model."""
    trained = versestore.train(store, out, model=model, sample_lines=sample_lines, closed_set=closed_set, **options)
    emit(trained.table, format)
    return trained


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
        for key, item in (value.items() if isinstance(value, dict) else [("", own) for own in _as_list(value)])
    ]
    emit_object(summary, pa.table(list(zip(*rows, strict=True)), ["setting", "value"]), format)


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


@app.command()
@savable("attribute")
def attribute(
    sources: Sources,
    model: ModelFile,
    where: Which = None,
    by: Together = None,
    top: Annotated[int | None, typer.Option(min=1, help="Rank this many candidates for each poem.")] = None,
    retag: Retag = False,
    format: FormatOption = Format.table,
) -> object:
    """Give a best guess, a probability and a verdict for each poem that has no author."""
    verdicts = versestore.attribute(sources, model, where=where, by=by, top=top or 2, retag=retag)
    ranked = ["runner_up", "runner_up_probability", *verdicts.column_names[verdicts.column_names.index("note") + 1 :]]
    emit(verdicts, format, [*VERDICT_COLUMNS[:-2], *ranked[: 2 * top - 2]] if top else VERDICT_COLUMNS)
    return verdicts


@app.command()
@savable("explain")
def explain(
    sources: Sources,
    model: ModelFile,
    poem: Annotated[str | None, typer.Option(help="Just this poem: its source_id, poem_id or title.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Features to list for each view.")] = 5,
    where: Which = None,
    retag: Retag = False,
    format: FormatOption = Format.table,
) -> object:
    """List the features that weighed most in each verdict, and the lines that show them."""
    evidence = versestore.explain(sources, model, poem, top=top, where=where, retag=retag)
    emit(evidence, format, _EVIDENCE_COLUMNS)
    return evidence


@app.command()
@savable("verify")
def verify(
    sources: Sources,
    model: Annotated[Path | None, MODEL_FILE] = None,
    candidate: Annotated[str | None, typer.Option(help="The author to test. By default, the likeliest.")] = None,
    known: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="In place of a model: a file or folder by the known hand.")
    ] = None,
    lang: LangOption = None,
    where: Which = None,
    by: Together = None,
    retag: Retag = False,
    format: FormatOption = Format.table,
) -> object:
    """Ask whether a text is by one candidate, or by the same hand as another text."""
    verified = versestore.verify(
        sources, model, candidate, known=known or (), lang=lang, where=where, by=by, retag=retag
    )
    emit(verified, format, verified.column_names)
    return verified
