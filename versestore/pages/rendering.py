"""Fills a page's template."""

from collections.abc import Iterable
from pathlib import Path

import jinja2

from versestore.pages.words import ending_words, metre_words, tag_words
from versestore.runtime.errors import VersestoreError
from versestore.runtime.spreadsheet import cell_text
from versestore.store import Store, quote_name

_OTHER_FORMATS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".csv", ".xlsx", ".png", ".svg")


def environment(package: str) -> jinja2.Environment:
    """For the templates in a package's folder `templates`, which may extend `page.html`. All values are escaped."""
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("versestore.pages")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": percent, "exact": exact, "number": "{:,}".format}
    templates.globals["numbers"] = lambda *names: [(name, {"class": "n"}) for name in names if name]
    templates.filters |= {"metre": metre_words, "ending": ending_words, "tag": tag_words, "cell": cell_text}
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return templates


def page_path(target: Path) -> Path:
    """Refuse a name that promises another format, under which no program would open the page."""
    if target.suffix.lower() in _OTHER_FORMATS:
        raise VersestoreError(
            f"{target} would be a web page, so end its name in .html. For a PDF, print the page from a browser."
        )
    return target


def percent(share: float | None) -> str:
    """Never 100% or 0% by rounding alone."""
    if share is None:
        return "–"
    return ">99%" if 0.995 <= share < 1 else "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def exact(value: float | None) -> str:
    """A number for a spreadsheet."""
    return "" if value is None else f"{value:.6g}"


def in_order(store: Store, names: Iterable[str], lang: str) -> list[str]:
    """Names as a language sorts them, with numbers by their size: Čech before Hálek, and 3.2 before 3.10."""
    collation = lang if (lang,) in store.rows("PRAGMA collations") else "en"
    query = rf"""
        SELECT name FROM unnest($1::VARCHAR[]) names(name)
        ORDER BY regexp_replace(regexp_replace(name, '(\d+)', '000000000\1', 'g'), '0+(\d{{10}})', '\1', 'g')
        COLLATE {quote_name(collation)}, name
    """
    return [name for (name,) in store.rows(query, [list(names)])]
