"""Trains the weights of the tags, from a treebank or from as little as one correction."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from versestore.plugin import UPOS, WordTypes
from versestore_plugins.engines.hashing import Hashes, digest
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.morphology.features import WORD_FEATURES, Tokens, type_features
from versestore_plugins.engines.morphology.lemma_learning import learn_lemmas
from versestore_plugins.engines.morphology.model import MorphologyModel, doubtful
from versestore_plugins.engines.morphology.tags import TAG_IDS
from versestore_plugins.engines.morphology.weights import SCALE, WIDTH, Scores, TagWeights

_FEW_WORDS = 2_000
_CONTENT_WORDS = ["NOUN", "PROPN", "VERB", "ADJ", "X"]


@dataclass(frozen=True)
class Schedule:
    """How hard to fit."""

    epochs: int = 6
    rate: float = 0.15
    dropout: float = 0.25
    """The share of features hidden at each step, so that endings and context learn to do without the word."""
    min_count: int = 1
    """Rarer features are left out."""
    folds: int = 4
    caution: float = 0.1
    """The higher, the less a few examples move the features that many words share."""


def _fit(
    features: Hashes, start: Scores, labels: NDArray[np.intp], schedule: Schedule, word_rows: list[int]
) -> TagWeights:
    """Logistic regression by AdaGrad, of what to add to the scores in `start`. The rows `word_rows` name the word."""
    if not len(labels):
        return TagWeights.empty()
    encoded = pa.array(features.T.ravel()).dictionary_encode()
    keys, columns = encoded.dictionary.to_numpy(), encoded.indices.to_numpy().reshape(len(labels), -1)
    frequent = np.bincount(columns.ravel()) >= schedule.min_count
    weights = np.zeros((len(keys), WIDTH), np.float32)
    squares = np.full(len(keys), schedule.caution, np.float32)
    squares[columns[:, word_rows]] = 0.1
    random = np.random.default_rng(0)
    size = int(np.clip(len(labels) // 100, 8, 2048))
    for _ in range(schedule.epochs):
        for rows in np.array_split(random.permutation(len(labels)), -(-len(labels) // size)):
            batch = columns[rows].ravel()
            shown = frequent[batch] & (random.random(len(batch), np.float32) >= schedule.dropout)
            local = pa.array(batch).dictionary_encode()
            used = local.dictionary.to_numpy()
            pointers = np.arange(len(rows) + 1) * columns.shape[1]
            values = shown / np.float32(1 - schedule.dropout)
            matrix = sparse.csr_array((values, local.indices.to_numpy(), pointers), (len(rows), len(used)))
            current = weights.take(used, axis=0)
            scores = matrix @ current + start[rows] / np.float32(SCALE)
            errors = np.exp(scores - scores.max(axis=1, keepdims=True))
            errors /= errors.sum(axis=1, keepdims=True)
            errors[np.arange(len(rows)), labels[rows]] -= 1
            gradient = matrix.T @ errors
            squares[used] += np.einsum("ij,ij->i", gradient, gradient)
            weights[used] = current - gradient * (schedule.rate / np.sqrt(squares[used]))[:, None]
    return TagWeights.of(keys, np.rint(weights * SCALE))


def learn_tags(lines: pa.Table, base: MorphologyModel, schedule: Schedule) -> MorphologyModel:
    """The model after it has seen the lines' `upos`. A token without a tag serves only as context."""
    tokens = Tokens(lines, base.lang)
    tags = pc.list_flatten(lines["upos"])
    labels = np.asarray(pc.index_in(tags, pa.array(UPOS)).fill_null(TAG_IDS["PUNCT"])).astype(np.intp)
    labelled = (labels != TAG_IDS["PUNCT"]) & ~tokens.is_punctuation

    features = np.vstack([type_features(tokens.spellings, base.lang)[:, tokens.ids], tokens.context_features()])
    start = base.first.scores(features)
    first = _fit(features[:, labelled], start[labelled], labels[labelled], schedule, WORD_FEATURES)

    # The second pass has to learn from the mistakes that the first makes on text it has not seen.
    scores, fold_of = start.copy(), np.arange(len(labels)) // 200 % schedule.folds
    for fold in range(schedule.folds):
        rest = labelled & (fold_of != fold)
        held_out = _fit(features[:, rest], start[rest], labels[rest], schedule, WORD_FEATURES)
        scores[fold_of == fold] += held_out.scores(features[:, fold_of == fold])
    best, at = doubtful(tokens, scores)
    at = at[labelled[at]]
    features = tokens.tag_features(scores, best, at)
    gentle = replace(schedule, epochs=3, rate=schedule.rate / 2, dropout=0.1, min_count=2)
    second = _fit(features, scores[at] + base.second.scores(features), labels[at], gentle, [])
    return MorphologyModel(base.first + first, base.second + second, base.lemmatiser)


def retrained(base: MorphologyModel, examples: pa.Table) -> MorphologyModel:
    """The model after it has seen `upos` and `lemmas`, in which any token may lack a label."""
    forms, read = WordTypes(examples["forms"]), words.reader(base.lang)
    given = pc.list_flatten(examples["upos"]).combine_chunks()
    word_ids = np.array([digest(read(form).modern) for form in forms.types])[forms.ids]
    taught = np.asarray(given.is_valid())
    predicted = pc.list_flatten(base.tag(examples)["upos"]).combine_chunks() if len(base.first.keys) > 1 else given

    def with_tags(tags: pa.Array) -> pa.Table:
        return examples.set_column(examples.column_names.index("upos"), "upos", forms.per_token(tags))

    model = base
    if taught.any():
        # The model's own tags hold the other words in place. A corrected content word loses them, or they would
        # outvote the correction. A function word keeps them, since its tag turns on its context.
        doubted = np.isin(word_ids, word_ids[taught]) & np.asarray(pc.is_in(predicted, pa.array(_CONTENT_WORDS)))
        tags = pc.if_else(taught | doubted, given, predicted)
        schedule = Schedule(epochs=20, rate=0.3, caution=300) if taught.sum() < _FEW_WORDS else Schedule()
        model = learn_tags(with_tags(tags), base, schedule if predicted is not given else Schedule())
    tags = pc.coalesce(given, pc.list_flatten(model.tag(examples)["upos"]).combine_chunks())
    return MorphologyModel(model.first, model.second, learn_lemmas(with_tags(tags), base.lemmatiser))
