"""The annotation in TEI verse: `met`, `real`, `rhyme`, `<w>`, and the attributes that versestore exports."""

import json
import re
from collections import defaultdict
from itertools import count, cycle
from typing import Any

from versestore.plugin import LAYERS, UPOS, VersestoreError
from versestore_plugins.readers.annotated import TokenColumns, ending_of, metre_of
from versestore_plugins.readers.tei.elements import OURS, XML, select
from versestore_plugins.readers.tei.structure import VerseLine, holders_of
from versestore_plugins.readers.tei.wording import text_of

# Each pair is a way to write a strong and a weak syllable.
_NOTATIONS = [
    ("+", "-"),
    ("1", "0"),
    ("S", "Ww"),
    ("S", "Uu"),
    ("s", "wu"),
    ("X/", "x"),
    ("-–—¯", "uUv∪˘⏑"),
    ("/", "u-"),
]
_UNRHYMED = ("-", "x", "X", "_", "0")
_SEPARATORS = re.compile(r"[\s|/,.;]")
_NO_SCHEME = ("unknown", "none", "free", "irregular", "blank", "unrhymed")


def annotation_of(stanzas: list[list[VerseLine]], unit: Any) -> dict[str, list[Any]]:
    """The columns that a poem's markup fills."""
    lines = [line for stanza in stanzas for line in stanza]
    if (layers := unit.get(f"{OURS}layers")) is not None:
        return _exported([line.parts[0] for line in lines], layers.split())
    tokens = {} if next(unit.iter("w"), None) is None else _tokens(lines)
    return ({} if _is_quantitative(unit) else _scansion(lines, _declared_symbols(unit))) | _rhyme(stanzas) | tokens


def _is_quantitative(unit: Any) -> bool:
    """Whether `met` and `real` give long and short syllables, and so say nothing of stress."""
    around = [unit, *unit.iterancestors()]
    lang = next(filter(None, (holder.get(f"{XML}lang") for holder in around)), "")
    return lang in ("la", "lat", "grc") or any("quan" in holder.get("met", "").lower() for holder in around)


def _exported(lines: list[Any], layers: list[str]) -> dict[str, list[Any]]:
    """What versestore wrote: TEI's own attributes where it has them, and ours for the rest."""
    columns: dict[str, list[Any]] = defaultdict(list)
    for line in lines:
        words = list(line.iter("w", "pc"))
        values: dict[str, Any] = {"stress": _bits(line.get("real")), "beats": _bits(line.get("met"))}
        values["forms"] = [text_of(word) for word in words] or None
        for name, attribute in (("lemmas", "lemma"), ("upos", "pos"), ("xpos", "msd"), ("phonemes", f"{OURS}phonemes")):
            values[name] = [word.get(attribute) for word in words]
            if values[name].count(None) == len(words) and name not in line.get(f"{OURS}blank", "").split():
                values[name] = None
        try:
            values["rhyme_group"] = json.loads(line.get("rhyme", "null"))  # an export of version 0.1.0 has it here
            for layer in filter(None, map(LAYERS.get, layers)):
                for name, column in layer.columns.items():
                    if (value := line.get(OURS + name)) is not None and (column.type != "text" or layer.is_list(name)):
                        value = json.loads(value)
                    columns[name].append(values.get(name) if value is None else value)
        except ValueError:
            raise VersestoreError(f"line {line.sourceline} has an attribute that is not as it was exported") from None
    return columns


def _bits(pattern: str | None) -> str | None:
    """Ones and zeros from any usual notation, without its marks for feet and pauses. None for anything else."""
    if pattern is None or not pattern.strip("+-"):
        return pattern and pattern.replace("+", "1").replace("-", "0")
    if re.fullmatch(r"(?:(?:\d+|-)\|)+(?:\d+|-)?", pattern):  # each stressed syllable has its own number: -|2|-|4|
        syllables = pattern.strip("|").split("|")
        if all(mark in ("-", str(number)) for number, mark in enumerate(syllables, 1)):
            return "".join("0" if mark == "-" else "1" for mark in syllables)
    marks = re.sub(r"[|\s(),]", "", pattern)
    for strong, weak in _NOTATIONS:
        signs = marks if "/" in strong else marks.replace("/", "")
        if signs and not signs.strip(strong + weak):
            return "".join("1" if mark in strong else "0" for mark in signs)
    return None


def _own(line: VerseLine, attribute: str, symbols: dict[int, str]) -> str | None:
    whole = ""
    for part in line.parts:
        if not (written := part.get(attribute)) or not (bits := _bits(written.translate(symbols))):
            return None
        whole += bits
    return whole


def _declared_symbols(unit: Any) -> dict[int, str]:
    """What the header defines by other symbols, such as I for an iamb."""
    symbols = (x for holder in unit.iterancestors() for x in select(holder, "teiHeader/encodingDesc/metDecl/metSym"))
    return {
        ord(x.get("value")): text_of(x)
        for x in symbols
        if x.get("terminal") in ("false", "0") and len(x.get("value", "")) == 1
    }


def _scansion(lines: list[VerseLine], symbols: dict[int, str]) -> dict[str, list[Any]]:
    """`real` is the stress and `met` the beats; but where lines have only a `met` each, that is how they are spoken."""
    real = [_own(line, "real", symbols) for line in lines]
    has_real = any(real)
    inherited: dict[Any, Any] = {}
    stress, beats = [], []
    for line, spoken, holder in zip(lines, real, holders_of(lines, lambda x: x.get("met")), strict=True):
        of_line = _own(line, "met", symbols)
        if holder is not None and holder not in inherited:
            pattern = holder.get("met").translate(symbols)
            # A slash ends a line, unless it is the mark of a stress.
            inherited[holder] = cycle(pattern.strip("/ ").split("/") if re.search(r"[+1S]", pattern) else [pattern])
        from_group = None if holder is None else _bits(next(inherited[holder]))
        stress.append(spoken or (None if from_group else of_line))
        beats.append((of_line or from_group or None) if has_real or from_group else None)
    return {
        "stress": stress,
        "beats": beats,
        "metre": [pattern and metre_of(pattern) for pattern in beats],
        "ending": [pattern and ending_of(pattern) for pattern in beats],
    }


def _rhyme(stanzas: list[list[VerseLine]]) -> dict[str, list[Any]]:
    """Letters hold within the element that has the scheme. Without one they hold throughout, unless stanzas restart."""
    lines = [line for stanza in stanzas for line in stanza]
    labels = [_own_label(line) for line in lines]
    in_schemes, scopes = _labels_from_schemes(holders_of(lines, _scheme))
    if not any(labels):
        labels = in_schemes
    elif not any(scopes):
        scopes = [number for number, stanza in enumerate(stanzas) for _ in stanza]
    if not any(labels):
        return {}
    members: dict[Any, list[str]] = defaultdict(list)
    labels = [None if label in _UNRHYMED else label for label in labels]
    for scope, label in zip(scopes, labels, strict=True):
        members[scope] += [label] if label else []
    restarts = {scope for scope, letters in members.items() if not letters or letters[0].lower() in ("a", "1")}
    throughout = not any(in_schemes) and len(restarts) < len(members)
    groups: dict[tuple[Any, str], int] = {}
    numbers, before = count(1), None
    for scope, letters in members.items():
        for label in dict.fromkeys(letters):
            # A letter that stands alone in its scheme can only mean a rhyme with a neighbour, as in tercets.
            goes_on = (
                scope not in restarts
                and (before, label) in groups
                and 1 in (letters.count(label), members[before].count(label))
            )
            if throughout:
                groups[scope, label] = groups[None, label] = groups.get((None, label)) or next(numbers)
            else:
                groups[scope, label] = groups[before, label] if goes_on else next(numbers)
        before = scope
    return {
        "rhyme_group": [groups[scope, label] if label else None for scope, label in zip(scopes, labels, strict=True)]
    }


def _own_label(line: VerseLine) -> str | None:
    last = line.parts[-1]
    marked = [x.get("label") for x in last.iter("rhyme") if x.get("label")]
    return str(marked[-1] if marked else last.get("rhyme", "")).strip() or None


def _scheme(holder: Any) -> str:
    scheme = _SEPARATORS.sub("", holder.get("rhyme", ""))
    return "" if scheme.lower() in _NO_SCHEME else scheme


def _labels_from_schemes(holders: list[Any]) -> tuple[list[str | None], list[Any]]:
    """A scheme such as `abab` on a group, repeated as often as the group's lines need."""
    members = defaultdict(list)
    for at, holder in enumerate(holders):
        members[holder].append(at)
    labels: list[str | None] = [None] * len(holders)
    scopes: list[Any] = [None] * len(holders)
    for holder, places in members.items():
        if holder is not None and len(places) % len(scheme := _scheme(holder)) == 0:
            for number, at in enumerate(places):
                labels[at], scopes[at] = scheme[number % len(scheme)], (holder, number // len(scheme))
    return labels, scopes


def _tokens(lines: list[VerseLine]) -> dict[str, list[Any]]:
    """Only words with a lemma or a tag are worth keeping: the tokeniser does the rest as well."""
    words = [[word for part in line.parts for word in part.iter("w", "pc")] for line in lines]
    if not any(word.get("lemma") or word.get("pos") for found in words for word in found):
        return {}
    tokens = TokenColumns()
    for line, found in zip(lines, words, strict=True):
        tagged = [(word.get("form") or text_of(word), word.get("pos"), word) for word in found if word.tag == "w"]
        tokens.add(
            line.text,
            [
                (form, tag if tag in UPOS else None, word.get("msd") if tag in UPOS else tag, word.get("lemma"))
                for form, tag, word in tagged
            ],
        )
    return dict(tokens.columns)
