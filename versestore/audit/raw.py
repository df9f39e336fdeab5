"""Reads what an audit judges: a run's output, with no correction on it."""

from collections.abc import Iterable

from versestore.plugin.layers import SYLLABLES, TOKENS
from versestore.runtime.errors import VersestoreError
from versestore.store import Store, quote_text
from versestore.store.fields import Field, Values, by_poem
from versestore.store.results import CORPUS_RUN, EDITED_RUN, among
from versestore.store.runs import read_uncorrected

IN_USE = "current"


def results(field: Field, run: str | int = IN_USE) -> str:
    """A query for the `poem_id` and `run_id` of each poem that has this field in a run.

    `run` is a run's number or a tagger's name, which stands for its latest run of each poem.
    """
    named = quote_text(str(run))
    chosen = "chosen" if run == IN_USE else f"{named} IN (tagger, run_id::VARCHAR)"
    return f"(SELECT poem_id, max(run_id) AS run_id FROM {_held(field)} WHERE {chosen} GROUP BY poem_id)"


def results_besides(field: Field, others: str) -> str:
    """The same for any run but those of the query `others`: the one in use if possible, else the latest."""
    return f"""(
        SELECT poem_id, arg_max(run_id, (chosen, run_id)) AS run_id
        FROM {_held(field)} ANTI JOIN {others} USING (poem_id, run_id) GROUP BY poem_id
    )"""


def _held(field: Field) -> str:
    return f"(FROM _results JOIN _runs USING (run_id) WHERE layer = '{field.layer.name}' AND run_id != {EDITED_RUN})"


def check_run(store: Store, fields: Iterable[Field], run: str | int) -> None:
    """Refuse a run that has none of these fields."""
    fields = list(fields)
    if fields and not any(run_names(store, results(field, run)) for field in fields):
        known = sorted({name for field in fields for name in run_names(store, _held(field))})
        wanted = " or ".join(field.name for field in fields) if len(fields) <= 3 else "annotation to compare"
        raise VersestoreError(
            f"No run or tagger {str(run)!r} has {wanted} in {store}. Those that do: {', '.join(known) or 'none'}."
        )


def run_names(store: Store, held: str, poems: str = "true") -> list[str]:
    """The names of the runs that a query for results gives to the poems that meet a condition."""
    found = store.rows(f"""
        SELECT tagger || ' (run ' || run_id || ')' FROM _runs
        WHERE run_id IN (SELECT run_id FROM {held} WHERE {poems}) ORDER BY run_id
    """)
    return [name for (name,) in found]


def raw_lines(field: Field, poems: str, held: str | None = None) -> str:
    """A query for the lines of the poems that meet a condition, with the field's raw column and the forms it counts.

    `held` is a query for results, by default those in use. The `forms` of syllables are their letters.
    """
    held = held or results(field)
    offsets = "syllable_starts, syllable_ends"
    lines = f"""
        SELECT poem_id, line_no, stanza_no, text, "{field.column}" {f", {offsets}" * (field.layer.name == SYLLABLES)}
        FROM (FROM _lines WHERE {poems})
        JOIN (FROM {field.layer.table} SEMI JOIN {held} USING (poem_id, run_id) WHERE {poems}) USING (poem_id, line_no)
    """
    if not field.per_part:
        return f"({lines})"
    if field.layer.unit == "syllable":
        if field.layer.name != SYLLABLES:
            placed = f"SELECT poem_id, line_no, {offsets} FROM layer_{SYLLABLES} WHERE {poems}"
            lines = f"FROM ({lines}) JOIN ({placed}) USING (poem_id, line_no)"
        column = f'"{field.column}"'
        return f"""(
            SELECT * REPLACE (if(len({column}) = len(syllable_starts), {column}, NULL) AS {column}),
                   [text[span[1] + 1:span[2]] FOR span IN list_zip({offsets})] AS forms
            FROM ({lines})
        )"""
    # A corpus's values count its own tokens, and a tagger's count those in use.
    counted = f"""
        SELECT poem_id, CASE WHEN r.run_id = {CORPUS_RUN} THEN r.run_id ELSE t.run_id END AS run_id
        FROM {held} r JOIN (FROM _results WHERE layer = '{TOKENS}' AND active) t USING (poem_id)
    """
    return f"""(
        FROM ({lines}) JOIN (
            SELECT poem_id, line_no, forms FROM _layer_{TOKENS}
            SEMI JOIN ({counted}) USING (poem_id, run_id) WHERE {poems}
        ) USING (poem_id, line_no)
    )"""


def raw_values(store: Store, field: Field, poem_ids: Iterable[int], run: str | int = IN_USE) -> dict[int, Values]:
    """A run's values for those of these poems that it holds."""
    held, poems = results(field, run), among(poem_ids)
    if run == IN_USE:
        found = [poem_id for (poem_id,) in store.rows(f"SELECT poem_id FROM {held} WHERE {poems}")]
        lines = read_uncorrected(store, found, field.layer.name)
    else:
        lines = store.query(f"FROM {raw_lines(field, poems, held)} ORDER BY poem_id, line_no").to_pylist()
    return {poem_id: Values(field, poem) for poem_id, poem in by_poem(lines).items()}
