"""Reads the candidates' poems from a store, annotated alike, as the matrices that models learn from."""

import logging
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from versestore.plugin.layers import LAYERS
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.stylometry.attribution.matrices import Lines
from versestore.stylometry.attribution.methods import USUAL_FEATURES
from versestore.stylometry.attribution.population import (
    FEWEST_WINDOWS,
    WINDOW_WORDS,
    Hands,
    Population,
    shipped_population,
)
from versestore.stylometry.attribution.reading import (
    Reading,
    Texts,
    Vocabulary,
    check_annotated,
    count_unquoted,
    read_text,
)
from versestore.stylometry.attribution.selection import DISPUTED, Poem, choose_poems, choose_references
from versestore.stylometry.features.annotation import can_tag, readers_of
from versestore.stylometry.features.arrays import Integers, Mask, rows_by
from versestore.stylometry.features.cutting import FEWEST_LINES, usual_size
from versestore.stylometry.features.families import Choice, parse_features
from versestore.stylometry.features.selection import line_keys, listed, select_lines
from versestore.stylometry.folds import FOLDS, work_groups
from versestore.stylometry.sources import CORPUS, Source, annotated, sources_of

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
    others: tuple[Hands, int]
    """The hands that stand for a stranger, and how many of them, at the start, are the user's references."""
    authors: list[str]
    poems: list[Poem]
    reading: Reading
    notes: list[str]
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
    references, reference_rows = choose_references(store, request.reference, poems, request.seed)
    lang, kind, ids = poems[0].lang, poems[0].kind, [poem.poem_id for poem in [*poems, *references]]
    population, alone = shipped_population(lang, kind), len({poem.author for poem in poems}) == 1
    usual = usable(store, lang, kind, parse_features(store, USUAL_FEATURES), notes)
    if alone or (request.features or request.usual_features) == USUAL_FEATURES:
        choices = usual  # other families serve only to choose among candidates
    elif request.features is None:
        choices = usable(store, lang, kind, choices, [])
    readers = (
        readers_of(choices) | {"tokens": "the model"} | ({"metre": "the choice of metre"} if request.metre else {})
    )
    # One candidate needs no annotated store, and nor do features of the bare text.
    needed = "lemma" if alone else None if readers_of(choices) else "tokens"
    retag = request.retag or bool(needed and not sources_of(store, ids, [needed])[needed])
    retag = retag or _needs_common_taggers(store, poems[0], ids, list(readers), request, choices is usual, notes)
    with annotated(store, ids, retag) as source:
        check_annotated(source, ids, readers, kind)
        tested = comparable(source, ids, kind, usual, population, notes)
        layers = list(readers | readers_of(tested))
        taggers = {layer: next(iter(own)) for layer, own in sources_of(source, ids, layers).items()}
        if retag and request.metre:
            rows = rows.filter(np.isin(line_keys(rows), line_keys(select_lines(source, ids, request.metre))))
        both = pa.concat_tables([rows, reference_rows])
        counts = count_unquoted(source, both, [choice.family for choice in [*choices, *tested]], lang)

    places = {poem_id: number for number, poem_id in enumerate(ids)}
    poem, size = np.array([places[poem_id] for poem_id in both["poem_id"].to_pylist()], int), len(rows)
    authors = sorted({poems[number].author for number in np.unique(poem[:size])})
    totals = (np.arange(len(both)) < size).astype(np.float32) @ counts.matrix
    chosen = Vocabulary.commonest(choices, counts.features, totals, max(len(authors), 1))
    if len(authors) < 2 - alone or not chosen.features.num_rows:
        raise VersestoreError("These poems have too few of these features to learn from. Choose other features.")
    test = chosen if tested == choices else Vocabulary.commonest(tested, counts.features, totals, len(authors))
    reading = Reading(lang, kind, request.metre, taggers, retag, chosen, test)
    texts = reading.texts(read_text(store, both), counts)
    del counts  # or the features that are not kept would stay in memory
    names, hand = np.unique([own.author for own in references], return_inverse=True)
    given = Lines(
        texts.tested[size:], texts.habits[size:], texts.words[size:], hand[poem[size:] - len(poems)], *[poem[size:]] * 2
    )
    others = Hands.of(given, names.tolist())
    if short := sorted(set(names.tolist()) - set(others.names)):
        least = FEWEST_WINDOWS * WINDOW_WORDS
        notes.append(f"With under about {least} words, these are too short to stand for a stranger: {listed(short)}.")
    if references:
        own = texts.counts[:size]
        texts = Texts(texts.lines[:size], own, own if test is chosen else texts.tested[:size], texts.habits[:size])
    group, single = _groups(poems, poem[:size], notes)
    author = np.searchsorted(authors, [own.author for own in poems])[poem[:size]]
    lines = Lines(texts.counts, texts.habits, texts.words, author, poem[:size], group)
    for note in notes:
        log.warning("%s", note)
    if len(lines) > LINES_WORTH_RELEASING:
        store.release_memory()
    hands = others + population.aligned(test.features, test.columns) if population else others
    return Corpus(
        lines, texts, (hands, len(others.names)), authors, poems, reading, notes, np.isin(authors, list(single))
    )


def usable(store: Store, lang: str, kind: str, choices: list[Choice], notes: list[str]) -> list[Choice]:
    """The families whose layers this kind of text has, or could have."""
    held = store.rows(
        "SELECT DISTINCT layer FROM sources JOIN _poems USING (poem_id) WHERE lang = ? AND kind = ?", [lang, kind]
    )
    layers = {layer for layer in readers_of(choices) if (layer,) in held or can_tag(layer, lang, kind)}
    found = [choice for choice in choices if layers.issuperset(choice.family.layers)]
    missing = [layer for layer in readers_of(choices) if layer not in layers and LAYERS[layer].expected]
    if found and missing and kind != "prose":
        notes.append(f"These layers are not annotated in the language {lang}, and go unread: {', '.join(missing)}.")
    return found or choices


def _is_current(source: Source) -> bool:
    tagger = registry().items["tagger"].get(source.tagger)
    return tagger is not None and tagger.version == source.version


def comparable(
    store: Store, ids: list[int], kind: str, usual: list[Choice], population: Population | None, notes: list[str]
) -> list[Choice]:
    """The families whose layers all hands have from the same taggers. Otherwise the tagger would be another edition."""
    unlike = []
    for layer, sources in sources_of(store, ids, [name for name in readers_of(usual) if name != "tokens"]).items():
        try:
            check_annotated(store, ids, {layer: "the model"}, kind)
            (source,) = sources
        except (VersestoreError, ValueError):
            unlike.append(layer)
            continue
        plain = _is_current(source) and source.settings in (None, "{}")
        if population and not (plain and population.about.taggers.get(layer) == source.tagger):
            unlike.append(layer)
    if unlike:
        notes.append(
            f"The test against strangers does not read these layers, as not all hands have them from versestore's "
            f"usual taggers: {', '.join(unlike)}."
        )
    return [choice for choice in usual if set(unlike).isdisjoint(choice.family.layers)]


def _needs_common_taggers(
    store: Store, poem: Poem, ids: list[int], layers: list[str], request: Request, usual: bool, notes: list[str]
) -> bool:
    disputed = store.rows(
        f"SELECT poem_id FROM poems WHERE {DISPUTED} AND lang = ? AND kind = ?", [poem.lang, poem.kind]
    )
    others = [poem_id for (poem_id,) in disputed] if request.portable else []
    sources = sources_of(store, ids + others, layers)
    for layer, own in sources.items():
        if len(own) > 1:
            notes.append(
                f"The {layer} layer comes from different sources ({listed(own)}), so the poems are compared on one "
                "set of taggers, run afresh on their bare text."
            )
            return True
    found = [source for own in sources.values() for source in own]
    if usual and shipped_population(poem.lang, poem.kind):
        found = [
            source
            for source in found
            if source.tagger == CORPUS or (source.tagger in registry().items["tagger"] and not _is_current(source))
        ]
    else:
        found = [source for source in found if source.tagger == CORPUS and request.portable and not others]
    if found:
        notes.append(
            f"No poem from elsewhere could match the annotation from {found[0]}, so the model learns from versestore's "
            "taggers, run afresh on the bare text."
        )
    return bool(found)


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
