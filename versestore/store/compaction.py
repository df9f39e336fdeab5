"""Rewrites a store without the space that old results left behind."""

from pathlib import Path

import pyarrow as pa

from versestore.runtime.files import PathLike
from versestore.store.connection import open_store
from versestore.store.results import CORPUS_RUN, delete_results, layers_of
from versestore.store.upgrading import rewrite


def compact(store: PathLike, *, drop_unused_runs: bool = False) -> pa.Table:
    """Rewrite a store file as small as it can be, and return its size before and after.

    `drop_unused_runs` also deletes what taggers gave that is no longer in use. A corpus's own annotation always stays.
    """
    path = Path(store).expanduser().resolve()
    with open_store(path, write=True) as opened:
        before = path.stat().st_size
        if drop_unused_runs:
            with opened.transaction():
                for name, layer in layers_of(opened).items():
                    used = f"SELECT (poem_id, run_id) FROM _results WHERE layer = '{name}' AND (chosen OR active)"
                    delete_results(opened, layer, f"run_id != {CORPUS_RUN} AND (poem_id, run_id) NOT IN ({used})")
    rewrite(path)
    return pa.table({"bytes_before": [before], "bytes_after": [path.stat().st_size]})
