"""Tests whether something other than style would tell the candidates apart."""

from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution.corpus import Corpus
from versestore.stylometry.features.arrays import Integers, add_up, rows_by
from versestore.stylometry.features.selection import line_keys, listed
from versestore.stylometry.folds import Trial

# For each confound, a query for the labels that each line has.
_LABELS = {
    "metre": "SELECT poem_id, line_no, metre AS label FROM layer_metre",
    "corpus": "SELECT poem_id, line_no, corpus AS label FROM _lines JOIN _poems USING (poem_id)",
    # What a printer or editor decides: the shapes of marks, and whether a line opens with a capital.
    "edition": r"""
        SELECT poem_id, line_no, unnest(list_append(
            regexp_extract_all(text, '[\p{Pi}\p{Pf}"''„‚`´ʼ–—―…/ſ\p{Cf}]|--+|\.\.\.'),
            if(regexp_matches(text, '^[^\pL]*\p{Ll}'), 'small', 'capital')
        )) AS label FROM _lines
    """,
}
_MEANINGS = {
    "metre": "Metre alone",
    "corpus": "The corpus alone",
    "edition": "The edition alone (styles of apostrophe, quotation mark and dash, and capitals at line starts)",
}
_ADVICE = {
    "metre": "A fairer test keeps to one metre, with `evaluate --metre`.",
    "corpus": "The model may have learned the habits of the sources, and not of the poets.",
    "edition": "These scores may be flattered. Across editions, the default model discounts what the editors decided.",
}
# A confound separates the candidates if it gets this far from chance towards no errors.
SEPARATING = 0.5
SINGLED_OUT = 0.9


def confounds(store: Store, corpus: Corpus, tests: list[tuple[Trial, list[Integers]]]) -> list[dict[str, Any]]:
    """How well naive Bayes on each confound does, on the passages that the model was tested on."""
    lines, rows = corpus.lines, []
    truth = lines.author[[span[0] for _, spans in tests for span in spans]]
    tested = np.unique(truth)
    chance = 1 / lines.authors
    for name, query in _LABELS.items():
        labels = _label_counts(store, corpus, query)
        if labels.shape[1] < 2:
            rows.append({"confound": name, "accuracy": chance, "separates": False, "singles_out": [], "note": None})
            continue
        guesses = []
        for trial, spans in tests:
            own = [rows[~trial.hidden[rows]] for rows in rows_by(lines.author)]
            rates = add_up(labels, own).toarray()
            rates = rates / np.maximum(rates.sum(axis=1, keepdims=True), 1) + 0.002
            guesses.append((add_up(labels, spans) @ np.log(rates / rates.sum(axis=1, keepdims=True)).T).argmax(axis=1))
        guess = np.concatenate(guesses)
        recalls = np.array([(guess[truth == author] == author).mean() for author in tested])
        claimed = np.maximum(np.bincount(guess, minlength=lines.authors)[tested], 1)
        precisions = recalls * np.bincount(truth)[tested] / claimed
        singled = [corpus.authors[author] for author in tested[np.minimum(recalls, precisions) >= SINGLED_OUT]]
        accuracy = float(recalls.mean())
        separates = len(tested) > 1 and accuracy - chance >= SEPARATING * (1 - chance)
        note = None
        if separates:
            note = f"{_MEANINGS[name]} separates the candidates: it gets {accuracy:.0%} right, where chance gets "
            note += f"{chance:.0%}. {_ADVICE[name]}"
        elif singled and len(tested) > 1:
            note = f"{_MEANINGS[name]} sets these apart from the other candidates: {listed(singled)}. {_ADVICE[name]}"
        rows.append(
            {"confound": name, "accuracy": accuracy, "separates": separates, "singles_out": singled, "note": note}
        )
    return rows


def _label_counts(store: Store, corpus: Corpus, query: str) -> sparse.csr_array:
    poems = among(poem.poem_id for poem in corpus.poems)
    found = store.query(f"FROM ({query}) WHERE {poems} AND label IS NOT NULL")
    keys, wanted = line_keys(found), line_keys(corpus.texts.lines)
    used = np.isin(keys, wanted)
    names = found["label"].filter(used).unique().sort()
    order = np.argsort(wanted)
    places = (
        order[np.searchsorted(wanted, keys[used], sorter=order)],
        pc.index_in(found["label"].filter(used), names).to_numpy(),
    )
    return sparse.csr_array((np.ones(used.sum()), places), (len(wanted), len(names)))
