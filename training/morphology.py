"""Rebuild a model of the `linear` tagger.

It learns from verse first, labelled by its corpus, a spaCy pipeline or the model itself, and then from the treebanks.
Text that shares five words in a row with a gold set is left out.
"""

import argparse
import gc
import re
from functools import cache
from pathlib import Path

import conventions
import numpy as np
import pyarrow as pa
import teacher
from bare_text import gold_texts, parser, read_lines, recipe, save, tokenised

import versestore
from versestore.annotation.retraining.examples import accuracy, joined, read_conllu
from versestore.plugin import WordTypes
from versestore_plugins.engines.dictionary import analyser
from versestore_plugins.engines.morphology.features import Tokens
from versestore_plugins.engines.morphology.learning import Schedule, learn_tags
from versestore_plugins.engines.morphology.lemma_learning import learn_lemmas
from versestore_plugins.engines.morphology.lemmas import Lemmatiser
from versestore_plugins.engines.morphology.model import MorphologyModel
from versestore_plugins.engines.morphology.vocabulary import TITLE

MOST_TAGGED_LINES = 200_000
REHEARSED_LINES = 10_000
"""Verse that stays among the treebanks in the last stage, so that what it taught is not unlearnt."""
COMPARED_SENTENCES = 2_000
LEAST_WEIGHT = 3
PASSAGE = 5


def passages(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W\d_]+", text.lower())
    return {tuple(words[start : start + PASSAGE]) for start in range(max(1, len(words) - PASSAGE + 1))}


def without(lines: pa.Table, gold: set[tuple[str, ...]]) -> pa.Table:
    poem_ids = lines["poem_id"].to_numpy()
    shared = [not gold.isdisjoint(passages(" ".join(forms))) for forms in lines["forms"].to_pylist()]
    return lines.filter(~np.isin(poem_ids, poem_ids[shared]))


def corpus_verse(options: argparse.Namespace) -> pa.Table:
    """The store's own labels. Every fourth poem runs on as one line, as verse does when quoted in prose."""
    lists = ", ".join(
        f"list({name} ORDER BY line_no, token_no) AS {name}s" for name in ("form", "upos", "xpos", "lemma")
    )
    query = f"""SELECT poem_id, {lists} FROM tokens JOIN poems USING (poem_id) WHERE lang = $1
        GROUP BY poem_id, line_no * sign(poem_id % 4) ORDER BY hash(poem_id), min(line_no)"""
    return relabelled(versestore.sql(options.store, query, [options.lang]), options.lang)


def relabelled(lines: pa.Table, lang: str) -> pa.Table:
    """By the language's `corpus_labels`, from a poem's number and the lists of forms, tags, own tags and lemmata."""
    rule = cache(recipe(lang).corpus_labels)
    tokens = zip(*(conventions.flat(lines, name) for name in lines.column_names[1:]), strict=True)
    labels = zip(*(rule(*token) if all(token) else (None, None) for token in tokens), strict=True)
    columns = [WordTypes(lines["forms"]).per_token(pa.array(values, pa.string())) for values in labels]
    return pa.table([lines["poem_id"], lines["forms"], *columns], ["poem_id", "forms", "upos", "lemmas"])


def as_printed(treebank: pa.Table) -> pa.Table:
    """A treebank that keeps capitals for names would make a name of each first word, so half its sentences get one."""
    sentences = treebank["forms"].to_pylist()
    if sum(forms[0].islower() for forms in sentences) < len(sentences) / 2:
        return treebank
    for forms in sentences[::2]:
        forms[0] = forms[0].capitalize()
    return treebank.set_column(1, "forms", pa.array(sentences, treebank["forms"].type))


def with_names(lines: pa.Table, labels: pa.Table, lang: str) -> pa.ListArray:
    """The tags, with PROPN for a noun or verb that has a capital inside a sentence and is a name to the analyser."""
    tokens, tags, known = Tokens(lines, lang), conventions.flat(labels, "upos"), analyser(lang)
    forms = conventions.flat(lines, "forms")
    for at in np.flatnonzero(tokens.shapes == TITLE) if known else ():
        if tags[at] in ("NOUN", "VERB") and "PROPN" in known.lemmas(forms[at].lower()):
            tags[at] = "PROPN"
    return tokens.forms.per_token(pa.array(tags, pa.string()))


def learn(verse: pa.Table, prose: pa.Table, lang: str, rehearsed: int = REHEARSED_LINES) -> MorphologyModel:
    model = MorphologyModel.untrained(lang)
    if len(verse):
        model = learn_tags(verse[:MOST_TAGGED_LINES], model, Schedule(epochs=3, rate=0.2, min_count=2, folds=2))
    model = learn_tags(joined([prose, verse[:rehearsed]]), model, Schedule(epochs=5))
    lemmatiser = learn_lemmas(joined([prose, verse]), Lemmatiser(lang))
    return MorphologyModel(model.first.pruned(LEAST_WEIGHT), model.second.pruned(LEAST_WEIGHT - 1), lemmatiser)


def build(options: argparse.Namespace) -> MorphologyModel:
    lang, training = options.lang, recipe(options.lang)
    gold = set().union(*map(passages, gold_texts(options.exclude))) - {()}

    def treebank(name: str) -> pa.Table:
        lines = without(read_conllu(options.treebanks / f"{name}.conllu"), gold)
        if not training.annotated:
            lines = relabelled(lines.add_column(3, "xposs", lines["upos"]), lang)
        return conventions.cleaned(as_printed(lines), lang)

    prose, compared = joined(list(map(treebank, training.treebanks))), None
    unseen = (prose["poem_id"].to_numpy() % 10 == 9) & options.hold_out
    prose, held_out = prose.filter(~unseen), prose.filter(unseen)
    if training.annotated:
        verse = conventions.harmonised(without(corpus_verse(options), gold), lang, prose)
    elif options.teacher:
        verse = tokenised(read_lines(lang, options.store, options.exclude).slice(0, training.teacher_lines), lang)
        compared = teacher.label(prose[:COMPARED_SENTENCES].select(["poem_id", "forms"]), lang, options.teacher)
        verse = conventions.harmonised(
            teacher.label(without(verse, gold), lang, options.teacher), lang, prose, compared
        )
    else:
        verse = prose[:0]
    leading, further = prose, map(treebank, training.further_treebanks)
    prose = joined([prose, *(conventions.brought_into_line(other, lang, verse, prose, compared) for other in further)])

    model = learn(verse, prose, lang)
    if options.self_teach:
        lines = read_lines(lang, options.store, options.exclude).slice(0, training.teacher_lines)
        bare = without(tokenised(lines, lang), gold).select(["poem_id", "forms"])
        for _ in range(options.self_teach):
            # The labels should follow the leading treebanks, and the next model need not hold on to them.
            labels = learn_tags(leading, model, Schedule(epochs=3)).tag(bare)
            verse = bare.append_column("upos", with_names(bare, labels, lang)).append_column("lemmas", labels["lemmas"])
            model = learn(conventions.harmonised(verse, lang, prose), prose, lang, rehearsed=0)
    if len(held_out):
        print(accuracy(held_out, model.tag(held_out)))
    return model


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--treebanks", type=Path, required=True, help="the folder of the CoNLL-U files")
    arguments.add_argument("--teacher", type=Path, help="the folder of a spaCy pipeline")
    arguments.add_argument("--self-teach", type=int, default=0, metavar="ROUNDS", help="learn from its own labels")
    arguments.add_argument("--hold-out", action="store_true", help="score on a tenth of the treebanks; write nothing")
    options = arguments.parse_args()
    gc.disable()  # Millions of small objects, none in a cycle.
    model = build(options)
    if not options.hold_out:
        save(options, "morphology", model.to_bytes())


if __name__ == "__main__":
    main()
