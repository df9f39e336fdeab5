"""The default tagger of parts of speech and lemmata."""

import hashlib
import logging
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.plugin import Context, Tagger, VersestoreError, find_language
from versestore_plugins.engines import dictionary
from versestore_plugins.engines.batch import forms_of
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.modernising import modernised
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.morphology.model import MorphologyModel
from versestore_plugins.engines.speech import on_speech

log = logging.getLogger(__name__)


def _path(context: Context) -> Path | None:
    """The user's model, else the built-in one, if the language has one."""
    if "model" in context.settings:
        return Path(context.settings["model"])
    return _built_in(context.lang)


def _built_in(lang: str) -> Path | None:
    return find_language(lang).model("morphology")


@lru_cache(maxsize=4)
def _loaded(path: Path, modified: int) -> MorphologyModel:
    return MorphologyModel.load(path)


def _model(path: Path) -> MorphologyModel:
    return _loaded(path, path.stat().st_mtime_ns if path.exists() else 0)


def _dictionary_lemma(form: str, lang: str) -> str:
    spelling = words.plain(form)
    if len(spelling) > words.LONGEST_WORD or words.is_punctuation(spelling):
        return spelling
    guess = dictionary.guesser(lang)
    return guess(spelling.lower()) or guess(spelling) or spelling.lower()


def _dictionary_lemmas(forms: Entries, lang: str) -> pa.Array:
    return pa.array([_dictionary_lemma(form, lang) for form in forms.texts()], pa.string())


class Linear(Tagger):
    """A linear model with simplemma behind it. Languages without a model get simplemma's lemmata alone."""

    name = "linear"
    version = "2"
    requires = ("tokens",)
    provides = ("pos", "lemma")
    priority = 10
    isolated = False
    options = ("model",)

    def layers(self, lang: str) -> tuple[str, ...]:
        return self.provides if _built_in(lang) else ("lemma",) if lang in dictionary.languages() else ()

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        settings = super().configure(lang, options)
        paths = [Path(path).expanduser().resolve() for path in settings.get("model", "").split(os.pathsep) if path]
        for path in paths:
            if _model(path).lang == lang:
                return {"model": str(path)}
        for path in paths:
            log.warning("%s is a model for %s, and is not used for %s.", path, _model(path).lang, lang)
        return {}

    def model(self, context: Context) -> str:
        path = _path(context)
        if path and not path.is_file():
            raise VersestoreError(f"The model {path} is gone. Name it anew with --set {self.name}.model=MODEL.")
        return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path else ""

    @on_speech(line_numbers=False)
    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        if path := _path(context):
            return _model(path).tag(lines)
        forms = forms_of(lines)
        lemmas = forms.entries.each(_dictionary_lemmas, context.lang)
        return pa.table({"lemmas": forms.per_token(lemmas.take(forms.ids))})

    def retrain(self, examples: pa.Table, context: Context, from_scratch: bool) -> bytes:
        """A model file's content, from the model in use and lines of `poem_id`, `forms`, `upos` and `lemmas`."""
        from versestore_plugins.engines.morphology.learning import retrained

        examples = modernised(examples, context.lang)
        path = None if from_scratch else _path(context)
        return retrained(_model(path) if path else MorphologyModel.untrained(context.lang), examples).to_bytes()


class Retrained(Linear):
    """The linear tagger with a user's model, in a language that has no built-in one."""

    name = "retrained"
    priority = 0

    def layers(self, lang: str) -> tuple[str, ...]:
        return () if _built_in(lang) else self.provides

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        if settings := super().configure(lang, options):
            return settings
        raise VersestoreError(f"Give a model for {lang} from `versestore retrain`, with --set retrained.model=MODEL.")
