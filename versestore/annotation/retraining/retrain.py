"""Retrains the built-in tagger of parts of speech and lemmata."""

import logging
import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from versestore.annotation.retraining.examples import LABELS, accuracy, joined, labelled_words, read_conllu, read_store
from versestore.plugin import Context, Tagger
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, check_output, is_database, one_or_many, replacing
from versestore.runtime.progress import progress
from versestore.store import Store, open_store

BUILT_IN, ANY_LANGUAGE = "linear", "retrained"

log = logging.getLogger(__name__)


class Retrainable(Protocol):
    """What the core needs of the tagger, which it knows only by its name."""

    def retrain(self, examples: pa.Table, context: Context, from_scratch: bool) -> bytes:
        """The content of a model file, for the tagger's option `model`."""


def _language(lang: str | None, stores: list[Store], where: str | None) -> str:
    if lang is not None:
        languages = registry().items["language"].values()
        return next((known.name for known in languages if lang.lower() in known.aliases), lang.lower())
    langs = {
        code for store in stores for (code,) in store.rows(f"SELECT lang FROM poems WHERE {store.predicate(where)}")
    }
    if stores and not langs:
        raise VersestoreError("No poem meets the condition." if where else f"{stores[0]} has no poems.")
    if len(langs) != 1:
        raise VersestoreError("A model is for one language. Say which with --lang.")
    return str(langs.pop())


def _scores(tagger: Tagger, context: Context, lines: pa.Table) -> dict[str, float | None]:
    return accuracy(lines, tagger.tag(lines.select(["poem_id", "forms"]), context))


def retrain(
    sources: PathLike | Store | Sequence[PathLike | Store],
    out: PathLike,
    *,
    lang: str | None = None,
    where: str | None = None,
    base: PathLike | None = None,
    from_scratch: bool = False,
    test: PathLike | None = None,
) -> pa.Table:
    """Train the linear tagger of parts of speech and lemmata further, and write its model to `out`.

    `sources` are CoNLL-U files and stores. A store teaches its corrections, and the labels that came from its corpus
    or from another tagger; `where` chooses its poems. Training goes on from the built-in model, or from the model
    `base`, unless `from_scratch`. Use the result with `annotate(store, settings={"linear.model": out})`.

    Returns each layer's accuracy before and after, on the words trained on and on the CoNLL-U file `test`.
    """
    given: list[PathLike | Store] = one_or_many(sources)
    if not given:
        raise VersestoreError("Give a CoNLL-U file or a store to learn from.")
    if base and from_scratch:
        raise VersestoreError("Start either from a base model or from scratch, not both.")
    with ExitStack() as stack:
        paths = [Path(source).expanduser() for source in given if not isinstance(source, Store)]
        files = [path for path in paths if not is_database(path)]
        named = [source for source in given if isinstance(source, Store)] + [p for p in paths if p not in files]
        stores = [stack.enter_context(open_store(source)) for source in named]
        inputs = [*files, *filter(None, [test])]
        for store in stores:
            store.output_path(out, inputs)
        target = check_output(out, inputs)
        if where and not stores:
            raise VersestoreError("--where chooses the poems of a store, and none was given.")
        parts = [read_conllu(file) for file in files]
        lang = _language(lang, stores, where)
        parts += [read_store(store, lang, where, [BUILT_IN, ANY_LANGUAGE]) for store in stores]
    sets = {"training": joined(parts)} | ({"test": read_conllu(Path(test).expanduser())} if test else {})
    if not any(labelled_words(sets["training"], column).to_numpy().any() for column in LABELS.values()):
        raise VersestoreError(f"No word in {', '.join(map(str, given))} has a tag or a lemma to learn from.")

    tagger = registry().get("tagger", BUILT_IN)
    learner: Retrainable = tagger
    before = Context(lang, tagger.configure(lang, {"model": str(base)} if base else {}))
    if base and not before.settings:
        raise VersestoreError(f"{base} is not a model for {lang}.")
    old = {name: _scores(tagger, before, lines) for name, lines in sets.items()}
    with progress("Training", 1) as advance, replacing(target) as scratch:
        scratch.write_bytes(learner.retrain(sets["training"], before, from_scratch))
        advance(1)
    after = Context(lang, tagger.configure(lang, {"model": str(target)}))
    new = {name: _scores(tagger, after, lines) for name, lines in sets.items()}

    name = BUILT_IN if "pos" in tagger.layers(lang) else ANY_LANGUAGE
    setting = shlex.quote(f"{name}.model={target}")
    log.info("Wrote %s. Use it with: versestore annotate STORE --tagger %s --set %s", target, name, setting)
    return pa.Table.from_pylist(
        [
            {
                "data": data,
                "layer": layer,
                "words": int(labelled_words(lines, column).to_numpy().sum()),
                "accuracy_before": old[data].get(layer),
                "accuracy_after": new[data].get(layer),
            }
            for data, lines in sets.items()
            for layer, column in LABELS.items()
        ]
    )
