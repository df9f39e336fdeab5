"""Reduces an edition to one reading text."""

import re
from difflib import SequenceMatcher
from typing import Any

from versestore.plugin import GAP, Source, tidy
from versestore_plugins.readers.tei.elements import number_elements, place_of

MOST_LOST_LINES = 1000
# A line that was analysed into words differs from its printed form by little more than `a el` for `al`.
LEAST_LIKENESS = 0.7

_REASONS = {
    "front matter": "front castList argument",
    "back matter": "back",
    "note": "note witDetail metamark interpGrp spanGrp desc gloss rt",
    "deletion": "del surplus am",
    "page furniture": "fw",
    "caption": "figure",
    "epigraph": "epigraph",
    "heading": "label trailer closer opener dateline signed",
    "stage direction": "stage",
}
_NOT_THE_TEXT = {tag: reason for reason, tags in _REASONS.items() for tag in tags.split()}
# For each element that holds alternatives, the ones that count, best first.
_PREFERRED = {"choice": ("corr", "reg", "expan"), "app": ("lem", "rdg"), "subst": ("add",)}
_HYPHENS = "-¬\u00ad⸗"
# After these, a hyphen at a line's end stands for a whole word: "Wald- und Wiesengrund".
_CONJUNCTION = re.compile(r"(?:und|oder|and|or)\b")
_BLOCKS = ("l", "p", "ab", "item", "s", "cell", "head", "speaker", "stage")


def settle_wording(body: Any, source: Source) -> None:
    """Take out notes, stage directions, deletions and the alternatives that the editor set aside."""
    from lxml import etree

    if any("|" in (word.text or "") for word in body.iter("w")):
        _undo_analysis(body)
    etree.strip_tags(body, etree.Comment)
    etree.strip_elements(body, "teiHeader", with_tail=False)
    if body.getparent() is None or body.getparent().getparent() is None:  # a corpus may be larger than memory
        source.shows(etree.tostring(body, method="text", encoding="unicode", with_tail=False))
    if source.listing:
        number_elements(body)
    for element in list(body.iter("stage", "label", "space", "caesura", "gloss", "del", "abbr")):
        tag, around = element.tag, element.getparent().tag
        if (tag, around) == ("del", "restore") or (
            tag == "gloss" and next(element.iterancestors("l", "p", "ab"), None) is not None
        ):
            element.tag = "seg"  # a deletion that was undone, or the author's own gloss
        elif (tag, around) == ("abbr", "expan") and not any(map(str.isalnum, raw_text(element))):
            element.tag = "am"
        elif tag in ("stage", "label", "space", "caesura"):
            element.tail = " " * (tag != "caesura" or (element.tail or "")[:1].isalnum()) + (element.tail or "")
    for holder in list(body.iter(*_PREFERRED)):
        _choose(holder, source)
    for gap in list(body.iter("gap")):
        set_aside(gap, "note", source)
        _show_gap(gap)
    for element in body.iter(*_NOT_THE_TEXT):
        if next(element.iterancestors(*_NOT_THE_TEXT), None) is None:
            set_aside(element, _NOT_THE_TEXT[element.tag], source)
    etree.strip_elements(body, *_NOT_THE_TEXT, with_tail=False)
    for mark in list(body.iter("lb", "pb", "cb")):
        _close_up(mark)
    for word in body.iter("w", "pc"):
        _space_word(word)


def _undo_analysis(body: Any) -> None:
    """Words lose their syllable bars. If the line as printed stands beside them, they are only its annotation."""
    for line in body.iter("l"):
        words = line.findall("w")
        for word in words:
            word.text = (word.text or "").replace("|", "")
        printed = next((x for x in line if x.get("type") == "raw" or not isinstance(x.tag, str)), None)
        if printed is not None and words:
            spelt, analysed = (
                re.sub(r"\W", "", text).lower() for text in (printed.text or "", "".join(x.text for x in words))
            )
            if spelt == analysed or SequenceMatcher(None, spelt, analysed).ratio() >= LEAST_LIKENESS:
                line.text, line[:] = printed.text, words
                for word in words:
                    word.set("form", word.text)
                    word.text = word.tail = None
            elif isinstance(printed.tag, str):
                printed.tag = "note"


def _choose(holder: Any, source: Source) -> None:
    options = [option for child in holder for option in (child if child.tag == "rdgGrp" else [child])]
    preferred = (option for tag in _PREFERRED[holder.tag] for option in options if option.tag == tag)
    chosen = options if holder.tag == "subst" else [next(preferred, options[0])] if options else []
    if options:
        source.set_aside(" ".join(holder.xpath("text()|rdgGrp/text()")), "variant")
        holder.text = None
        holder[:] = chosen
    for option in options:
        option.tail = None
        if option not in chosen:
            set_aside(option, "variant", source)


def _show_gap(gap: Any) -> None:
    """A gap in a line shows there, and each lost line keeps its place."""
    size = " ".join(gap.get(name, "") for name in ("quantity", "extent", "unit")).lower()
    count = re.match(r" *(\d{1,9})\b", size)
    of_lines = re.search(r"\b(?:lines?|vers\w*|zeilen?)\b", size)
    lost_lines = min(int(count[1]), MOST_LOST_LINES) if count and of_lines else 1
    holder = next(gap.iterancestors(*_BLOCKS), None)
    gap.text, gap[:] = None, []
    if holder is None:
        among_lines = any(next(gap.itersiblings("l", preceding=way), None) is not None for way in (True, False))
        lost = not size.strip() and re.search("lost|illegible|missing|damage", gap.get("reason", "lost"))
        if not among_lines or not (of_lines or lost):
            return
        gap.tag, holder = "l", gap
    gap.text = GAP
    for _ in range(lost_lines - 1 if holder.tag == "l" and text_of(holder) == GAP else 0):
        holder.addnext(line := holder.makeelement("l"))
        line.text = GAP


def _close_up(mark: Any) -> None:
    """A word that runs over a break loses the space and the hyphen there."""
    before = mark.getprevious()
    # A page's end lies between the two halves of a word, and so do the remains of its catchword.
    while before is not None and before.tag in ("pb", "cb", "joint") and not (before.tail or "").strip():
        before.tag, before.tail, before = "joint", None, before.getprevious()
    text = ((mark.getparent().text if before is None else before.tail) or "").rstrip()
    after = (mark.tail or "").lstrip()
    broken = text[-1:] in _HYPHENS and text[-2:-1].isalpha() and after[:1].islower() and not _CONJUNCTION.match(after)
    if mark.get("break") == "no" or (broken and mark.get("break") != "yes"):
        mark.tag, mark.tail = "joint", after
        if before is None:
            mark.getparent().text = text.rstrip(_HYPHENS)
        else:
            before.tail = text.rstrip(_HYPHENS)


def _space_word(word: Any) -> None:
    """Tokenised text often has no spaces of its own, or a line break after every token."""
    after = word.getnext()
    if after is None or after.tag not in ("w", "pc") or (word.tail or "").strip() or word.getparent().tag == "w":
        return
    if word.get("join") in ("right", "both") or after.get("join") in ("left", "both") or word.get("part") in ("I", "M"):
        word.tail = None
    elif not word.tail and after.tag == "w" and (word.tag == "w" or (word.text or "x") in ",.;:!?"):
        word.tail = " "
    elif "\n" in (word.tail or "") and after.tag == "pc" and (after.text or "x") in ",.;:!?":
        word.tail = None


def set_aside(element: Any, reason: str, source: Source) -> None:
    """An element's text, which keeps its verses apart in case the user wants them back."""
    if not source.listing:
        source.set_aside(raw_text(element), reason)
        return
    verses = [text_of(line) for line in element.iter("l")]
    whole = text_of(element)
    source.set_aside("\n".join(verses) if " ".join(verses) == whole else whole, reason, place_of(element))


def raw_text(element: Any, line_break: str = " ") -> str:
    """The text inside an element, with `line_break` for each `<lb/>`."""
    if not len(element):
        return element.text or ""
    pieces = [element.text or ""]
    for child in element:
        apart = " " if child.tag in _BLOCKS else ""
        pieces += line_break if child.tag == "lb" else apart, raw_text(child, line_break), apart, child.tail or ""
    return "".join(pieces)


def text_of(element: Any) -> str:
    """The tidy text inside an element."""
    return tidy(raw_text(element))
