"""Turns the name that a user groups poems by into SQL."""

import re
from collections.abc import Sequence

from versestore.runtime.errors import VersestoreError
from versestore.store.connection import Store
from versestore.store.quoting import quote_name, quote_text


def meta_keys(store: Store) -> list[str]:
    """The keys that any poem has in `meta`."""
    return [key for (key,) in store.rows("SELECT DISTINCT unnest(map_keys(meta)) FROM poems ORDER BY 1")]


def named_key(name: str) -> str | None:
    """The key in `meta.KEY` or `meta['KEY']`."""
    found = re.fullmatch(r"""meta(?:\.(.+)|\[['"]?(.+?)['"]?\])""", name.strip())
    return found and (found[1] or found[2])


def poem_column(store: Store, name: str, others: Sequence[str] = ()) -> str:
    """A safe SQL expression for a column of `poems`, one of the caller's `others`, or a key of `meta`.

    A key is written `genre`, `meta.genre` or `meta['genre']`.
    """
    columns = [*(column for column, *_ in store.rows("DESCRIBE poems") if column != "meta"), *others]
    if name in columns:
        return quote_name(name)
    keys = meta_keys(store)
    if (key := named_key(name) or name) in keys:
        return f"meta[{quote_text(key)}]"
    raise VersestoreError(f"{store} has nothing called {name!r} to go by. Choose from {', '.join(columns + keys)}.")
