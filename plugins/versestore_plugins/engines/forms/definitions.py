"""Forms as the files `forms.toml` define them. docs/forms.md explains the keys."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from versestore.plugin import LAYERS, Source, VersestoreError, find_language

COMMON = Path(__file__).with_name("forms.toml")
LONGEST = 63
"""A pattern's lines are the bits of one integer."""
SAME = "same"
_LARGEST_BYTES = 100_000
_MOST_PATTERNS = 500

Share = Annotated[float, Meta(ge=0, le=1)]
Variants = str | tuple[str, ...]


class Form(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    rhyme: Variants = ()
    words: Variants = ()
    metre: Variants = ()
    lines: int | tuple[int, int] | None = None
    whole: bool = False
    early: bool = False
    printed: bool = False
    continuous: bool = False
    mixed: bool = False
    assonant: bool = False
    rhymed: Share = 0
    at_least: Annotated[int, Meta(ge=1, le=10_000)] = 1
    tolerance: Annotated[float, Meta(ge=0, le=0.5)] = 0.15


class _File(msgspec.Struct, forbid_unknown_fields=True):
    form: list[Form]


class Pattern(NamedTuple):
    """One variant of a form. `rhyme` and `words` go on past its last line if it says how the next stanza starts."""

    parts: tuple[int, ...]
    """The sizes of the stanzas that it spans."""
    rhyme: tuple[str, ...]
    words: str
    metres: tuple[str, ...]

    @property
    def size(self) -> int:
        return sum(self.parts)


Forms = list[tuple[Form, list[Pattern]]]


def _listed(variants: str | tuple[str, ...]) -> tuple[str, ...]:
    return (variants,) if isinstance(variants, str) else variants


def _pattern(rhyme: str, words: str, metre: str, size: int) -> Pattern | None:
    """The variant that has all of these, if they agree in length."""
    scheme, _, following = rhyme.upper().removesuffix(")").partition("(")
    words, _, following_words = words.upper().removesuffix(")").partition("(")
    metres = metre.split()
    parts = tuple(map(len, (scheme or words).split())) or (size or len(metres),)
    words = "".join(words.split())
    if len(metres) == 1:
        metres *= sum(parts)
    if {len(words), len(metres), size} - {0, sum(parts)}:
        return None
    # A letter holds within its stanza, and in the lines that follow the last one.
    stanzas = (scheme.rstrip() + following).split()
    letters = tuple(sign + str(n) * sign.isalpha() for n, stanza in enumerate(stanzas) for sign in stanza)
    return Pattern(parts, letters, words + following_words, tuple(metres))


def _check(form: Form) -> None:
    for rhyme in _listed(form.rhyme):
        if not re.fullmatch(r"[A-Za-z*?-][A-Za-z*? -]*(\([A-Za-z*?-]+\))?", rhyme.strip()):
            raise ValueError(f"has the rhyme {rhyme!r}. Write a letter, -, * or ? for each line, as in ABAB")
    for words in _listed(form.words):
        if not re.fullmatch(r"[A-Z?][A-Z? ]*(\([A-Z?]+\))?", words.strip().upper()):
            raise ValueError(f"has the words {words!r}. Write a letter or ? for each line, as in A??A")
    column = LAYERS["metre"].columns["metre"]
    for metres in _listed(form.metre):
        for metre in re.split(r"\||\s+", metres.strip()) if metres != SAME else ():
            if not re.fullmatch(rf"{column.pattern}|\w*\*\w*", metre):
                raise ValueError(f"has the metre {metre!r}. Write {column.hint}")
    if not (form.rhyme or form.words or form.metre or form.lines is not None):
        raise ValueError("needs rhyme, words, metre or lines")
    if not re.fullmatch(r"\w[\w' -]{0,59}", form.name):
        raise ValueError("needs a name of up to 60 letters, digits and spaces")


def _patterns(form: Form) -> list[Pattern]:
    _check(form)
    least, most = form.lines if isinstance(form.lines, tuple) else (form.lines or 0,) * 2
    if form.lines is not None and not 1 <= least <= most <= LONGEST:
        raise ValueError(f"needs as its lines a number from 1 to {LONGEST}, or the least and the most, as in [9, 12]")
    texts = ([text.strip() for text in _listed(key)] or [""] for key in (form.rhyme, form.words, form.metre))
    rhymes, words, metres = texts
    if len(rhymes) * len(words) * len(metres) * (most + 1 - least) > _MOST_PATTERNS:
        raise ValueError(f"has more than {_MOST_PATTERNS} variants")
    found = [one for keys in product(rhymes, words, metres, range(least, most + 1)) if (one := _pattern(*keys))]
    if not found:
        raise ValueError("gives different numbers of lines in its rhyme, words, metre or lines")
    if any(max(pattern.size, len(pattern.rhyme), len(pattern.words)) > LONGEST for pattern in found):
        raise ValueError(f"is longer than {LONGEST} lines")
    if not form.whole and any(len(pattern.parts) > 1 for pattern in found):
        raise ValueError("has spaces in a stanza. Remove them, or add whole = true if it is a whole poem")
    return found


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFD", " ".join(name.lower().split()))
    return unicodedata.normalize("NFC", re.sub("(?<=[a-z])[\u0300-\u036f]+", "", letters))


def _parse(text: str, origin: object) -> Forms:
    try:
        defined = msgspec.convert(tomllib.loads(text), _File).form
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise VersestoreError(f"Cannot read the forms in {origin}: {error}. docs/forms.md has an example.") from None
    forms: Forms = []
    for form in defined:
        form = msgspec.structs.replace(form, name=_plain(form.name), printed=form.printed or form.lines is not None)
        try:
            forms.append((form, _patterns(form)))
        except ValueError as error:
            raise VersestoreError(f"In {origin}, the form {form.name!r} {error}.") from None
        if sum(len(patterns) for _, patterns in forms) > _MOST_PATTERNS:
            raise VersestoreError(f"The forms in {origin} have more than {_MOST_PATTERNS} variants.")
    return forms


def read_definitions(path: Path) -> str:
    """The text of a user's file, checked."""
    if not path.is_file():
        raise VersestoreError(f"There is no file of forms at {path}.")
    if path.stat().st_size > _LARGEST_BYTES:
        raise VersestoreError(f"{path} is too large for a file of forms: the limit is {_LARGEST_BYTES // 1000} kB.")
    try:
        text = Source(path, lambda: path.open("rb"), code_page=lambda _: "cp1252").text()
    except VersestoreError:
        raise VersestoreError(f"Cannot read {path}. Save the forms as UTF-8 text.") from None
    _parse(text, path)
    return text


def _files(lang: str) -> list[Path]:
    folder = find_language(lang).folder
    return [path for path in (folder and folder / COMMON.name, COMMON) if path and path.is_file()]


def shipped_definitions(lang: str) -> list[str]:
    """The texts of the language's file and of the common one."""
    return [path.read_text(encoding="utf-8") for path in _files(lang)]


@lru_cache(16)
def forms_of(lang: str, user_forms: str) -> Forms:
    """The forms in the order in which they are tried. A name in one file hides that name in the later ones."""
    users = _parse(user_forms, "the store's settings") if user_forms else []
    shipped: Forms = []
    for file in map(_parse, shipped_definitions(lang), _files(lang)):
        taken = {form.name for form, _ in users + shipped}
        shipped += [(form, patterns) for form, patterns in file if form.name not in taken]
    return users + sorted(shipped, key=lambda entry: not (entry[0].whole or entry[0].early))
