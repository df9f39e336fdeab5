"""Measures what an editor or a genre decides, and how far apart two texts are in it."""

import re
from collections import Counter
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import xlogy

from versestore.plugin import find_language
from versestore.stylometry.features.arrays import Floats, occurrences
from versestore.stylometry.features.counting import Counts

ASPECTS = SPELLING, MARKS, FORM = "spelling", "punctuation", "form"
BUCKETS = 127
TRAITS = len(ASPECTS) * BUCKETS
SMOOTHING = 0.01
# The features that show each aspect. A word stands for the letters in which it differs from its spelling key.
_TRAITS = {
    "spellings": (SPELLING, "^[^…]"),
    "line_shapes": (MARKS, r"^(\S+|\| \S+|\S+ \|)$"),
    "line_forms": (FORM, r"^\S+$"),
    "rhyme_scheme": (FORM, r"^\S+$"),
}


def count_habits(counts: Counts, lang: str) -> sparse.csr_array:
    """Lines by traits, which are hashed into buckets for each aspect. Lines with no metre are a form of their own."""
    features, bucket = counts.features, np.full(counts.features.num_rows, -1)
    for family, (aspect, pattern) in _TRAITS.items():
        shown = pc.and_(pc.equal(features["family"], family), pc.match_substring_regex(features["feature"], pattern))
        traits = features["feature"].filter(shown).to_pylist()
        if aspect == SPELLING:
            traits = list(map(_difference, traits, find_language(lang).spelling_keys(traits)))
        hashes = np.array([crc32(trait.encode()) for trait in traits], int)
        bucket[shown.to_numpy()] = ASPECTS.index(aspect) * BUCKETS + hashes % BUCKETS
    form = ASPECTS.index(FORM) * BUCKETS
    used = np.where(bucket >= 0, np.arange(len(bucket)), -1)
    habits = counts.matrix @ occurrences(used, bucket, (len(bucket), TRAITS))
    formless = np.flatnonzero(habits[:, form:].sum(axis=1) == 0)
    return sparse.csr_array(habits + occurrences(formless, np.full(len(formless), form), habits.shape))


def _difference(word: str, key: str) -> str:
    if word == key:
        return ""
    written, keyed = Counter(word), Counter(key)
    # Any doubled letter is the same trait, or there would be more traits than a poem has words.
    return re.sub(r"[bcdfglmnprst]", "2", "".join(sorted(written - keyed))) + ">" + "".join(sorted(keyed - written))


def distances(texts: Floats, hands: Floats) -> Floats:
    """Texts by hands by aspects: the root of the Kullback-Leibler divergence of their habits, less its chance part.

    That part is (k - 1) / 2n for k traits in n observations.
    """
    texts, hands = (habits.reshape(len(habits), len(ASPECTS), BUCKETS) for habits in (texts, hands))
    sizes = np.maximum(texts.sum(axis=2), 1)
    found, usual = texts / sizes[:, :, None], hands / np.maximum(hands.sum(axis=2, keepdims=True), 1)
    surprise = -np.einsum("tab,hab->tha", found, np.log((1 - SMOOTHING) * usual + SMOOTHING / BUCKETS))
    entropy = -xlogy(found, found).sum(axis=2) + (np.count_nonzero(texts, axis=2) - 1) / (2 * sizes)
    apart: Floats = np.sqrt(np.maximum(surprise - entropy[:, None] - SMOOTHING, 0))
    return apart


def spelling_probe(features: pa.Table, lang: str) -> dict[str, str]:
    """Some of the words with their keys, which show later whether the language's spelling rules have changed."""
    words = features.filter((pc.field("family") == "spellings") & (pc.field("part") == "1"))["feature"]
    sample = words[:: len(words) // 300 + 1].to_pylist()
    return dict(zip(sample, find_language(lang).spelling_keys(sample), strict=True))


def spelt_alike(probe: dict[str, str], lang: str) -> bool:
    return find_language(lang).spelling_keys(list(probe)) == list(probe.values())
