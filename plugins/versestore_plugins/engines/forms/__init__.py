"""The layers of form: what a poem's rhymes and metres make of it, by definitions that are data."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.plugin import Context, Tagger, hookimpl


class FormTagger(Tagger):
    """Names each poem's form and each stanza's kind, and finds the stanzas where the edition prints none."""

    name = "forms"
    requires = ("rhyme",)
    adapts_to = ("metre",)
    provides = ("forms", "stanza_kind", "found_stanza")
    priority = 10
    isolated = False
    options = ("file",)

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        """The settings hold the user's definitions, so that the store does not depend on the file."""
        if not (path := super().configure(lang, options).get("file")):
            return {}
        from versestore_plugins.engines.forms.definitions import read_definitions

        return {"definitions": read_definitions(Path(path).expanduser())}

    def model(self, context: Context) -> str:
        from versestore_plugins.engines.forms.definitions import shipped_definitions

        return sha256("".join(shipped_definitions(context.lang)).encode()).hexdigest()[:12]

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        from versestore_plugins.engines.forms.definitions import forms_of
        from versestore_plugins.engines.forms.naming import name_forms

        return name_forms(lines, forms_of(context.lang, context.settings.get("definitions", "")))


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [FormTagger()]
