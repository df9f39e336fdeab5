"""The marks of editors and printers, which are not speech."""

import re

GAP = r"[\[⟨〈〈<{(](?:[…◊]|\.{2,}|\. \. \.)[\]⟩〉〉>})]|[●\ufffd]+"
NOTE = r"\[(?:\d{1,3}|[*†‡]+)\]|\{\d{1,3}\}|\(\d{1,3}\)|[⁰¹²³⁴-⁹]+"

_L = r"[^\W\d_]"
_OPEN, _CLOSE = r"[\[⟨〈〈<{]", r"[\]⟩〉〉>}]"
# Round brackets also hold asides, which old printers set without spaces.
_SUPPLIED = rf"{GAP}|{_OPEN}(?:{_L}|['’\u0300-\u036f]){{1,20}}{_CLOSE}|\({_L}{{1,2}}\)|•+"
_LETTERED_NOTE = r"(?<=[^\W\dA-Z_])\[[A-Z]\](?!\w)|(?<=[,.;:!?])\[[A-Za-z]\](?!\w)"
MARK_STARTS = "[]⟨⟩〈〉〈〉<>{}(|¦‧⸗¬\u00ad●•\ufffd⁰¹²³⁴⁵⁶⁷⁸⁹"
MARK = re.compile(
    rf"(?P<whole>{NOTE}|{_LETTERED_NOTE})"
    rf"|(?P<inside>(?<=[^\W\d_]|[\u0300-\u036f\]])(?:{_SUPPLIED})|(?:{_SUPPLIED})(?={_L})"
    rf"|(?<={_L})(?:{_OPEN}|{_CLOSE}|[|¦‧⸗]|[¬\u00ad] ?)(?={_L}))|(?P<gap>{GAP})"
)
"""What to keep in one piece: `inside` a word, or else as a token of its own."""

_UNSPOKEN = re.compile(rf"{NOTE}|\[[A-Za-z]\]|{_OPEN}|{_CLOSE}|[|¦‖*†‡¶\u00ad\u200b\u2060]")


def is_unspoken(form: str) -> bool:
    return not form[:1].isalpha() and _UNSPOKEN.fullmatch(form) is not None
