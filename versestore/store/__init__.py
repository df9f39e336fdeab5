"""The DuckDB file that holds poems and their annotation."""

from versestore.store.connection import Store, StoreLike, open_store
from versestore.store.quoting import quote_name, quote_text

__all__ = ["Store", "StoreLike", "open_store", "quote_name", "quote_text"]
