"""Adapts a model to a user's labels, which may be as few as one correction."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import WordTypes
from versestore_plugins.engines.hashing import digest
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.morphology.learning import Schedule, learn_tags
from versestore_plugins.engines.morphology.lemma_learning import learn_lemmas
from versestore_plugins.engines.morphology.model import MorphologyModel

_FEW_WORDS = 2_000
_CONTENT_WORDS = ["NOUN", "PROPN", "VERB", "ADJ", "X"]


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
