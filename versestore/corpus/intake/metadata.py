"""Puts what files say about a poem into the form that the store keeps."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from versestore.plugin import tidy

_NO_VALUE = re.compile(r"[\W_]*|n\.a\.?|n/a|NA|NaN|null|NULL|#?N[./]A\.?")
_NO_AUTHOR = re.compile(
    r"\W*(?:anon|anonym(?:e|ous|us|ní)?|an[oó]nim[oa]|unknown|unattributed|disputed|various|none|n\W*[an]|null|nan"
    r"|unbekannt(?:er)?|verschiedene|diverse|neznám[ýá]|různí|desconocid[oa]|varios"
    r"|inconnue?|divers|ignot[oa]|sconosciut[oa]|аноним|неизвест(?:ен|но|ный)|разные)"
    r"(?: (?:aut(?:h?or(?:s|es|en)?|oři)|poets?|verfasser|dichter|автор|авторы))?\W*"
    r"|\W*(?:auth?or|auteur|autore|автор) "
    r"(?:unknown|neznámý|desconocido|inconnu|anonyme|ignoto|sconosciuto|anonimo|неизвестен)\W*",
    re.IGNORECASE,
)

_tidy_repeated = lru_cache(maxsize=1024)(tidy)


def text_value(value: object) -> str | None:
    """Tidy text, or None for a blank or a mark such as `N.A.`."""
    text = "" if value is None else tidy(str(value))
    return None if not text or (text[0] in "nN#" and _NO_VALUE.fullmatch(text)) else text


def meta_values(given: Mapping[str, Any]) -> dict[str, str]:
    """Text for each key that has a value, in the keys' order. A mapping inside gives keys such as `source.page`."""
    meta: dict[str, str] = {}
    for name, value in given.items():
        if value is not None and (key := _tidy_repeated(str(name))):
            if isinstance(value, str):  # the usual case, and every poem of a book has the same ones
                if text := _tidy_repeated(value):
                    meta[key] = text
            elif isinstance(value, Mapping):
                meta |= {f"{key}.{inner}": text for inner, text in meta_values(value).items()}
            elif written := _as_text(value):
                meta[key] = written
    return dict(sorted(meta.items()))


def _as_text(value: object) -> str | None:
    if isinstance(value, list | tuple) and not any(isinstance(item, list | tuple | Mapping) for item in value):
        return "; ".join(filter(None, map(_as_text, value)))
    if isinstance(value, list | tuple | bool):
        return msgspec.json.encode(value).decode()
    # A data frame writes the integer 7 as 7.0 once its column has a gap.
    if isinstance(value, float) and (value.is_integer() or value != value):
        return str(int(value)) if value == value else None
    return None if value is None else tidy(str(value))


def known_author(name: object) -> str | None:
    """An author's name, or None for `Anonymous`, `unknown`, `Various` and the like."""
    text = text_value(name)
    return text if text and _is_name(text) else None


@lru_cache(maxsize=1024)
def _is_name(text: str) -> bool:
    return not (_NO_VALUE.fullmatch(text) or _NO_AUTHOR.fullmatch(text))


def year_value(value: object) -> int | None:
    """A year from a number, or from text such as `c. 1820`, `1,820`, `3 May 1820` or `1820-1825` (the first)."""
    text = "" if value is None else tidy(str(value))
    if plain := re.fullmatch(r"(-?\d{1,4})(?:[.,]0{1,2})?|([12])[,.' ](\d{3})(?:[.,]0+)?", text):
        return int(plain[1] or plain[2] + plain[3])
    found = re.search(r"(?<!\d)\d{4}(?!\d)", text) or re.search(r"(?<!\d)\d{3}(?!\d)", text)
    return int(found[0]) if found else None
