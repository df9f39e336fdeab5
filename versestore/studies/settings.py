"""One class for each analysis. Its fields are the options of its command and the settings of a study file.

A study may come from a stranger, so no field says what to write or where to connect. Importing this is quick.
"""

import re
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, ClassVar, dataclass_transform

import typer

import versestore
from versestore.runtime.errors import VersestoreError
from versestore.studies.options import (
    MODEL_FILE,
    MODELS,
    BornOption,
    ByOption,
    ClosedSet,
    FeaturesOption,
    FittedLinesOption,
    IterationsOption,
    LangOption,
    LengthsOption,
    MetreOption,
    ModelFeaturesOption,
    ModelFile,
    ModelName,
    ProtocolRhymesOption,
    Reference,
    RequiredWhereOption,
    Retag,
    SampleLinesOption,
    SeedOption,
    SetOption,
    SizesOption,
    Together,
    TokensOption,
    WhereOption,
    Which,
)

KINDS: dict[str, type["Analysis"]] = {}
USUAL_HITS = 200


@dataclass_transform(kw_only_default=True)
@dataclass
class Analysis:
    """A subclass is a dataclass. It names its `kind`, and the `function` of `versestore` that does the work."""

    kind: ClassVar[str]
    function: ClassVar[str]
    parallel: ClassVar[bool] = False
    """Whether the function takes `jobs` and `scheduler`."""
    writes: ClassVar[str | None] = None
    """The ending of the file that its parameter `out` names."""
    reads_model: ClassVar[bool] = False

    def __init_subclass__(cls, kind: str = "", function: str = "") -> None:
        dataclass(cls, kw_only=True, repr=False, eq=False)
        if kind:
            cls.kind, cls.function, KINDS[kind] = kind, function or kind, cls

    def given(self) -> dict[str, Any]:
        """The settings that have a value."""
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name)) is not None}

    def arguments(self) -> dict[str, Any]:
        """The settings as the function takes them."""
        return {name: _sizes(value) if name == "sizes" else value for name, value in self.given().items()}

    def run(self, store: Any, *, jobs: int | None = None, scheduler: str | None = None, **more: Any) -> Any:
        """What the function returns."""
        workers = {"jobs": jobs, "scheduler": scheduler} if self.parallel else {}
        return getattr(versestore, self.function)(store, **self.arguments() | workers | more)


def _sizes(sizes: str) -> list[int]:
    """Read `150,250,500`, or `50:2000:50` for first, last and step."""
    number = r"\s*([1-9][0-9]{0,8})\s*"
    if match := re.fullmatch(":".join([number] * 3), sizes):
        first, last, step = map(int, match.groups())
        return list(range(first, last + 1, step)[:10_000])  # still too many, but quick to refuse
    if not re.fullmatch(f"{number}(,{number})*", sizes):
        raise VersestoreError(
            f"Cannot read the sizes {sizes!r}. Write 150,250,500, or 50:2000:50 for a range and step."
        )
    return [int(size) for size in sizes.split(",")]


# The published experiments.


class Periods(Analysis, kind="periods", function="birth_periods"):
    """Count a corpus by its authors' period of birth."""

    where: WhereOption = None
    years: Annotated[int, typer.Option(min=1, help="Years in a period.")] = 50


class _Sampled(Analysis):
    where: WhereOption = None
    metre: MetreOption = None
    born: BornOption = None
    by: ByOption = None
    sample_lines: SampleLinesOption = None
    min_rhymes: ProtocolRhymesOption = None
    sample_set: SetOption = None

    def arguments(self) -> dict[str, Any]:
        from versestore.stylometry.experiments.pool import BOOK_SAMPLING

        rest = super().arguments()
        names = [field.name for field in fields(_Sampled) if field.name in rest]
        chosen = {name.replace("sample_lines", "size"): rest.pop(name) for name in names}
        if self.sample_set is not None and len(chosen) > 1:
            raise VersestoreError("A named sample set has its own settings. Give the set, or the settings.")
        return rest | {"sampling": self.sample_set if "sample_set" in chosen else replace(BOOK_SAMPLING, **chosen)}


class Subcorpus(_Sampled, kind="subcorpus"):
    """List the authors with enough samples. Tables: authors, others."""

    samples: Annotated[int, typer.Option(min=0, help="Samples that an author needs.")] = 10


class _Drawn(_Sampled):
    parallel = True
    authors: Annotated[int, typer.Option(min=2, help="Authors in a draw.")] = 5
    samples: Annotated[int, typer.Option(min=2, help="Samples of each author.")] = 10
    iterations: IterationsOption = 30
    seed: SeedOption = 0

    def arguments(self) -> dict[str, Any]:
        rest = super().arguments()
        draws = {field.name: rest.pop(field.name) for field in fields(versestore.Draws)}
        return rest | {"draws": versestore.Draws(**draws)}


class CrossValidate(_Drawn, kind="cross-validate", function="cross_validate"):
    """Balanced leave-one-out over random draws. Tables: scores, iterations, confusion."""

    features: FeaturesOption = "versification"
    model: ModelName = "svm"


class Importance(_Drawn, kind="importance", function="feature_importance"):
    """Find the features that tell each author from the others. Tables: features, families."""

    features: FeaturesOption = "versification"
    top: Annotated[int, typer.Option(min=1, help="Features to list for each author.")] = 30
    favoured: Annotated[bool, typer.Option("--favoured", help="Only features that speak for the author.")] = False


class Sweep(_Drawn, kind="sweep", function="sweep_types"):
    """Cross-validate each family with each number of types. Tables: scores, best."""

    features: FeaturesOption = "word,lemma,char2,char3,char4"
    sizes: SizesOption = "50:2000:50"


class Transfer(_Drawn, kind="transfer"):
    """Train on one selection and test on another, and the reverse. Tables: scores, best."""

    train: Annotated[str, typer.Option(metavar="CONDITION", help="The poems to train on.")]
    test: Annotated[str, typer.Option(metavar="CONDITION", help="The poems to test on.")]
    features: FeaturesOption = "lemma"
    sizes: SizesOption = "50:2000:50"


class Compare(_Drawn, kind="compare", function="compare_features"):
    """Compare two lists of features, alone and joined, on the same draws. Tables: scores, tests, iterations."""

    first: FeaturesOption = "lemma:500"
    second: FeaturesOption = "versification"
    sizes: SizesOption = None


class Vote(Compare, kind="vote", function="voting_ensemble"):
    """Let two models answer only where they agree. Tables: scores, tests, iterations."""


class Passages(Analysis, kind="passages", function="classify_passages"):
    """Classify passages of each length with each weighting, and search for C. Tables: scores, search."""

    parallel = True
    features: FeaturesOption = "delexicalised:400"
    where: WhereOption = None
    sizes: Annotated[str, typer.Option(metavar="LIST", help="Tokens in a passage.")] = "200,1000"
    weightings: Annotated[str, typer.Option(metavar="LIST", help="Any of tf, relative, tfidf, zscore.")] = (
        "tf,relative,tfidf"
    )
    split: Annotated[str, typer.Option(help="works, or passages to let a work feed training and test.")] = "works"
    test_share: Annotated[float | None, typer.Option(help="The share to test on; a third by default.")] = None
    seed: SeedOption = 0

    def arguments(self) -> dict[str, Any]:
        return super().arguments() | {"weightings": [word.strip() for word in self.weightings.split(",")]}


# Describing and comparing.


class Describe(Analysis, kind="describe"):
    writes = "html"
    where: WhereOption = None
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="author, work, period, speaker, poem, another column of poems, or a key of meta. "
            "By default the author, or the work if there is only one author.",
        ),
    ] = None


class _Compared(Analysis):
    where: WhereOption = None
    metre: MetreOption = None
    by: ByOption = None
    sample_lines: FittedLinesOption = None


class Zeta(_Compared, kind="zeta"):
    """Find the words that an author prefers and avoids."""

    author: Annotated[str, typer.Argument(help="The author whose words to find.")]
    against: Annotated[str | None, typer.Option(help="Compare with this author. By default, with all others.")] = None
    top: Annotated[int, typer.Option(min=1, help="Words to list as preferred, and as avoided.")] = 15
    features: FeaturesOption = "word:all"
    measure: Annotated[str, typer.Option(help="zeta, or log-likelihood for keyness on whole texts.")] = "zeta"


class Pca(_Compared, kind="pca"):
    """Map the texts of a dendrogram on two principal components."""

    features: FeaturesOption = "word:500"
    sample_tokens: TokensOption = None
    culling: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="Keep only words that so many of the texts have.")
    ] = 0
    exclude: Annotated[str | None, typer.Option(metavar="WORDS", help="Words to pass over: he,she,him,her.")] = None


class Dendrogram(Pca, kind="dendrogram"):
    """Cluster works, or samples of the candidates with the disputed poems. Tables: leaves, merges."""

    distance: Annotated[str, typer.Option(help="The kind of Delta: cosine, burrows, eder or argamon.")] = "cosine"
    linkage: Annotated[str, typer.Option(help="ward, average, complete or single.")] = "ward"


class Consensus(Dendrogram, kind="consensus", function="consensus_tree"):
    """Make a dendrogram for each number of words, and keep the branches that most have."""

    features: FeaturesOption = "word"
    sizes: SizesOption = "100:1000:100"
    strength: Annotated[float, typer.Option(min=0.5, max=1, help="The share of the trees that a branch needs.")] = 0.5


# Concordances, parallels and dates.


class Order(StrEnum):
    text = "text"
    year = "year"
    match = "match"
    left = "left"
    right = "right"


class Search(Analysis, kind="search"):
    query: Annotated[str, typer.Argument(help="A word or a phrase, in quotation marks if it has spaces or signs.")]
    where: WhereOption = None
    by: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Give rates by author, work, year, decade or speaker, or count each match."),
    ] = None
    context: Annotated[int, typer.Option(min=0, max=100, help="Lines to add on either side of a hit.")] = 0
    sort: Annotated[Order, typer.Option(help="The order of the hits. left and right go by their neighbours.")] = (
        Order.text
    )
    top: Annotated[
        int | None, typer.Option(min=1, help=f"Rows to print. By default all, but {USUAL_HITS} hits in a table.")
    ] = None


class Parallels(Analysis, kind="parallels"):
    where: RequiredWhereOption
    against: Annotated[
        str | None,
        typer.Option(metavar="CONDITION", help="Compare them with these poems. By default, with all others."),
    ] = None
    top: Annotated[int, typer.Option(min=1, help="Passages to print.")] = 20


class Date(Analysis, kind="date"):
    by: Annotated[str, typer.Option(metavar="KEY", help="Date each work, poem, act or the like as one text.")] = "work"
    where: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Date these poems, in place of those with no year.")
    ] = None
    against: Annotated[str | None, typer.Option(metavar="CONDITION", help="Learn only from these dated poems.")] = None
    features: Annotated[
        str | None, typer.Option(metavar="LIST", help="What to count. By default, words, grammar, verse and stops.")
    ] = None


# Attribution.


class _Candidates(Analysis):
    where: WhereOption = None
    features: ModelFeaturesOption = None
    seed: SeedOption = 0


class Curve(_Candidates, kind="curve", function="accuracy_curve"):
    lengths: LengthsOption = None
    metre: MetreOption = None
    model: ModelName = "ensemble"


class Evaluate(_Candidates, kind="evaluate"):
    parallel = True
    reference: Reference = None
    metre: MetreOption = None
    retag: Retag = False
    sample_lines: FittedLinesOption = None
    lengths: LengthsOption = None
    min_rhymes: ProtocolRhymesOption = None
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{MODELS} By default ensemble, or svm in the book's protocol.")
    ] = None
    protocol: Annotated[str, typer.Option(help="works holds out whole works; book follows the publication.")] = "works"
    open_set: Annotated[bool, typer.Option("--open-set", help="Also test with the true author left out.")] = False
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Shuffle the authors, which should give chance.")] = False


class Train(_Candidates, kind="train"):
    writes = "model"
    reference: Reference = None
    metre: MetreOption = None
    retag: Retag = False
    model: ModelName = "ensemble"
    sample_lines: Annotated[
        int | None, typer.Option(min=1, help="Lines in a training sample, for any model but the ensemble.")
    ] = None
    closed_set: ClosedSet = False


class Report(_Candidates, kind="report", function="make_report"):
    writes = "html"
    reference: Reference = None
    disputed: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Judge these poems, and hide any author that they have.")
    ] = None
    by: Together = None
    model: ModelName = "ensemble"
    sample_lines: FittedLinesOption = None
    closed_set: ClosedSet = False


class _Judging(Analysis):
    reads_model = True
    where: Which = None
    retag: Retag = False


class Attribute(_Judging, kind="attribute"):
    model: ModelFile
    by: Together = None
    top: Annotated[int | None, typer.Option(min=1, help="Rank this many candidates for each poem.")] = None


class Explain(_Judging, kind="explain"):
    model: ModelFile
    poem: Annotated[str | None, typer.Option(help="Just this poem: its source_id, poem_id or title.")] = None
    top: Annotated[int, typer.Option(min=1, help="Features to list for each view.")] = 5


class Verify(_Judging, kind="verify"):
    model: Annotated[Path | None, MODEL_FILE] = None
    candidate: Annotated[str | None, typer.Option(help="The author to test. By default, the likeliest.")] = None
    lang: LangOption = None
    by: Together = None


class Rolling(_Judging, kind="rolling"):
    model: ModelFile
    work: Annotated[str | None, typer.Option(help="This work, whoever wrote it. By default, each disputed one.")] = None
    window: Annotated[int, typer.Option(help="Lines in a window.")] = 100
    step: Annotated[int | None, typer.Option(help="Lines between windows. By default, a tenth of a window.")] = None
