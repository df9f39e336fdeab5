"""The texts that a tree, a map or a list of words compares, with their counts."""

import logging
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store, quote_text
from versestore.stylometry.experiments.pool import TooLittleData
from versestore.stylometry.features.annotation import readers_of
from versestore.stylometry.features.arrays import Floats, Mask
from versestore.stylometry.features.cutting import FEWEST_LINES, usual_size
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.matrix import count_samples, distinct
from versestore.stylometry.features.samples import Samples, Sampling, Unit, draw_samples, stacked
from versestore.stylometry.features.selection import listed, select_poems
from versestore.stylometry.features.weighting import Layout, Tops, Weights, tops_of
from versestore.stylometry.sources import annotated, sources_of

WORDS = "word:500"
# Distances take memory with the square of this.
MOST_TEXTS = 5_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Texts:
    """Samples or whole works, a row for each."""

    labels: list[str]
    authors: list[str | None]
    groups: list[str | None]
    lines: list[int]
    known: Mask
    """False for a disputed poem that is set beside samples. It has no say in the choice and scaling of words."""
    counts: sparse.csr_array
    features: pa.Table
    tops: Tops

    def z_scores(self, tops: Tops | None = None, culling: float = 0) -> Floats:
        """Of the most frequent features, among those that at least `culling` per cent of the texts have."""
        if not 0 <= culling <= 100:
            raise VersestoreError("Culling is a percentage of the texts, from 0 to 100.")
        known, layout = self.counts[self.known], Layout.of(self.features)
        spread = np.bincount(known.indices, minlength=known.shape[1])
        columns = layout.most_frequent(
            known.sum(axis=0) * (100 * spread >= culling * known.shape[0]), tops or self.tops
        )
        if len(columns) < 2:
            raise VersestoreError("Fewer than two features are left. Choose others, or less culling.")
        scores = Weights.of_columns(known, layout, columns, "zscore").apply(self.counts)
        return np.asarray(scores * np.sqrt(1 - 1 / known.shape[0]))  # stylo's deviations divide by n - 1


def read_texts(
    store: StoreLike,
    where: str | None,
    metre: str | None,
    features: str,
    by: str | None,
    sample_lines: int | None,
    sample_tokens: int | None,
    *,
    exclude: str | None = None,
    usual_most: int | None,
    whole: bool = False,
) -> Texts:
    """Each group whole, or its samples if they have a size. Without `by`, samples of authors, and the disputed poems.

    Samples of no given size are made long enough to number `usual_most`. If that is None, all groups are cut,
    unless they are wanted `whole`.
    """
    if sample_lines is not None and sample_tokens is not None:
        raise VersestoreError("Give a sample's size in lines or in tokens, not both.")
    size = sample_tokens if sample_lines is None else sample_lines
    with open_store(store) as opened:
        choices = parse_features(opened, features, metre)
        lang, kind = _language(opened, where)
        if by is None and size is None and kind == "prose" and usual_most:
            by = "work"
        chosen = f"{lang} AND {opened.predicate(where)}" + (" AND author IS NOT NULL" if by is None else "")
        unit: Unit = "lines" if sample_tokens is None else "tokens"
        sampling = Sampling(chosen, metre, None, unit, size, split_poems="long", by=by or "author")
        whole = whole or (size is None and by is not None and usual_most is not None)
        parts = [_samples(opened, sampling, whole, usual_most)]
        if by is None and usual_most:
            parts.append(_disputed(opened, Sampling(f"{lang} AND author IS NULL", metre, size=None, by="poem")))
        samples = stacked(parts)
        if parts[0].table.num_rows < 2 or (usual_most and samples.table.num_rows > MOST_TEXTS):
            raise VersestoreError(
                f"There are {samples.table.num_rows:,} texts to compare, and there must be 2 to {MOST_TEXTS:,}. "
                "Choose another sample size, or other poems with --where."
            )
        poem_ids = samples.lines["poem_id"].unique().to_numpy()
        sources = sources_of(opened, poem_ids, list(readers_of(choices)))
        if mixed := [layer for layer, taggers in sources.items() if len(taggers) > 1]:
            log.warning("The %s layer comes from different sources, so the poems are annotated afresh.", mixed[0])
        with annotated(opened, poem_ids, bool(mixed)) as source:
            counts = count_samples(source, samples, choices)
        unwanted = opened.rows("SELECT plain_word(trim(unnest(?)))", [(exclude or "").split(",")])
    wanted = ~pc.is_in(counts.features["feature"], pa.array([word for (word,) in unwanted])).to_numpy()
    matrix, table = counts.matrix[:, wanted], samples.table.to_pydict()
    known = np.arange(matrix.shape[0]) < parts[0].table.num_rows
    labels = [
        label if is_known and not whole else label.rpartition("_")[0]
        for label, is_known in zip(table["label"], known, strict=True)
    ]
    slight = (matrix.sum(axis=1) == 0) | (whole & (np.array(table["lines"]) < FEWEST_LINES))
    if usual_most and slight.any():
        log.warning(
            "These texts have too little to go on, so their places mean little: %s.", listed(np.array(labels)[slight])
        )
    return Texts(
        *(distinct(labels), table["author"], table["group_name"], table["lines"], known),
        *(matrix, counts.features.filter(wanted), tops_of(choices)),
    )


def _language(store: Store, where: str | None) -> tuple[str, str]:
    """A condition for the language that has most of the chosen lines, and whether most are verse or prose."""
    poems = select_poems(store, where).select(["lang", "kind", "line_count", "left_out"]).to_pylist()
    if not poems:
        raise TooLittleData("No poem meets the conditions.")
    langs, kinds = Counter[str](), Counter[str]()
    for poem in poems:
        langs[poem["lang"]] += poem["line_count"]
        kinds[poem["kind"]] += poem["line_count"]
    lang, *others = (name for name, _ in langs.most_common())
    if others:
        log.warning("Left out, as not in %s: the texts in %s. Choose a language with --where.", lang, listed(others))
    for reason, count in Counter(poem["left_out"] for poem in poems if poem["left_out"]).items():
        log.warning("Poems left out (%s): %d.", reason.removeprefix("only "), count)
    return f"lang = {quote_text(lang)}", kinds.most_common(1)[0][0]


def _samples(store: Store, sampling: Sampling, whole: bool, usual_most: int | None) -> Samples:
    samples = draw_samples(store, sampling)
    lines = samples.authors["lines"].to_numpy()
    if sampling.size is None and not whole and lines.any():
        size = usual_size(lines[lines > 0])
        # Longer samples make fewer, as far as most authors keep two.
        while usual_most and lines.sum() > usual_most * size and np.quantile(lines, 0.25) >= 4 * size:
            size *= 2
        # The rest of a short poem is dropped, so a size that whole poems fill wastes least.
        poem_lines = int(np.median(np.unique(samples.lines["poem_id"].to_numpy(), return_counts=True)[1]))
        if 0 < (poems := round(size / poem_lines)) < 10:
            size = poems * poem_lines
        samples = draw_samples(store, replace(sampling, size=size))
        log.info("Samples have %d lines. Choose another size with --sample-lines.", size)
    if left_out := samples.left_out(most=30):
        log.warning("%s", left_out)
    if spare := int(lines.sum()) - samples.lines.num_rows:
        log.info("Of %s lines, %s are left over and fill no sample.", f"{lines.sum():,}", f"{spare:,}")
    return samples


def _disputed(store: Store, sampling: Sampling) -> Samples:
    samples = draw_samples(store, sampling)
    if short := [row["author"] for row in samples.authors.to_pylist() if row["lines"] < FEWEST_LINES]:
        log.warning("Disputed poems left out, with fewer than %d usable lines: %s.", FEWEST_LINES, listed(short, 30))
    return samples.filter(pc.greater_equal(samples.table["lines"], FEWEST_LINES))
