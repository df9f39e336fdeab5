"""Splits prose into paragraphs and sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from versestore.plugin.reader import tidy

# A stop, any closing marks, and a space before what could open a sentence.
_BREAK = re.compile(r"""([.!?…]+)["'“”‘’«»‹›)\]]* (?=[-–—"'„“‚‘«»‹›¿¡(\[ ]{0,6}([^\W_]))""")
_ENDS_SENTENCE = re.compile(r"""[.!?…:]["'“”‘’«»‹›)\]]*$""")
# Abbreviations that usually stand before a capital or a number, and so end no sentence.
_ABBREVIATION = re.compile(
    r"mrs?|ms|messrs|dr|prof|rev|st|sr|sra|srta|dña|capt|col|gen|lt|sgt|hon|vol|pp|cf|vs|viz|fig|ch|e\.g|i\.e"
    r"|hr|hrn|fr|frl|nr|bzw|ca|vgl|geb|sog|z\.b|d\.h|pí|sl|sv|str|tzv|např|čís|kap|mudr|judr|ing|ud|uds|vd|pág|núm"
)
_MONTH = re.compile(r"(?:Januar|Jänner|Februar|März|April|Mai|Juni|Juli|August|(?:Septem|Okto|Novem|Dezem)ber|Jahrh)")


def split_sentences(paragraph: str) -> list[str]:
    """The sentences of a tidy paragraph. A break needs a stop before it and a capital or a digit after it."""
    sentences, start = [], 0
    for found in _BREAK.finditer(paragraph):
        if found[2].islower():
            continue
        if found[0] == ". ":
            word = paragraph[max(start, found.start() - 12) : found.start()].rpartition(" ")[2].lstrip("(„“\"'‚»«")
            initial = len(word) == 1 and word.isalpha() and word != "I" and (word.isupper() or word in "prč")
            ordinal = word.isdigit() and (found[2].isdigit() or _MONTH.match(paragraph, found.end()))
            numbering = found.start() - start == len(word) and re.fullmatch(r"\d+|[IVXLC]+", word)
            if initial or ordinal or numbering or _ABBREVIATION.fullmatch(word.lower()):
                continue
        sentences.append(paragraph[start : found.end() - 1])
        start = found.end()
    return [*sentences, paragraph[start:]]


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    """The text of a prose `Poem`: a sentence a line, and a blank line between paragraphs."""
    return "\n\n".join("\n".join(split_sentences(tidy(paragraph))) for paragraph in paragraphs)


def split_prose(text: str, wrapped: bool = True) -> str:
    """The same from running text. Unless it may be `wrapped` to a width, each line ends a sentence."""
    lines = re.split(r"\r*\n|\r", text)
    if wrapped:
        return join_paragraphs(_paragraphs(lines))
    return "\n".join(sentence for line in lines for sentence in split_sentences(tidy(line)))


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Blank lines part paragraphs. Where there are few, so does a line break after the end of a sentence."""
    filled = [line for line in lines if line.strip()]
    few_blanks = (sum(full for full, _ in groupby(bool(line.strip()) for line in lines)) - 1) * 30 < len(filled)
    unwrapped = max(map(len, filled), default=0) > 200
    paragraph: list[str] = []
    for line in lines:
        ended = paragraph and (few_blanks or line[:1].isspace()) and _ENDS_SENTENCE.search(paragraph[-1][-12:])
        if paragraph and (not line.strip() or unwrapped or (ended and not line.lstrip()[:1].islower())):
            yield " ".join(paragraph)
            paragraph = []
        if line.strip():
            paragraph.append(line.strip())
    if paragraph:
        yield " ".join(paragraph)
