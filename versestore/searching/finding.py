"""Finds a query's hits among the words of one language."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import compress, filterfalse, pairwise

import numpy as np
import pyarrow as pa

from versestore.plugin import APOSTROPHES, Language, word_key
from versestore.plugin.layers import UPOS
from versestore.runtime.errors import VersestoreError
from versestore.searching.query import Query, Term, Test
from versestore.searching.words import Integers, Mask, WordColumn, WordStream
from versestore.store import quote_text

# Spelling keys take a second for a large store's words, so they are made for those with the fewest edits.
NEAREST_WORDS = 5_000
TOKENS_A_SPELLING = 15
_TAKEN = "Other spellings of %s: %s."
_LEFT_OUT = "Spelt much like %s, but left out as other words: %s. Put like: before the word to take them too."

log = logging.getLogger(__name__)


def find(words: WordStream, language: Language, query: Query) -> tuple[Integers, Integers]:
    """The first and the last word of each hit. Of the hits that start at one word, the shortest counts."""
    lines = np.diff(words.starts) > 0
    for test in query.of_line:
        lines &= _lines(words, test)
    if not query.terms:
        return words.starts[:-1][lines], words.starts[1:][lines] - 1
    terms = [part for term in query.terms for part in _as_tokenised(words, term)]
    notes: list[str] = []
    masks = {
        test: _words(words, language, test, notes) for test in dict.fromkeys(x for term in terms for x in term.tests)
    }
    if len(terms) == 1 and notes:  # in a phrase, the other words tell a word from its look-alikes
        log.info("%s", "\n".join(notes))
    places = (np.flatnonzero(reduce(np.logical_and, map(masks.__getitem__, term.tests))) for term in reversed(terms))
    # Backwards, so that each word need only look at the nearest place from which the rest is known to match.
    firsts = lasts = next(places)
    for later, starts in zip(reversed(terms), places, strict=False):
        nearest = np.searchsorted(firsts, starts, "right")
        near = np.r_[firsts, np.iinfo(np.int64).max][nearest] - starts <= 1 + later.gap
        firsts, lasts = starts[near], lasts[nearest[near]]
    line = words.line[firsts]
    kept = lines[line] & (words.poem_id[line] == words.poem_id[words.line[lasts]])
    return firsts[kept], lasts[kept]


def _as_tokenised(words: WordStream, term: Term) -> Iterator[Term]:
    """The parts of l'amour or of a compound, if no text has it as one token."""
    (field, (value, *others)), *more = term.tests
    parts = re.findall(rf"[{APOSTROPHES}]?[^-{APOSTROPHES}]+[{APOSTROPHES}]?", value)
    divisible = field in ("word", "form") and len(parts) > 1 and not (others or more)
    if divisible and not words.passing(words.column("forms").types, _glob(value)).any():
        yield from (Term((Test(field, (part,)),), 0 if at else term.gap) for at, part in enumerate(parts))
    else:
        yield term


def _glob(value: str) -> str:
    pattern = re.sub(r"[\\%_]", r"\\\g<0>", value).replace("*", "%")
    if "*" not in value:
        return f"plain_word(type) = plain_word({quote_text(value)})"
    return f"plain_word(type) LIKE plain_word({quote_text(pattern)}) ESCAPE '\\'"


def _lines(words: WordStream, test: Test) -> Mask:
    if test.field == "metre":
        from versestore.stylometry.features.selection import metre_condition  # with scipy, which is slow to load

        condition = metre_condition(",".join(test.values))
    else:
        pattern = "|".join(test.values).replace("?", ".").replace("*", ".*")
        condition = f"regexp_full_match({test.field}, '{pattern}')"
    return np.asarray(words.of_lines(f"layer_{test.field}", condition).fill_null(False), bool)


def _words(words: WordStream, language: Language, test: Test, notes: list[str]) -> Mask:
    if test.field == "rhyme":
        ends, groups = words.rhymes()
        given = _words(words, language, Test("word", test.values), notes)[ends]
        group = np.cumsum(np.diff(groups, prepend=-1) != 0)
        partners = np.zeros(len(words), bool)
        partners[ends] = np.bincount(group, given)[group] > given
        return partners
    return reduce(np.logical_or, (_having(words, language, test.field, value, notes) for value in test.values))


def _having(words: WordStream, language: Language, field: str, value: str, notes: list[str]) -> Mask:
    if field == "tag":
        return _tagged(words, value)
    types, ids = column = words.column("lemmas" if field == "lemma" else "forms")
    exact = words.passing(types, _glob(value))
    if field == "form" or "*" in value or (field == "lemma" and exact.any()):
        return column.having(exact)
    alike = _spelt_alike(words, language, types, value) & ~exact
    if field != "word":
        return column.having(exact | alike)
    places = np.flatnonzero(column.having(exact | alike))
    if alike.any():
        spellings = WordColumn(types, ids[places]).narrowed()
        spellings = spellings.merged([word_key(form) for form in spellings.types.to_pylist()])
        places = places[_same_word(words, language, word_key(value), spellings, places, notes)[spellings.ids]]
    found = np.zeros(len(words), bool)
    found[places] = True
    return found


def _spelt_alike(words: WordStream, language: Language, types: pa.Array, value: str) -> Mask:
    """The types that have a word's spelling key, or differ by an apostrophe for a letter, as heav'n does."""
    with words.store.registered(types=pa.table({"type": types, "no": np.arange(len(types))})):
        edits = f"levenshtein(strip_accents(lower(type)), strip_accents(lower({quote_text(value)})))"
        like_length = f"length(type) BETWEEN {len(value) // 2} AND {len(value) * 3 // 2 + 3}"
        near = words.store.rows(
            f"SELECT no, type FROM types WHERE {like_length} ORDER BY {edits}, no LIMIT {NEAREST_WORDS}"
        )
    plain, *forms = (word_key(form) for form in (value, *(form for _, form in near)))
    key, *keys = language.spelling_keys([plain, *forms])
    alike = np.zeros(len(types), bool)
    for (number, _), form, form_key in zip(near, forms, keys, strict=True):
        alike[number] = form_key == key or _elides(form, plain)
    return alike


def _elides(short: str, full: str) -> bool:
    before, apostrophe, after = short.partition("'")
    return bool(apostrophe) and len(short) == len(full) > 2 and full.startswith(before) and full.endswith(after)


def _same_word(
    words: WordStream, language: Language, word: str, spellings: WordColumn, places: Integers, notes: list[str]
) -> Mask:
    """Which spellings are this word's. Keys join hat and hate, so most of a spelling's tokens need its lemma too.

    Accents tell aime from aimé, so a spelling that differs only in those also needs its sound.
    """
    forms, counts = spellings.types.to_pylist(), np.bincount(spellings.ids)
    sample = np.concatenate(
        [np.flatnonzero(spellings.ids == at)[:: -(-count // TOKENS_A_SPELLING)] for at, count in enumerate(counts)]
    )
    owner = spellings.ids[sample]
    is_exact = np.array([form == word for form in forms])
    accented = np.array([_bare(form) == _bare(word) for form in forms]) & ~is_exact

    def mostly_like_own(values: list[str | None], more: set[str | None]) -> Mask:
        allowed = {*compress(values, is_exact[owner]), *more}
        like: Mask = 2 * np.bincount(owner, [value in allowed for value in values]) >= np.bincount(owner)
        return like

    same = np.array([_false_doubles(form) == _false_doubles(word) for form in forms])
    if lemma := word if is_exact.any() else _listed_lemma(word, language):
        lemmas = [found and word_key(found) for found in words.values("lemmas", places[sample])]
        same &= mostly_like_own(lemmas, {None, lemma})
    if is_exact.any() and (same & accented).any():
        sounds = words.values("phonemes", places[sample])
        same &= ~accented | (mostly_like_own(sounds, set()) & any(sounds))
    for message, chosen in ((_TAKEN, same & ~is_exact), (_LEFT_OUT, ~same)):
        if named := [f"{forms[at]} ({counts[at]:,})" for at in np.argsort(-counts, kind="stable") if chosen[at]]:
            notes.append(message % (word, ", ".join(named)))
    return same


def _bare(word: str) -> str:
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFD", word)))


def _false_doubles(word: str) -> int:
    """Keys drop accents and then doubled letters, which would make aimée a spelling of aimé."""
    return sum(one != other and _bare(one) == _bare(other) for one, other in pairwise(word))


def _listed_lemma(word: str, language: Language) -> str | None:
    """For a word that no text has. If today's dictionary lacks it too, it is itself an old spelling."""
    import simplemma

    with suppress(ValueError):  # a language with no dictionary
        if simplemma.is_known(word, language.name):
            return word_key(simplemma.lemmatize(word, language.name))
    return None


def _tagged(words: WordStream, value: str) -> Mask:
    universal = value.upper() in UPOS
    column = words.column("upos" if universal else "xpos")
    found = words.passing(column.types, _glob(value))
    if not (universal or found.any()):
        raise VersestoreError(f"No word has the tag {value!r}. The parts of speech are {', '.join(sorted(UPOS))}.")
    return column.having(found)
