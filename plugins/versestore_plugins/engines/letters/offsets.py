"""The offsets of a batch's syllables. Each word is aligned once for each way in which the batch divides it."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import items_of, list_offsets, token_spans
from versestore_plugins.engines.arrays import Ints, offsets_of, owners, ranges, run_starts
from versestore_plugins.engines.batch import Words, forms_of
from versestore_plugins.engines.letters.aligning import LONGEST_WORD, onset_sizes, places_of
from versestore_plugins.engines.letters.alphabet import LETTERS, affinities, letter_of

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def syllable_offsets(lines: pa.Table, onsets: str = "") -> dict[str, pa.Array]:
    """Where each syllable starts and ends, and where its nucleus is. A word's syllables share all its letters."""
    forms, offsets = forms_of(lines), list_offsets(lines["syllable_tokens"])
    tokens = np.repeat(forms.offsets[:-1] - 1, np.diff(offsets)) + items_of(lines["syllable_tokens"]).to_numpy()
    found = np.zeros((3, len(tokens)), np.int32)
    if len(tokens):
        nuclei, codas = (items_of(lines[name]).fill_null("").dictionary_encode() for name in ("nuclei", "codas"))
        firsts = run_starts(tokens)
        sizes = np.diff(firsts, append=len(tokens))
        place = np.arange(len(tokens)) - np.repeat(firsts, sizes)
        keys = (place * len(nuclei.dictionary) + np.asarray(nuclei.indices)) * len(codas.dictionary)
        keys = _mixed(keys + np.asarray(codas.indices) + len(forms.distinct))
        words = forms.ids[tokens[firsts]]
        readings = pa.array(np.add.reduceat(keys, firsts) + _mixed(words)).dictionary_encode()
        ids, examples = np.asarray(readings.indices), np.zeros(len(readings.dictionary), np.int64)
        examples[ids] = np.arange(len(ids))
        rows = ranges(firsts[examples], sizes[examples])
        spelt = forms.distinct.take(words[examples])
        within = _in_words(spelt, sizes[examples], nuclei.take(rows), codas.take(rows), onsets)
        found = within.take(np.repeat(offsets_of(sizes[examples])[ids], sizes) + place, axis=1)
        found += _token_starts(lines["text"].combine_chunks(), forms)[tokens]
    blank = lines["syllable_tokens"].is_null().combine_chunks()
    names = "syllable_starts", "syllable_ends", "nucleus_places"
    return {name: pa.ListArray.from_arrays(offsets, row, mask=blank) for name, row in zip(names, found, strict=True)}


def _mixed(numbers: Ints) -> NDArray[np.uint64]:
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * _MIXER
    return np.asarray((mixed ^ mixed >> np.uint64(29)) * _MIXER)


def _characters(texts: pa.Array) -> tuple[NDArray[np.uint32], Ints]:
    """The texts' code points end to end, and where each text starts, followed by their number."""
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")[0].as_py()
    return np.frombuffer(joined.encode("utf-32-le"), np.uint32), offsets_of(pc.utf8_length(texts).to_numpy())


def _token_starts(texts: pa.Array, forms: Words) -> NDArray[np.int32]:
    """Tokens nearly always are their line without its spaces. Only where they are not is each searched for."""
    characters, starts = _characters(texts)
    printed = np.append(np.flatnonzero(characters != ord(" ")), 0)
    firsts, before = (
        np.searchsorted(printed[:-1], starts),
        offsets_of(np.asarray(pc.utf8_length(forms.distinct))[forms.ids]),
    )
    counts, line_starts = np.diff(forms.offsets), before[forms.offsets]
    found = printed.take(before[:-1] + np.repeat((firsts - line_starts)[:-1], counts), mode="clip")
    found -= np.repeat(starts[:-1], counts)
    for line in np.flatnonzero(np.diff(firsts) != np.diff(line_starts)).tolist():
        tokens = slice(*forms.offsets[line : line + 2])
        spans = token_spans(texts[line].as_py(), forms.distinct.take(forms.ids[tokens]).to_pylist())
        found[tokens] = [start for start, _ in spans]
    return found.astype(np.int32)


def _in_words(words: pa.Array, sizes: Ints, nuclei: pa.Array, codas: pa.Array, onsets: str) -> NDArray[np.int32]:
    """The same three offsets within their words, for the syllables of words that have these numbers of them."""
    characters, starts = _characters(words)
    codes = np.zeros(characters.max(initial=0) + 1, np.int64)
    present = np.flatnonzero(np.bincount(characters))
    codes[present] = [LETTERS.index(letter_of(chr(point))) for point in present.tolist()]
    letters, lengths, offsets = codes[characters], np.diff(starts), offsets_of(sizes)
    sounds, firsts, scores = _sounds(nuclei, codas, offsets)
    # What is no word, such as a number with more syllables than digits, is divided evenly.
    spelt = (sizes <= lengths) & (lengths <= LONGEST_WORD) & (np.diff(firsts[offsets]) <= 2 * LONGEST_WORD)
    needed = np.arange(len(scores)) < len(nuclei.dictionary)
    places = places_of(letters, starts, lengths * spelt, sounds, firsts[offsets], scores, needed)
    word = owners(offsets)
    number = np.arange(len(word)) - offsets[word]
    begins = -(-number * lengths[word] // sizes[word])
    centres = np.where(spelt[word], places[firsts[:-1]], np.minimum(begins, lengths[word] - 1).clip(0))
    lettered = np.where(centres >= 0, np.arange(len(word)), 0)
    later = np.flatnonzero((number > 0) & spelt[word] & (centres >= 0))
    unlettered, centres = np.flatnonzero(centres < 0), centres[np.maximum.accumulate(lettered)]
    spelt_at = starts[word] + centres
    onset = onset_sizes(letters, spelt_at[later - 1], spelt_at[later], onsets)
    # Between vowels alone, a syllable opens with the letter that is spoken as a consonant, if any is.
    glide = np.where(firsts[later] - firsts[later - 1] > 1, places[firsts[later] - 1], -1)
    begins[later] = np.where(onset >= 0, centres[later] - onset, np.where(glide >= 0, glide, centres[later]))
    is_last = number == sizes[word] - 1
    for row in unlettered[::-1].tolist():
        begins[row] = lengths[word[row]] if is_last[row] else begins[row + 1]
    return np.array([begins, np.where(is_last, lengths[word], np.roll(begins, -1)), centres], np.int32)


def _sounds(nuclei: pa.Array, codas: pa.Array, offsets: Ints) -> tuple[Ints, Ints, NDArray[Any]]:
    """Each syllable's nucleus and then its consonants, as rows of a table of affinities, and where each one's start.

    The table has the nuclei twice: then for a syllable that repeats the one before it, and so may have no letter. Such
    is the one that Spanish counts after a last stress.
    """
    consonants = Words(pc.utf8_split_whitespace(codas.dictionary))
    table = [affinities(sound, True) for sound in nuclei.dictionary.to_pylist()] * 2
    table += [affinities(sound, False) for sound in consonants.distinct.to_pylist()]
    coda = np.asarray(codas.indices)
    counts = (np.diff(consonants.offsets) * (np.asarray(pc.binary_length(codas.dictionary)) > 0))[coda]
    firsts = offsets_of(counts + 1)
    sounds = consonants.ids.take(ranges(consonants.offsets[coda] - 1, counts + 1)) + 2 * len(nuclei.dictionary)
    nucleus = np.asarray(nuclei.indices)
    repeats = (nucleus == np.roll(nucleus, 1)) & (np.roll(counts, 1) == 0)
    repeats[offsets[:-1]] = False
    sounds[firsts[:-1]] = nucleus + repeats * len(nuclei.dictionary)
    return sounds, firsts, np.array(table)
