"""Reads the candidates' poems from a store, annotated alike, as the matrices that models learn from."""

import logging
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.stylometry.attribution.engine.choice import commonest
from versestore.stylometry.attribution.engine.data import Lines
from versestore.stylometry.attribution.reading import FamilyRecord, Reading, Texts, count_unquoted, read_words
from versestore.stylometry.attribution.selection import DISPUTED, Poem, choose_poems, choose_references
from versestore.stylometry.attribution.strangers.population import Population
from versestore.stylometry.features.annotation import can_tag, check_layers, readers_of
from versestore.stylometry.features.arrays import Integers, Mask, rows_by
from versestore.stylometry.features.cutting import FEWEST_LINES, usual_size
from versestore.stylometry.features.families import Choice, parse_features
from versestore.stylometry.features.selection import line_keys, listed, select_lines
from versestore.stylometry.folds import FOLDS, work_groups
from versestore.stylometry.sources import CORPUS, annotated, sources_of

# Fitting has the peak of memory, and needs nothing that counting has left in caches.
LINES_WORTH_RELEASING = 30_000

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
    reference: str | None = None

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise VersestoreError("The seed must be 0 or more.")


@dataclass(frozen=True)
class Corpus:
    """The candidates' lines."""

    lines: Lines
    texts: Texts
    references: Population | None
    authors: list[str]
    poems: list[Poem]
    reading: Reading
    notes: list[str]
    usual_features: bool
    """False if the user named the features."""
    one_work: Mask
    """The authors who have a single work, or a single text."""

    def sample_size(self) -> int:
        """The longest usual size of which most authors have enough samples."""
        return usual_size(np.bincount(self.lines.author))


def read_corpus(store: Store, request: Request) -> Corpus:
    """Choose the poems and count their features. What the user should know is logged, and kept as notes."""
    notes: list[str] = []
    choices = parse_features(store, request.features or request.usual_features, request.metre)
    poems, rows = choose_poems(store, request.where, request.reference, request.metre, request.seed, notes)
    if request.shuffle:
        order = np.random.default_rng(request.seed).permutation(len(poems))
        poems = [poem._replace(author=poems[other].author) for poem, other in zip(poems, order, strict=True)]
    ids, references = [poem.poem_id for poem in poems], _references(store, request, poems)
    if len({poem.author for poem in poems}) == 1:
        choices = []  # the families serve to choose among candidates
    elif request.features is None:
        choices = _available(store, poems[0], choices, notes)
    readers = readers_of(choices) | ({"metre": "the choice of metre"} if request.metre else {})
    retag = request.retag or _needs_common_taggers(store, poems, list(readers), request.portable, notes)
    with annotated(store, ids, retag) as source:
        check_layers(source, ids, readers, strict=True)
        taggers = {layer: next(iter(own)) for layer, own in sources_of(source, ids, list(readers)).items()}
        if retag and request.metre:
            rows = rows.filter(np.isin(line_keys(rows), line_keys(select_lines(source, ids, request.metre))))
        counts = count_unquoted(source, rows, [choice.family for choice in choices])

    poem = np.searchsorted(ids, rows["poem_id"].to_numpy())
    authors = sorted({poems[number].author for number in np.unique(poem)})
    if choices and (len(authors) < 2 or not counts.matrix.nnz):
        raise VersestoreError("These poems have too few of these features to learn from. Choose other features.")
    author = np.searchsorted(authors, [own.author for own in poems])
    group, single = _groups(poems, poem, notes)
    lines, one_work = Lines(counts.matrix, author[poem], poem, group), np.isin(authors, list(single))
    families = [FamilyRecord.of(choice) for choice in choices]
    reading = Reading(poems[0].lang, poems[0].kind, request.metre, families, taggers, retag, counts.features)
    del counts  # or the features that are not kept would stay in memory
    if choices:
        lines, kept = commonest(lines, reading.columns)
        reading = replace(reading, features=reading.features.take(kept))
    for note in notes:
        log.warning("%s", note)
    texts = Texts.of(store, rows, lines.counts, reading.lang)
    if len(lines) > LINES_WORTH_RELEASING:
        store.release_memory()
    return Corpus(lines, texts, references, authors, poems, reading, notes, request.features is None, one_work)


def _references(store: Store, request: Request, candidates: list[Poem]) -> Population | None:
    poems, rows = choose_references(store, request.reference, candidates, request.seed)
    if not rows:
        return None
    names, hand = np.unique([poem.author for poem in poems], return_inverse=True)
    words = read_words(store, rows, candidates[0].lang)[1]
    return Population.of(words, names.tolist(), hand[np.searchsorted([poem.poem_id for poem in poems], words.poem)])


def _available(store: Store, poem: Poem, choices: list[Choice], notes: list[str]) -> list[Choice]:
    """The families whose layers this kind of text has, or could have."""
    held = store.rows(
        "SELECT DISTINCT layer FROM sources JOIN _poems USING (poem_id) WHERE lang = ? AND kind = ?",
        [poem.lang, poem.kind],
    )
    layers = {layer for layer in readers_of(choices) if (layer,) in held or can_tag(layer, poem.lang, poem.kind)}
    usable = [choice for choice in choices if layers.issuperset(choice.family.layers)]
    if usable and len(usable) < len(choices) and poem.kind != "prose":
        missing = ", ".join(layer for layer in readers_of(choices) if layer not in layers)
        notes.append(f"These layers are not annotated in the language {poem.lang}, and go unread: {missing}.")
    return usable or choices


def _needs_common_taggers(store: Store, poems: list[Poem], layers: list[str], portable: bool, notes: list[str]) -> bool:
    ids = [poem.poem_id for poem in poems]
    disputed = store.rows(
        f"SELECT poem_id FROM poems WHERE {DISPUTED} AND lang = ? AND kind = ?", [poems[0].lang, poems[0].kind]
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


def _groups(poems: list[Poem], poem: Integers, notes: list[str]) -> tuple[Integers, set[str]]:
    """For each line, a number for its work; else its poem, or a part of it, where that is all of an author.

    Also names the authors who have one work.
    """
    authors = [poem.author for poem in poems]
    groups, single = work_groups(authors, [poem.work for poem in poems])
    lone = {author for author, count in Counter(authors).items() if count == 1}
    if single - lone:
        notes.append(
            "These authors have one work only, so they cannot be ruled out. It is split by poem for testing, which "
            "flatters their scores: "
            f"{listed(sorted(single - lone))}."
        )
    if lone:
        notes.append(
            "These authors have one text only, so they cannot be ruled out. They are weakly tested, on parts of that "
            f"text, which flatters their scores: {listed(sorted(lone))}."
        )
    group = groups[poem] * FOLDS
    for own, rows in zip(poems, rows_by(poem, len(poems)), strict=True):
        if own.author in lone:
            group[rows] += np.arange(len(rows)) * min(len(rows) // FEWEST_LINES, FOLDS) // max(len(rows), 1)
    return group, single
