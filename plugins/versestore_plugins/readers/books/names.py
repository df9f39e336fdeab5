"""Tells a person's name from a title."""

import re
import unicodedata

from versestore_plugins.readers.books.words import COLLECTION, GENRE, WORD, heads_matter, number_of

# Without accents. A name with none of these may still be known by its initials, its dates or its place in the file.
_FORENAMES = frozenset(
    re.findall(
        r"\w+",
        """don dona fray sor padre sir lord lady mrs miss dr rev santa duque earl abbe madame mme кн князь граф
        abraham adam adolf alan albert aleksandr alessandro alexander alexandre alfred algernon alice alphonse amado
        amy andre andrea andreas andres andrew angelo ann anna anne annette anthony antoine anton antonin antonio
        arthur august ben benjamin bernard bozena carl carlo carlos catherine charles charlotte christian christina
        christoph christopher clemens clement conrad daniel dante david diego dorothy edgar edmund eduard edward edwin
        eliska elizabeth emile emily ernest ernst eugene ezra federico felix ferdinand fernando francesco francis
        francisco francois frank frantisek franz frederick friedrich gabriel gabriele garcilaso gaspar geoffrey georg
        george georges gerard giacomo giosue giovanni giuseppe gottfried guido guillaume gustav gustavo hans heinrich
        helen henri henry herbert hermann hugo isaac jacob jacques james jan jane jaroslav jean jeanne jiri joachim
        johann johannes john jonathan jorge jose josef joseph juan juana jules julius karel karl leigh leon lope
        lorenzo louis louise ludovico ludwig luigi luis manuel marceline margaret maria marie martin mary matthew
        matthias michael michel miguel nicolas nikolaus oliver oscar otokar otto pablo paul pedro percy peter petr
        philip philippe pierre pietro rafael rainer ralph ramon rene richard robert rosalia ruben samuel sarah stefan
        stephane stephen svatopluk theodor theodore theophile thomas tomas torquato ugo vaclav vicente victor viktor
        vitezslav vittorio walt walter wilfred wilhelm william wolfgang
        александр алексеи андреи анна антон аполлон афанасии борис валерии василии велимир владимир владислав
        вячеслав гавриил георгии денис дмитрии евгении зинаида иван игорь иннокентии иосиф кондратии константин лев
        максимилиан марина михаил николаи осип павел петр семен сергеи федор яков""",
    )
)
_PARTICLES = re.compile(r"d[aeiu]?|del|della|des|la|las|le|los|y|van|von|der|zu|z|ze|of|l")
_ARTICLES = re.compile(r"the|an?|[áà]|to|on|in|el|la|los|las|les?|l|il|der|die|das|dem|den|una?|une|al|en|au")
_LIFE = re.compile(r"[ ,.]*[(\[]?(?:ca?\. ?)?\d{3,4}\??(?: ?[-–—]+ ?\d{2,4}\??)[)\]]?\.?$")
_RANK = re.compile(r"(?i), (?:duke|earl|lord|count|duque|conde|marqués|duc|comte|graf|freiherr|conte)\w* ")
_PLACE = re.compile(
    r"(?i)(?:\w*(?:waters?|rivers?|sea|side|light|shores?|streams?|tide)|lake|loch|bay|sands|strand|well"
    r"|bridge|road|ways?|gate|castle|tower|abbey|church|town|firth|mere|falls|night|day|post|rail|land)\.?"
)
_NAME = re.compile(r"(?:[^\W\d_]++[.'’ -]{0,2}+){1,8}")
_SURE = re.compile(r"^(?:\w\. ?)+\w\w|\w \w\. \w|(?i:\w(?:[ое]вич|[ое]вна|ьич) \w)")
_BYLINE = re.compile(rf"(?i:(by|von|por|par|di|od|napsala?|aut(?:h?or|eur|ore):|автор:)) ({_NAME.pattern})")
ANONYMOUS = re.compile(r"(?i)anon\.?|an[oó]n[iy]m(?:ous|o|e)?\.?|unknown|unbekannt|неизвестный автор|аноним")


def written_name(text: str) -> str:
    """Without life dates, a last stop and capitals throughout."""
    name = _LIFE.sub("", text).strip("_—–- ")
    name = alias[1] if (alias := re.fullmatch(r"[«\"“].+[»\"”] \((.+)\)", name)) else name
    name = name if len(name.rpartition(" ")[2]) <= 3 else name.rstrip(". ")
    if not name.isupper():
        return name
    return " ".join(
        x.lower() if at and _PARTICLES.fullmatch(x.lower()) else x.title() for at, x in enumerate(name.split())
    )


def has_name_shape(text: str) -> bool:
    """Whether it is words with capitals, and at most particles between them."""
    if len(text) > 70 or not _NAME.fullmatch(name := written_name(text)) or re.search("(?i)['’]s\\b", name):
        return False
    words = WORD.findall(name)
    if not all(word[0].isupper() or _PARTICLES.fullmatch(word) for word in words) or not words[-1][0].isupper():
        return False
    titled = _ARTICLES.fullmatch(name.partition(" ")[0].lower()) or number_of(name) or heads_matter(name)
    return not (titled or COLLECTION.search(name) or any(map(GENRE.fullmatch, words)))


def is_person(text: str) -> bool:
    """Whether it has a name's shape, and a common forename, a rank, initials, a patronymic or life dates."""
    text = text.partition(", ")[0] if not _LIFE.search(text) and _RANK.search(text) else text
    if " " not in text or not has_name_shape(text):
        return False
    first = "".join(filter(str.isalpha, unicodedata.normalize("NFD", WORD.findall(written_name(text))[0].lower())))
    return first in _FORENAMES or bool(_SURE.search(written_name(text)) or _LIFE.search(text))


def byline(text: str) -> str | None:
    """The name in `by Poet A`. `By Moonlight` and `By Yarrow Water` are titles."""
    if not (found := _BYLINE.fullmatch(text)):
        return None
    words = found[2].split()
    named = words[0][0].isupper() and words[-1][0].isupper() and all(x[0].isupper() or len(x) <= 3 for x in words)
    if not named or re.search("['’]s ", found[2]) or words[0].lower() in ("the", "der", "dem", "den", "la", "el"):
        return None
    doubtful = found[1].isalpha() and text[0].isupper() and not is_person(found[2])
    if doubtful and (len(words) < 2 or _PLACE.fullmatch(words[-1])):
        return None
    return written_name(found[2])
