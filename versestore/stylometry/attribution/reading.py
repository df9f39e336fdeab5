"""Turns poems in a store into counts, in the same way for training and for judging."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution.engine.data import Columns, Floats, Integers
from versestore.stylometry.attribution.engine.emphasis import Emphasis, emphasis_of
from versestore.stylometry.attribution.taggers import CORPUS, Source, lacking, sources_of
from versestore.stylometry.features.counting import SEPARATOR, Counts, count_lines
from versestore.stylometry.features.families import Choice, Family, find_family
from versestore.stylometry.features.samples import metre_condition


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
    """Lines, counted under a model's features."""

    counts: sparse.csr_array
    poem_id: Integers
    line_no: Integers
    totals: Floats
    """Each line's sum of counts, with the features that the model does not know."""


def count_in_metre(store: Store, poem_ids: Sequence[int], families: Sequence[Family], metre: str | None) -> Counts:
    """Count the lines of these poems that are in a metre and have a word."""
    counts = count_lines(store, poem_ids, families)
    in_metre = f"SEMI JOIN (FROM layer_metre WHERE {metre_condition(metre)}) USING (poem_id, line_no)" if metre else ""
    wanted = store.query(f"SELECT poem_id, line_no FROM _lines {in_metre} WHERE {among(poem_ids)} AND is_word(text)")
    keep = np.isin(line_keys(counts.rows), line_keys(wanted))
    matrix = counts.matrix if keep.all() else counts.matrix[keep]
    # Whether speech is put in quotation marks is the editor's choice.
    quoted = pc.and_(
        pc.match_substring(counts.features["feature"], '"'),
        pc.is_in(counts.features["family"], pa.array(["delexicalised", "punctuation"])),
    )
    matrix.data = np.multiply(matrix.data, ~quoted.to_numpy()[matrix.indices], dtype=np.float32)
    matrix.eliminate_zeros()
    return Counts(matrix, counts.rows.filter(keep), counts.features)


def line_keys(lines: pa.Table) -> Integers:
    """One number for each `poem_id` and `line_no`, which sorts as they do."""
    keys: Integers = lines["poem_id"].to_numpy().astype(np.int64) << 32 | lines["line_no"].to_numpy()
    return keys


def _feature_keys(features: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*features.columns, SEPARATOR)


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
        names = pa.array([record.name for record in self.families])
        parts = _feature_keys(self.features.select(["family", "part"]))
        return Columns(
            pc.index_in(self.features["family"], names).to_numpy(),
            pc.index_in(parts, parts.unique()).to_numpy(),
            [record.emphasis for record in self.families],
            [record.top for record in self.families],
        )

    def take(self, columns: Integers) -> Self:
        return replace(self, features=self.features.take(columns))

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
            found = count_in_metre(source, poem_ids, families, self.metre)
        known = pc.index_in(_feature_keys(self.features), _feature_keys(found.features)).fill_null(-1).to_numpy()
        own = np.flatnonzero(known >= 0)
        counts = found.matrix[:, known[own]]
        counts = sparse.csr_array(
            (counts.data, own.astype(np.int32)[counts.indices], counts.indptr), (counts.shape[0], len(known))
        )
        poem_id, line_no = (column.to_numpy() for column in found.rows.columns)
        return Texts(counts, poem_id, line_no, found.matrix.sum(axis=1))

    def _mismatch(self, store: Store, poem_ids: Sequence[int]) -> str | None:
        for layer, sources in sources_of(store, poem_ids, list(self.taggers)).items():
            expected = self.taggers[layer]
            for source in sources.keys() - {expected}:
                advice = "Annotate them with the model's tagger, or train again"
                if expected.tagger == CORPUS:
                    advice = "Train again with --retag"
                elif source.tagger == CORPUS:
                    advice = "Give --retag to annotate them afresh"
                return (
                    f"The annotation does not match the model: its {layer} layer came from {expected}, "
                    f"and that of these poems from {source}. {advice}."
                )
            if missing := lacking(sources, poem_ids):
                return not_annotated(store, layer, missing)
        return None


def not_annotated(store: Store, layer: str, poem_ids: set[int]) -> str:
    name = store.value(f"SELECT source_id FROM poems WHERE poem_id = {min(poem_ids)}")
    others = f" and {len(poem_ids) - 1:,} more" if len(poem_ids) > 1 else ""
    return f"The {layer} layer is missing or out of date for {name}{others}. Run `versestore annotate` first."


@contextmanager
def annotated(store: Store, poem_ids: Sequence[int], afresh: bool) -> Iterator[Store]:
    """The store itself, or a copy of these poems annotated from bare text."""
    if not afresh:
        yield store
        return
    from versestore.annotation.pipeline.scratch import retagged

    with retagged(store, poem_ids) as scratch:
        yield scratch
