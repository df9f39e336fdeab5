"""Rebuilds the linear tagger's models.

    python training/morphology/build.py DATA SPACY_MODELS [--lang de] [--cache FOLDER] [--hold-out]

DATA holds corpora/, treebanks/ and gold/. The gold sets are read only to keep their text out of the training.
"""

import argparse
import gc
from collections.abc import Callable
from pathlib import Path

import conventions
import czech
import numpy as np
import pyarrow as pa
import teacher
import texts
from pyarrow import feather

from versestore.annotation.retraining.conllu import read_conllu
from versestore.annotation.retraining.examples import accuracy, joined
from versestore_plugins.engines.morphology.learning import Schedule, learn_tags
from versestore_plugins.engines.morphology.lemma_learning import learn_lemmas
from versestore_plugins.engines.morphology.lemmas import Lemmatiser
from versestore_plugins.engines.morphology.linear import MODELS
from versestore_plugins.engines.morphology.model import Model

# Where treebanks disagree, the first list's conventions are followed.
TREEBANKS = {
    "cs": (["cs_cac-ud-dev", "cs_cac-ud-test", "cs_pud-ud-test"], []),
    "de": (["de_gsd-ud-dev"], ["de_pud-ud-test"]),
    "es": (["es_gsd-ud-dev"], ["es_pud-ud-test"]),
    "en": (["en_ewt-ud-dev", "en_ewt-ud-train"], []),
}
VERSE_LINES = {"de": 150_000, "es": 70_000, "en": 50_000}
MOST_TAGGED_LINES = 200_000
REHEARSED_LINES = 10_000
"""Verse that stays among the treebanks in the last stage, so that what it taught is not unlearnt."""
COMPARED_SENTENCES = 2_000
LEAST_WEIGHT = 3


def treebank(data: Path, name: str, lang: str, gold: texts.Gold) -> pa.Table:
    sentences = read_conllu(data / "treebanks" / f"{name}.conllu")
    allowed = [not gold.overlaps(" ".join(forms)) for forms in sentences["forms"].to_pylist()]
    return conventions.cleaned(sentences.filter(allowed), lang)


def split(lines: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Nine poems in ten to learn from, and the tenth to test on."""
    held_out = lines["poem_id"].to_numpy() % 10 == 9
    return lines.filter(~held_out), lines.filter(held_out)


def shuffled(lines: pa.Table) -> pa.Table:
    poem_ids = lines["poem_id"].to_numpy()
    return lines.take(np.argsort(np.random.default_rng(0).permutation(poem_ids.max() + 1)[poem_ids], kind="stable"))


def build(lang: str, options: argparse.Namespace, gold: texts.Gold) -> Model:
    def cached(name: str, make: Callable[[], pa.Table]) -> pa.Table:
        if options.cache is None:
            return make()
        if not (path := options.cache / f"{name}-{lang}.arrow").exists():
            feather.write_feather(make(), path)
        return feather.read_table(path)

    def spacy_on_verse() -> pa.Table:
        poems = texts.sample(options.data, lang, gold, VERSE_LINES[lang])
        return teacher.label(teacher.tokenised(poems, lang), lang, options.spacy_models)

    leading, others = ([treebank(options.data, name, lang, gold) for name in names] for names in TREEBANKS[lang])
    prose, held_out = split(joined(leading)) if options.hold_out else (joined(leading), None)
    if lang == "cs":
        verse, compared = cached("verse", lambda: czech.labelled(texts.czech_poems(options.data, gold))), None
    else:
        verse, start = cached("verse", spacy_on_verse), prose[:COMPARED_SENTENCES].select(["poem_id", "forms"])
        compared = teacher.label(start, lang, options.spacy_models)
    verse = shuffled(conventions.harmonised(verse, lang, prose, compared))
    if lang == "de":
        others = [conventions.with_adjectives(other, verse) for other in others]
    else:
        others = [conventions.harmonised(other, lang, prose, compared) for other in others]
    prose = joined([prose, *others])

    model = Model.untrained(lang)
    model = learn_tags(verse[:MOST_TAGGED_LINES], model, Schedule(epochs=3, rate=0.2, min_count=2, folds=2))
    model = learn_tags(joined([prose, verse[:REHEARSED_LINES]]), model, Schedule(epochs=5))
    lemmatiser = learn_lemmas(joined([prose, verse]), Lemmatiser(lang))
    model = Model(model.first.pruned(LEAST_WEIGHT), model.second.pruned(LEAST_WEIGHT - 1), lemmatiser)
    if held_out:
        print(lang, accuracy(held_out, model.tag(held_out)))
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("spacy_models", type=Path, help="folder that holds " + ", ".join(teacher.PIPELINES.values()))
    parser.add_argument("--lang", action="append", choices=TREEBANKS)
    parser.add_argument("--cache", type=Path, help="folder that keeps the labelled verse between runs")
    parser.add_argument("--hold-out", action="store_true", help="score on a part of the treebanks, and write nothing")
    options = parser.parse_args()
    gc.disable()  # Millions of small objects, none in a cycle.
    gold = texts.Gold(options.data)
    for lang in options.lang or TREEBANKS:
        content = build(lang, options, gold).to_bytes()
        print(f"{lang}: {len(content) / 1e6:.1f} MB", flush=True)
        if not options.hold_out:
            (MODELS / f"{lang}.npz").write_bytes(content)


if __name__ == "__main__":
    main()
