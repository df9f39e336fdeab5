"""The names that people give to columns and keys."""

import re
from functools import lru_cache

from versestore.plugin import tidy

# Under each field, its names by falling preference.
NAMES = {
    field: names.split()
    for field, names in {
        "text": """text poem_text full_text line_text verse_text content body verse verses line lines stanzas poem texto
            texte testo verš vers текст""",
        "id": "source_id poem_id id identifier poem poem_no text_id",
        "file": "file filename file_name path file_path document soubor datei archivo",
        "author": "author poet author_name poet_name authors autor autorin dichter auteur autore автор",
        "born": "born birth birth_year year_of_birth",
        "title": "title poem_title poem_name titel título titulo titre titolo název название",
        "work": "work book collection play book_title sbírka werk obra",
        "year": "year date published pub_year jahr rok año année anno год",
        "lang": "lang language sprache jazyk idioma langue lingua язык",
        "line_no": "line_no line_number line_num verse_no line verse",
        "stanza_no": "stanza_no stanza stanza_number stanza_id strophe sloka estrofa",
        "speaker": "speaker",
        "label": "label",
        "is_shared": "is_shared",
    }.items()
}
METADATA = ("author", "born", "title", "work", "year", "lang")


@lru_cache(1024)
def plain_name(name: str) -> str:
    """`poem_title` for `Poem Title` or `poemTitle`."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", tidy(name[:60]))).strip("_").lower()


def field_of(name: str) -> str | None:
    """The piece of metadata that a name stands for."""
    return next((field for field in ("id", *METADATA) if plain_name(name) in NAMES[field]), None)
