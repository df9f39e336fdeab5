"""Works out which tagger fills each layer of a corpus, under which run, and in which order."""

import json
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from versestore.annotation.pipeline.choices import usable_tagger
from versestore.annotation.pipeline.consent import kept_settings
from versestore.annotation.pipeline.worker import Step
from versestore.plugin import Context, Tagger, find_language
from versestore.plugin.layers import LAYERS, SYLLABLES, TOKENS
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.store import Store, quote_text
from versestore.store.results import layers_of


@dataclass(frozen=True)
class Chain:
    """The taggers for one corpus in one language."""

    steps: tuple[Step, ...]
    over_corpus: frozenset[str]
    """The layers for which the user wants a tagger even where the corpus has its own."""
    chosen: frozenset[str]
    """The taggers that the user named."""


def build_chain(store: Store, corpus: str, lang: str, *, refit: bool) -> Chain:
    """Resolve the store's choices. With `refit`, a tagger that learns starts again once the corpus has doubled."""
    # A corpus's own row comes last, and so replaces the one for all corpora.
    scope = f"WHERE lang = {quote_text(lang)} AND (corpus IS NULL OR corpus = {quote_text(corpus)}) "
    scope += "ORDER BY corpus NULLS FIRST"
    choices = {row[0]: row[1:] for row in store.rows(f"SELECT layer, tagger, over_corpus FROM _choices {scope}")}
    settings = dict(store.rows(f"SELECT tagger, settings FROM _settings {scope}"))
    named = {layer: name for layer, (name, _) in choices.items() if name and layer in LAYERS}
    try:
        taggers = default_taggers(lang) | {layer: usable_tagger(name) for layer, name in named.items()}
    except VersestoreError as error:
        raise VersestoreError(f"{error}\n{store} is set to use it. `annotate --tagger default` undoes that.") from None
    steps, declared, runs = [], layers_of(store), _runs(store, lang, refit)
    for tagger in in_order(taggers):
        kept = settings.get(tagger.name)
        context = Context(lang, kept_settings(tagger.name, kept) if kept else tagger.configure(lang, {}))
        layers = [layer for layer in declared if taggers.get(layer) is tagger]
        layers.sort(key=lambda layer: layer not in tagger.adapts_to)
        steps.append(_with_run(Step(tagger, context, tuple(layers), required_layers(tagger), None), runs))
    # A corpus's other layers count its own tokens, so those always stay.
    over_corpus = frozenset(layer for layer, (_, over) in choices.items() if over and layer != TOKENS)
    return Chain(tuple(steps), over_corpus, frozenset(named.values()))


def default_taggers(lang: str) -> dict[str, Tagger]:
    candidates = sorted(registry().items["tagger"].values(), key=lambda tagger: (tagger.priority, tagger.name))
    usable = [tagger for tagger in candidates if tagger.priority > 0 and not tagger.unavailable()]
    return {layer: tagger for tagger in usable for layer in tagger.layers(lang)}


def required_layers(tagger: Tagger) -> tuple[str, ...]:
    """What it requires, and the tokens or syllables if any of its layers counts them."""
    named = [LAYERS[name] for name in (*tagger.requires, *tagger.provides, *tagger.adapts_to) if name in LAYERS]
    counts_tokens = any(layer.counts_tokens for layer in named) and TOKENS not in tagger.provides
    counts_syllables = any(layer.counts_syllables for layer in named) and SYLLABLES not in tagger.provides
    return tuple(dict.fromkeys([TOKENS] * counts_tokens + [SYLLABLES] * counts_syllables + [*tagger.requires]))


def in_order(taggers: dict[str, Tagger]) -> list[Tagger]:
    by_name = {taggers[layer].name: taggers[layer] for layer in LAYERS if layer in taggers}
    upstream = {
        name: sorted(
            {taggers[layer].name for layer in (*required_layers(tagger), *tagger.adapts_to) if layer in taggers}
            - {name}
        )
        for name, tagger in by_name.items()
    }
    try:
        return [by_name[name] for name in TopologicalSorter(upstream).static_order()]
    except CycleError as error:
        raise VersestoreError(f"These taggers each require the other: {', '.join(error.args[1][1:])}.") from None


def _identity(step: Step) -> dict[str, str]:
    values = {
        "tagger": step.tagger.name,
        "version": step.tagger.version,
        "lang": step.context.lang,
        "model": step.tagger.model(step.context),
        "rules": find_language(step.context.lang).identity(),
        "settings": json.dumps(step.context.settings, sort_keys=True),
    }
    return {column: str(value) for column, value in values.items()}


def _verse_lines(lang: str) -> str:
    return f"(SELECT sum(line_count) FROM _poems WHERE lang = {quote_text(lang)} AND kind = 'verse')"


def _texts(lang: str) -> str:
    """SQL for a checksum of a language's poems, in whatever order."""
    return f"(SELECT sum(hash(text_hash, source_hash))::VARCHAR FROM _poems WHERE lang = {lang})"


def outdate_fits(store: Store) -> None:
    """Have the next `annotate` fit a tagger that learns again if any poem has changed, however few."""
    other = f"fitted_on IS DISTINCT FROM {_texts('_runs.lang')}"
    store.db.execute(f"UPDATE _runs SET outdated = {other} WHERE state IS NOT NULL")


def _runs(store: Store, lang: str, refit: bool) -> list[dict[str, Any]]:
    """A language's runs, the latest first. `worn` marks what a tagger that learns should now learn again."""
    fresh = f"outdated IS NOT true AND 2 * fitted_lines > coalesce({_verse_lines(lang)}, 0)"
    found = store.rows(f"""
        SELECT {{run_id: run_id, tagger: tagger, version: version, lang: lang, model: model, rules: rules,
                 settings: settings, state: state, worn: {refit} AND ({fresh}) IS NOT true}}
        FROM _runs WHERE lang = {quote_text(lang)} ORDER BY run_id DESC
    """)
    return [run for (run,) in found]


def _with_run(step: Step, runs: list[dict[str, Any]]) -> Step:
    identity = _identity(step)
    if not find_language(step.context.lang).package:  # what its plugin gave stays, where that is not installed
        del identity["rules"]
    for run in runs:
        if identity.items() <= run.items() and not (step.tagger.learns and run["worn"]):
            return replace(step, run_id=run["run_id"], context=replace(step.context, state=run["state"]))
    return step


def add_run(store: Store, step: Step, state: bytes | None) -> None:
    """Record a step's tagger, version, model, rules and settings, and what it learned."""
    values = {column: quote_text(value) for column, value in _identity(step).items()}
    values["reads"] = f"[{', '.join(map(quote_text, (*step.reads, *step.tagger.adapts_to)))}]"
    if state is not None:
        values |= {
            "state": f"unhex('{state.hex()}')",
            "fitted_on": _texts(quote_text(step.context.lang)),
            "fitted_lines": f"coalesce({_verse_lines(step.context.lang)}, 1)",
        }
    values["run_id"] = "max(run_id) + 1"
    store.db.execute(f"INSERT INTO _runs ({', '.join(values)}) SELECT {', '.join(values.values())} FROM _runs")
