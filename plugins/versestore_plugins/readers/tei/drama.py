"""The acts, scenes and speakers of a play, and its prose."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from versestore.plugin import Source, split_sentences, tidy
from versestore_plugins.readers.books.words import numeral_value
from versestore_plugins.readers.tei.elements import DIVISIONS, XML, is_poem, place_of
from versestore_plugins.readers.tei.wording import raw_text, set_aside, text_of

_ACT = re.compile(r"acts?|act[uv]s|act_and_scene|akt|act[eo]|atto|jornada|aufzug|dějství|jednání|действие")
_SCENE = re.compile(r"sc[aoeèéæ]+n[ae]|szene|escena|configuration|auftritt|výstup|явление|сцена")
_WHOLE = re.compile(r"|play|text|drama|tragedy|comedy|masque|(?:body|text)_of_.*|part|section")
# Commendatory verses are by other hands than the play.
_PARATEXT = re.compile(
    r"encomi.*|commendat.*|dedicat.*|dramatis.*|cast.*|title.?page|to_the_reader|printer.*|argument|colophon|errata"
)
_ENDS_SENTENCE = re.compile(r"""[.!?…]["'“”‘’«»‹›)\]]*$""")
_QUOTED = ("q", "quote", "said", "seg", "s")


class Sentence(NamedTuple):
    """A line of a play's prose."""

    text: str
    speaker: str | None
    label: str | None
    place: int | None


class Play:
    """Knows where in a play each element stands, and who speaks it."""

    def __init__(self, document: Any, body: Any, source: Source) -> None:
        from lxml import etree

        self._speakers = _speakers(document, body)
        for name in body.iter("speaker"):
            source.use(raw_text(name).replace("\n", " "), "speaker", place_of(name))
        etree.strip_elements(body, "speaker", with_tail=False)
        for passage in (child for speech in self._speakers for child in speech.iterchildren(*_QUOTED)):
            if next(passage.iter("l", "p", "ab"), None) is None:  # such as a letter that is read aloud
                passage.tag = "p"
        self._places: dict[Any, dict[str, str]] = {}
        self._last: Counter[tuple[Any, str]] = Counter()
        spoken = sum(1 for speech in self._speakers for _ in speech.iter("l", "p", "ab"))
        # A book of poems may hold a dialogue, and stays a book of poems.
        self.is_whole_text = 2 * spoken > sum(1 for _ in body.iter("l", "p", "ab"))
        for division in list(body.iter(*DIVISIONS)) if self._speakers else ():
            if body not in division.iterancestors():  # it went with the one around it
                continue
            if self.is_whole_text and _PARATEXT.fullmatch(_kind(division)) and division.find(".//sp") is None:
                set_aside(division, "front matter", source)
                division.clear(keep_tail=True)
            elif next(division.iterancestors("sp"), None) is None:
                self._place(division)

    def _place(self, division: Any) -> None:
        outer = next((x for x in division.iterancestors() if x in self._places), None)
        place, kind = dict(self._places.get(outer, {})), _kind(division)
        words = [] if kind else _head(division).lower().replace(".", " ").split()[:2]
        is_act, is_scene = (any(map(pattern.fullmatch, [kind, *words])) for pattern in (_ACT, _SCENE))
        holds_acts = any(_ACT.fullmatch(_kind(inner)) for inner in division.iterdescendants(*DIVISIONS))
        if is_act and not place:
            place["act"] = self._number(division, None, "act")
        elif is_act or is_scene or (not kind and list(place) == ["act"]):
            if "scene" in place:  # entrances and exits do not end an English scene
                return
            place["scene"] = self._number(division, (place.get("act"), place.get("play_part")), "scene")
        elif _WHOLE.fullmatch(kind) or (not place and (is_poem(division) or holds_acts or not self.is_whole_text)):
            return
        else:
            number = division.get("n", "")
            place["play_part"] = f"{kind.replace('_', ' ').capitalize()} {number if number.isdigit() else ''}".strip()
        self._places[division] = place

    def _number(self, division: Any, within: Any, level: str) -> str:
        """Its `n`, else the number in its heading, else one more than the last."""
        head = _head(division)
        found = re.findall(r"\b(?:\d{1,3}|[IVXL]{1,7})\b", " ".join(head.replace(".", " ").split()[:4]))
        if level == "scene" and head.lower().startswith("act"):
            found = found[1:]
        stated = re.fullmatch(r"(?:\d+\.)?(\d{1,3}|[IVXL]{1,7})(?-i:([a-h]?))\.?", division.get("n", ""), re.IGNORECASE)
        numeral = stated[1].upper() if stated else found[0] if found else None
        self._last[within, level] = self._last[within, level] + 1 if numeral is None else numeral_value(numeral)
        return f"{self._last[within, level]}{stated[2] if stated else ''}"

    def scene_of(self, element: Any, body: Any) -> Any:
        """The scene, act, prologue or the like that holds an element. None if it is no part of the play."""
        around = list(element.iterancestors())
        if (placed := next((x for x in around if x in self._places), None)) is not None:
            return placed
        speeches = [x for x in around if x.tag == "sp"]
        holder = next((speeches[-1] if speeches else element).iterancestors(*DIVISIONS), body)
        return holder if speeches or (self.is_whole_text and holder.find("sp") is not None) else None

    def place(self, unit: Any) -> dict[str, str]:
        """A unit's `act`, `scene` and `play_part`, as far as it has them."""
        return self._places.get(unit, {})

    def speaker(self, element: Any) -> str | None:
        """Who speaks a line or a paragraph."""
        return self._speakers.get(next(element.iterancestors("sp"), None))

    def speeches(self, blocks: Iterable[Any]) -> Iterator[list[Sentence]]:
        """The sentences of each paragraph. One that a stage direction interrupts goes on after it."""
        paragraph: list[tuple[str, str | None]] = []
        speech = speaker = place = None
        for block in blocks:
            holder = next(block.iterancestors("sp"), None)
            labels = [block.get("n"), *(mark.get("n") for mark in block.iter("lb"))]
            pieces = zip(map(tidy, raw_text(block, "\0").split("\0")), labels, strict=True)
            if paragraph and (holder is None or holder is not speech or _ENDS_SENTENCE.search(paragraph[-1][0])):
                yield _sentences(paragraph, speaker, place)
                paragraph = []
            place = place if paragraph else place_of(block)
            paragraph += (piece for piece in pieces if piece[0])
            speech, speaker = holder, self._speakers.get(holder)
        if paragraph:
            yield _sentences(paragraph, speaker, place)


def _sentences(pieces: list[tuple[str, str | None]], speaker: str | None, place: int | None) -> list[Sentence]:
    """Each has the number of the printed line on which it begins."""
    texts = split_sentences(" ".join(text for text, _ in pieces))
    ends = list(accumulate(len(text) + 1 for text, _ in pieces))
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    return [
        Sentence(text, speaker, pieces[bisect_right(ends, at)][1], place)
        for text, at in zip(texts, starts, strict=False)
    ]


def _speakers(document: Any, body: Any) -> dict[Any, str | None]:
    """One name for each character, however the speeches' headings abbreviate it."""
    headings = {
        speech: " ".join(map(text_of, speech.iterchildren("speaker"))).strip(" .,:") for speech in body.iter("sp")
    }
    names: dict[str, str] = {}
    for person in document.iter("person", "personGrp") if headings else ():
        name, key = next(map(text_of, person.iter("persName", "name")), ""), person.get(f"{XML}id")
        # A cast list may describe a group, list all the extras for each, or give only a key.
        is_list = person.tag == "personGrp" and "," in name
        if name and key and name != key and not name[0].islower() and not is_list:
            names[key] = name
    called: dict[str, Counter[str]] = defaultdict(Counter)
    for speech, heading in headings.items():
        if heading:
            called[speech.get("who", "")][heading.title() if names and heading.isupper() else heading] += 1

    def name_of(speech: Any) -> str | None:
        who = speech.get("who", "")
        keys = [key.lstrip("#") for key in who.split()]
        if keys and all(key in names for key in keys) and (len(keys) <= 2 or not headings[speech]):
            return " & ".join(names[key] for key in keys)
        # Abbreviations begin alike. Headings that do not are the members of a group.
        alike = (name for name, _ in called[who].most_common() if name[:2].lower() == headings[speech][:2].lower())
        return next(alike, " & ".join(keys)) if keys else headings[speech] or None

    return {speech: name_of(speech) for speech in headings}


def _kind(division: Any) -> str:
    kind = division.get("type", "")
    return str(division.get("subtype", "") if kind == "textpart" else kind).lower()


def _head(division: Any) -> str:
    return next(map(text_of, division.iterchildren("head")), "")
