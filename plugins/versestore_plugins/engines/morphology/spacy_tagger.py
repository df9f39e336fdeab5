"""Parts of speech and lemmata from a spaCy pipeline, on the store's own tokens."""

import json
import os
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.plugin import Context, Tagger, VersestoreError, WordTypes, poem_offsets
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.speech import on_speech

_LONGEST_PASSAGE = 2_000
"""In tokens. A longer poem is tagged in parts, since spaCy's memory grows with the text."""


def _folder(model: str) -> Path:
    """The folder of an installed pipeline, or of one on disk. A package keeps it one level down."""
    spec = find_spec(model) if model.isidentifier() else None
    root = Path(spec.origin).parent if spec and spec.origin else Path(model).expanduser()
    for config in (root / "config.cfg", *sorted(root.glob("*/config.cfg"))):
        if config.is_file() and config.with_name("meta.json").is_file():
            return config.parent
    raise VersestoreError(f"{model} is neither an installed spaCy pipeline nor the folder of one.")


def _meta(model: str) -> dict[str, Any]:
    return dict(json.loads((_folder(model) / "meta.json").read_bytes()))


@lru_cache(maxsize=1)
def _pipeline(model: str, unused: tuple[str, ...]) -> Any:
    import spacy

    return spacy.load(_folder(model), exclude=unused)


def _pieces(spelling: str, nlp: Any) -> tuple[list[str], int]:
    """The words that the pipeline expects for a token (don't is two), and which of them the token stands for."""
    pieces = [token.text for token in nlp.tokenizer(spelling)] if "'" in spelling[1:-1] else [spelling or "_"]
    return pieces, next((number for number, piece in enumerate(pieces) if not words.is_punctuation(piece)), 0)


def _passages(starts: list[int]) -> Iterator[slice]:
    for start, end in pairwise(starts):
        for first in range(start, end, _LONGEST_PASSAGE):
            yield slice(first, min(first + _LONGEST_PASSAGE, end))


class Spacy(Tagger):
    """Any spaCy pipeline that tags and lemmatises."""

    name = "spacy"
    version = "2"
    requires = ("tokens",)
    provides: tuple[str, ...] = ("pos", "lemma")
    options = ("model",)
    unused = ("parser", "ner", "senter")

    def unavailable(self) -> str | None:
        return None if find_spec("spacy") else "spaCy is not installed. Install versestore[spacy]."

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        given = [model for model in super().configure(lang, options).get("model", "").split(os.pathsep) if model]
        spoken = {model: _meta(model)["lang"] for model in given}
        installed = sorted(entry.name for entry in entry_points(group="spacy_models"))
        for model in [m for m in given if spoken[m] == lang] + [m for m in installed if m.startswith(f"{lang}_")]:
            return {"model": model if model in installed else str(_folder(model).resolve())}
        others = "".join(f" {model} is for {other}." for model, other in spoken.items())
        raise VersestoreError(
            f"There is no spaCy pipeline for {lang}.{others} "
            f"Install one, or name one with --set {self.name}.model=FOLDER."
        )

    def model(self, context: Context) -> str:
        return "{lang}_{name}-{version}".format_map(_meta(context.settings["model"]))

    def read(self, lines: pa.Table, forms: WordTypes, context: Context) -> Iterator[tuple[Any, list[int], list[int]]]:
        """Each passage as the pipeline read it, the token of each of its pieces, and the main piece of each token."""
        from spacy.tokens import Doc

        nlp = _pipeline(context.settings["model"], self.unused)
        split = [_pieces(words.plain(form), nlp) for form in forms.types]
        spans = _passages(forms.offsets[poem_offsets(lines)].tolist())
        passages = [[split[form] for form in forms.ids[span]] for span in spans]
        docs = (Doc(nlp.vocab, [piece for pieces, _ in passage for piece in pieces]) for passage in passages)
        for passage, doc in zip(passages, nlp.pipe(docs, batch_size=16), strict=True):
            owners: list[int] = []
            chosen = []
            for number, (pieces, main) in enumerate(passage):
                chosen.append(len(owners) + main)
                owners += [number] * len(pieces)
            yield doc, owners, chosen

    @on_speech(line_numbers=False)
    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        forms = WordTypes(lines["forms"])
        spellings = [words.plain(form) for form in forms.types]
        columns: dict[str, list[str | None]] = {"upos": [], "xpos": [], "lemmas": []}
        for doc, _, chosen in self.read(lines, forms, context):
            if not doc.has_annotation("POS"):
                raise VersestoreError(f"The pipeline {context.settings['model']} gives no parts of speech.")
            for token in (doc[number] for number in chosen):
                spelling = spellings[forms.ids[len(columns["upos"])]]
                columns["upos"].append("X" if token.pos_ in ("", "SPACE") else token.pos_)
                columns["xpos"].append(token.tag_ or None)
                # The German pipelines give "--" as the lemma of whatever they take for punctuation.
                is_own_lemma = words.is_punctuation(spelling) or token.lemma_ in ("", "--")
                columns["lemmas"].append(spelling if is_own_lemma else token.lemma_)
        return pa.table({name: forms.per_token(pa.array(values, pa.string())) for name, values in columns.items()})
