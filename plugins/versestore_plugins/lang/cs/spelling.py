"""How old Czech spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

RULES = Spelling(
    clitic=r"(?<=\w)-li$",
    sure="w>v",
    likely="'$>l '> (?<=..)[ťž]$> ó>o ou>ú é>í ^s(?=[^aeiou])>z",
    alike="w>v ^ǧ>j [gǧí]>j au>ou ss>š",
)
