"""The public plugin API. A plugin imports from here and from nowhere else in versestore."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
