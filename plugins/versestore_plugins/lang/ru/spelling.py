"""How Russian was spelt before 1918, and what editors and keyboards still do differently."""

from versestore_plugins.engines.spelling import Spelling

# Latin letters in a Russian word were typed for their look, the accented ones for a stress mark.
_TYPED = zip("áéóýàèòëiïaeoycpx", [*(vowel + "\u0301" for vowel in "аеоуаео"), *"ёииаеоусрх"], strict=True)
_LOOK_ALIKES = " ".join(rf"{latin}(?:(?<=[а-ѵ].)|(?<=[а-ѵ]\w.)|(?=\w*[а-ѵ]))>{cyrillic}" for latin, cyrillic in _TYPED)
_PREFIXES = "без обез небез вз воз из неиз произ низ раз нераз пораз роз чрез через"
_AFTER_PREFIX = "|".join(rf"(?<=\b{prefix})" for prefix in _PREFIXES.split())
_GONE = rf"""
    {_LOOK_ALIKES} ѣ\u0308>ё ѣ>е [іїѵѷ]>и ѳ>ф '(?<=[бвджзнстх]')(?=[еёюя])>ъ ъ\b(?<=\w\w)>
    з(?=[кпстфхцчшщ])(?!(?<=низ)[кш])(?:{_AFTER_PREFIX})>с
    яго(?<=\w\wяго)(?=(?:ся)?\b)>его ыя(?<=\w\wыя)\b>ые
    аго(?<=\w[вн]шаго|\w\wщаго)(?=(?:ся)?\b)>его аго(?<=\w[^\Wжчшщц]аго)(?<!благо)(?<!чикаго)\b>ого
"""

RULES = Spelling(
    listed_share=0.95,
    always=_GONE,
    # Whether синия is an old plural or Россия a noun, only the dictionary can say.
    old=r"ия(?=(?:ся)?$)>ие аго(?=(?:ся)?$)>его аго$>ого о(?<=[жчшщ]о)>ё ^щ(?=аст)>сч",
    # Poets rhyme these as they are written, so they keep their sound.
    words="ея>ее нея>нее оне>они одне>одни однех>одних однем>одним однеми>одними итти>идти",
    clitic=r"(?<=\w)-(?:ка|тко|с|де|ль|ли|ж|же|б|бы)$",
    # Only a written ё tells чёрт, нёбо and осёл from other words.
    sure=r"ё(?!(?<=^чё)рт|(?<=^нё)б|(?<=сё)л$)>е",
    likely=r"ся(?<=[аеиоуюя]ся)$>сь ь(?=[еиюя][мх]?и?$)>и ьи$>ье ьи$>ии ([ое])ю$>\1й ыи$>ые ой$>ый ий$>ой",
    alike=rf"""
        {_GONE} \u0301> ё>е о(?<=[жцчшщ]о)>е аго(?<=[жцчшщ]аго)>его э>е ы(?<=цы)>и сч>щ
        ия(?<=[гжкхчшщн]ия)(?<![аея]ния)(?=(?:ся)?\b)>ие
        я(?:(?<=\bея)|(?<=\bнея))\b>е е(?:(?<=\bоне)|(?<=\bодне))(?=(?:х|ми?)?\b)>и тти\b(?<=\bитти)>дти
    """,
)
