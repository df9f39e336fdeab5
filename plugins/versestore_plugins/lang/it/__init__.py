"""Italian."""

from versestore.plugin import Language

LANGUAGE = Language(
    "it",
    ("italian", "ita", "italiano"),
    package=__name__,
    onsets="gn|gl|s[bcdfgkptv][hlr]?|s[lmnq]",
    consonant_words="lmn",
    clipped_start=r"[lmn]|[nm][^\Waeiouàèéìòù]\w*",
    clipped_end=r"\w*[^\Waeiouàèéìòùlnr]|\w*ll|[aeiln]|[dn]e|d[ai]|co|po|su|tra|se|vo",
    between_words="'",
    counts_to_last_stress=True,
)
