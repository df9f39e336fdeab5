"""Lists a source as stretches of text with their roles, and finds the stretch that a ruling is about."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from operator import itemgetter

from versestore.corpus.intake.poems import split_lines
from versestore.plugin import Poem, Source, tidy
from versestore.runtime.errors import VersestoreError

STORED = ("verse", "prose")
DESCRIBING = ("title", "author", "speaker")
ASIDE = (
    *("heading", "stage direction", "epigraph", "note", "preface", "contents", "cast", "caption", "quotation"),
    *("front matter", "back matter", "boilerplate", "page number", "note mark", "number", "other"),
)
ROLES = (*STORED, *DESCRIBING, *ASIDE)
"""Those that a user may give. A reader may have further reasons to set text aside."""

KEY_CHARACTERS = 60
LEAST_LIKENESS = 0.6


@dataclass(frozen=True)
class Ruling:
    """A user's word on one stretch. What is None is left to the reader."""

    anchor: str
    """That of the stretch, as it was listed."""
    role: str | None = None
    starts: bool | None = None
    """Whether a poem starts there. False joins its poem to the one before."""

    def __post_init__(self) -> None:
        if self.role not in (None, *ROLES):
            raise VersestoreError(f"{self.role!r} is not a role. Give one of: {', '.join(ROLES)}.")


@dataclass(slots=True)
class Stretch:
    """A verse, a sentence, a title, a speaker's name, or a line of what is set aside."""

    role: str
    text: str
    poem: int | None = None
    """The place of its poem among those of the file, from 0. None if it is set aside."""
    line: int | None = None
    """Its place among the lines of that poem, from 0."""
    opens: bool = False
    """It is the first of a stanza, paragraph or passage."""
    anchor: str = ""
    """Its words and its neighbours', by which it is found again after the file was edited."""
    ruling: Ruling | None = None


def list_stretches(poems: Sequence[Poem], source: Source) -> list[Stretch]:
    """In the order of the file. Where a reader gives no places, what it set aside comes last."""
    placed: list[tuple[float, Stretch]] = []
    for place, role, text, used in source.passages:
        for at, line in enumerate(filter(None, map(tidy, text.split("\n")))):
            shown = "heading" if role in (*STORED, *DESCRIBING) and not used else role
            # A name or a title comes before the verse on its line, and a mark after it.
            order = float("inf") if place is None else place + at + (-0.5 if role in DESCRIBING else 0.25)
            placed.append((order, Stretch(shown, line, opens=not at)))
    place = -1
    for number, poem in enumerate(poems):
        lines, stanzas = split_lines(poem.text)
        if not poem.places and poem.title and lines:
            placed.append((place, Stretch("title", tidy(str(poem.title)), opens=True)))
        for at, line in enumerate(lines):
            speakers = [None, *poem.speakers[max(0, at - 1) : at + 1]] if poem.speakers and not poem.places else []
            if speakers and speakers[-1] and speakers[-1] != speakers[-2]:
                placed.append((place, Stretch("speaker", tidy(str(speakers[-1])), opens=True)))
            place = poem.places[at] if poem.places else place
            placed.append((place, Stretch(poem.kind, line, number, at, not at or stanzas[at] != stanzas[at - 1])))
    stretches = [stretch for _, stretch in sorted(placed, key=itemgetter(0))]
    give_poems(stretches)
    keys = _keys(stretches)
    for key, places in _places(keys).items():
        for nth, at in enumerate(places):
            stretches[at].anchor = json.dumps([keys[at - 1], key, keys[at + 1], nth, len(places)], ensure_ascii=False)
    return stretches


def give_poems(stretches: Sequence[Stretch]) -> None:
    """A title or a name belongs to the poem of the next line, or failing that of the last."""
    poem = next((x.poem for x in reversed(stretches) if x.role in STORED), None)
    for stretch in reversed(stretches):
        if stretch.role in STORED:
            poem = stretch.poem
        else:
            stretch.poem, stretch.line = poem if stretch.role in DESCRIBING else None, None


def _keys(stretches: Sequence[Stretch]) -> list[str]:
    """With an empty one last, which is the neighbour of both ends."""
    return [*("".join(filter(str.isalnum, x.text.casefold()))[:KEY_CHARACTERS] or x.text for x in stretches), ""]


def _places(keys: list[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, key in enumerate(keys[:-1]):
        places[key].append(at)
    return places


def attach(rulings: Sequence[Ruling], stretches: Sequence[Stretch]) -> list[Ruling]:
    """Give each ruling to its stretch, a later one over an earlier. Returns those whose text is gone."""
    keys, lost = _keys(stretches), []
    places = _places(keys)
    for ruling in rulings:
        if (at := _find(ruling.anchor, keys, places)) is None:
            lost.append(ruling)
            continue
        earlier = stretches[at].ruling or ruling
        starts = earlier.starts if ruling.starts is None else ruling.starts
        stretches[at].ruling = replace(ruling, role=ruling.role or earlier.role, starts=starts)
    return lost


def _find(anchor: str, keys: list[str], places: dict[str, list[int]]) -> int | None:
    try:
        before, key, after, nth, count = json.loads(anchor)
        same = places.get(key, [])
        fits = [((keys[at - 1] == before) + (keys[at + 1] == after), -abs(n - nth), at) for n, at in enumerate(same)]
    except (ValueError, TypeError):
        raise VersestoreError("a ruling on it is damaged") from None
    # A refrain or a speaker's name needs a neighbour to tell which it is.
    if fits and (max(fits)[0] or len(same) == count):
        return max(fits)[2]
    beside = {at + 1 for at in places.get(before, [-1] * (not before))} | {
        at - 1 for at in places.get(after, [len(keys) - 1] * (not after))
    }
    edited = [(SequenceMatcher(None, key, keys[at]).ratio(), at) for at in beside if 0 <= at < len(keys) - 1]
    return max(edited)[1] if edited and max(edited)[0] >= LEAST_LIKENESS else None
