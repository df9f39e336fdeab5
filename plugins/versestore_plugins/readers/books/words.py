"""The words and shapes by which books name their parts, in eight languages."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


def _any_of(words: str) -> str:
    """A pattern for any of some patterns, in which `_` stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def _heading(words: str) -> re.Pattern[str]:
    return re.compile(rf"[\W_]*(?:the |l[ae'’]s? ?)?{_any_of(words)}[\W_]*", re.IGNORECASE)


CONTENTS = _heading(
    r"""(?:table_of_)?contents(?:_of_.*)? (?:alphabetical_)?index(?:_(?:of|to)_.*)? (?:list_of_)?illustrations obsah
    inhalt(?:sverzeichnis|sübersicht)? [íi]ndice(?:_general)? contenido table(?:_des_matières)? sommaire sommario
    содержание оглавление"""
)
NOTES = _heading(
    r"""(?:foot|end|line|explanatory_|textual_|transcriber.?s.?_)?notes?
    (?:end)?notes?_(?:to|on)_the_(?:text|poems|play|introduction) glossary vocabulary
    errata bibliography variants references poznámky vysvětlivky ediční_poznámka anmerkungen(?:_zur_transkription)?
    fu(?:ß|ss)noten lesarten notas glosario variantes примечания комментарии сноски colophon imprint uncopyright
    impressum tiráž acknowledge?ments (?:books_|works_)?by_the_same_author about_the_author"""
)
CAST = _heading(
    r"""(?:dramatis_)?person(?:ae|æ) (?:persons|characters)(?:_(?:represented|(?:of|in)_the_\w+))?
    actors.?_names.* names_of_the_\w+ osoby personen
    personas personajes personnages acteurs personaggi действующие(?:_лица)? лица"""
)
PREFACE = _heading(
    r"""(?:\w+.s_)?(?:preface|introduction|foreword|afterword)(?:_(?:to|by|of)_.*)?
    (?:prefatory|introductory|biographical)_\w+ advertisement argument(?:o|[uv]m)? memoir(?:_of_.*)? life_of_.* appendix
    dedication to_the_reader předmluva úvod doslov vorwort vorrede einleitung nachwort prólogo prefacio introducción
    advertencia préface avant-propos avertissement notice prefazione introduzione argomento предисловие введение
    послесловие вступление посвящение zueignung widmung dédicace dedicatoria (?:\w+_)?editions?"""
)
WITHIN_POEM = _heading(
    r"""chorus refrain burden envo[iy] moral (?:anti)?strophe epode recitative air semi-?chorus(?:_\w+)? chor coro
    ch[œo]e?ur estribillo ritornello refrén poslání припев хор [IVX]+\.?_?\d"""
)
PLAY_PART = _heading(r"(?:pro|epi|pró|epí|épi)log(?:ue|us|o)? induction chorus dumb_show vorspiel пролог эпилог")
END = _heading(
    r"end finis end_of_(?:the_)?(?:\w+_)?(?:vol|book|part|canto|act).* konec ende fine конец"
    r" fin(?:_d[eu]l?_(?:\w+_|l.)?(?:acte|acto|tome|tomo|livre|libro|chant|canto).*)?"
)
COLLECTION = re.compile(
    _any_of(
        r"""\bpoems \bpoetry \bverses? \bsonnets \bsongs \blyrics \bodes \belegies \bepigrams \bballads \bworks
        \bbásně \bpísně \bsonety \bznělky gedichte lieder sonette elegien epigramme \bpoes[ií]as \bpoemas \brimas
        \bcanciones \bromances \bsonetos \bpoésies \bpoèmes \bpoesie \brime \bsonetti \bcanti
        \bcarmina \belegiae \bepigrammata \beclogae стихотворения стихи сонеты"""
    )
    + r"\b",
    re.IGNORECASE,
)
_GENRES = _any_of(
    """sonnet sonett[o]? sonet[o]? znělka сонет ode oda elegy elegie psalm song poem hymn epigram epitaph fragment
    ballad stanzas lines lied píseň canción romance chanson madrigal песня carmen ecloga elegia epigramma epistula
    satura no\\."""
)
GENRE = re.compile(rf"(?:an? )?{_GENRES}\W*", re.IGNORECASE)
_DEFINITE = re.compile(r"(?i)(?:the|le|la|les|der|die|das|el|los|las|il|gli) |l['’]")
_SUBTITLE = re.compile(rf"(?i)\. |^(?:\W|(?:an?|une?|una|eine?|or|ou|oder) )|\b{_GENRES}\b")
_KINDS = {
    "act": "act actus actvs akt aufzug acte acto jornada atto jednání dějství действие акт",
    "scene": "scene scaena scena szene auftritt scène escena výstup scéna явление сцена",
    "book": "book buch livre liber libro kniha книга volume",
    "canto": "canto gesang chant zpěv песнь fytte fit",
    "part": "part teil theil partie parte část díl часть section romance",
    "chapter": "chapter kapitel chapitre capítulo capitolo kapitola hlava глава",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_ORDINALS = [
    re.compile(_any_of(words), re.IGNORECASE)
    for words in (
        r"first one erste[rs]? prim(?:[oa]|us|er[oa]?) premi(?:er|ère) první prv[ýáé] перв\w\w",
        r"second[eoa]? two zweite[rs]? se[gc]und(?:[oa]|us) deuxième druh[ýáé] втор\w\w",
        r"third three dritte[rs]? ter(?:z[oa]|cer[oa]?|tius|tia) troisième třetí трет\w\w\w?",
        r"four(?:th)? vierte[rs]? [qc]uart(?:[oa]|us) quatrième čtvrt[ýáé] четв[её]рт\w\w",
        r"fifth five fünfte[rs]? quint(?:[oa]|us) cinquième pát[ýáé] пят\w\w",
        r"six(?:th)? sechste[rs]? se[sx]t(?:[oa]|us) sixième šest[ýáé] шест\w\w",
        r"seven(?:th)? sieben?te[rs]? s(?:et|[eé]p)tim(?:[oa]|us) septième sedm[ýáé] седьм\w\w",
        r"eighth? achte[rs]? o[tc]ta[uv](?:[oa]|us) huitième osm[ýáé] восьм\w\w",
        r"nin(?:e|th) neunte[rs]? no(?:ve)?n(?:[oa]|us) neuvième devát[ýáé] девят\w\w",
        r"ten(?:th)? zehnte[rs]? d[eé]cim(?:[oa]|us) dixième desát[ýáé] десят\w\w",
        r"eleven(?:th)? e[i]?lfte[rs]? und[eé]cim(?:[oa]|us) onzième jedenáct[ýáé] одиннадцат\w\w",
        r"twel(?:ve|fth) zwölfte[rs]? duod[eé]cim(?:[oa]|us) douzième dvanáct[ýáé] двенадцат\w\w",
    )
]
_V_FOR_U = re.compile("V(?=[NS])|(?<=Q)V")
_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_REST = rf"(?:(?:\s*[.:,—–-]+\s*| (?={_any_of(_KINDS['scene'])} ))(.*))?"
_BARE = re.compile(rf"[(\[§—–-]? ?(\d{{1,4}}|{_ROMAN}|(?i:{_ROMAN})(?=\.$|$))(?: ?[.)\]—–-]?|(?:[.\]][ —–-]+|: )(.+))")
_SEVERAL = re.compile(r"(?:[IVXL]+\. )+[IVXL]+\.?")
"""Stanzas that were left out."""
_KIND_FIRST = re.compile(rf"({'|'.join(_KIND_OF)}) (?:the )?(\w+){_REST}", re.IGNORECASE)
_KIND_LAST = re.compile(rf"(?:the )?(\w+)\.? ({'|'.join(_KIND_OF)}){_REST}", re.IGNORECASE)
NUMBERED_TITLE = re.compile(rf"(?i:{_GENRES}) (?:\d+|{_ROMAN})\.?")
MINOR = frozenset(
    re.findall(
        r"\w+",
        """a an the and or but nor of to in on at by for from with upon into over after before between among without
        against through towards toward under about as near during within behind beside off up out au aux de la le du
        des del di da y et e el van von der die das den dem und am im zu s d l o t st th nd rd n er ll re ve""",
    )
)
WORD = re.compile(r"[^\W\d_]+")
# These may open or close a verse too, so they count only in a short sentence of its own.
_MOVES = (
    r"[ву]ход[ия]т|выход[ия]т|расход[ия]тся|вбега[ею]т|убега[ею]т|проваливаются|умирает|занавес"
    r"|(?:tritt|treten) (?:auf|ein)|geh(?:t|en) ab|ab|(?:ils?|elles?) (?:sort|entre)(?:e?nt)?|entran?|entrano"
    r"|esce|escono|parte|partono|vejd(?:e|ou)|odejd(?:e|ou)|vystoupí|odchází|vchází|salen?|van?se|enter|exit|exeunt"
)
MOVEMENT = re.compile(rf"(?i)(?:{_MOVES})\b[^!?]{{0,60}}\.|(?:\w+ ){{1,2}}(?:{_MOVES})\.|.*(?:\b\w\s){{3}}\w\b.*\.")
YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_CLOSERS = "\"'”“’‘»«)]_*\u2060 "


class Number(NamedTuple):
    """What a heading such as `IV.` or `Canto the Second: Spain` says."""

    kind: str
    value: int
    rest: str


@lru_cache(4096)
def number_of(text: str) -> Number | None:
    text = text.partition(".")[0] if _SEVERAL.fullmatch(text) else text
    if found := _BARE.fullmatch(text):
        kind, word, rest = "arabic" if found[1].isdigit() else "roman", found[1], found[2]
    elif found := _KIND_FIRST.fullmatch(text):
        kind, word, rest = _KIND_OF.get(found[1].lower(), "part"), found[2], found[3]
    elif found := _KIND_LAST.fullmatch(text):
        kind, word, rest = _KIND_OF.get(found[2].lower(), "part"), found[1], found[3]
    else:
        return None
    value = _value(word)
    return None if value is None else Number(kind, value, rest or "")


def _value(word: str) -> int | None:
    if word.isdecimal() or re.fullmatch(_ROMAN, word.upper()):
        return numeral_value(word)
    word = _V_FOR_U.sub("U", word)
    return next((value for value, words in enumerate(_ORDINALS, 1) if words.fullmatch(word)), None)


class Shape(Enum):
    """How much a line looks like a title."""

    CAPITALS = auto()
    TITLE_CASE = auto()
    OPEN = auto()
    """It starts with a capital, and has no mark at its end."""
    SENTENCE = auto()
    RUNNING = auto()
    """It is the middle of a sentence."""


DISPLAYED = (Shape.CAPITALS, Shape.TITLE_CASE)


@lru_cache(4096)
def shape(text: str) -> Shape:
    words, last = WORD.findall(text), last_mark(text)
    if not words or (words[0][0].islower() and not text[0].isdigit()) or last in ",;":
        return Shape.RUNNING
    if text.isupper() and max(map(len, words)) > 2:
        return Shape.CAPITALS
    if all(word in MINOR or not word[0].islower() for word in WORD.findall(re.sub(r"(?<=\w)[-’']\w+", "", text))):
        return Shape.SENTENCE if len(words) == 1 and last in ".!?" else Shape.TITLE_CASE
    return Shape.SENTENCE if last in ".!?…" else Shape.RUNNING if last in ":–—-" else Shape.OPEN


def heads_matter(text: str) -> bool:
    """Whether it is the heading of notes, a list of persons or a preface."""
    return any(words.fullmatch(text) for words in (NOTES, CAST, PREFACE))


def could_be_title(text: str) -> bool:
    """Of a line in bold, which may also be a refrain or a cry."""
    return 0 < len(text) < 100 and shape(text) != Shape.RUNNING and last_mark(text) not in "!?"


def last_mark(text: str) -> str:
    """The last character that is no quotation mark or bracket."""
    return text.rstrip(_CLOSERS)[-1:] or " "


def ends_sentence(text: str) -> bool:
    return last_mark(text) in ".!?…"


def starts_small(text: str) -> bool:
    found = WORD.search(text, 0, 8)
    return found is not None and found[0][0].islower()


def heads_division(upper: str, lower: str) -> bool:
    """Of two like headings, whether the upper is that of a part of the book, and the lower no subtitle."""
    first = upper.partition(" ")[0].lower().replace("ieme", "ième").replace("iere", "ière")
    counted = " " in upper and any(words.fullmatch(first) for words in _ORDINALS)
    alike = shape(upper) == shape(lower) and not _SUBTITLE.search(lower)
    return alike and (counted or _DEFINITE.match(lower) is not None)


def key(text: str) -> str:
    """A title's letters, by which it is known again."""
    return "".join(WORD.findall(text.casefold()))


def numeral_value(numeral: str) -> int:
    """Of digits, or of a Roman numeral."""
    if numeral.isdecimal():
        return int(numeral)
    values = [_ROMAN_DIGITS[letter] for letter in numeral.upper()]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
