"""Keeps the layers' declarations in a store, and makes their tables and views from them."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

import duckdb
import msgspec

from versestore.plugin.layers import SYLLABLES, TOKENS, Layer
from versestore.runtime.errors import VersestoreError
from versestore.store.completing import complete
from versestore.store.quoting import quote_text

# Tokens nearly always are their line without its spaces. Only where they leave out a mark is each searched for.
_CHAR_END = """CASE WHEN _whole THEN _places[list_sum(_lengths[:token_no])::INTEGER] ELSE nullif(length(
    regexp_extract(text, array_to_string(['.*?' || regexp_escape(form) FOR form IN forms[:token_no]], ''))
), 0) END::INTEGER"""
_SPELLING = """replace(text, ' ', '') = replace(array_to_string(forms, ''), ' ', '') AS _whole,
    [place FOR letter, place IN string_split(text, '') IF letter != ' '] AS _places,
    [length(replace(form, ' ', '')) FOR form IN forms] AS _lengths"""
_VIEWS = {"token": "tokens", "syllable": "syllables", "line": "lines", "stanza": "stanzas"}

log = logging.getLogger(__name__)


def stored_layers(db: duckdb.DuckDBPyConnection) -> dict[str, Layer]:
    """The layers that a store has, each after those that it is made from."""
    rows = db.execute("SELECT declaration FROM _layers ORDER BY position").fetchall()
    return {layer.name: layer for layer in (_decoded(text) for (text,) in rows)}


@lru_cache
def _decoded(declaration: str) -> Layer:
    try:
        return msgspec.json.decode(declaration, type=Layer)
    except (msgspec.DecodeError, TypeError, VersestoreError) as error:
        raise VersestoreError(f"The store has a faulty declaration of a layer. {error}") from None


def keep(db: duckdb.DuckDBPyConnection, layers: Iterable[Layer]) -> list[Layer]:
    """Add or update these layers' declarations and tables, and return all that the store then has."""
    stored, kept = stored_layers(db), {layer.name: layer for layer in layers}
    if TOKENS not in stored | kept:
        raise VersestoreError("The plugins that come with versestore are missing or broken. Install versestore again.")
    absent = [layer for name, layer in stored.items() if name not in kept]
    for layer in list(kept.values()):
        if clashes := [(other.name, name) for other in absent if (name := layer.clash(other))]:
            log.warning("Leaving out the layer %s: the store's layer %s has %s already.", layer.name, *clashes[0])
            del kept[layer.name]
            absent += [stored[layer.name]] if layer.name in stored else []
            continue
        if (old := stored.get(layer.name)) and old.declaration != layer.declaration:
            _redeclare(db, old, layer)
        db.execute(f"CREATE TABLE IF NOT EXISTS {layer.table} (run_id INTEGER, poem_id INTEGER, line_no INTEGER)")
        for name, kind in layer.sql_types.items():
            db.execute(f'ALTER TABLE {layer.table} ADD COLUMN IF NOT EXISTS "{name}" {kind}')
        if {*layer.derived} - {*(old.columns if old else ())}:
            complete(db, layer)
    everything = [*kept.values(), *absent]
    rows = ", ".join(f"({position}, {quote_text(layer.declaration)})" for position, layer in enumerate(everything))
    db.execute(f"DELETE FROM _layers; INSERT INTO _layers VALUES {rows}")
    return everything


def _redeclare(db: duckdb.DuckDBPyConnection, old: Layer, new: Layer) -> None:
    """A table keeps the columns that its layer drops, and corrections and audits wait for theirs to come back."""
    held = {name: kind for name, kind, *_ in db.execute(f"DESCRIBE {old.table}").fetchall()}
    if old.unit != new.unit or any(held.get(name, kind) != kind for name, kind in new.sql_types.items()):
        _retire(db, old)
    elif new.columns.keys() - old.columns.keys() - {*new.derived}:
        db.execute(f"UPDATE _results SET stale = true WHERE layer = '{new.name}' AND run_id > 1")
    was, now = _field_names(old), _field_names(new)
    renamed = [(name, meaning) for meaning, name in was.items() if now.get(meaning) != name]
    renamed += [(meaning, name) for meaning, name in now.items() if was.get(meaning) != name]
    for (before, after), table in product(renamed, ("_corrections", "_audits")):
        db.execute(f"UPDATE {table} SET field = '{after}' WHERE field = '{before}'")


def _field_names(layer: Layer) -> dict[str, str]:
    """What commands call each column, under a name that no other unit or type could share."""
    return {
        f"{layer.name}.{name} ({column.type} for each {layer.unit})": layer.name if name == layer.first else name
        for name, column in layer.columns.items()
    }


def _retire(db: duckdb.DuckDBPyConnection, layer: Layer) -> None:
    """Set aside values that a new declaration cannot hold, so that nothing is lost and the layer is made anew."""
    ((number,),) = db.execute("SELECT count(*) + 1 FROM duckdb_tables() WHERE table_name ^@ '_retired'").fetchall()
    table = f"_retired{number}_{layer.name}"
    db.execute(f"""
        CREATE TABLE {table} AS FROM {layer.table};
        DROP VIEW IF EXISTS poem_{layer.name};
        DROP TABLE {layer.table};
        DELETE FROM _results WHERE layer = '{layer.name}';
        UPDATE _meta SET revision = revision + 1
    """)
    log.warning(
        "The layer %s has a new unit or new types, so it starts afresh. The table %s keeps its old values, and "
        "corrections that no longer fit are kept as orphans.",
        layer.name,
        table,
    )


def views(layers: list[Layer]) -> Iterator[str]:
    """The statements that make each layer's views, and those on which the view of each unit is built."""
    for layer in layers:
        yield f"""
            CREATE OR REPLACE VIEW layer_{layer.name} AS
            SELECT poem_id, line_no, {", ".join(f'"{name}"' for name in layer.columns)} FROM {layer.table}
            SEMI JOIN (FROM _results WHERE active AND layer = '{layer.name}') USING (poem_id, run_id)
        """
        if layer.unit == "poem":
            first_lines = "(SELECT poem_id, 1 AS line_no FROM _poems)"
            yield _view(f"poem_{layer.name}", "poem_id", first_lines, [layer])
    of_parts = sorted(name for layer in layers if layer.unit in ("token", "syllable") for name in layer.names)
    yield f"CREATE OR REPLACE VIEW _token_fields AS SELECT unnest({of_parts}) AS field"
    of = {unit: [layer for layer in layers if _view_of(layer) == view] for unit, view in _VIEWS.items()}
    yield _view("_line_values", "_lines.*", "_lines", of["line"])
    first_lines = "(SELECT poem_id, stanza_no, min(line_no) AS line_no FROM _lines GROUP BY poem_id, stanza_no)"
    yield _view("_stanza_values", "poem_id, stanza_no", first_lines, of["stanza"])
    yield f"""
        CREATE OR REPLACE VIEW _token_values AS
        SELECT poem_id, line_no, token_no::INTEGER AS token_no, forms[token_no] AS form,
               {_CHAR_END} AS char_end {_shown(of["token"], "[token_no]")}
        FROM (
            SELECT *, unnest(generate_series(1, len(forms))) AS token_no
            FROM (
                SELECT poem_id, line_no, forms, text, {_SPELLING}
                FROM layer_tokens JOIN _lines USING (poem_id, line_no)
            ) {_joins(of["token"])}
        )
    """
    yield _syllable_view([layer for layer in layers if layer.of_syllables and layer.name != SYLLABLES])


def _syllable_view(layers: list[Layer]) -> str:
    """A value that was made for another number of syllables says nothing of any one of them."""
    shown = "".join(
        f""", CASE WHEN length("{name}") = _count THEN "{name}"[syllable_no] {"= '1'" * (layer.unit == "line")} END
              AS "{column.shown_as or name}" """
        for layer in layers
        for name, column in layer.of_syllables.items()
    )
    return f"""
        CREATE OR REPLACE VIEW _syllable_values AS
        SELECT poem_id, line_no, syllable_no::INTEGER AS syllable_no, syllable_tokens[syllable_no] AS token_no,
               forms[syllable_tokens[syllable_no]] AS word, nuclei[syllable_no] AS nucleus, codas[syllable_no] AS coda,
               syllable_starts[syllable_no] AS char_start, syllable_ends[syllable_no] AS char_end,
               nucleus_places[syllable_no] AS nucleus_at {shown}
        FROM (
            SELECT *, len(syllable_tokens) AS _count, unnest(generate_series(1, _count)) AS syllable_no
            FROM layer_{SYLLABLES} JOIN layer_{TOKENS} USING (poem_id, line_no) {_joins(layers)}
        )
    """


def comments(layers: list[Layer]) -> Iterator[str]:
    """The statements that describe the layers' columns in the views that show them."""
    for layer in layers:
        view = _view_of(layer)
        if layer.unit == "poem":
            yield f"COMMENT ON VIEW {view} IS {quote_text(layer.description)}"
            yield f"COMMENT ON COLUMN {view}.poem_id IS 'The poem''s number in this store'"
        for name, column in layer.columns.items() if view else ():
            yield f'COMMENT ON COLUMN {view}."{column.shown_as or name}" IS {quote_text(column.description)}'
        for name, column in layer.of_syllables.items() if layer.unit == "line" else ():
            meaning = f"Whether its digit in lines.{column.shown_as or name} is 1; NULL if that has another length"
            yield f"""COMMENT ON COLUMN syllables."{column.shown_as or name}" IS '{meaning}'"""


def _view_of(layer: Layer) -> str | None:
    """The view that has the layer's columns. Tokens and syllables are themselves the rows of views."""
    if layer.name in (TOKENS, SYLLABLES):
        return None
    return f"poem_{layer.name}" if layer.unit == "poem" else _VIEWS.get(layer.unit)


def _view(name: str, keys: str, rows: str, layers: list[Layer]) -> str:
    return f"CREATE OR REPLACE VIEW {name} AS SELECT {keys} {_shown(layers)} FROM {rows} {_joins(layers)}"


def _shown(layers: list[Layer], index: str = "") -> str:
    return "".join(f', "{name}"{index} AS "{c.shown_as or name}"' for x in layers for name, c in x.columns.items())


def _joins(layers: list[Layer]) -> str:
    return " ".join(f"LEFT JOIN layer_{layer.name} USING (poem_id, line_no)" for layer in layers)
