"""Parts the two languages of a play that prints each speech with its translation."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from versestore.corpus.intake.languages import Languages
from versestore.corpus.intake.poems import split_lines
from versestore.plugin import Poem, PoemGroup, Source


def by_language(
    read: Iterable[Poem | PoemGroup], source: Source, languages: Languages, given: str | None
) -> Iterator[Poem | PoemGroup]:
    """What a reader returns, with such scenes in two. If the user has given a language, the other is set aside."""
    translations = []
    for poem in read:
        as_it_is = source.verbatim or not source.shown
        if isinstance(poem, PoemGroup) or poem.lang or as_it_is or not (halves := _halves(poem, languages)):
            yield poem
            continue
        for half in halves:
            if given and half.lang != given and any(other.lang == given for other in halves):
                translations.append(half.text)
            else:
                yield replace(half, lang=None) if given else half
    for text in translations:  # only now, when the file's words have been accounted for
        source.set_aside(text, "translation")


def _halves(poem: Poem, languages: Languages) -> list[Poem]:
    if len(set(poem.speakers or ())) < 2 or poem.annotation:
        return []
    lines, numbers = split_lines(poem.text)
    stanzas = [list(rows) for _, rows in groupby(range(len(lines)), numbers.__getitem__)]
    turns = [[*group] for _, group in groupby(stanzas, lambda rows: (poem.speakers or ())[rows[0]])]
    # Only where nearly everyone speaks twice running is it worth loading a model.
    if len(stanzas) < 4 or sum(len(turn) > 1 for turn in turns) < 0.8 * len(turns):
        return []
    langs = [languages.clear(languages.evidence(" ".join(lines[row] for row in rows))) for rows in stanzas]
    both = Counter(filter(None, langs)).most_common(2)
    if len(both) < 2 or both[1][1] < len(stanzas) / 4 or sum(a != b for a, b in pairwise(langs)) < len(langs) / 3:
        return []
    first, second = sorted((lang for lang, _ in both), key=langs.index)
    for at, lang in enumerate(langs):
        if lang not in (first, second):  # too short to tell, and so the other's turn
            langs[at] = second if at and langs[at - 1] == first else first
    halves = []
    for lang in (first, second):
        in_lang = [rows for rows, found in zip(stanzas, langs, strict=True) if found == lang]
        marks: dict[str, Any] = {
            name: values and [values[row] for rows in in_lang for row in rows]
            for name, values in ((name, getattr(poem, name)) for name in ("speakers", "labels", "shared", "places"))
        }
        text = "\n\n".join("\n".join(lines[row] for row in rows) for rows in in_lang)
        halves.append(replace(poem, text=text, lang=lang, id=poem.id and f"{poem.id} ({lang})", **marks))
    return halves
