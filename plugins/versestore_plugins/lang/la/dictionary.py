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
        if _has(stem, "ibus orum arum ebat abat iebat", with_v) or (look_up(with_v) and not look_up(word)):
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
    look_up = _look_up()
    if found := re.fullmatch("(.+[ae])n(?:s|du[sm])", word):
        stem = found[1]
        verbs = [look_up(stem + "bat") or look_up(stem + "batur") or (stem[:-2] + "eo") * stem.endswith("ie")]
    elif (found := re.fullmatch("(.+?[tsx])(?:ur)?u[sm]", word)) and any(
        map(look_up, (found[1] + "os", found[1] + "am"))
    ):
        stem = found[1]
        verbs = [stem[:at] + verb for at in range(len(stem)) for verb in PARTICIPLES.get(stem[at:], ())]
    else:
        return None
    return next((one for verb in verbs for one in (verb, verb + "r") if _is_verb(one)), None)


def _is_adjective(word: str) -> bool:
    if word.endswith("us"):
        stem, look_up = word[:-2], _look_up()
        return all(look_up(stem + ending) for ending in ("arum", "orum", "am", "os")) and not _has(
            word[:-1], "tis", word
        )
    if word.endswith("er"):
        return _has(word[:-2], "ram eram ria rarum errimus", word)
    stem = re.sub("is$", "", re.sub("(?<=[nr])s$", "t", re.sub("ex$", "ic", word).replace("x", "c")))
    return word.endswith(("is", "x", "ns", "rs")) and not word.endswith("trix") and _has(stem, "ia ior iter", word)


def _positive(word: str) -> str | None:
    """The adjective whose comparative or superlative this is."""
    if word in DEGREES:
        return DEGREES[word]
    if found := re.fullmatch("(..+)i(?:or|ssimus)|(..+er)rimus", word):
        others = (_look_up()((found[1] or found[2]) + ending) for ending in ("orum", "ibus", "em", ""))
        return next((other for other in others if other and other != word and not _is_verb(other)), word)
    return None


@lru_cache(maxsize=100_000)
def _readings(headword: str) -> dict[str, str]:
    """The lemma for each tag that the forms of a headword may have."""
    if headword[0].isupper():
        return dict.fromkeys(("PROPN", "ADJ")[: 1 + _is_adjective(headword)], spelt(headword))
    lemma = spelt(headword)
    word = lemma if _look_up()(lemma) == lemma else headword
    if _is_verb(word):
        return dict.fromkeys(("NOUN", "VERB")[not _has(word, "ibus nibus", word) :], lemma)
    positive = _positive(word)
    word = positive or word
    lemma, stem = spelt(word), re.sub("(?<=n)s$", "t", word.removesuffix("us"))
    if verb := _verb_of(word):
        # A participle with degrees is an adjective too, and one that is declined like manus a noun.
        is_noun = word.endswith("um") or (word.endswith("us") and _has(stem, "ibus uum", word))
        others = {"NOUN": is_noun, "ADJ": positive or _look_up()(stem + "ior")}
        return {"VERB": spelt(verb)} | {tag: lemma for tag, found in others.items() if found}
    if positive or _is_adjective(word):
        # A noun with a feminine of its own, such as servus, is declined as an adjective is.
        is_sure = positive or not word.endswith("us") or _has(stem, "am arum ior issimus", word)
        return dict.fromkeys(("ADJ",) if is_sure else ("NOUN", "ADJ"), lemma)
    declined = any(
        map(_look_up(), (word + "m", word + "is", *(word[:-cut] + "is" for cut in (1, 2)), word[:-2] + "ris"))
    )
    return {"NOUN" if word.endswith(("s", "x", "o", "en", "ae", "i")) or declined else "ADV": lemma}


def _headwords(word: str) -> Iterator[str | None]:
    look_up = _look_up()
    yield (own := look_up(word))
    for cut in range(max(1, len(word) - 4), len(word) + 1):
        for probe, heads in _PROBES.get(word[cut:], ()):
            other = look_up(word[:cut] + probe)
            if (
                other
                and other != own
                and other.endswith(heads)
                and (probe in ("ibus", "isset") or other.startswith(word[: cut - 1]))
            ):
                yield other
    if not own and (present := _PRESENT_PARTICIPLE.sub("s", word)) != word:
        yield look_up(present)


@lru_cache(maxsize=100_000)
def _paradigm(headword: str) -> str:
    stem = re.sub("[aeiou]+[msr]?$", "", headword)
    forms = ("abat", "abatur", "ebat", "iebat", "ebatur", "orum", "arum", "ibus")
    own = [ending for ending in forms if _look_up()(stem + ending) == headword]
    return f"{headword[len(stem) :][-2:]} {own[:1]}{'arum' in own}"


def headwords(word: str) -> dict[str, str]:
    """All those that a word may come from, other than names, each with a name for its paradigm."""
    spellings = dict.fromkeys((word, _AFTER_CONSONANT.sub("v", word)))
    found = [headword for spelling in spellings for headword in _headwords(spelling) if headword and headword.islower()]
    if not found and (other := _assimilated(word)) != word:
        return headwords(other)
    if len(found) > 1:
        found = list({spelt(headword): headword for headword in found}.values())
    return {headword: _paradigm(headword) for headword in found}


def _analysed(word: str) -> dict[str, str]:
    lemmas = dict(CLOSED_CLASSES.get(word, ()))
    for headword in () if lemmas and len(word) < 4 else ranked(word, headwords(word), "la"):
        readings = _readings(headword)
        if len(readings) > 1 and readings.get("NOUN") == readings.get("VERB") and word != headword:
            readings = {"NOUN" if word.startswith(headword) else "VERB": readings["VERB"]}
        elif "ADJ" in readings and (word.endswith("ter") or word == headword[:-2] + "e") and word != headword:
            readings = {"ADV": readings["ADJ"]}
        elif "ADJ" in readings and word.endswith(("ius", "ime")) and word != headword:
            readings = {"ADV": readings["ADJ"]} | readings
        for tag, lemma in readings.items():
            lemmas.setdefault(tag, lemma)
    if (name := _look_up()(word.capitalize())) and name[0].isupper():
        lemmas |= {tag: lemma for tag, lemma in _readings(name).items() if tag not in lemmas}
    if not lemmas and (host := _ENCLITIC.sub("", word)) != word:
        return _lemmas(host)
    return lemmas


@lru_cache(maxsize=200_000)
def _lemmas(word: str) -> dict[str, str]:
    """A word with an enclitic has those of its host."""
    return _analysed(SPELLING.surely(word))


RULES = Analyser(lambda word: bool(_lemmas(word)), _lemmas)
