"""Finds the poems, stanzas and lines in the body of a TEI text."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from versestore.plugin import tidy
from versestore_plugins.readers.tei.drama import Play
from versestore_plugins.readers.tei.elements import DIVISIONS, XML, is_poem
from versestore_plugins.readers.tei.wording import raw_text, text_of

# German prose opens a third of its printed lines with a capital.
LEAST_CAPITALS = 0.85
LONGEST_VERSE = 100

_LINE_GROUPS = ("lg", "sp", "stanza", "p", *DIVISIONS)
_STANZA = re.compile(
    r"stanza|strophe|estrofa|sloka|verse|para.*|couplet|distich|ter[cz]et+o?|triplet|quatrain|quartett?|cuarteto"
    r"|sestet|octave|octet|octava|refrain|chorus|envoi|envoy|estrambote|copla"
)


@dataclass
class VerseLine:
    """A line of verse, which speakers may share."""

    text: str
    parts: list[Any]


def _type(element: Any) -> str:
    return str(element.get("type", "")).lower()


def poems_in(body: Any, play: Play) -> list[tuple[Any, list[VerseLine]]]:
    """The element of each poem or scene, with its lines."""
    if next(body.iter("l"), None) is None:
        _lines_from_breaks(body, play)
    poems: dict[Any, list[VerseLine]] = {}
    units: dict[Any, Any] = {}
    pointed: dict[str, VerseLine] = {}
    last: list[VerseLine] = []
    stands_alone = cache(_stands_alone)
    for element in body.iter("l"):
        parent = element.getparent()
        nested = parent not in units and next(element.iterancestors("l"), None) is not None
        if nested or not (text := text_of(element)):
            continue
        if parent not in units:
            scene = play.scene_of(element, body)
            units[parent] = _unit(element, body, stands_alone) if scene is None else scene
        lines = poems.setdefault(units[parent], [])
        # A verse that a new scene completes stays with the scene in which it begins.
        if line := _continued(element, lines or last, pointed):
            line.text += f" {text}"
            line.parts.append(element)
        else:
            lines.append(line := VerseLine(text, [element]))
        last = lines or last
        if own_id := element.get(f"{XML}id"):
            pointed[f"prev {own_id}"] = line
        if target := element.get("next"):
            pointed[f"next {target.lstrip('#')}"] = line
    return [(unit, lines) for unit, lines in poems.items() if lines]


def _continued(element: Any, lines: list[VerseLine], pointed: dict[str, VerseLine]) -> VerseLine | None:
    """The line that a part belongs to: the one that a pointer names, else the one that was left open."""
    if pointed:
        own_id, before = element.get(f"{XML}id"), element.get("prev", "").lstrip("#")
        if line := pointed.get(f"prev {before}") or pointed.get(f"next {own_id}"):
            return line
    if lines and element.get("part") in ("M", "F") and lines[-1].parts[-1].get("part") in ("I", "M"):
        return lines[-1]
    return None


def _lines_from_breaks(body: Any, play: Play) -> None:
    """Some editions mark verse with `<lb/>` alone. Outside what is marked as a poem, capitals tell it from prose."""
    blocks = {
        block: [line for line in raw_text(block, "\0").split("\0") if line.strip()]
        for block in body.iter("p", "ab", "lg")
        if next(block.iterdescendants("p", "ab", "lg"), None) is None
    }
    capitals = {block: list(map(_opens_with_capital, lines[1:])) for block, lines in blocks.items()}
    around: dict[Any, list[bool]] = defaultdict(list)
    for block, found in capitals.items():
        around[next(block.iterancestors(*DIVISIONS), None)] += found
    in_verse = {division for division, found in around.items() if _are_verses(found)}
    # In a novel, a title page or an address looks like verse.
    possible = play.is_whole_text or _are_verses([x for found in capitals.values() for x in found])
    if not play.is_whole_text and 2 * sum(len(blocks[x]) == 1 for x in blocks) > len(blocks):
        possible = False
    for block, lines in blocks.items():
        capitalised = capitals[block]
        verse = _are_verses(capitalised) or (
            all(capitalised) and next(block.iterancestors(*DIVISIONS), None) in in_verse
        )
        verse = possible and verse and max(map(len, map(tidy, lines)), default=0) <= LONGEST_VERSE
        if verse or block.tag == "lg" or any(map(is_poem, block.iterancestors())):
            block.tag, block.text, block[:] = "lg", None, [block.makeelement("l") for _ in lines]
            for element, line in zip(block, lines, strict=True):
                element.text = line


def _opens_with_capital(line: str) -> bool:
    return not next(filter(str.isalpha, line), "").islower()


def _are_verses(capitals: list[bool]) -> bool:
    return len(capitals) >= 3 and sum(capitals) >= LEAST_CAPITALS * len(capitals)


def _stands_alone(group: Any) -> bool:
    """Whether an outermost `<lg>` is a poem: it has a title, or holds only other groups."""
    title = next(map(text_of, group.iterchildren("head")), "")
    titled = bool(title) and not re.fullmatch(r"[\dIVXLC]+\.?", title)
    return not _STANZA.fullmatch(_type(group)) and (titled or (group.find("l") is None and not _type(group)))


def _unit(line: Any, body: Any, stands_alone: Callable[[Any], bool]) -> Any:
    """What is marked as a poem; else a group that stands by itself under a title; else the nearest division."""
    around = []
    for holder in line.iterancestors():
        around.append(holder)
        if holder is body:
            break
    if (marked := next(filter(is_poem, around), None)) is not None:
        return marked
    groups = [holder for holder in around if holder.tag == "lg"]
    if groups and stands_alone(groups[-1]):
        return groups[-1]
    divisions = (x for x in around if x.tag in DIVISIONS or x.tag == "text")
    return next((x for x in divisions if not _STANZA.fullmatch(_type(x))), body)


def holders_of(lines: list[VerseLine], holds: Callable[[Any], object]) -> list[Any]:
    """For each line, the nearest element around it that passes a test, or None."""
    parents = [line.parts[0].getparent() for line in lines]
    nearest: dict[Any, Any] = {None: None}
    for parent in parents:
        if parent not in nearest:
            nearest[parent] = next(filter(holds, chain([parent], parent.iterancestors())), None)
    return [nearest[parent] for parent in parents]


def stanzas_of(lines: list[VerseLine]) -> list[list[VerseLine]]:
    """The lines by stanza or speech."""
    held = zip(holders_of(lines, lambda element: element.tag in _LINE_GROUPS), lines, strict=True)
    return [[line for _, line in group] for _, group in groupby(held, itemgetter(0))]


def _only_group(parent: Any) -> bool:
    return len(list(islice(parent.iterchildren("lg"), 2))) == 1


def types_of(unit: Any, lines: list[VerseLine]) -> dict[str, str]:
    """What the markup calls a poem and its stanzas, and the number or title of each division around it."""
    groups = dict.fromkeys(group for line in lines if (group := line.parts[0].getparent()).tag == "lg")
    types = {
        division.get("subtype", kind).lower(): division.get("n") or heading(division, False)
        for division in unit.iterancestors(*DIVISIONS)
        if (kind := division.get("type"))
    }
    types |= {name: unit.get(name) for name in ("type", "subtype", "n")}
    kinds = list(dict.fromkeys(group.get("type") for group in groups if group is not unit))
    if len(groups) == 1 and kinds and not types["type"] and not _STANZA.fullmatch((kinds[0] or "").lower()):
        types["type"] = kinds.pop()
    types["stanza_types"] = "; ".join(kind for kind in kinds if kind not in (None, "stanza"))
    return {name: value for name, value in types.items() if value and any(map(str.isalnum, value))}


def heading(unit: Any, alone: bool) -> str | None:
    """A poem's title. One that is alone in its text may have it further out."""
    holders = [unit, *unit.iterchildren("body")]
    parent = unit.getparent()
    if alone:
        holders += unit.iterancestors()
    elif parent is not None and unit.tag == "lg" and _only_group(parent):
        holders.append(parent)
    titles = (text_of(head) for holder in holders for head in holder.iterchildren("head"))
    return next(filter(None, titles), None) or (None if alone else tidy(unit.get("n", "")) or None)
