"""Makes the files of the Italian corpus ready to ingest, as they are fetched."""

from functools import partial

from versestore_plugins.lang.postdata import as_json_lines

poems = partial(as_json_lines, lang="it")
