"""Brings a store's tables and views up to date."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import duckdb

import versestore_schemas
from versestore.plugin.layers import LAYERS, Layer
from versestore.store import declarations, names

SCHEMAS = Path(versestore_schemas.__file__).parent


def migrations() -> list[Path]:
    """One folder of .sql files for each format version, in order."""
    return sorted((SCHEMAS / "migrations").glob("[0-9]*"))


def _script(folder: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.sql")))


@cache
def views_hash() -> str:
    sources = _script(SCHEMAS / "views") + Path(declarations.__file__).read_text(encoding="utf-8")
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


def upgrade(db: duckdb.DuckDBPyConnection, version: int) -> None:
    """Run the migrations after `version` and recreate the views, all or nothing."""
    db.begin()
    for folder in migrations()[version:]:
        names.migrate(db, _script(folder))
    declare(db, LAYERS.values())
    db.execute(f"UPDATE _meta SET format_version = {len(migrations())}, views_hash = '{views_hash()}'")
    db.commit()


def declare(db: duckdb.DuckDBPyConnection, layers: Iterable[Layer]) -> None:
    """Give a store these layers besides those that it has, and make all its views anew."""
    declared = declarations.keep(db, layers)
    statements = [*declarations.views(declared), _script(SCHEMAS / "views"), *declarations.comments(declared)]
    names.define(db, ";\n".join(statements))
