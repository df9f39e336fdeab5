"""Reads the candidates' poems from a store, annotated alike, as the matrices that models learn from."""

import logging
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.layers import LAYERS
from versestore.store import Store
from versestore.stylometry.attribution.engine.data import Integers, Lines
from versestore.stylometry.attribution.reading import FamilyRecord, Reading, annotated, count_in_metre, not_annotated
from versestore.stylometry.attribution.selection import Poem, choose_poems, listed
from versestore.stylometry.attribution.taggers import CORPUS, Source, lacking, layers_read, sources_of
from versestore.stylometry.features.families import Choice, parse_features

SAMPLE_SIZES = (100, 50, 25, 14, 8)
ENOUGH_SAMPLES = 8

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """Which poems to read, and which features."""

    where: str | None
    metre: str | None
    features: str | None
    usual_features: str
    """Read if `features` is None, as far as the poems have the layers."""
    seed: int = 0
    retag: bool = False
    portable: bool = False
    """Whether the model must suit other poems, and so cannot rest on a corpus's own annotation without need."""
    shuffle: bool = False

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise VersestoreError("The seed must be 0 or more.")


@dataclass(frozen=True)
class Corpus:
    """The candidates' lines."""

    lines: Lines
    rows: pa.Table
    """The `poem_id` and `line_no` of each line."""
    authors: list[str]
    poems: list[Poem]
    reading: Reading
    notes: list[str]

    def sample_size(self) -> int:
        """The longest usual size of which most authors have enough samples."""
        lines = np.quantile(np.bincount(self.lines.author), 0.25)
        return next((size for size in SAMPLE_SIZES if lines >= ENOUGH_SAMPLES * size), SAMPLE_SIZES[-1])


def read_corpus(store: Store, request: Request) -> Corpus:
    """Choose the poems and count their features. What the user should know is logged, and kept as notes."""
    notes: list[str] = []
    choices = parse_features(store, request.features or request.usual_features, request.metre)
    if request.metre and not store.value("SELECT count(*) FROM sources WHERE layer = 'metre'"):
        raise VersestoreError(f"No poem in {store} has a metre. Run `versestore annotate` first.")
    poems = choose_poems(store, request.where, request.metre, request.seed, notes)
    if request.shuffle:
        order = np.random.default_rng(request.seed).permutation(len(poems))
        poems = [poem._replace(author=poems[other].author) for poem, other in zip(poems, order, strict=True)]
    ids = [poem.poem_id for poem in poems]
    if request.features is None:
        choices = _available(store, poems[0], choices, notes)
    layers = layers_read(choices) + (["metre"] if request.metre else [])
    retag = request.retag or _needs_common_taggers(store, poems, layers, request.portable, notes)
    with annotated(store, ids, retag) as source:
        taggers = _taggers(source, poems, layers)
        counts = count_in_metre(source, ids, [choice.family for choice in choices], request.metre)

    poem = np.searchsorted(ids, counts.rows["poem_id"].to_numpy())
    used = np.arange(len(poem)) - np.searchsorted(poem, poem) < np.array([own.lines for own in poems])[poem]
    poem = poem[used]
    authors = sorted({poems[number].author for number in np.unique(poem)})
    if len(authors) < 2 or not counts.matrix.nnz:
        raise VersestoreError("These poems have too few of these features to learn from. Choose other features.")
    author = np.searchsorted(authors, [own.author for own in poems])
    lines = Lines(counts.matrix if used.all() else counts.matrix[used], author[poem], poem, _groups(poems, notes)[poem])
    families = [FamilyRecord.of(choice) for choice in choices]
    reading = Reading(poems[0].lang, poems[0].kind, request.metre, families, taggers, retag, counts.features)
    for note in notes:
        log.warning("%s", note)
    return Corpus(lines, counts.rows.filter(used), authors, poems, reading, notes)


def _available(store: Store, poem: Poem, choices: list[Choice], notes: list[str]) -> list[Choice]:
    """The families whose layers this kind of text has, or could have."""
    from versestore.registry import registry

    held = store.rows(
        "SELECT DISTINCT layer FROM sources JOIN _poems USING (poem_id) WHERE lang = ? AND kind = ?",
        [poem.lang, poem.kind],
    )
    layers = {layer for (layer,) in held}
    if len(layers) < len(LAYERS):
        for tagger in registry().items["tagger"].values():
            layers.update(tagger.provides if poem.lang in (tagger.languages or ()) else ())
    layers = {layer for layer in layers | {"tokens"} if poem.kind != "prose" or LAYERS[layer].in_prose}
    usable = [choice for choice in choices if layers.issuperset(choice.family.layers)]
    if usable and len(usable) < len(choices) and poem.kind != "prose":
        missing = ", ".join(layer for layer in layers_read(choices) if layer not in layers)
        notes.append(f"These layers are not annotated in the language {poem.lang}, and go unread: {missing}.")
    return usable or choices


def _needs_common_taggers(store: Store, poems: list[Poem], layers: list[str], portable: bool, notes: list[str]) -> bool:
    ids = [poem.poem_id for poem in poems]
    disputed = store.rows(
        "SELECT poem_id FROM poems WHERE author IS NULL AND lang = ? AND kind = ?", [poems[0].lang, poems[0].kind]
    )
    others = [poem_id for (poem_id,) in disputed] if portable else []
    sources = sources_of(store, ids + others, layers)
    for layer, own in sources.items():
        if len(own) > 1:
            notes.append(
                f"The {layer} layer comes from different sources ({listed(own)}), so the poems are compared on one "
                "set of taggers, run afresh on their bare text."
            )
            return True
    if portable and not others and any(source.tagger == CORPUS for own in sources.values() for source in own):
        notes.append(
            "No poem from elsewhere could match the corpus's own annotation, so the model learns from versestore's "
            "taggers, run afresh on the bare text."
        )
        return True
    return False


def _taggers(store: Store, poems: list[Poem], layers: list[str]) -> dict[str, Source]:
    ids, taggers = [poem.poem_id for poem in poems], {}
    for layer, sources in sources_of(store, ids, layers).items():
        if poems[0].kind == "prose" and not LAYERS[layer].in_prose:
            raise VersestoreError(f"These features need the {layer} layer, which prose does not have.")
        if missing := lacking(sources, ids):
            raise VersestoreError(not_annotated(store, layer, missing))
        taggers[layer] = next(iter(sources))
    return taggers


def _groups(poems: list[Poem], notes: list[str]) -> Integers:
    """A number for each poem's work or, where the work is all that there is of an author, for the poem."""
    sizes: dict[str, dict[str | int, int]] = defaultdict(lambda: defaultdict(int))
    for poem in poems:
        sizes[poem.author][poem.work or poem.poem_id] += poem.lines
    single = {author for author, works in sizes.items() if len(works) == 1}
    numbers: dict[str | int, int] = {}
    keys = [poem.poem_id if poem.author in single else poem.work or poem.poem_id for poem in poems]
    poem_counts = np.unique([poem.author for poem in poems], return_counts=True)
    lone = {str(author) for author, count in zip(*poem_counts, strict=True) if count == 1}
    if single - lone:
        notes.append(
            "These authors have one work only, so it is split by poem for testing, which flatters their scores: "
            f"{listed(sorted(single - lone))}."
        )
    if lone:
        notes.append(
            f"These authors have one text only, so they are candidates but cannot be tested: {listed(sorted(lone))}."
        )
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
