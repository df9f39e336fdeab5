"""Latin."""

from versestore.plugin import Language

LANGUAGE = Language("la", ("latin", "lat", "latina"), package=__name__, may_be_clipped=r"\w+[iun]")
