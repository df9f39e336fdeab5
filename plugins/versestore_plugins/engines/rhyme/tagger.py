"""The steps of the rhyme tagger, in order, and the models that they use."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Context, find_language
from versestore_plugins.engines.accentual.free_stress import restressed
from versestore_plugins.engines.accentual.tagger import AccentualTagger
from versestore_plugins.engines.arrays import owners
from versestore_plugins.engines.batch import forms_of, with_column
from versestore_plugins.engines.espeak.rules import pronunciation
from versestore_plugins.engines.hashing import load, pack, unpack
from versestore_plugins.engines.modernising import modernised
from versestore_plugins.engines.rhyme import assonance
from versestore_plugins.engines.rhyme.couplets import join_couplets
from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.groups import numbered, rhyme_groups
from versestore_plugins.engines.rhyme.layout import Floats, LineLayout
from versestore_plugins.engines.rhyme.learning import learn, self_labelled
from versestore_plugins.engines.rhyme.likeness import TABLE_SIZE, likeness, with_sufficient_rhymes
from versestore_plugins.engines.rhyme.scheme import Network, beliefs
from versestore_plugins.engines.syllable_table import SyllableTable

# The general table has more to learn than a language's own, so fewer rhymes already improve it.
_LEAST_PAIRS_FOR_GENERAL, _LEAST_PAIRS_FOR_OWN = 250, 2_500
_MOST_LINES = 80_000


FOLDER = Path(__file__).parent / "models"
GENERAL = FOLDER / "general.npz"

_LEAST_CONFIDENCE = 0.5


def learn_rhymes(lines: pa.Table, context: Context) -> bytes:
    """What the corpus adds to the shipped likeness weights. A small one would only teach its own accidents."""
    least = _LEAST_PAIRS_FOR_OWN if find_language(context.lang).model("rhyme") else _LEAST_PAIRS_FOR_GENERAL
    if lines.num_rows < least:
        return b""
    lines, shipped = lines.slice(0, _MOST_LINES), likeness_weights(context.lang)

    def labelled(some: pa.Table) -> tuple[Any, Any, Any]:
        endings, layout = Endings(some), LineLayout(some)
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
    endings, layout, language = Endings(lines), LineLayout(lines), find_language(context.lang)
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


@lru_cache(4)
def likeness_weights(lang: str, learnt: bytes | None = None) -> Floats:
    """The language's table, or the general one, plus what a store has taught."""
    shipped = load(find_language(lang).model("rhyme") or GENERAL)["steps"]
    return shipped + unpack(learnt)["steps"].reshape(TABLE_SIZE) if learnt else shipped


@cache
def networks() -> list[Network]:
    found: dict[str, list[Floats]] = {}
    with np.load(FOLDER / "scheme.npz") as layers:
        for name in sorted(layers):
            found.setdefault(name.partition("_")[0], []).append(layers[name])
    return list(found.values())


def as_scanned(lines: pa.Table, lang: str) -> pa.Table:
    """The batch with such words' `phonemes`. It scans for itself, so that rhyme needs no other layer than sounds."""
    prosody = find_language(lang).rules("accentual")
    if not (prosody and prosody.free_stress and len(lines)):
        return lines
    scanned, table = AccentualTagger().tag(lines, Context(lang)), SyllableTable(lines["phonemes"])
    usable = np.asarray(scanned["confidence"].fill_null(0)) >= _LEAST_CONFIDENCE
    usable &= np.asarray(pc.utf8_length(scanned["stress"]).fill_null(0)) == np.diff(table.offsets)
    digits = np.frombuffer("".join(scanned["stress"].filter(usable).to_pylist()).encode(), np.uint8)
    stressed = np.flatnonzero(usable[owners(table.offsets)])[digits == ord("1")]
    forms = forms_of(modernised(lines, lang))
    phonemes = restressed(table, forms, stressed, pronunciation(lang).word_stress)
    return with_column(lines, "phonemes", phonemes)
