"""Turns poems in a store into counts, in the same way for training and for judging."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution.editions import Printing
from versestore.stylometry.attribution.engine.data import Columns
from versestore.stylometry.attribution.engine.emphasis import MARK, Emphasis, emphasis_of
from versestore.stylometry.attribution.strangers.wording import Wording, Words
from versestore.stylometry.features.annotation import check_layers
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.counting import FEATURE_SCHEMA, Counts, count, feature_keys
from versestore.stylometry.features.families import Choice, Family, find_family
from versestore.stylometry.features.selection import line_keys, select_lines
from versestore.stylometry.features.weighting import Layout
from versestore.stylometry.sources import CORPUS, Source, annotated, sources_of


class FamilyRecord(NamedTuple):
    """A family as a model remembers it."""

    name: str
    top: int | None
    emphasis: Emphasis
    fingerprint: str

    @classmethod
    def of(cls, choice: Choice) -> Self:
        family = choice.family
        return cls(family.name, choice.top, emphasis_of(family.name, family.layers), _fingerprint(family))


def _fingerprint(family: Family) -> str:
    query = " ".join(re.sub(r"(?m)^\s*--.*$", "", family.sql).split())
    return hashlib.sha256(query.encode()).hexdigest()[:16]


class Texts(NamedTuple):
    """Lines, counted in every way that a model reads them."""

    counts: sparse.csr_array
    """Lines by the families' features."""
    lines: pa.Table
    """`poem_id`, `line_no`, `speaker` and `text`."""
    words: Words
    wording: Wording
    printing: Printing

    @classmethod
    def of(cls, store: Store, rows: pa.Table, counts: sparse.csr_array, lang: str) -> Self:
        lines, words = read_words(store, rows, lang)
        return cls(counts, lines, words, Wording.of(words), Printing.of(lines["text"], words))

    @property
    def poem_id(self) -> Integers:
        return self.words.poem


def read_words(store: Store, rows: pa.Table, lang: str) -> tuple[pa.Table, Words]:
    """The text of some lines, given in order by `poem_id` and `line_no`, and their words."""
    poems = among(rows["poem_id"].unique().to_pylist())
    lines = store.query(f"SELECT poem_id, line_no, speaker, text FROM _lines WHERE {poems} ORDER BY poem_id, line_no")
    lines = lines.take(np.searchsorted(line_keys(lines), line_keys(rows)))
    return lines, Words.of(lines["text"], lines["poem_id"].to_numpy(), lang)


def count_unquoted(store: Store, lines: pa.Table, families: Sequence[Family]) -> Counts:
    """Count these lines as models do."""
    if not families:
        return Counts(sparse.csr_array((len(lines), 0), dtype=np.float32), FEATURE_SCHEMA.empty_table())
    counts = count(store, lines, families)
    matrix = counts.matrix
    # Whether speech is put in quotation marks is the editor's choice.
    quoted = pc.and_(
        pc.match_substring(counts.features["feature"], '"'),
        pc.is_in(counts.features["family"], pa.array(["delexicalised", "punctuation"])),
    )
    matrix.data = np.multiply(matrix.data, ~quoted.to_numpy()[matrix.indices], dtype=np.float32)
    matrix.eliminate_zeros()
    return counts


@dataclass(frozen=True)
class Reading:
    """The features that a model reads, and the annotation that they must be counted on."""

    lang: str
    kind: str
    metre: str | None
    families: list[FamilyRecord]
    taggers: dict[str, Source]
    retagged: bool
    """Whether the training poems were annotated afresh, as the poems to judge then are."""
    features: pa.Table
    """`family`, `part` and `feature` for each column."""

    @cached_property
    def columns(self) -> Columns:
        tops = {record.name: record.top for record in self.families}
        layout = Layout.of(self.features, list(tops))
        emphases = [own.emphasis for own in self.families]
        marked = np.array([own.has_marks for own in emphases], bool)[layout.family]
        marked &= pc.match_substring_regex(self.features["feature"], MARK).to_numpy()
        return Columns(layout.families, layout.family, layout.part, emphases, tops, marked)

    def count(self, store: Store, poem_ids: Sequence[int], *, retag: bool = False) -> Texts:
        """Count these poems' lines. Annotation that is not the model's is refused or, with `retag`, made afresh."""
        families = [find_family(store, record.name) for record in self.families]
        for family, record in zip(families, self.families, strict=True):
            if _fingerprint(family) != record.fingerprint:
                raise VersestoreError(f"The family {family.name} has changed since the model was made. Train it again.")
        afresh = (retag or self.retagged) and self._mismatch(store, poem_ids) is not None
        with annotated(store, poem_ids, afresh) as source:
            if problem := self._mismatch(source, poem_ids):
                raise VersestoreError(problem)
            lines = select_lines(source, poem_ids, self.metre, worded=True)
            found = count_unquoted(source, lines, families)
        known = pc.index_in(feature_keys(self.features), feature_keys(found.features)).fill_null(-1).to_numpy()
        own = np.flatnonzero(known >= 0)
        counts = found.matrix[:, known[own]]
        counts = sparse.csr_array(
            (counts.data, own.astype(np.int32)[counts.indices], counts.indptr), (counts.shape[0], len(known))
        )
        return Texts.of(store, lines, counts, self.lang)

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
            check_layers(store, poem_ids, dict.fromkeys(self.taggers, "the model"), strict=True)
        except VersestoreError as error:
            return str(error)
        return None
