"""Latin words by simplemma's dictionary, which has one headword for a form and no parts of speech.

The other forms of a paradigm show both what a headword is, and which other headwords a form may come from.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from versestore_plugins.engines.dictionary import Analyser
from versestore_plugins.engines.morphology.ranking import ranked
from versestore_plugins.lang.la.spelling import ASSIMILATED
from versestore_plugins.lang.la.spelling import RULES as SPELLING
from versestore_plugins.lang.la.words import CLOSED_CLASSES, DEGREES, PARTICIPLES

_ENCLITIC = re.compile("(?<=..)(?:que|[uv]e|ne)$")
_AFTER_CONSONANT = re.compile("(?<=[lrnbdxm])u(?=[aeiou])")
_PREFIX = re.compile("|".join(f"^{prefix}(?=[{after}])" for prefix, after in ASSIMILATED.items()))
_PRESENT_PARTICIPLE = re.compile("(?<=..[ae]n)t(?:is|i|em|e|es|um|ium|ia|ibus)$")

_AS_NOUN = "*"
"""Ends a headword that stands for the noun of that spelling."""
_ENDINGS = {
    "us": ("us", "um", "i", "o", "e", "os", "is", "orum"),
    "u": ("u", "ui", "uum", "ibus"),
    "um": ("um", "i", "o", "a", "is", "orum"),
}

# Some endings, an ending that only their paradigm has, and how its headword then ends.
_PARADIGMS = (
    ("a ae am as is", "arum", "a us ae er"),
    ("us um i o os is e a", "orum", "us um i a er"),
    ("is i em e es um a ia", "ibus", ""),
    ("o a as at e em es et ent or er are ari ate", "abat", "o or"),
    ("o e is it am as at es et ent ant or ar i ere eris ite", "ebat", "o or"),
    ("i is it ite iam ias ies iet io ire", "iebat", "io ior"),
    ("i it ere", "isset", "o"),
    ("-", "is", "or ur er al ar"),
)
_PROBES: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
for _endings, _probe, _heads in _PARADIGMS:
    for _ending in _endings.split():
        _PROBES.setdefault(_ending.strip("-"), []).append((_probe, tuple(_heads.split(" "))))


@cache
def _look_up() -> Callable[[str], str | None]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("la").get


def _has(stem: str, endings: str, headword: str) -> bool:
    look_up = _look_up()
    return any(look_up(stem + ending) == headword for ending in endings.split())


def _lists(stem: str, endings: str) -> bool:
    look_up = _look_up()
    return any(look_up(stem + ending) for ending in endings.split())


def _assimilated(word: str) -> str:
    if not (found := _PREFIX.match(word)):
        return word
    rest = word[found.end() :]
    return found[0][:-1] + ("m" if found[0][-1] == "n" and rest[0] in "bp" else rest[0]) + rest


@lru_cache(maxsize=100_000)
def spelt(headword: str) -> str:
    """As dictionaries have it: with v, without j, and with its prefix assimilated."""
    word, look_up = SPELLING.surely(headword.lower()), _look_up()
    if (with_v := _AFTER_CONSONANT.sub("v", word)) != word:
        stem = re.sub("[aeiou]+[smr]?$", "", with_v)
        if _has(stem, "orum arum ebat abat iebat", with_v) or (look_up(with_v) and not look_up(word)):
            word = with_v
    other = _assimilated(word)
    return other if look_up(other) == other and not word.startswith("ads") else word


def _is_verb(word: str) -> bool:
    if word.endswith("or"):
        return _has(word[:-2], "abatur ebatur batur", word)
    if word.endswith("o"):
        return _has(word[:-1], "abat ebat bat", word) or _has(word[:-2], "ibat erat", word)
    if word.endswith("sum"):
        return _has(word[:-3], "erat derat", word) or word == "possum"
    return word.endswith(("t", "i")) and _has(word[:-1], "bat isse", word)


def _verb_of(word: str) -> str | None:
    """The verb whose participle or gerund this headword is."""
    if found := re.fullmatch("(.+[ae])n(?:s|du[sm])", word):
        stem = found[1]
        verbs = [_look_up()(stem + "bat") or _look_up()(stem + "batur") or (stem[:-2] + "eo") * stem.endswith("ie")]
    elif (found := re.fullmatch("(.+?[tsx]|.*mortu)(?:ur)?us", word)) and _lists(found[1], "arum orum"):
        stem = found[1]
        verbs = [stem[:at] + verb for at in range(len(stem)) for verb in PARTICIPLES.get(stem[at:], ())]
    else:
        return None
    return next((one for verb in verbs for one in (verb, verb + "r") if _is_verb(one)), None)


def _is_adjective(word: str) -> bool:
    if word.endswith("us"):
        return all(_lists(word[:-2], ending) for ending in ("arum", "am", "os")) and not _has(word[:-1], "tis", word)
    if word.endswith("er"):
        return _has(word[:-2], "ram eram ria rarum errimus", word)
    stem = re.sub("is$", "", re.sub("(?<=[nr])s$", "t", re.sub("ex$", "ic", word).replace("x", "c")))
    return word.endswith(("is", "x", "ns", "rs")) and not word.endswith("trix") and _has(stem, "ia ior iter", word)


def _is_declined_by_gender(word: str) -> bool:
    return word.endswith("ns") or _is_adjective(word)


def _adjective_of(stem: str) -> str | None:
    others = (_look_up()(stem + ending) or "" for ending in ("ibus", "orum", "us", "em", ""))
    return next((other for other in others if other.startswith(stem[:-1]) and _is_declined_by_gender(other)), None)


def _positive(word: str) -> str | None:
    """The adjective whose comparative or superlative this is."""
    found = re.fullmatch("(..+)i(?:or|ssimus)|(..+er)rimus", word)
    return DEGREES.get(word) or (found and (_adjective_of(found[1] or found[2]) or word))


@lru_cache(maxsize=100_000)
def readings(headword: str) -> dict[str, str]:
    """The lemma for each tag that the forms of a headword may have."""
    if headword.endswith(_AS_NOUN):
        return {"NOUN": spelt(headword[:-1])}
    lemma = spelt(headword)
    if headword[0].isupper():
        return dict.fromkeys(("PROPN", "ADJ") if _is_adjective(headword) else ("PROPN",), lemma)
    word = lemma if _look_up()(lemma) == lemma else headword
    if _is_verb(word):
        is_noun = _has(word, "ibus nibus", word) or _has(word[:-1], "inibus", word)
        return dict.fromkeys(("NOUN", "VERB") if is_noun else ("VERB",), lemma)
    if word.endswith("e") and not _has(word[:-1], "ibus ia es", word) and (adjective := _adjective_of(word[:-1])):
        return {"ADV": spelt(adjective)}
    if word.endswith(("iter", "nter")) and len(word) > 6:
        return {"ADV": lemma}
    positive = _positive(word)
    word = positive or word
    lemma, stem = spelt(word), re.sub("(?<=n)s$", "t", word.removesuffix("us"))
    if verb := _verb_of(word):
        # A participle with degrees is an adjective too.
        return {"VERB": spelt(verb)} | ({"ADJ": lemma} if positive or _lists(stem, "ior") else {})
    if positive or _is_adjective(word):
        return {"ADJ": lemma}
    is_declined = _lists(word, "m is") or _lists(word[:-1], "is") or _lists(word[:-2], "is ris")
    return {"NOUN" if is_declined or word.endswith(("s", "x", "o", "en", "ae", "i")) else "ADV": lemma}


def _narrowed(word: str, headword: str) -> dict[str, str]:
    """Those of the headword's readings that this form of it may have."""
    found = readings(headword)
    if word == headword or "PROPN" in found:
        return found
    if "NOUN" in found and "VERB" in found:
        return {"NOUN" if word.startswith((headword, headword[:-1] + "in")) else "VERB": found["VERB"]}
    if "ADJ" in found and (word.endswith("ter") or (word == headword[:-2] + "e" and headword.endswith("us"))):
        return {"ADV": word if word.endswith("ter") else found["ADJ"]}
    return {"ADV": found["ADJ"]} | found if "ADJ" in found and word.endswith("ius") else found


def _headwords(word: str) -> Iterator[str | None]:
    look_up = _look_up()
    yield (listed := look_up(word))
    for cut in range(max(1, len(word) - 4), len(word) + 1):
        for probe, heads in _PROBES.get(word[cut:], ()):
            other = look_up(word[:cut] + probe)
            keeps_stem = other and other != listed and (probe in ("ibus", "isset") or other.startswith(word[: cut - 1]))
            if (
                other
                and keeps_stem
                and other.endswith(heads)
                and (other[-2:] != "eo" or word[cut:][:1] == "e" or probe == "isset")
            ):
                yield other
    if not listed and (present := _PRESENT_PARTICIPLE.sub("s", word)) != word:
        yield look_up(present)


def _nouns(word: str, headword: str) -> Iterator[str]:
    """The nouns that the dictionary files under an adjective or a participle, as it does ventus, gressus and fatum."""
    if paradigm(headword) == "bonus" and word.startswith(stem := headword[:-2]):
        ending = word[len(stem) :]
        if ending in _ENDINGS["us"] or ending in _ENDINGS["u"] or ending.startswith("er"):
            yield headword + _AS_NOUN
        if ending in _ENDINGS["um"] and _look_up()(stem + "um") == stem + "um":
            yield stem + "um" + _AS_NOUN


def headwords(word: str) -> list[str]:
    """All those that a word may come from, the dictionary's own first. A word with a capital gets only names."""
    if word[:1].isupper():
        return [name] if (name := _look_up()(word)) and name[0].isupper() else []
    spellings = dict.fromkeys((word, _AFTER_CONSONANT.sub("v", word)))
    found = [headword for spelling in spellings for headword in _headwords(spelling) if headword and headword.islower()]
    if not found and (other := _assimilated(word)) != word:
        return headwords(other)
    if len(found) > 1:
        found = list({spelt(headword): headword for headword in found}.values())
    return found + [noun for headword in found if headword[-2:] == "us" for noun in _nouns(word, headword)]


@lru_cache(maxsize=100_000)
def paradigm(headword: str) -> str:
    """A name that headwords share if they take the same endings."""
    if headword.endswith(_AS_NOUN):
        is_fourth = _has(headword[:-3], "ibus uum", headword[:-1])
        return "manus" if is_fourth else f"NOUN orum {headword[-3:-1]}"
    stem, tags = re.sub("[aeiou]+[msr]?$", "", headword), readings(headword)
    if "ADJ" in tags or ("VERB" in tags and not _is_verb(headword)):
        return "bonus" if headword.endswith(("us", "um", "er")) else "fortis"
    marker = next((ending for ending in ("abat", "abatur", "orum", "arum") if _has(stem, ending, headword)), "")
    if not marker and _has(stem, "uum", headword):
        return "manus"
    return f"{next(iter(tags))} {marker} {headword[len(stem) :][-2:] if marker or 'VERB' in tags else ''}"


@lru_cache(maxsize=200_000)
def _lemmas(spelling: str) -> dict[str, str]:
    """A word with an enclitic has those of its host."""
    word = SPELLING.surely(spelling)
    lemmas, names = dict(CLOSED_CLASSES.get(word, ())), headwords(word.capitalize())
    for headword in () if lemmas and len(word) < 4 else ranked(word, headwords(word) + names, paradigm, "la") + names:
        for tag, lemma in _narrowed(word, headword).items():
            lemmas.setdefault(tag, lemma)
    return lemmas if lemmas or (host := _ENCLITIC.sub("", word)) == word else _lemmas(host)


RULES = Analyser(lambda word: bool(_lemmas(word)), _lemmas)
