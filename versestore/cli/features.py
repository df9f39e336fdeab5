"""Commands for sample sets, feature families and matrices."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import versestore
from versestore.cli.help import add_group
from versestore.cli.options import Format, FormatOption, StoreArgument
from versestore.cli.output import emit, emit_rows
from versestore.studies.options import (
    BornOption,
    ByOption,
    FeaturesOption,
    MetreOption,
    MinRhymesOption,
    RequiredSetOption,
    SampleLinesOption,
    SetOption,
    TokensOption,
    WhereOption,
)

if TYPE_CHECKING:
    from versestore.stylometry.features.samples import Unit

app = typer.Typer()
group = add_group(app, "features", "Cut samples, count features, and export matrices.")


class Weighting(StrEnum):
    tf = "tf"
    relative = "relative"
    tfidf = "tfidf"
    zscore = "zscore"


class Saved(StrEnum):
    samples = "samples"
    matrix = "matrix"
    family = "family"


WeightingOption = Annotated[Weighting, typer.Option(help="What a cell holds.")]


@group.command()
def samples(
    store: StoreArgument,
    name: Annotated[str | None, typer.Argument(help="Save the set under this name. Without one, only report.")] = None,
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: SampleLinesOption = None,
    sample_tokens: TokensOption = None,
    sample_poems: Annotated[int | None, typer.Option(min=1, help="Or samples of this many whole poems.")] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Or one sample of all that each author has.")] = False,
    by: ByOption = None,
    step: Annotated[int | None, typer.Option(min=1, help="Make rolling windows that start this far apart.")] = None,
    min_rhymes: MinRhymesOption = 0,
    split_poems: Annotated[bool, typer.Option("--split-poems", help="Let a poem feed several samples.")] = False,
    by_work: Annotated[bool, typer.Option("--by-work", help="Never put two works into one sample.")] = False,
    duplicates: Annotated[bool, typer.Option("--duplicates", help="Keep reprints.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Cut a sample set, and print each author's number of samples, or why there are none."""

    sizes: dict[Unit, int | None] = {"lines": sample_lines, "tokens": sample_tokens, "poems": sample_poems}
    given = [(unit, size) for unit, size in sizes.items() if size]
    if len(given) + whole > 1:
        raise typer.BadParameter("give only one of --sample-lines, --sample-tokens, --sample-poems and --whole")
    unit, size = given[0] if given else (versestore.Sampling.unit, None if whole else versestore.Sampling.size)
    sampling = versestore.Sampling(
        where, metre, born, unit, size, step, min_rhymes, split_poems, by_work, duplicates, by or "author"
    )
    cut = versestore.draw_samples(store, sampling) if name is None else versestore.save_samples(store, name, sampling)
    emit(cut.authors.rename_columns({"author": sampling.by}), format)


@group.command()
def families(store: StoreArgument, format: FormatOption = Format.table) -> None:
    """List the feature families."""
    emit(versestore.list_families(store), format)


@group.command()
def add(
    store: StoreArgument,
    file: Annotated[Path, typer.Argument(help="A .sql file that selects poem_id, line_no and feature.")],
    name: Annotated[str | None, typer.Option(help="The family's name; by default the file's.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Add a feature family of your own to a store."""
    emit_rows(["added"], [[versestore.add_family(store, file, name)]], format)


@group.command()
def matrix(
    store: StoreArgument,
    name: Annotated[str, typer.Argument(help="The matrix becomes the view matrix_NAME.")],
    sample_set: RequiredSetOption,
    features: FeaturesOption = "versification,lemma:500",
    weighting: WeightingOption = Weighting.relative,
    format: FormatOption = Format.table,
) -> None:
    """Keep a wide matrix in the store, where it follows changes to the poems and their annotation."""
    saved = versestore.save_matrix(store, name, sample_set, features, weighting.value)
    _emit_size(f"matrix_{name.lower()}", saved, format)


@group.command()
def export(
    store: StoreArgument,
    out: Annotated[Path, typer.Option(help="A .csv, .parquet, .npz (for scipy) or .txt (for stylo) file.")],
    sample_set: SetOption = None,
    features: FeaturesOption = "versification,lemma:500",
    weighting: WeightingOption = Weighting.relative,
    format: FormatOption = Format.table,
) -> None:
    """Write a matrix to a file. Without --set, the samples are of 100 lines, from every poem."""
    _emit_size(str(out), versestore.export_features(store, out, features, sample_set, weighting.value), format)


def _emit_size(name: str, matrix: "versestore.FeatureMatrix", format: Format) -> None:
    emit_rows(["matrix", "samples", "features"], [[name, *matrix.counts.shape]], format)


@group.command()
def lines(
    store: StoreArgument,
    feature: Annotated[str, typer.Argument(help="A column's name, such as lemma:night.")],
    where: WhereOption = None,
    sample_set: SetOption = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Print no more lines than this.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Print the lines that show a feature."""
    emit(versestore.trace_feature(store, feature, where=where, samples=sample_set, limit=limit), format)


@group.command("list")
def list_(store: StoreArgument, format: FormatOption = Format.table) -> None:
    """List the saved sample sets and matrices."""
    emit(versestore.list_saved(store), format)


@group.command()
def drop(
    store: StoreArgument,
    kind: Annotated[Saved, typer.Argument(help="What to delete.")],
    name: Annotated[str, typer.Argument(help="Its name.")],
) -> None:
    """Delete a sample set, a matrix or a family of your own."""
    versestore.drop_saved(store, kind.value, name)


@group.command()
def refresh(store: StoreArgument) -> None:
    """Renew the sample sets and matrices that an interrupted command left out of date."""
    versestore.refresh_features(store)
