"""The arguments and options that commands of several jobs share, but for the settings of analyses."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from versestore.studies.options import LangOption


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


# What to read.
StoreArgument = Annotated[
    Path, typer.Argument(metavar="STORE", help="The store: one file, such as poems.duckdb, that ingest makes.")
]
PathsArgument = Annotated[list[Path], typer.Argument(metavar="PATH", help="Files, folders or zip archives of poems.")]
Sources = Annotated[list[Path], typer.Argument(metavar="STORE_OR_FILE", help="A store, or text files.")]
PoemArgument = Annotated[
    str, typer.Argument(help="The poem's title, a name such as 'Cymbeline 3.2', or its source_id or poem_id.")
]


@dataclass
class ReadingOptions:
    """How files are read, for every command that puts them into a store."""

    lang: LangOption = None
    text_only: Annotated[bool, typer.Option("--text-only", help="Ignore the files' own annotation.")] = False
    prose: Annotated[bool, typer.Option("--prose", help="Read paragraphs and sentences, not verse.")] = False
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="Keep every line as it stands, and take a text file as one poem.")
    ] = False
    author: Annotated[str | None, typer.Option(help="The author of all these poems, or unknown.")] = None
    corpus: Annotated[str | None, typer.Option(help="The corpus's name. By default, the folder's or file's.")] = None
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding, such as cp1250. By default it is recognised.")
    ] = None
    reader: Annotated[str | None, typer.Option(help="Use this reader, whatever the files are called.")] = None
    trust_lang: Annotated[bool, typer.Option("--trust-lang", help="Keep --lang though the text looks otherwise.")] = (
        False
    )
    rule: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STRETCH=RULING",
            help="Overrule the reader, as in 12=title or 30-34=note. The ruling is a role, or start or join for a "
            "poem's bounds, or auto. A stretch is named by its text, or by its number in `ingest --stretches`.",
        ),
    ] = None
    forget_options: Annotated[
        bool, typer.Option("--forget-options", help="Drop the options that the store remembers for these files.")
    ] = False

    def arguments(self) -> dict[str, Any]:
        """As the API takes them."""
        options = dict(vars(self))
        return {"rulings": assignments(options.pop("rule"), last=True), **options}


# How to work.
JobsOption = Annotated[int | None, typer.Option(min=1, help="Processes to use. By default, one a core for large work.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="List each poem that it concerns, and change nothing.")]

# What to write.
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
TableOption = Annotated[str | None, typer.Option(metavar="NAME", help="Print this table in place of the main one.")]
PlotOption = Annotated[Path | None, typer.Option(help="Draw the result into this .svg, .png or .pdf file.")]
CsvOutOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the rows in this .csv file instead.")]
PageOutOption = Annotated[Path, typer.Option(metavar="FILE", help="The HTML page to write.")]
ModelOutOption = Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")]

LAYER_NAMES = "tokens, lemma, pos, xpos, sounds, stress, metre, beats, ending, rhyme, or any other layer"


def assignments(words: list[str] | None, *, last: bool = False) -> dict[str, str]:
    """The names and values of a repeated NAME=VALUE option. With `last`, it is the name that may hold a `=`."""
    for word in words or ():
        if "=" not in word:
            raise typer.BadParameter(f"write {word!r} as NAME=VALUE")
    return dict(word.rsplit("=", 1) if last else word.split("=", 1) for word in words or ())
