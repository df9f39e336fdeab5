"""Fills in derived columns for rows that came without them: from a corpus, or from an older version."""

import duckdb

from versestore.plugin.layers import TOKENS, Layer

BATCH_LINES = 100_000


def complete(db: duckdb.DuckDBPyConnection, layer: Layer, condition: str = "true") -> None:
    """Do so for the layer's results that meet a condition on `poem_id` and `run_id`. Call it in a transaction."""
    lacking = " OR ".join(f'"{name}" IS NULL' for name in layer.derived)
    batches = db.execute(f"""
        SELECT lang, run_id, list(poem_id) FROM (
            SELECT lang, run_id, poem_id, sum(line_count) OVER (ORDER BY lang, run_id, poem_id) // {BATCH_LINES} AS turn
            FROM _poems JOIN (
                SELECT DISTINCT poem_id, run_id FROM {layer.table}
                WHERE {condition} AND "{layer.first}" IS NOT NULL AND ({lacking})
            ) USING (poem_id)
        ) GROUP BY lang, run_id, turn ORDER BY turn
    """).fetchall()
    for lang, run_id, poem_ids in batches:
        from versestore.plugin.column_check import completed  # most calls find nothing to do, and need no Arrow

        these = f"poem_id IN (SELECT unnest('{poem_ids}'::INTEGER[]))"
        # A corpus's values count its own tokens, and a tagger's count those in use.
        counted = f"FROM _results WHERE layer = '{TOKENS}' AND {'active' if run_id else 'run_id = 0'}"
        lines = db.sql(f"""
            SELECT own.*, text, forms FROM (FROM {layer.table} WHERE run_id = {run_id} AND {these}) own
            JOIN _lines USING (poem_id, line_no)
            LEFT JOIN (FROM _layer_{TOKENS} SEMI JOIN ({counted}) USING (poem_id, run_id)) USING (poem_id, line_no)
            ORDER BY poem_id, line_no
        """).to_arrow_table()
        db.register("completed", completed(lines.combine_chunks(), layer, lang).drop_columns(["text", "forms"]))
        db.execute(f"""
            DELETE FROM {layer.table} WHERE run_id = {run_id} AND {these};
            INSERT INTO {layer.table} BY NAME FROM completed
        """)
        db.unregister("completed")
