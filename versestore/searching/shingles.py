"""Numbers for runs of words, and the places at which two sets of such numbers agree."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.searching.words import Integers

_ODD = np.int64(-7046029254386353131)


def ngram_hashes(ids: Integers, starts: Integers, size: int) -> Integers:
    """A hash of the words from each start on."""
    hashes: Integers = np.zeros(len(starts), np.int64)
    for step in range(size):
        hashes += ids[starts + step]
        hashes *= _ODD
        hashes ^= hashes >> 31 & 0xFFFFFFFF
    return hashes


def places_in(values: Integers, distinct: Integers) -> Integers:
    """Each value's place among the distinct ones, or -1."""
    places: Integers = pc.index_in(values, pa.array(distinct)).fill_null(-1).to_numpy()
    return places
