"""What the grammars say of Latin syllables. The model starts from these odds, and learns the rest from bare verse."""

from versestore_plugins.engines.quantitative import Join, Quantities, Role

_V = "(?=[aeiouy])"
_PREFIX = "|".join(
    f"(?<=^{prefix}i)"
    for prefix in [
        "ab",
        "ad",
        "con",
        "de",
        "di",
        "dis",
        "e",
        "in",
        "inter",
        "ob",
        "per",
        "prae",
        "pro",
        "re",
        "sub",
        "tra",
    ]
)
# Words that merely end as if they had an enclitic.
_WHOLE = "".join(f"(?<!^{host}q)" for host in ["ita", "undi", "deni", "uti"])
_GREEK_LETTERS = """
    αι:ae οι:oe ει:i\u0304 ου:u\u0304 αυ:au ευ:eu η:e\u0304 ω:o\u0304 ε:e\u0306 ο:o\u0306 α:a ι:i υ:y β:b γ:g δ:d ζ:z
    θ:th κ:c λ:l μ:m ν:n ξ:x π:p ρ:r σ:s ς:s τ:t φ:ph χ:ch ψ:ps
"""
_GREEK = dict(pair.split(":") for pair in _GREEK_LETTERS.split())

RULES = Quantities(
    respelt={"æ": "ae", "œ": "oe", "e\u0328": "ae", "&": "et", "w": "v"} | _GREEK,
    consonant_forms={"v": "u", "j": "i"},
    joins=(
        Join("e(?=h?[aeiou])", Role.SLURRED, -8),
        Join("o(?=[oe])", Role.SLURRED, -8),
        Join(f"[iu]{_V}", Role.CONSONANT, -8),
        Join("i(?<=^semi)(?=h?[aeiou])", Role.SLURRED, 1),
        Join("i(?=i)", Role.SLURRED, -7),
        Join(f"u(?<=[lrnbd]u){_V}", Role.CONSONANT, 0),
        Join("u(?<=[mstx]u)(?=e$)", Role.CONSONANT, 2),
        Join(f"u(?<=ngu){_V}", Role.GLIDE, 5),
        Join("u(?<=su)(?=a[dsu].|e[stu]..|et.)", Role.GLIDE, 3),
        Join(f"i(?:{_PREFIX})(?=ac|ec|u(?!nt)..)", Role.CONSONANT, 3),
        Join(f"i(?<=^i){_V}|i(?<=^hi)(?=er)", Role.CONSONANT, 4),
        Join(f"i(?<=[aeo]i){_V}|i(?<=^[ch]ui){_V}", Role.CONSONANT, 4),
        Join(f"u(?<=[aeiouy\n]u){_V}(?<!\nuu)", Role.CONSONANT, 6),
        Join("e(?<=[ao]e)", Role.OFFGLIDE, 5),
        Join("e(?<=oe)(?=[ms]?$|n$|nt|u|t[aie])|e(?<=^coe)(?=[gmor])|e(?<=^ae)(?=r$|ri[aeiou]|ra$)", Role.OFFGLIDE, -2),
        Join("u(?<=au)(?![aeiouy])", Role.OFFGLIDE, 6),
        Join("u(?<=eu)(?![aeiouy])", Role.OFFGLIDE, 0),
        Join("u(?<=[ae]u)(?=m|nt)", Role.OFFGLIDE, -5),
        Join("i(?<=[eo]i)(?![aeiouy])", Role.OFFGLIDE, -3),
        Join(
            "i(?<=yi)(?![aeiouys])|i(?<=^dei)(?=n)|i(?<=^proi)(?=n)|i(?<=^ei)$|i(?<=^hei)$|i(?<=quoi)$",
            Role.OFFGLIDE,
            3,
        ),
        Join("i(?<=^cui)(?![aeiouy])|i(?<=^hui)(?=c)", Role.OFFGLIDE, 3),
    ),
    lengths={
        "[aeiouy](?=h?[aeiouy])": -1.5,
        "[aeo](?=i[aeou])": 2,
        "[io]$|u$|[aeo](?=s$)": 2,
        "[ae]$": -1.5,
        "[aeiouy](?=[bdlmrt]$)|u(?=s$)": -3,
    },
    elided="[aeiouym]$",
    weak="s(?<=[iu]s)$",
    prodelided="es est",
    unelided="o a heu eheu io",
    enclitic=f"q(?<=..q){_WHOLE}(?=ue$)|u(?<=..[mstx]u)(?=e$)|n(?<=..[st]n)(?=e$)",
    unaccented="""
        a ab abs ad cum de e ex in ob per prae pro sub trans ac at aut et nec neu sed seu uel ne ni si ut que ue
        es est sum sunt sim sis sit sint
    """,
    sounds={
        **{"q u": "kʷ", "c h": "kʰ", "p h": "pʰ", "t h": "tʰ", "r h": "r"},
        **{"n(?= [cgkqx])": "ŋ", "[cq]": "k", "x": "k s", "g": "ɡ"},
    },
)
