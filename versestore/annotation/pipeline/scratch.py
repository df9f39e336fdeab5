"""Annotates poems afresh in memory, leaving their store as it is."""

from collections.abc import Iterable

from versestore.annotation.pipeline.annotate import annotate
from versestore.store import Store
from versestore.store.results import among


def retagged(store: Store, poem_ids: Iterable[int]) -> Store:
    """An in-memory store of these poems, under the same ids, annotated from bare text by one set of taggers.

    They are those that `store` uses for all its corpora. Corrections apply there too. The caller closes the result.
    """
    poems = among(poem_ids)
    corrections = ("_kept_lines", "_corrections", "_undoings")
    copied = dict.fromkeys(("_poems", "_lines", "_metadata_edits", "_sketches", *corrections), poems)
    copied |= {"_choices": "corpus IS NULL", "_settings": "corpus IS NULL", "_author_merges": "true"}
    scratch = Store()
    for table, condition in copied.items():
        with scratch.registered(original=store.query(f"FROM {table} WHERE {condition}")):
            scratch.db.execute(f"INSERT INTO {table} FROM original")
    annotate(scratch)
    return scratch
