"""Commands that train, test and apply attribution models."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from versestore.cli.analyses import drawn, named_table, savable
from versestore.cli.options import (
    MODEL_FILE,
    MODELS,
    FittedLinesOption,
    Format,
    FormatOption,
    JobsOption,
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
    SchedulerOption,
    SeedOption,
    Sources,
    StoreArgument,
    TableOption,
    Together,
    WhereOption,
    Which,
)
from versestore.cli.output import LENGTH_COLUMNS, VERDICT_COLUMNS, emit, emit_narrow, emit_object

app = typer.Typer()

_EVIDENCE_COLUMNS = ["source_id", "view", "family", "feature", "speaks_for", "weight", "example"]


@app.command()
@savable("evaluate")
def evaluate(
    store: StoreArgument,
    where: WhereOption = None,
    reference: Reference = None,
    metre: MetreOption = None,
    sample_lines: FittedLinesOption = None,
    min_rhymes: ProtocolRhymesOption = None,
    features: ModelFeaturesOption = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{MODELS} By default ensemble, or svm in the book's protocol.")
    ] = None,
    protocol: Annotated[str, typer.Option(help="works holds out whole works; book follows the publication.")] = "works",
    open_set: Annotated[bool, typer.Option("--open-set", help="Also test with the true author left out.")] = False,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Shuffle the authors, which should give chance.")] = False,
    retag: Retag = False,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: TableOption = None,
    plot: PlotOption = None,
    format: FormatOption = Format.table,
) -> object:
    """Cross-validate a model. Tables: lengths, strangers, by_author, confusion, confounds."""
    from versestore.stylometry.attribution.validation import evaluate

    outcome = drawn(
        lambda: evaluate(
            store,
            where=where,
            reference=reference,
            metre=metre,
            sample_lines=sample_lines,
            min_rhymes=min_rhymes,
            features=features,
            model=model,
            protocol=protocol,
            open_set=open_set,
            shuffle=shuffle,
            retag=retag,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
        ),
        plot,
        [store],
    )
    if table is not None:
        emit(named_table(outcome, table), format)
    elif format == Format.table and protocol != "book":
        emit_narrow(outcome.table, [*LENGTH_COLUMNS, "outsiders_attributed"], format)
    else:
        emit_object(outcome.summary, outcome.table, format)
    return outcome


@app.command()
@savable("train")
def train(
    store: StoreArgument,
    out: ModelOutOption,
    where: WhereOption = None,
    reference: Reference = None,
    metre: MetreOption = None,
    features: ModelFeaturesOption = None,
    model: ModelName = "ensemble",
    sample_lines: Annotated[
        int | None, typer.Option(min=1, help="Lines in a training sample, for any model but the ensemble.")
    ] = None,
    retag: Retag = False,
    seed: SeedOption = 0,
    format: FormatOption = Format.table,
) -> object:
    """Learn from every poem that has an author, and save the model."""
    from versestore.stylometry.attribution.training import train

    trained = train(
        *(store, out),
        where=where,
        reference=reference,
        metre=metre,
        features=features,
        model=model,
        sample_lines=sample_lines,
        retag=retag,
        seed=seed,
    )
    emit(trained.table, format)
    return trained


@app.command()
def model_info(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that train wrote.")],
    format: FormatOption = Format.table,
) -> None:
    """Show a model's settings, features and taggers and, as JSON, its training poems."""
    import pyarrow as pa

    from versestore.stylometry.attribution.model import load_model

    summary = load_model(model).summary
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
    retag: Retag = False,
    format: FormatOption = Format.table,
) -> object:
    """Give a best guess, a probability and a verdict for each poem that has no author."""
    from versestore.stylometry.attribution.verdicts import attribute

    verdicts = attribute(sources, model, where=where, by=by, retag=retag)
    emit_narrow(verdicts, VERDICT_COLUMNS, format)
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
    from versestore.stylometry.attribution.evidence import explain

    evidence = explain(sources, model, poem, top=top, where=where, retag=retag)
    emit_narrow(evidence, _EVIDENCE_COLUMNS, format)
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
    from versestore.stylometry.attribution.verdicts import verify

    verified = verify(sources, model, candidate, known=known or (), lang=lang, where=where, by=by, retag=retag)
    emit_narrow(verified, verified.column_names, format)
    return verified
