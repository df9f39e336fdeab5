"""Czech."""

from versestore.plugin import Language

_COMMON = """
    a v se na je že s z do to jak i k o ve za jen jsem jsi jsou byl byla bylo by si mi ti mne mě tě ten ta tu
    tam tak když jako již už ale co kde kdo ani až po od pro při před nad pod ze ke jenž jež který která své svou
    můj má mé tvůj tvá tvé jeho její ho mu já ty on my nás vás není však ještě teď zas snad vše aby též ó ne
"""

LANGUAGE = Language(
    "cs",
    ("czech", "cz", "ces", "cze", "čeština"),
    "cp1250",
    frozenset(_COMMON.split()),
    package=__name__,
    initial_stress=True,
)
