"""Today's spelling of each word, so that every edition of a text gets the same annotation."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from versestore.plugin import find_language, plain_spelling, poem_offsets
from versestore_plugins.engines import dictionary
from versestore_plugins.engines.arrays import Ints, owners
from versestore_plugins.engines.batch import Words, forms_of, with_column
from versestore_plugins.engines.hashing import digest
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.rewriting import Rewrites
from versestore_plugins.engines.spelling import respeller

_MOST_CHANGES = 3
_COST_OF_CHANGE = 15
"""How many times as common a spelling must be, to be worth one more change."""
_USUAL = 20
"""By the model, a word that is used more often than this is in today's spelling."""
_LONGEST_WORD = 30
_EARLY_SHARE, _EARLY_WORDS = 0.02, 3
"""The least share and number of old spellings that show a poem to be from an early printing."""
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]*)*")
_STRESS_MARK, _VOWEL = re.compile("[\u0300\u0301]"), re.compile("[aeiouyаеёиоуыэюяіѣѵ]", re.IGNORECASE)


@lru_cache(maxsize=1)
def _counts(path: Path) -> dict[int, int]:
    with np.load(path) as model:
        return dict(zip(model["words"].tolist(), model["counts"].tolist(), strict=True))


def _currency(lang: str) -> Callable[[str], int]:
    """How often today's spelling has a word: by the model `spelling`, or else once if the dictionary has it."""
    look_up, path = dictionary.entries(lang).get, find_language(lang).model("spelling")
    counts = _counts(path) if path else None

    def count(word: str) -> int:
        uses = (
            counts.get(digest(word.strip("'")), 0) if counts else int(bool(look_up(word) or look_up(word.capitalize())))
        )
        if uses or "'" not in word:
            return uses
        stem, _, ending = word.rpartition("'")  # It stands for an e, or before an ending.
        return count(word.replace("'", "e")) or (count(stem) if ending in ("s", "st") else 0)

    return count


def _search(words: Iterable[str], rules: list[Rewrites], count: Callable[[str], int], usual: int) -> dict[str, str]:
    """For each word that is not `usual`, the commonest spelling that few rules lead to. A rule sees all at once."""
    best = {word: (float(frequency), word) for word in words if (frequency := count(word)) < usual}
    tried, origins = list(best), [(word, _COST_OF_CHANGE) for word in best]
    for rule in rules:
        for before, after, (word, cost) in zip(tried[:], rule(tried), origins[:], strict=True):
            if before != after:
                uses = count(after)
                if uses / cost > best[word][0] and uses > usual // 8:
                    best[word] = uses / cost, after
                if uses < usual and cost < _COST_OF_CHANGE**_MOST_CHANGES:
                    tried.append(after)
                    origins.append((word, cost * _COST_OF_CHANGE))
    return {word: modern for word, (_, modern) in best.items()}


def _with_marks(old: str, new: str) -> str:
    """The new spelling, with the stress marks of the old on the same vowels."""
    for mark in reversed(list(_STRESS_MARK.finditer(old := old.replace("ѐ", "е\u0300").replace("ѝ", "и\u0300")))):
        ends = [vowel.end() for vowel in _VOWEL.finditer(new)]
        if 0 < (count := len(_VOWEL.findall(old, 0, mark.start()))) <= len(ends):
            new = new[: ends[count - 1]] + mark[0] + new[ends[count - 1] :]
    return new


def _like(old: str, new: str) -> str:
    """The new spelling, with the capitals and stress marks of the old."""
    cased = new.upper() if old.isupper() and len(old) > 1 else new[:1].upper() + new[1:] if old[0].isupper() else new
    return cased if old.isascii() else _with_marks(old, cased)


def _modernise(forms: list[str], lang: str, is_early: bool) -> list[str]:
    spelling, count = respeller(lang), _currency(lang)
    plain = [plain_spelling(form) for form in forms]
    if spelling.always:
        lower = [form.lower().replace("\n", " ") for form in plain]
        pairs = zip(forms, lower, spelling.always(lower), strict=True)
        forms = [form if new == old else _like(form, new) for form, old, new in pairs]
        plain = [plain_spelling(form) for form in forms]
    words = [word for word in set(_WORD.findall("\n".join(plain).lower())) if len(word) <= _LONGEST_WORD]
    starts = zip(words, spelling.early(words) if is_early else words, strict=True)
    start = {word: new if new == word or count(new) or not count(word) else word for word, new in starts}
    usual = _USUAL if find_language(lang).model("spelling") else 1
    found = _search(set(start.values()), spelling.old + spelling.older * is_early, count, usual)
    modern = {word: found.get(new, new) for word, new in start.items() if found.get(new, new) != word}

    def respelt(word: re.Match[str]) -> str:
        return _like(word[0], modern[key]) if (key := word[0].lower()) in modern else word[0]

    changed = (form if form.isalpha() and form.lower() not in modern else _WORD.sub(respelt, form) for form in plain)
    return [
        form if new == old else _with_marks(form, new) for form, old, new in zip(forms, plain, changed, strict=True)
    ]


def modernised(lines: pa.Table, lang: str) -> pa.Table:
    """The batch with today's spelling in `forms`."""
    if not respeller(lang).old:
        return lines
    forms, poems = forms_of(lines), poem_offsets(lines)
    column = forms.kept(("modern", lang, poems.tobytes()), lambda: _modern_column(forms, poems, lang))
    return lines if column is None else with_column(lines, "forms", column)


def _modern_column(forms: Words, poems: Ints, lang: str) -> pa.Array | None:
    written, ids = forms.entries, forms.ids
    modern = written.rewritten(_modernise, lang, False)
    if not (changed := modern.rows != written.rows).any():
        return None
    poem = owners(forms.offsets[poems])
    old = np.bincount(poem, changed[ids])
    early = np.flatnonzero((old >= np.maximum(_EARLY_SHARE * np.bincount(poem), _EARLY_WORDS))[poem])
    if len(early) and (respeller(lang).older or respeller(lang).early):
        used, place = np.unique(ids[early], return_inverse=True)
        ids = ids.copy()
        ids[early] = len(modern.rows) + place
        modern = Entries(modern.lexicon, np.append(modern.rows, written[used].rewritten(_modernise, lang, True).rows))
    return forms.replaced(modern, ids).column()
