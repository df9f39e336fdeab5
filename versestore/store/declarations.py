"""Keeps the layers' declarations in a store, and makes their tables and views from them."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache

import duckdb
import msgspec

from versestore.errors import VersestoreError
from versestore.layers import TOKENS, Layer
from versestore.store.quoting import quote_text

# Tokens nearly always are their line without its spaces. Only where they leave out a mark is each searched for.
_CHAR_END = """CASE WHEN _whole THEN _places[list_sum(_lengths[:token_no])::INTEGER] ELSE nullif(length(
    regexp_extract(text, array_to_string(['.*?' || regexp_escape(form) FOR form IN forms[:token_no]], ''))
), 0) END::INTEGER"""
_SPELLING = """replace(text, ' ', '') = replace(array_to_string(forms, ''), ' ', '') AS _whole,
    [place FOR letter, place IN string_split(text, '') IF letter != ' '] AS _places,
    [length(replace(form, ' ', '')) FOR form IN forms] AS _lengths"""
_VIEWS = {"token": "tokens", "line": "lines", "stanza": "stanzas"}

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
        old = stored.get(layer.name)
        if old and (old.unit != layer.unit or not old.sql_types.items() <= layer.sql_types.items()):
            _retire(db, old)
        db.execute(f"CREATE TABLE IF NOT EXISTS {layer.table} (run_id INTEGER, poem_id INTEGER, line_no INTEGER)")
        for name, kind in layer.sql_types.items():
            db.execute(f'ALTER TABLE {layer.table} ADD COLUMN IF NOT EXISTS "{name}" {kind}')
    everything = [*kept.values(), *absent]
    rows = ", ".join(f"({position}, {quote_text(layer.declaration)})" for position, layer in enumerate(everything))
    db.execute(f"DELETE FROM _layers; INSERT INTO _layers VALUES {rows}")
    return everything


def _retire(db: duckdb.DuckDBPyConnection, layer: Layer) -> None:
    """Set aside values that a new declaration cannot hold, so that nothing is lost and the layer is made anew."""
    ((number,),) = db.execute("SELECT count(*) + 1 FROM duckdb_tables() WHERE table_name ^@ '_retired'").fetchall()
    table = f"_retired{number}_{layer.name}"
    db.execute(f"""
        CREATE TABLE {table} AS FROM {layer.table};
        DROP VIEW IF EXISTS poem_{layer.name};
        DROP TABLE {layer.table};
        DELETE FROM _results WHERE layer = '{layer.name}';
        INSERT INTO _undoings SELECT correction_id, poem_id, timezone('UTC', now())
        FROM _corrections ANTI JOIN _undoings USING (correction_id) WHERE field IN {sorted(layer.names)};
        UPDATE _meta SET revision = revision + 1
    """)
    log.warning(
        "The layer %s has a new unit or new types, so it starts afresh and its corrections are undone. "
        "The table %s keeps its old values.",
        layer.name,
        table,
    )


def views(layers: list[Layer]) -> Iterator[str]:
    """The statements that make each layer's views, and those on which `tokens`, `lines` and `stanzas` are built."""
    for layer in layers:
        yield f"""
            CREATE OR REPLACE VIEW layer_{layer.name} AS
            SELECT poem_id, line_no, {", ".join(f'"{name}"' for name in layer.columns)} FROM {layer.table}
            SEMI JOIN (FROM _results WHERE active AND layer = '{layer.name}') USING (poem_id, run_id)
        """
        if layer.unit == "poem":
            first_lines = "(SELECT poem_id, 1 AS line_no FROM _poems)"
            yield _view(f"poem_{layer.name}", "poem_id", first_lines, [layer])
    of_tokens = sorted(name for layer in layers if layer.per_token for name in layer.names)
    yield f"CREATE OR REPLACE VIEW _token_fields AS SELECT unnest({of_tokens}) AS field"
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


def comments(layers: list[Layer]) -> Iterator[str]:
    """The statements that describe the layers' columns in the views that show them."""
    for layer in layers:
        view = _view_of(layer)
        if layer.unit == "poem":
            yield f"COMMENT ON VIEW {view} IS {quote_text(layer.description)}"
            yield f"COMMENT ON COLUMN {view}.poem_id IS 'The poem''s number in this store'"
        for name, column in layer.columns.items() if view else ():
            yield f'COMMENT ON COLUMN {view}."{column.shown_as or name}" IS {quote_text(column.description)}'


def _view_of(layer: Layer) -> str | None:
    """The view that has the layer's columns. Tokens and syllables are themselves the rows of views."""
    if layer.columns[layer.first].notation == "tokens":
        return None
    return f"poem_{layer.name}" if layer.unit == "poem" else _VIEWS.get(layer.unit)


def _view(name: str, keys: str, rows: str, layers: list[Layer]) -> str:
    return f"CREATE OR REPLACE VIEW {name} AS SELECT {keys} {_shown(layers)} FROM {rows} {_joins(layers)}"


def _shown(layers: list[Layer], index: str = "") -> str:
    return "".join(f', "{name}"{index} AS "{c.shown_as or name}"' for x in layers for name, c in x.columns.items())


def _joins(layers: list[Layer]) -> str:
    return " ".join(f"LEFT JOIN layer_{layer.name} USING (poem_id, line_no)" for layer in layers)
