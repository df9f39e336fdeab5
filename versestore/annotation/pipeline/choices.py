"""Keeps the user's choice of taggers and settings in the store, so that later poems are annotated alike."""

import json
from collections.abc import Mapping, Sequence

from versestore.annotation.pipeline.consent import note_files
from versestore.plugin import Tagger
from versestore.plugin.layers import LAYERS, TOKENS
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.runs import settle

PREFERENCES = ("corpus", "taggers")


def usable_tagger(name: str) -> Tagger:
    """The installed tagger of this name, or an error that says why it cannot run."""
    tagger: Tagger = registry().get("tagger", name)
    if problem := tagger.unavailable():
        raise VersestoreError(f"The tagger {name} is unavailable: {problem}")
    return tagger


def record_choices(
    store: Store, taggers: Sequence[str], settings: Mapping[str, str], prefer: str | None, corpus: str | None
) -> None:
    """Check and keep what the user asked for, for one corpus or for all."""
    scope = store.rows("SELECT DISTINCT lang FROM poems WHERE $1::VARCHAR IS NULL OR corpus = $1 ORDER BY 1", [corpus])
    langs = [lang for (lang,) in scope]
    if corpus is not None and not langs:
        known = ", ".join(name for (name,) in store.rows("SELECT DISTINCT corpus FROM poems ORDER BY 1"))
        raise VersestoreError(f"{store} has no corpus {corpus!r}. It has: {known}.")
    if prefer not in (None, *PREFERENCES):
        raise VersestoreError(f"Prefer either 'corpus' or 'taggers', not {prefer!r}.")
    if "default" in taggers:
        for table in ("_choices", "_settings"):
            store.db.execute(f"DELETE FROM {table} WHERE $1::VARCHAR IS NULL OR corpus = $1", [corpus])
    for name in taggers:
        if name != "default":
            tagger = usable_tagger(name)
            for lang in _supported(tagger, langs):
                for layer in tagger.layers(lang):
                    _choose(store, corpus, lang, layer, name, over_corpus=True)
    if prefer:
        for lang in langs:
            for layer in LAYERS:
                _choose(store, corpus, lang, layer, None, over_corpus=prefer == "taggers")
    for name, options in _by_tagger(settings).items():
        tagger = usable_tagger(name)
        for lang in _supported(tagger, langs):
            _configure(store, corpus, lang, tagger, options)
    # Whether a corpus's partial annotation lies over a tagger's depends on these choices.
    for layer, poem_ids in store.rows("SELECT layer, list(poem_id) FROM _results WHERE gaps GROUP BY 1 ORDER BY 1"):
        if (taggers or prefer) and layer != TOKENS and layer in LAYERS:
            settle(store, layer, poem_ids)


def _supported(tagger: Tagger, langs: list[str]) -> list[str]:
    supported = [lang for lang in langs if tagger.layers(lang)]
    if langs and not supported:
        raise VersestoreError(f"The tagger {tagger.name} does not support the language {' or '.join(langs)}.")
    return supported


def _by_tagger(settings: Mapping[str, str]) -> dict[str, dict[str, str]]:
    options: dict[str, dict[str, str]] = {}
    for key, value in settings.items():
        name, dot, option = key.partition(".")
        if not dot:
            raise VersestoreError(f"Name a setting as TAGGER.OPTION, such as spacy.model, not {key!r}.")
        options.setdefault(name, {})[option] = str(value)
    return options


def _choose(store: Store, corpus: str | None, lang: str, layer: str, tagger: str | None, *, over_corpus: bool) -> None:
    """Set the choice for a scope and all within it. Without a tagger, each keeps the one that it has."""
    store.db.execute(
        """
        INSERT INTO _choices
        SELECT $1, $2, $3, (SELECT tagger FROM _choices WHERE corpus IS NULL AND lang = $2 AND layer = $3), false
        WHERE NOT EXISTS (FROM _choices WHERE corpus IS NOT DISTINCT FROM $1::VARCHAR AND lang = $2 AND layer = $3)
        """,
        [corpus, lang, layer],
    )
    store.db.execute(
        """
        UPDATE _choices SET tagger = coalesce($4, tagger), over_corpus = $5
        WHERE ($1::VARCHAR IS NULL OR corpus = $1) AND lang = $2 AND layer = $3
        """,
        [corpus, lang, layer, tagger, over_corpus],
    )


def _configure(store: Store, corpus: str | None, lang: str, tagger: Tagger, options: Mapping[str, str]) -> None:
    settings = json.dumps(tagger.configure(lang, options), sort_keys=True)
    note_files(tagger.name, json.loads(settings))
    key = [corpus, lang, tagger.name]
    store.db.execute(
        "DELETE FROM _settings WHERE ($1::VARCHAR IS NULL OR corpus = $1) AND lang = $2 AND tagger = $3", key
    )
    store.db.execute("INSERT INTO _settings VALUES ($1, $2, $3, $4)", [*key, settings])
