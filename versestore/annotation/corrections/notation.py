"""Checks a value that a person typed, and puts it in the store's notation."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import pyarrow as pa

from versestore.plugin.layers import Column
from versestore.runtime.errors import VersestoreError
from versestore.store.fields import WORD, Field, token_spans

NONE = "none"
MOST_LETTERS_A_SYLLABLE = 6
VOWELS = set("aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")


def hint(field: Field) -> str:
    """What to write for a field, in words that follow "Write"."""
    column = field.declared
    usual = {"boolean": "yes or no", "integer": "a whole number"}.get(column.type, "the right value")
    if column.notation == "group":
        usual = "the numbers of all the other lines of its group"
    elif column.values:
        usual = f"one of {', '.join(column.values)}"
    return column.hint or usual + f", or {NONE}" * column.allows_none


def shown(field: Field, value: str) -> str:
    """A value as a reviewer sees it."""
    return value or (NONE if field.declared.allows_none else "-")


def spellings(column: Column) -> dict[str, str]:
    """For a column with a closed set of values, each thing that may be typed, in lower case, and its value."""
    if column.type == "boolean":
        return dict.fromkeys(("yes", "y", "true", "1"), "yes") | dict.fromkeys(("no", "n", "false", "0"), "no")
    names = column.values if isinstance(column.values, Mapping) else {}
    return {name.lower(): value for value, name in names.items()} | {value.lower(): value for value in column.values}


def digit_counts(text: str, was: str) -> tuple[int, int]:
    """The fewest and the most syllables that a person may give a line which was scanned as `was`."""
    letters = len(WORD.findall(text))
    if not 0 < letters <= MOST_LETTERS_A_SYLLABLE * len(was):  # that scansion is no guide
        return max(1, letters // MOST_LETTERS_A_SYLLABLE), max(letters, len(was), 1)
    leeway = max(2, len(was) // 3)
    return max(1, len(was) - leeway), len(was) + leeway


def parsed(field: Field, typed: str, poem: Sequence[str], line_no: int, was: str = "") -> str:
    """The value that `typed` means for a line of a poem, whose value so far is `was`.

    The review page does the same in audit/templates/notation.js, and a test holds the two together.
    """
    text = " ".join(unicodedata.normalize("NFC", typed).split())
    value: str | None
    match field.notation:
        case _ if field.declared.allows_none and text.lower() == NONE:
            value = ""
        case "digits":
            digits = re.sub(r"[ '’]", "", text).translate(str.maketrans("+-", "10"))
            value = digits if re.fullmatch("[01]+", digits) and text != "-" else None
            fewest, most = digit_counts(poem[line_no - 1], was)
            if value and not fewest <= len(value) <= most:
                raise VersestoreError(
                    f"{typed!r} has {len(value)} digits, and the line can have {fewest} to {most} syllables. "
                    "If a word of it is misread, correct its sounds first."
                )
        case "tokens":
            value = text if _spells_out(text.split(), poem[line_no - 1]) else None
        case "phonemes":
            text = text.strip("/[] ").translate(str.maketrans("':", "ˈː"))
            known = was.replace("ˈ", "").replace("ˌ", "").split()
            value = text if text and all(p.lstrip("ˈˌ") in known or _is_phoneme(p) for p in text.split()) else None
        case "group":
            value = _group(text, line_no, len(poem))
        case _:
            value = _plain(field.declared, text)
    if value is None:
        raise VersestoreError(f"{typed!r} is not a value for {field.name}. Write {hint(field)}.")
    return value


def _plain(column: Column, text: str) -> str | None:
    if closed := spellings(column):
        return text if text in column.values else closed.get(text.lower())
    if column.type == "integer":
        return str(int(text)) if re.fullmatch("-?[0-9]{1,9}", text) else None
    forms = text, text.replace(" ", "").capitalize(), text.lower(), text.upper()
    return next((form for form in forms if form and column.misfit(pa.array([form])) is None), None)


def _spells_out(forms: list[str], line: str) -> bool:
    """Whether the tokens stand in the line in order, and leave out no letter."""
    found = all(start < end for start, end in token_spans(line, forms))
    return bool(forms) and found and WORD.findall("".join(forms)) == WORD.findall(line)


def _is_phoneme(text: str) -> bool:
    """Tells a phoneme, affricate or diphthong from a word that was typed without its spaces."""
    sound = unicodedata.normalize("NFD", text.lstrip("ˈˌ"))
    letters = [char for char in sound if unicodedata.category(char) in ("Ll", "Lo")]
    if not letters or any(char in "ˈˌ" or unicodedata.category(char)[0] not in "LM" for char in sound):
        return False
    if VOWELS.issuperset(letters):
        return len(letters) <= 3
    return VOWELS.isdisjoint(letters) and len(letters) <= 2 and (text[0] not in "ˈˌ" or "\u0329" in sound)


def _group(text: str, line_no: int, line_count: int) -> str | None:
    if text.lower() in ("no", "-", "0"):
        return ""
    if not re.fullmatch(r"[0-9]{1,9}([ ,;.]+[0-9]{1,9})*", text):
        return None
    numbers = {int(number) for number in re.findall(r"\d+", text)}
    if outside := [number for number in numbers if not 1 <= number <= line_count]:
        raise VersestoreError(f"the poem has {line_count} lines, so there is no line {min(outside)}.")
    return " ".join(map(str, sorted(numbers - {line_no}))) or None
