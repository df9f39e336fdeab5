"""Scores a run with no reviewer: against another run, the corpus's own annotation or a gold file."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.audit.agreement import finer_measures, finer_parts
from versestore.audit.errors import Mistake, commonest
from versestore.audit.gold import find_poems, gold_values, read_gold
from versestore.audit.raw import IN_USE, check_run, raw_lines, results, results_besides, run_names
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike
from versestore.store import Store, StoreLike, open_store, quote_text
from versestore.store.fields import WORD, WORD_IN_SQL, Field, fields_named, fields_of
from versestore.store.results import poems_where

TABLES = ("scores", "disagreements", "errors")
KINDS_LISTED = 20

log = logging.getLogger(__name__)


def audit_compare(
    store: StoreLike,
    against: PathLike | int = "corpus",
    layer: str | Sequence[str] = (),
    *,
    run: str | int | None = None,
    where: str | None = None,
    table: str = "scores",
) -> pa.Table:
    """Score a run's raw output, taking `against` to be right: a run's number, a tagger, "corpus" or a gold file.

    `run` defaults to the run in use or, where that is `against`, to the latest other one. `layer` defaults to all
    that both sides have. `table` is "scores", "disagreements" (each one) or "errors" (their commonest kinds).
    """
    if table not in TABLES:
        raise VersestoreError(f"There is no table {table!r}. Tables: {', '.join(TABLES)}.")
    with open_store(store) as opened:
        fields = fields_named(opened, layer) or list(fields_of(opened).values())
        poems = poems_where(opened, where)
        if run is not None:
            check_run(opened, fields, run)
        reference = _Reference(opened, against, fields, poems)
        found = []
        for field in fields:
            held = results(field, IN_USE if run is None else run)
            if run is None and reference.matches is None:
                held = results_besides(field, results(field, str(against)))
            with reference.values(field) as truths:
                if not run_names(opened, held, f"{poems} AND poem_id IN (SELECT poem_id FROM {truths})"):
                    continue
                pairs = opened.query(_pairs(field, _values(field, poems, held), truths))
            # A run may leave a column such as xpos out altogether, which is no disagreement.
            if len(pairs) and not (field.declared.optional and pairs["value"].unique().to_pylist() == [""]):
                with opened.registered(pairs=pairs):
                    taggers = ", ".join(run_names(opened, held, "poem_id IN (SELECT poem_id FROM pairs)"))
                    found.append(_tabulate(opened, field, table, {"taggers": taggers, "against": str(against)}))
        if not found:
            wanted = " or ".join(field.name for field in fields) if layer else "a layer"
            raise VersestoreError(
                f"No poem has {wanted} both from {against} and from another run. "
                "`versestore annotate --prefer taggers` adds runs beside a corpus's annotation."
            )
    return pa.concat_tables(found)


class _Reference:
    """The side that is taken to be right."""

    def __init__(self, store: Store, against: PathLike | int, fields: list[Field], poems: str) -> None:
        self.store, self.run, self.poems, self.matches = store, str(against), poems, None
        path = Path(self.run).expanduser()
        is_run = isinstance(against, str | int) and store.value(
            "SELECT count(*) FROM runs WHERE ? IN (tagger, run_id::VARCHAR, ?)", [self.run, IN_USE]
        )
        if is_run or not (path.exists() or path.suffix):
            check_run(store, fields, self.run)
            return
        if not path.exists():
            raise VersestoreError(f"There is no gold file at {path}.")
        gold = read_gold(path, store.value(f"SELECT mode(lang) FROM poems WHERE {poems}"), fields)
        gold = [poem for poem in gold if any(WORD.search(line["text"]) for line in poem.lines)]
        self.matches = find_poems(store, gold, poems)
        if not self.matches:
            raise VersestoreError(f"No text of {path} is in {store}. Ingest it with --text-only, and annotate it.")
        if len(self.matches) < len(gold):
            log.warning("%.0f%% of the texts of %s are in the store.", 100 * len(self.matches) // len(gold), path)

    @contextmanager
    def values(self, field: Field) -> Iterator[str]:
        """A query for the right values."""
        if self.matches is None:
            yield _values(field, self.poems, results(field, self.run))
            return
        with self.store.registered(gold=gold_values(self.matches, field)):
            yield "gold"


def _values(field: Field, poems: str, held: str) -> str:
    """A query for each line's `value`, written as `Values` writes it, or as a list that goes with `forms`."""
    column = f'"{field.column}"'
    text = (
        "CASE {0} WHEN true THEN 'yes' WHEN false THEN 'no' END" if field.declared.type == "boolean" else "{}::VARCHAR"
    )
    if field.declared.allows_none:
        text = f"coalesce({text}, '')"
    value = {
        "tokens": f"array_to_string({column}, ' ')",
        "group": f"""coalesce(array_to_string(list_sort(list_filter(
            list(line_no) FILTER ({column} IS NOT NULL) OVER (PARTITION BY poem_id, {column}),
            lambda other: other != line_no)), ' '), '')""",
    }.get(field.notation, f"[{text.format('item')} FOR item IN {column}]" if field.per_part else text.format(column))
    return f"(SELECT *, {value} AS value FROM {raw_lines(field, poems, held)} {field.first_lines})"


def _pairs(field: Field, values: str, truths: str) -> str:
    """A query for each item that has a right value: `value`, `truth` and whether they are the `same`."""
    both = f"{truths} t JOIN {values} v USING (poem_id, line_no) WHERE t.value IS NOT NULL"
    same = "lower(value) = lower(truth)" if field.declared.ignore_case else "value = truth"
    if not field.per_part:
        if field.notation == "digits":
            langs = [quote_text(code) for code, x in registry().items["language"].items() if x.counts_to_last_stress]
            same += f" OR (list_contains([{', '.join(langs)}], lang) AND rtrim(value, '0') = rtrim(truth, '0'))"
        elif field.notation == "tokens":  # a corpus may keep no punctuation
            words = r"regexp_extract_all(regexp_replace({}, '[^\pL\pN ]', '', 'g'), '\S+')"
            same = f"value = truth OR {words.format('value')} = {words.format('truth')}"
        return f"""
            SELECT poem_id, line_no, 0 AS token_no, NULL::VARCHAR AS word, true AS line_end, value, truth,
                   {same} AS same
            FROM (SELECT poem_id, line_no, coalesce(v.value, '') AS value, t.value AS truth FROM {both})
            JOIN (SELECT poem_id, lang FROM _poems) USING (poem_id)
        """
    # Where the tokens differ, a word is matched with the same occurrence of its form, and is wrong if there is none.
    aligned = """CASE WHEN t.forms = v.forms THEN v.value ELSE [
        list_where(v.value, [other = t.forms[n] FOR other IN v.forms])[len([1 FOR f IN t.forms[:n] IF f = t.forms[n]])]
        FOR n IN generate_series(1, len(t.forms))
    ] END"""
    return f"""
        SELECT poem_id, line_no, token_no, word, token_no = last AS line_end, coalesce(value, '') AS value, truth,
               ({same}) IS TRUE AS same
        FROM (
            SELECT poem_id, line_no, unnest(generate_series(1, len(t.forms))) AS token_no, unnest(t.forms) AS word,
                   unnest({aligned}) AS value, unnest(t.value) AS truth, last_word_no(t.forms) AS last
            FROM {both}
        ) WHERE truth IS NOT NULL AND regexp_matches(word, {WORD_IN_SQL})
    """


def _tabulate(store: Store, field: Field, table: str, about: dict[str, str]) -> pa.Table:
    if table == "scores":
        return pa.Table.from_pylist([score | about for score in _scores(store, field)])
    differing = store.query(f"""
        SELECT '{field.name}' AS layer, source_id, line_no, text, word, value, truth AS reference
        FROM pairs JOIN _lines USING (poem_id, line_no) JOIN _poems USING (poem_id)
        WHERE NOT same ORDER BY poem_id, line_no, token_no, truth
    """)
    if table == "disagreements":
        return differing
    with store.registered(differing=differing):
        alike = store.rows("""
            SELECT min((source_id, line_no, coalesce(word, text))), value, reference, count(*)
            FROM differing GROUP BY value, reference ORDER BY count(*) DESC, 1
        """)
    return commonest((Mistake(field, *example, *rest) for example, *rest in alike), KINDS_LISTED)


def _scores(store: Store, field: Field) -> Iterator[dict[str, Any]]:
    ((poems, *counts),) = store.rows("""
        SELECT count(DISTINCT poem_id), count_if(same), count(*), count_if(same AND line_end), count_if(line_end)
        FROM pairs
    """)
    right, total = Counter({field.name: counts[0]}), Counter({field.name: counts[1]})
    if field.declared.at_line_end:
        right[f"{field.name}_line_end"], total[f"{field.name}_line_end"] = counts[2:]
    if finer_measures(field):
        for value, truth, count in store.rows("SELECT if(same, truth, value), truth, count(*) FROM pairs GROUP BY ALL"):
            for measure, (part, whole) in finer_parts(field, value, truth).items():
                right[measure] += part * count
                total[measure] += whole * count
    for measure, compared in (+total).items():
        accuracy = right[measure] / compared
        yield {"layer": measure, "accuracy": accuracy, "compared": compared, "same": right[measure], "poems": poems}
