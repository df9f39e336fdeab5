"""The metadata in a TEI header."""

import re
from typing import Any

from versestore.plugin import Poem, tidy
from versestore_plugins.readers.tei.elements import OURS, XML, select

FIRST_ETEXT_YEAR = 1971

_LIFE = re.compile(r"[ ,]*[(\[]?(?:ca?\. ?|\*)?(\d{3,4})\??(?: ?[-–] ?(?:ca?\. ?)?\d{0,4}\??)[)\]]?\.?$")
_DIGITAL = re.compile(r"digital|electronic|e-?text|online|\bTCP\b", re.IGNORECASE)
# DraCor gives a genre by its number in Wikidata.
_GENRES = {"Q40831": "comedy", "Q80930": "tragedy", "Q192881": "tragicomedy", "Q131084": "libretto"}


def read_header(document: Any) -> Poem:
    """A poem with no text yet. A corpus's header speaks for the author and language of texts that name none."""
    text_header = document.find("teiHeader")
    headers = [x for holder in (document, *document.iterancestors()) for x in holder.iterchildren("teiHeader")]
    author = _first(headers, "fileDesc/titleStmt/author", "fileDesc/sourceDesc//author")
    name, born = (None, None) if author is None else author_of(author)
    language = _first(headers, "profileDesc/langUsage/language[@ident]")
    mine = [] if text_header is None else [text_header]
    title = _text(_first(mine, "fileDesc/titleStmt/title[@type='main']", "fileDesc/titleStmt/title"))
    events = {x.get("type"): _date(x) for x in select(document, "standOff/listEvent/event[@type]")}
    return Poem(
        "",
        id=_text(_first(mine, "fileDesc/publicationStmt/idno[@type='source_id']")) or document.get(f"{XML}id"),
        lang=None if language is None else language.get("ident"),
        author=name,
        born=born or _date(_first(headers, "profileDesc//person[@role='author']/birth")),
        title=title and re.sub(r" ?(?:: [^:]*ELTeC[^:]*|\([^(]*ELTeC[^(]*\))$", "", title),
        work=_text(_first(mine, "fileDesc/sourceDesc//title[@level='m']")),
        year=events.get("written") or _date(_first(mine, "profileDesc/creation//date")) or _first_seen(mine, events),
        kind=document.get(f"{OURS}kind", "verse"),
        corpus=document.get(f"{OURS}corpus"),
        duplicate=document.get(f"{OURS}duplicate") == "true",
        meta=events | ({} if text_header is None else _classes(text_header)),
    )


def _first_seen(headers: list[Any], events: dict[str, str | None]) -> str | None:
    """The earliest staging or printing that the header knows of. The date of an e-text says nothing about the work."""
    dates = [(events.get(name), False) for name in ("premiere", "print")]
    for header in headers:
        dates += ((_date(x), True) for x in select(header, "fileDesc/publicationStmt/date[@type='publication']"))
        dates += (
            (_date(x), _is_a_day(x) or any(map(_is_digital, x.iterancestors("bibl", "biblFull", "biblStruct"))))
            for x in select(header, "fileDesc/sourceDesc//date")
            if next(x.iterancestors("author", "editor", "title", "note"), None) is None
        )
    years = [(int(found[0]), digital) for date, digital in dates if (found := re.search(r"\d{4}", date or ""))]
    return min((str(year) for year, digital in years if not digital or year < FIRST_ETEXT_YEAR), key=int, default=None)


def _is_a_day(date: Any) -> bool:
    """A book is dated by its year, and a file by its day."""
    return re.fullmatch(r"\d{4}-\d\d-\d\d", date.get("when", "")) is not None


def _is_digital(description: Any) -> bool:
    named = _DIGITAL.search(f"{description.get('type')} {description.get('n')}")
    return bool(named) or next(description.iter("availability"), None) is not None


def _classes(header: Any) -> dict[str, Any]:
    """The genre, keywords and the like."""
    found = [("subtitle", _text(x)) for x in select(header, "fileDesc/titleStmt/title[@type='sub']")]
    found += ((x.tag, x.get("key") or x.get("type") or _text(x)) for x in select(header, "profileDesc/textDesc/*"))
    for element in select(header, "profileDesc/textClass//*"):
        if element.tag in ("classCode", "term") and (text := _text(element)) and text != "N.A.":
            scheme = re.split("[#/]", element.get("type") or element.get("scheme", ""))[-1]
            name = "genre" if "genre" in scheme.lower() or text in _GENRES else scheme
            found.append((name or ("keywords" if element.tag == "term" else "class"), _GENRES.get(text, text)))
    classes: dict[str, dict[str, str]] = {}
    for name, text in found:
        if text:
            classes.setdefault(name, {}).setdefault(text.lower(), text)
    exported = {x.get("n"): _text(x) for x in select(header, "fileDesc/notesStmt/note[@type='meta'][@n]")}
    return {name: list(texts.values()) for name, texts in classes.items()} | exported


def author_of(element: Any) -> tuple[str | None, str | None]:
    """The name, as `Surname, Forename` where those are marked, and the year of birth if it stands beside it."""
    person = next(element.iter("persName", "name"), element)
    born = _date(next((x for x in element.iter("birth", "date") if x.get("type", "birth") == "birth"), None))
    surname, forenames = (
        " ".join(filter(None, map(_text, person.iter(*tags)))) for tags in (["surname"], ["forename", "nameLink"])
    )
    if surname:
        return ", ".join(filter(None, (surname, forenames))), born
    pieces = [
        person.text,
        *(
            x
            for child in person
            for x in (
                None if child.tag in ("idno", "date", "birth", "death", "note") else "".join(child.itertext()),
                child.tail,
            )
        ),
    ]
    name = tidy("".join(filter(None, pieces)))
    if person is element and (life := _LIFE.search(name)):
        return name[: life.start()], born or life[1]
    return name or None, born


def _first(headers: list[Any], *paths: str) -> Any:
    """The first element that has something to say."""
    found = (element for header in headers for path in paths for element in select(header, path))
    return next((element for element in found if _date(element) or element.get("ident")), None)


def _text(element: Any) -> str | None:
    return None if element is None else tidy("".join(element.itertext())) or None


def _date(element: Any) -> str | None:
    if element is None:
        return None
    return next(filter(None, map(element.get, ("when", "notBefore", "from", "notAfter"))), None) or _text(element)
