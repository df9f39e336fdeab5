"""The options that several analyses share, with their help. Other commands use some of them too."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _sample_lines(default: str) -> Any:
    return typer.Option(min=1, help=f"Lines in a sample. {default}")


def _features(default: str = "") -> Any:
    return typer.Option(metavar="LIST", help=f"What to count, such as rhyme,lemma:500. {default}".strip())


def _min_rhymes(default: str = "") -> Any:
    return typer.Option(min=0, help=f"Rhyme pairs that a sample needs. {default}".strip())


# Which poems and lines to take.
_WHERE = typer.Option(metavar="CONDITION", help='Take only the poems that meet this SQL condition: "year < 1800".')
WhereOption = Annotated[str | None, _WHERE]
RequiredWhereOption = Annotated[str, _WHERE]
MetreOption = Annotated[str | None, typer.Option(help="Take only lines in this metre, such as I5f, S11 or hexameter.")]
BornOption = Annotated[str | None, typer.Option(metavar="FROM-TO", help="The authors' years of birth: 1840-1855.")]
LangOption = Annotated[
    str | None, typer.Option(help="Language code, for files that give none. By default it is recognised.")
]

# How to cut and count them.
ByOption = Annotated[
    str | None,
    typer.Option(metavar="KEY", help="Group by work, poem, speaker, a column of poems or a key of meta, or several."),
]
SampleLinesOption = Annotated[int | None, _sample_lines("By default 100.")]
FittedLinesOption = Annotated[int | None, _sample_lines("By default up to 100, to suit the corpus.")]
LengthsOption = Annotated[
    list[int] | None,
    typer.Option("--length", min=1, help="A length to test, in lines. By default 8, 14, 25, 50, 100 and 200."),
]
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

# Models and what they judge.
MODELS = "ensemble, svm, delta, cosine-delta, a plugin's, or a path such as sklearn.linear_model.LogisticRegression."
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
