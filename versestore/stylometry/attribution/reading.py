"""Turns poems in a store into counts, in the same way for candidates, strangers and disputed texts."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.plugin.layers import LAYERS
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution.habits import count_habits
from versestore.stylometry.attribution.matrices import Columns, Emphasis
from versestore.stylometry.attribution.weights import shipped_weights
from versestore.stylometry.features.annotation import check_layers
from versestore.stylometry.features.arrays import Floats, Integers
from versestore.stylometry.features.counting import Counts, count, feature_keys
from versestore.stylometry.features.families import WORDING, Choice, Family, find_family
from versestore.stylometry.features.selection import line_keys, select_lines
from versestore.stylometry.features.weighting import Layout
from versestore.stylometry.sources import CORPUS, Source, annotated, sources_of

# The part of the columns that total unknown features.
REST = "…"
_MARK = r"[,;:.!?…/()]|(^|[ _])-|-([ _]|$)"
_WITH_MARKS = "delexicalised", "word_joints", "token_pairs", "pauses"


class FamilyRecord(NamedTuple):
    """A family as a model remembers it."""

    name: str
    top: int | None
    emphasis: Emphasis
    fingerprint: str

    @classmethod
    def of(cls, choice: Choice) -> Self:
        family = choice.family
        return cls(family.name, choice.top, emphasis_of(family.name, family.view), _fingerprint(family))


def emphasis_of(family: str, view: str) -> Emphasis:
    """A family whose weights were not fitted gets the median of those that were."""
    fitted = shipped_weights().families
    ridge, profile = fitted.get(family) or np.median(list(fitted.values()), axis=0).tolist()
    return Emphasis(view, ridge, profile, family in _WITH_MARKS)


def _fingerprint(family: Family) -> str:
    query = " ".join(re.sub(r"(?m)^\s*--.*$", "", family.sql).split())
    return hashlib.sha256(query.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Vocabulary:
    """Some families' features: `family`, `part` and `feature` for each column."""

    families: list[FamilyRecord]
    features: pa.Table

    @cached_property
    def columns(self) -> Columns:
        """A feature of no listed family has the block -1 or -2."""
        names, features = [record.name for record in self.families], self.features
        family = pc.index_in(features["family"], pa.array(names, pa.string())).fill_null(-1).to_numpy()
        emphases = [own.emphasis for own in self.families]
        marked = np.array([*(own.has_marks for own in emphases), False])[family]
        marked[marked] = pc.match_substring_regex(features["feature"].filter(marked), _MARK).to_numpy()
        rest = pc.equal(features["part"], REST).to_numpy()
        return Columns(names, family, Layout.of(features).part, emphases, marked, rest)

    @classmethod
    def commonest(cls, choices: Sequence[Choice], features: pa.Table, totals: Floats, authors: int) -> Self:
        """Those of the counted `features` that a model keeps, by their `totals` in the candidates' lines."""
        families = list(map(FamilyRecord.of, choices))
        tops = {record.name: record.top for record in families}
        columns, source = cls(families, features).columns.vocabulary(totals, tops, authors)
        kept = features.take(source)
        return cls(families, kept.set_column(1, kept.field(1), pc.if_else(columns.rest, REST, kept["part"])))

    def aligned(self, counts: Counts) -> sparse.csr_array:
        place = pc.index_in(feature_keys(counts.features), feature_keys(self.features)).fill_null(-1).to_numpy()
        block = Vocabulary(self.families, counts.features).columns.block
        return self.columns.aligned(counts.matrix, place, np.maximum(block, -1))


class Texts(NamedTuple):
    """Lines, counted in every way that a model reads them."""

    lines: pa.Table
    """`poem_id`, `line_no`, `speaker` and `text`."""
    counts: sparse.csr_array
    """Lines by the features that choose among the candidates."""
    tested: sparse.csr_array
    """Lines by the features that test them against strangers. By default these are the same."""
    habits: sparse.csr_array

    @property
    def poem_id(self) -> Integers:
        ids: Integers = self.lines["poem_id"].to_numpy()
        return ids

    @property
    def words(self) -> Floats:
        return count_words(self.lines)


def count_words(lines: pa.Table) -> Floats:
    words: Floats = pc.count_substring(lines["text"], " ").to_numpy() + 1.0
    return words


def read_text(store: Store, rows: pa.Table) -> pa.Table:
    poems = among(rows["poem_id"].unique().to_pylist())
    lines = store.query(f"SELECT poem_id, line_no, speaker, text FROM _lines WHERE {poems} ORDER BY poem_id, line_no")
    return lines.take(np.searchsorted(line_keys(lines), line_keys(rows)))


def count_unquoted(store: Store, lines: pa.Table, families: Sequence[Family], lang: str | None) -> Counts:
    """Count these lines as models do: the wording under the spelling keys of `lang`, and no quotation marks."""
    counts = count(store, lines, list({family.name: family for family in families}.values()), lang=lang)
    matrix = counts.matrix
    # Whether speech is put in quotation marks is the editor's choice.
    quoted = pc.and_(
        pc.match_substring(counts.features["feature"], '"'),
        pc.is_in(counts.features["family"], pa.array(["delexicalised", "punctuation"])),
    )
    matrix.data = np.multiply(matrix.data, ~quoted.to_numpy()[matrix.indices], dtype=np.float32)
    matrix.eliminate_zeros()
    return counts


def check_annotated(store: Store, poem_ids: Sequence[int], readers: Mapping[str, str], kind: str) -> None:
    """A model of verse also reads the prose of a play, which has no metre or rhyme."""
    rows = store.rows(f"SELECT kind = ?, list(poem_id) FROM _poems WHERE {among(poem_ids)} GROUP BY 1", [kind])
    in_prose = {layer: reader for layer, reader in readers.items() if layer not in LAYERS or LAYERS[layer].in_prose}
    for of_kind, ids in rows:
        check_layers(store, ids, readers if of_kind else in_prose, strict=True)


@dataclass(frozen=True)
class Reading:
    """The features that a model reads, and the annotation that they must be counted on."""

    lang: str
    kind: str
    metre: str | None
    taggers: dict[str, Source]
    retagged: bool
    """Whether the training poems were annotated afresh, as the poems to judge then are."""
    chosen: Vocabulary
    tested: Vocabulary

    def texts(self, lines: pa.Table, counts: Counts) -> Texts:
        chosen = self.chosen.aligned(counts)
        tested = chosen if self.tested is self.chosen else self.tested.aligned(counts)
        return Texts(lines, chosen, tested, count_habits(counts, self.lang))

    def count(self, store: Store, poem_ids: Sequence[int], *, retag: bool = False) -> Texts:
        """Count these poems' lines. Annotation that is not the model's is refused or, with `retag`, made afresh."""
        records = [*self.chosen.families, *self.tested.families]
        families = [find_family(store, record.name) for record in records]
        for family, record in zip(families, records, strict=True):
            if _fingerprint(family) != record.fingerprint:
                raise VersestoreError(f"The family {family.name} has changed since the model was made. Train it again.")
        keyed = any(record.emphasis.view == WORDING for record in records)
        afresh = (retag or self.retagged) and self._mismatch(store, poem_ids) is not None
        with annotated(store, poem_ids, afresh) as source:
            if problem := self._mismatch(source, poem_ids):
                raise VersestoreError(problem)
            lines = select_lines(source, poem_ids, self.metre, worded=True)
            counts = count_unquoted(source, lines, families, self.lang if keyed else None)
        return self.texts(read_text(store, lines), counts)

    def _mismatch(self, store: Store, poem_ids: Sequence[int]) -> str | None:
        for layer, sources in sources_of(store, poem_ids, list(self.taggers)).items():
            expected = self.taggers[layer]
            for source in sources.keys() - {expected}:
                # A newer tagger mostly makes fewer errors, and no verdict rests on a tagger alone.
                if source.tagger == expected.tagger and source.version != expected.version:
                    continue
                advice = "Annotate them with the model's tagger, or train again"
                if expected.tagger == CORPUS:
                    advice = "Train again with --retag"
                elif source.tagger == CORPUS:
                    advice = "Give --retag to annotate them afresh"
                return (
                    f"The annotation does not match the model: its {layer} layer came from {expected}, "
                    f"and that of these poems from {source}. {advice}."
                )
        try:
            check_annotated(store, poem_ids, dict.fromkeys(self.taggers, "the model"), self.kind)
        except VersestoreError as error:
            return str(error)
        return None
