"""The steps of the rhyme tagger, in order."""

from typing import Any

import numpy as np
import pyarrow as pa

from versestore.plugin import Context, find_language
from versestore_plugins.engines.hashing import pack
from versestore_plugins.engines.rhyme import assonance
from versestore_plugins.engines.rhyme.couplets import join_couplets
from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.groups import numbered, rhyme_groups
from versestore_plugins.engines.rhyme.layout import Layout
from versestore_plugins.engines.rhyme.learning import learn, self_labelled
from versestore_plugins.engines.rhyme.likeness import likeness, with_sufficient_rhymes
from versestore_plugins.engines.rhyme.scheme import beliefs
from versestore_plugins.engines.rhyme.stress import as_scanned
from versestore_plugins.engines.rhyme.weights import likeness_weights, networks

# The general table has more to learn than a language's own, so fewer rhymes already improve it.
_LEAST_PAIRS_FOR_GENERAL, _LEAST_PAIRS_FOR_OWN = 250, 2_500
_MOST_LINES = 80_000


def learn_rhymes(lines: pa.Table, context: Context) -> bytes:
    """What the corpus adds to the shipped likeness weights. A small one would only teach its own accidents."""
    least = _LEAST_PAIRS_FOR_OWN if find_language(context.lang).model("rhyme") else _LEAST_PAIRS_FOR_GENERAL
    if lines.num_rows < least:
        return b""
    lines, shipped = lines.slice(0, _MOST_LINES), likeness_weights(context.lang)

    def labelled(some: pa.Table) -> tuple[Any, Any, Any]:
        endings, layout = Endings(some), Layout(some)
        return self_labelled(endings, layout, likeness(endings, layout, shipped), networks())

    # A language with no table of its own may not rhyme at all, which a tenth of the lines will show.
    probes = least == _LEAST_PAIRS_FOR_GENERAL and lines.num_rows > _MOST_LINES // 4
    if probes and labelled(lines.slice(0, lines.num_rows // 10))[1].sum() < least / 25:
        return b""
    cells, truth, weight = labelled(lines)
    if (pairs := float(truth.sum())) < least:
        return b""
    # The labels are the tagger's own, and more of them are no surer, so caution grows with their number.
    return pack(steps=learn(shipped, cells, truth, weight, passes=2, caution=3 + pairs / 5_000))


def tag_rhymes(lines: pa.Table, context: Context) -> pa.Table:
    lines = as_scanned(lines, context.lang)
    endings, layout, language = Endings(lines), Layout(lines), find_language(context.lang)
    scores = likeness(endings, layout, likeness_weights(context.lang, context.state))
    if language.initial_stress:
        scores = with_sufficient_rhymes(endings, scores)
    first = rhyme_groups(endings, layout, scores, beliefs(endings, layout, scores, networks()))
    first = join_couplets(lines, endings, layout, scores, first)
    vowels = assonance.vowels_of(endings, language)
    first = assonance.join_assonances(endings, layout, vowels, first, customary=language.assonance)
    groups = numbered(layout, first).astype(np.int32)
    kinds = pa.array(assonance.assonant(endings, layout, vowels, scores, first).astype(np.int8), mask=groups == 0)
    return pa.table(
        {"rhyme_group": pa.array(groups, mask=groups == 0), "rhyme_kind": pa.array(["full", "assonance"]).take(kinds)}
    )
