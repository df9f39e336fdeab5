"""What annotation errors cost: attribution accuracy before and after adding as many again."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

import numpy as np
import pyarrow as pa

from versestore.audit.noise import add_noise
from versestore.audit.report import audit_report
from versestore.plugin.layers import TOKENS
from versestore.runtime.errors import VersestoreError
from versestore.runtime.progress import progress
from versestore.store import Store, StoreLike, open_store, schema
from versestore.store.fields import Field, field_named, fields_of
from versestore.store.results import CORPUS_RUN, among, layers_of, read_lines
from versestore.stylometry.experiments.book import predict
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.pool import Pool, book_sampling, gather, separate_samples
from versestore.stylometry.features.families import Choice, parse_features
from versestore.stylometry.features.matrix import count_samples
from versestore.stylometry.features.samples import Samples, Sampling, stacked
from versestore.stylometry.features.weighting import Layout, tops_of

log = logging.getLogger(__name__)


def audit_cost(
    store: StoreLike,
    features: str = "versification",
    sampling: str | Sampling | None = None,
    draws: Draws | None = None,
    *,
    rates: Mapping[str, float] | None = None,
    repeats: int = 3,
) -> pa.Table:
    """Add random errors to a copy of each audited layer, then of all, and show how attribution accuracy moves.

    Accuracy is that of the book's protocol, on the same samples and draws throughout. Each layer's error rate is the
    audited one, unless `rates` gives it. `change` is the mean over `repeats`, and `lowest` and `highest` its range.
    """
    if repeats < 1:
        raise VersestoreError("The experiment needs at least one repeat.")
    with open_store(store) as opened, Store() as scratch:
        sampling = book_sampling(opened, sampling)
        choices = parse_features(opened, features, sampling.metre)
        samples = stacked([separate_samples(opened, sampling)])
        pool = gather(opened, [samples], choices, draws)
        chosen = _rates(opened, samples.table["lang"][0].as_py(), choices, rates or {})
        drawn = np.diff(pool.counts.matrix.indptr) > 0
        samples = replace(samples, lines=samples.lines.filter(drawn[samples.lines["sample_id"].to_numpy()]))
        trial = _Trial(opened, scratch, samples, choices, pool)
        baseline = trial.accuracy(pool)
        cases = {field.name: {field: rate} for field, rate in chosen.items()}
        if len(chosen) > 1:
            cases["all"] = chosen
        rows = [_row("none", 0.0, [baseline], baseline)]
        with progress("Adding errors", len(cases) * repeats) as advance:
            for name, case in cases.items():
                accuracies = []
                for repeat in range(repeats):
                    accuracies.append(trial.with_noise(case, repeat))
                    advance(1)
                rows.append(_row(name, None if name == "all" else next(iter(case.values())), accuracies, baseline))
    return pa.Table.from_pylist(rows)


def _row(layer: str, rate: float | None, accuracies: list[float], baseline: float) -> dict[str, object]:
    changes = [round(accuracy - baseline, 10) for accuracy in accuracies]
    summary = {"accuracy": fmean(accuracies), "change": fmean(changes), "lowest": min(changes), "highest": max(changes)}
    return {"layer": layer, "error_rate": rate, **summary}


def _rates(store: Store, lang: str, choices: Sequence[Choice], given: Mapping[str, float]) -> dict[Field, float]:
    """The error rate of each layer that the features read, from its largest audit in this language."""
    audited = [row for row in audit_report(store, by="lang").to_pylist() if row["lang"] == lang]
    audited.sort(key=lambda row: row["reviewed"])
    fields = fields_of(store)
    rates = {fields[row["layer"]]: 1 - row["accuracy"] for row in audited if row["layer"] in fields}
    for name, rate in given.items():
        if not 0 <= rate <= 1:
            raise VersestoreError(f"An error rate is a share from 0 to 1, such as 0.1, not {rate}.")
        rates[field_named(store, name)] = rate
    # Other tokens would need tagging afresh, and the audits of the later layers count what wrong ones lead to.
    read = {layer for choice in choices for layer in choice.family.layers or layers_of(store)} - {TOKENS}
    if unread := [field.name for field in rates if field.layer.name not in read]:
        log.info("No errors are added to: %s.", ", ".join(unread))
    if len(unread) == len(rates):
        raise VersestoreError(
            f"No audit in {lang} gives an error rate for a layer that these features read: {', '.join(sorted(read))}. "
            "Import one, or give a rate, as in --rate stress=0.1."
        )
    return {field: rates[field] for field in fields.values() if field in rates and field.name not in unread}


class _Trial:
    """The drawn samples' poems, copied to a scratch store in which layers can be spoilt."""

    def __init__(self, store: Store, scratch: Store, samples: Samples, choices: Sequence[Choice], pool: Pool) -> None:
        self.scratch, self.samples, self.choices, self.pool = scratch, samples, choices, pool
        poem_ids = np.unique(samples.lines["poem_id"].to_numpy())
        self.layers = layers_of(store)
        schema.declare(scratch.db, self.layers.values())
        self.lines = read_lines(store, poem_ids, list(self.layers))
        for table in ("_poems", "_lines", "_results"):
            rows = store.query(f"FROM {table} WHERE {among(poem_ids)} {'AND active' if table == '_results' else ''}")
            scratch.append(table, rows)
        scratch.db.execute(f"UPDATE _results SET run_id = {CORPUS_RUN}, chosen = true")
        for layer in self.layers:
            self._put(layer, self.lines)

    def _put(self, layer: str, lines: pa.Table) -> None:
        table = self.layers[layer].table
        with self.scratch.registered(copied=lines.select(["poem_id", "line_no", *self.layers[layer].columns])):
            self.scratch.db.execute(f"CREATE OR REPLACE TABLE {table} AS SELECT {CORPUS_RUN} AS run_id, * FROM copied")

    def accuracy(self, pool: Pool) -> float:
        return float((predict(pool, [tops_of(self.choices)], 1, None)[:, 0] == pool.draws.labels).mean())

    def with_noise(self, rates: Mapping[Field, float], repeat: int) -> float:
        spoilt, layers = self.lines, {field.layer.name for field in rates}
        for field, rate in rates.items():
            lines = spoilt.select(
                ["poem_id", "line_no", "stanza_no", field.column, *(["forms"] * field.layer.per_token)]
            ).to_pylist()
            add_noise(field, lines, rate, Random(f"{self.pool.draws.seed} {field.name} {repeat}"))
            column = pa.array([line[field.column] for line in lines], spoilt[field.column].type)
            spoilt = spoilt.set_column(spoilt.column_names.index(field.column), field.column, column)
        for layer in layers:
            self._put(layer, spoilt)
        counts = count_samples(self.scratch, self.samples, self.choices)
        for layer in layers:
            self._put(layer, self.lines)
        return self.accuracy(replace(self.pool, counts=counts, layout=Layout.of(counts.features)))
