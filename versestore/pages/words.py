"""Plain words for the codes of the layers. A code that is not known here comes back as it is."""

import re

_FEET = {"I": "iambic", "T": "trochaic", "D": "dactylic", "A": "amphibrachic", "An": "anapaestic"}
_LENGTHS = ("monometer", "dimeter", "trimeter", "tetrameter", "pentameter", "hexameter", "heptameter", "octameter")
_METRES = {"F": "free or accentual verse", "hexameter": "classical hexameter", "pentameter": "elegiac pentameter"}
_ENDINGS = {"m": "masculine", "f": "feminine", "d": "dactylic"}
_TAGS = {
    **{"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "name", "PRON": "pronoun"},
    **{"DET": "determiner", "ADP": "preposition", "AUX": "auxiliary verb", "CCONJ": "coordinating conjunction"},
    **{"SCONJ": "subordinating conjunction", "PART": "particle", "NUM": "numeral", "INTJ": "interjection"},
    **{"SYM": "symbol", "X": "other word", "PUNCT": "punctuation"},
}


def metre_words(code: str) -> str:
    """`I5` is "iambic pentameter", and `I5f` the same "with a feminine ending"."""
    found = re.fullmatch(r"(?:(An|Dk|[ITDAS])([1-9]\d?)|(F|hexameter|pentameter))([mfd]?)", code)
    if not found:
        return code.replace("-", " ")
    foot, count, other, ending = found.groups()
    if other:
        name = _METRES[other]
    elif foot == "S":
        name = f"{count}-syllable verse"
    elif foot == "Dk":
        name = f"{count}-beat dolnik"
    else:
        name = f"{_FEET[foot]} {_LENGTHS[int(count) - 1] if int(count) <= len(_LENGTHS) else f'verse of {count} feet'}"
    return f"{name} with a {_ENDINGS[ending]} ending" if ending else name


def ending_words(code: str) -> str:
    """`f` is "feminine"."""
    return _ENDINGS.get(code, code)


def tag_words(code: str) -> str:
    """`ADP` is "preposition"."""
    return _TAGS.get(code, code)
