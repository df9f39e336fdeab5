"""How old, elided and truncated Italian words differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

_WITH_ARTICLE = " ".join(
    f"{stem}{article}>{stem}l"
    for stem in ("de", "a", "da", "ne", "su")
    for article in ("llo", "lla", "lle", "ll'", "gli", "gl'")
)

RULES = Spelling(
    listed_share=0.83,
    old=r"""
        (?<=[aeio])u(?=[aeiouàèéìòù'])>v (?<=[lnrsd])u(?=[aeioàèéìòù'])>v
        (?<=[aeo])uu(?=[aeio])>vv (?<=[aeo])u(?=r)>v (?<=[^q]u)u(?=[aeio])>v
        ^u(?=[aeiou])>v ^v(?=[^aeiouàèéìòù'\n])>u ^h> (?<=[ct])h(?=[aour])> ph>f [cp]t>tt [ct]?ti(?=[aoe])>zi
        ç>z j>i y>i x>s x>ss
    """,
    older=r"u(?=[aeio])>v (?<=[aeiou])v(?=[aeiou])>u nct>nt mn>nn ngn>gn",
    words=f"""
        {_WITH_ARTICLE}
        et>e ed>e od>o ad>a 'l>il 'n>in 'm>in i'>io ch'>che sanza>senza ogne>ogni elli>egli ei>egli sovra>sopra
        contra>contro fori>fuori omai>ormai pria>prima ver'>verso fé>fece fe'>fece diè>diede piè>piede se'>sei
        vo'>voglio de'>del a'>al ne'>nel co'>col coi>col da'>dal su'>sul que'>quei tai>tali quai>quali rai>raggi
        core>cuore cor>cuore cori>cuori om>uomo omo>uomo uom>uomo fuor>fuori foco>fuoco loco>luogo ponno>possono
        puote>può pote>può fuoro>furono fur>furono furo>furono à>ha ò>ho ànno>hanno ài>hai anco>anche hor>or hora>ora
        giuso>giù davante>davanti avante>avanti oggimai>ormai ched>che sed>se el>egli ello>egli
        dimmi>dire dille>dire dilli>dire fammi>fare dammi>dare vanne>andare fassi>fa stassi>sta
    """,
    obsolete="suso>giù/su sù>giù/su",
    pronouns=r"(?:(?<=[aei]r)|(?<=[ae]ndo)|(?<=sse)|(?<=[ae]te)|(?<=...[aeio])(?=[ms]i$))(([mtscv][ei]|glie)(l[aeio]|ne)?|l[aeio]|ne|gli)$",
    sure=r"ï>i ü>u ë>e ä>a ö>o ^'(?=[mn].)>i",
    likely=r"""
        (?<=[^aeiou])'$>o (?<=[^aeiou])'$>e (?<=[aeiou])'$>i (?<=..[ei])(?=a(no?)?$)(?<!ri)>v ria$>rebbe
        rian?o?$>rebbero (?<=[aei]r)o$>ono ieno?$>evano ieno?$>ivano
        o(mm|ss|tt|ll|nn|vv)[aeio]$>ò (?<=[aei]r|or|[aei]l|on)$>e (?<=.[lmnr])$>o (?<=.[lnr])$>e uo>o
        (?<=t)a[dt]e$>à (?<=t)u[dt]e$>ù ò(?=.)>o [èé](?=.)>e à(?=.)>a ì(?=.)>i ù(?=.)>u ú>ù í>ì ^i(?=s[^aeiou])>
        (?<=[aeiou])([cgtz])(?=[aeiou])>\1\1 (?<=[aeiu])gn(?=[eio])>ng ^h> ti(?=[aoe])>zi [cp]t>tt
    """,
    alike=r"""
        ç>z unaccent [jy]>i [vw]>u x>s k>ch ph>f ^(e[td]|&)$>e h(?<![cg]h)> h(?=[aourl])> [cpt]*ti(?=[aeo])>zi [cp]t>t
        mn>n cq>q ngn>gn lgl>gl (.)\1+>\1
    """,
)
