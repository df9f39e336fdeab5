"""French."""

from versestore.plugin import Language

LANGUAGE = Language(
    "fr",
    ("french", "fra", "fre", "français"),
    package=__name__,
    onsets="gn",
    voice="fr-fr",
    consonant_words="cdjlmnst",
    clipped_end=r"[cçdjlmnst]|\w*qu",
    between_words=r"'(?:(?<=\b[cçdjlmnst]')|(?<=qu')(?<!quelqu')(?<!presqu'))",
    counts_to_last_stress=True,
)
