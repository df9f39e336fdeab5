"""Languages with no folder: enough to recognise their texts, and to give them sounds and rhyme."""

from typing import Any

from versestore.plugin import Language

_SLAVIC = {"consonant_words": "hksvwzбвжзксў"}
_CYRILLIC = {**_SLAVIC, "script": "CYRILLIC"}


def _stub(code: str, aliases: str, code_page: str, words: str = "", **facts: Any) -> Language:
    return Language(code, tuple(aliases.split()), code_page, frozenset(words.split()), **facts)


STUBS = [
    _stub(
        "it",
        "italian ita italiano",
        "cp1252",
        """di e che il la le lo i gli un una in a non per con da del della dei al alla nel nella si mi ti ne io tu
        mio mia suo sua è ma se come più quando ed o ch già poi così ogni questo quel sì son ha fu me te sol""",
        clipped_start=r"l|n|[nm][^aeiou]\w*",
    ),
    _stub(
        "pt",
        "portuguese por português",
        "cp1252",
        """de que e o a os as um uma em não com por para se me te do da dos das no na nos ao à é eu tu meu minha seu
        sua teu mas mais já como quando onde sem nem quem tão bem ser foi pois porque este esta vos lhe tudo são""",
        assonance=True,
    ),
    _stub(
        "nl",
        "dutch nld dut nederlands",
        "cp1252",
        """de het een en van in ik je jij gij hij zij wij is dat die niet op te met voor zijn mijn mij uw haar als
        maar om aan door ook naar uit nog zo zoo er wat was den der geen heeft wordt zal dan nu al bij tot""",
        clipped_start="[knmrst]|ns",
    ),
    _stub(
        "la",
        "latin lat latina",
        "cp1252",
        """et in est non ad cum ut sed qui quae quod quid nec atque ac per ab ex de si iam nunc tibi mihi me te se tu
        hic haec hoc ille esse sunt erat aut neque sic tamen quam quo sub inter ubi enim nam ipse omnia tum""",
    ),
    _stub(
        "pl",
        "polish pol polski",
        "cp1250",
        """i w się na nie z do to że a o jak po co za od tak jest był była ale już tylko gdy czy mnie mi ja ty on go
        jego jej ich mój moja przez przy nad pod ze we dla ten ta tam gdzie jeszcze lecz bo aż który niech""",
        **_SLAVIC,
    ),
    _stub(
        "sk",
        "slovak slk slo slovenčina",
        "cp1250",
        """a v sa na je že s z do to ako jak i aj k o vo za len som si sú bol bola bolo by mi ti ma ťa ten tá tu tam
        tak keď už ale čo kde kto ani až po od pre pri pred nad pod zo ku ktorý ktorá môj moja tvoj jeho jej ho mu ja
        ty on my nás vás nie však ešte teraz všetko aby ó""",
        initial_stress=True,
        **_SLAVIC,
    ),
    _stub("hu", "hungarian hun", "cp1250"),
    _stub("sl", "slovene slovenian slv", "cp1250", **_SLAVIC),
    _stub("hr", "croatian", "cp1250", **_SLAVIC),
    _stub("bs", "bosnian", "cp1250", **_SLAVIC),
    _stub("sr", "serbian", "cp1251", **_CYRILLIC),
    _stub("ru", "russian rus", "cp1251", **_CYRILLIC),
    _stub("uk", "ukrainian ukr", "cp1251", **_CYRILLIC),
    _stub("be", "belarusian", "cp1251", **_CYRILLIC),
    _stub("bg", "bulgarian", "cp1251", **_CYRILLIC),
    _stub("mk", "macedonian", "cp1251", **_CYRILLIC),
    _stub("el", "greek ell gre", "cp1253", script="GREEK"),
    _stub("ca", "catalan", "cp1252", assonance=True),
    _stub("gl", "galician", "cp1252", assonance=True),
    _stub("an", "aragonese", "cp1252", assonance=True),
    _stub("no", "norwegian", "cp1252", voice="nb"),
    _stub("nn", "nynorsk", "cp1252", voice="nb"),
    _stub("zh", "chinese", "cp936", script="CJK", voice="cmn"),
    _stub("chr", "cherokee", "cp1252", script="CHEROKEE", voice="chr-US-Qaaa-x-west"),
]
