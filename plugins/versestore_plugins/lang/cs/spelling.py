"""How old Czech spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

RULES = Spelling(
    old=r"w>v (?<=[^aeiouyáéěíóúůý\n])j(?![aeiouyáéěíóúůý])>í g>j ǧ>g au>ou (?<=[aeáé])y>j (?<=[csz])y>i th>t ph>f",
    older=r"ss>š cž>č rž>ř ^v(?=[^aeiouyáéěíý])>u",
    early=r"""
        w>v (?<=[^aeiouyáéěíóúůý\n])j(?![aeiouyáéěíóúůý])>í g>j ǧ>g (?<!^[nz])au>ou
    """,
    clitic=r"(?<=\w)-li$",
    sure="w>v",
    likely="'$>l '> (?<=..)[ťž]$> ó>o ou>ú é>í ^s(?=[^aeiou])>z",
    alike=r"""
        cž|cz>c rž|rz>r unaccent au>ou [vw]>u [gjy]>i th>t ph>f (.)\1+>\1
    """,
)
