"""Annotate verse, query it in SQL, and find out who wrote it."""

import lazy_loader

from versestore.runtime.notebook import show_tables as _show_tables

__version__ = "0.1.0"

# Each name in __init__.pyi is imported on first use, so that a quick command does not pay for the slow ones.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
_show_tables()
