"""Latin sounds as the Romans' own did. espeak knows no vowel lengths, so it would misplace the accent."""

from functools import partial

from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.quantitative import pronounce

RULES = Pronunciation(
    partial(pronounce, lang="la"),
    ampersand="et",
    ipa_pairs="a[eu]|oe|e[iu]|ui|[ptk]ʰ|kʷ",
    ipa_preferred={"ɛ": "e", "ɪ": "i", "ɔ": "o", "ʊ": "u", "v": "w"},
)
