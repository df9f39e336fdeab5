"""The arguments and options that commands of several jobs share. One that a single job uses stands with it."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def _sample_lines(default: str) -> Any:
    return typer.Option(min=1, help=f"Lines in a sample. {default}")


def _features(default: str = "") -> Any:
    return typer.Option(metavar="LIST", help=f"What to count, such as rhyme,lemma:500. {default}".strip())


def _min_rhymes(default: str = "") -> Any:
    return typer.Option(min=0, help=f"Rhyme pairs that a sample needs. {default}".strip())


# What to read.
StoreArgument = Annotated[
    Path, typer.Argument(metavar="STORE", help="The store: one file, such as poems.duckdb, that ingest makes.")
]
PathsArgument = Annotated[list[Path], typer.Argument(metavar="PATH", help="Files, folders or zip archives of poems.")]
PoemArgument = Annotated[
    str, typer.Argument(help="The poem's title, a name such as 'Cymbeline 3.2', or its source_id or poem_id.")
]
LangOption = Annotated[
    str | None, typer.Option(help="Language code, for files that give none. By default it is recognised.")
]


def reading(
    lang: LangOption = None,
    text_only: Annotated[bool, typer.Option("--text-only", help="Ignore the files' own annotation.")] = False,
    prose: Annotated[bool, typer.Option("--prose", help="Read paragraphs and sentences, not verse.")] = False,
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="Keep every line as it stands, and take a text file as one poem.")
    ] = False,
    author: Annotated[str | None, typer.Option(help="The author of all these poems, or unknown.")] = None,
    corpus: Annotated[str | None, typer.Option(help="The corpus's name. By default, the folder's or file's.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding, such as cp1250. By default it is recognised.")
    ] = None,
    reader: Annotated[str | None, typer.Option(help="Use this reader, whatever the files are called.")] = None,
    trust_lang: Annotated[
        bool, typer.Option("--trust-lang", help="Keep --lang though the text looks otherwise.")
    ] = False,
    rule: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STRETCH=RULING",
            help="Overrule the reader, as in 12=title or 30-34=note. The ruling is a role, or start or join for a "
            "poem's bounds, or auto. A stretch is named by its text, or by its number in `ingest --stretches`.",
        ),
    ] = None,
    forget_options: Annotated[
        bool, typer.Option("--forget-options", help="Drop the options that the store remembers for these files.")
    ] = False,
) -> None:
    """How files are read, for every command that puts them into a store."""


def as_arguments(options: dict[str, Any]) -> dict[str, Any]:
    """A command's options with those of `reading` as the API takes them."""
    rules = assignments(options["rule"], last=True)
    return {name: value for name, value in options.items() if name != "rule"} | {"rulings": rules}


# Which poems and lines to take.
_WHERE = typer.Option(metavar="CONDITION", help='Take only the poems that meet this SQL condition: "year < 1800".')
WhereOption = Annotated[str | None, _WHERE]
RequiredWhereOption = Annotated[str, _WHERE]
MetreOption = Annotated[str | None, typer.Option(help="Take only lines in this metre, such as I5f, T4, S11 or F.")]
BornOption = Annotated[str | None, typer.Option(metavar="FROM-TO", help="The authors' years of birth: 1840-1855.")]

# How to cut and count them.
ByOption = Annotated[
    str | None,
    typer.Option(metavar="KEY", help="Group by work, poem, speaker, a column of poems or a key of meta, or several."),
]
SampleLinesOption = Annotated[int | None, _sample_lines("By default 100.")]
FittedLinesOption = Annotated[int | None, _sample_lines("By default up to 100, to suit the corpus.")]
TokensOption = Annotated[int | None, typer.Option(min=1, help="Cut samples of this many tokens instead.")]
MinRhymesOption = Annotated[int, _min_rhymes()]
ProtocolRhymesOption = Annotated[int | None, _min_rhymes("By default 40 in the book's protocol, and else none.")]
_SET = typer.Option("--set", metavar="NAME", help="Use this saved sample set.")
SetOption = Annotated[str | None, _SET]
RequiredSetOption = Annotated[str, _SET]
FeaturesOption = Annotated[str, _features()]
ModelFeaturesOption = Annotated[str | None, _features("Each model has its own default.")]
SizesOption = Annotated[
    str | None, typer.Option(metavar="LIST", help="Numbers of features to keep: 150,250,500 or FIRST:LAST:STEP.")
]

# How to work.
IterationsOption = Annotated[int, typer.Option(min=1, help="Random draws of authors and samples.")]
SeedOption = Annotated[int, typer.Option(min=0, help="Seed of every random choice.")]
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

# Models and what they judge.
MODELS = "ensemble, svm, delta, cosine-delta, a plugin's, or a path such as sklearn.linear_model.LogisticRegression."
Sources = Annotated[list[Path], typer.Argument(metavar="STORE_OR_FILE", help="A store, or text files.")]
MODEL_FILE = typer.Option("--model", metavar="MODEL", help="A file that train wrote.")
ModelFile = Annotated[Path, MODEL_FILE]
ModelName = Annotated[str, typer.Option("--model", metavar="NAME", help=MODELS)]
Which = Annotated[
    str | None,
    typer.Option("--where", metavar="CONDITION", help="Judge these poems, in place of those with no author."),
]
Reference = Annotated[
    str | None,
    typer.Option(
        metavar="CONDITION",
        help="Poems that stand for strangers. By default, a reference folder and any author who is no candidate.",
    ),
]
Together = Annotated[
    str | None,
    typer.Option("--by", metavar="COLUMN", help="Judge each work, speaker, act or the like as one text."),
]
ClosedSet = Annotated[bool, typer.Option("--closed-set", help="Assume that the author is one of the candidates.")]
Retag = Annotated[bool, typer.Option("--retag", help="Annotate the poems afresh from bare text, in memory.")]


def assignments(words: list[str] | None, *, last: bool = False) -> dict[str, str]:
    """The names and values of a repeated NAME=VALUE option. With `last`, it is the name that may hold a `=`."""
    for word in words or ():
        if "=" not in word:
            raise typer.BadParameter(f"write {word!r} as NAME=VALUE")
    return dict(word.rsplit("=", 1) if last else word.split("=", 1) for word in words or ())
