"""How old French spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

# The stems after which -oit and -oient are no old imperfect.
_STEMS = """
    v rev prév entrev pourv env renv d b cr s t ass asse surs reç aperç conç déç perç dr adr endr maladr étr détr expl
    n br pl dépl empl rep ch ab flamb tourn ond foudr poudr chat côt fest larm rud tut nett verd roug guerr octr
"""
_TRUE_OI = "|".join(rf"(?<=\b{stem}o)" for stem in _STEMS.split())

RULES = Spelling(
    listed_share=0.92,
    old=r"""
        y$>i y(?=[^aeiou\n])>i oi(?=(s|t|ent)$)>ai ns$>nts es(?=[cmnpqtvl])>ê es(?=[cjmnpt])>é ^sç>s
        as(?=[cmnpt])>â is(?=[lnt])>î os(?=[mnt])>ô us(?=[lt])>û oi(?=[bdt]|ss|st)>ai é(?=ges?$)>è oë>oè
        (?<=[aeioulr])u(?=[aeéèiour])>v ^i(?=[aeou])>j ^v(?=n)>u
    """,
    older=r"""
        ez$>és z$>s x$>s (?<=[aeiou])[bcdls](?=[cjmnqtvx])> e(?=[^aeiou\n]{1,2}e(s|nt)?$)>è e(?=es?$)>é oi>ai
        (?<![aeiouq])e(?=[^aeiou\n]{1,2}[aeiou])>é ([lnprt])\1>\1 (?<=[aeiou])([lmnprt])(?=[aeiou])>\1\1
        eu(?=[est]{0,2}$)>u ^u(?=[aeiour])>v
    """,
    early="^teste(?=s?$)>tête ^ay$>ai ^ny$>ni",
    words="encor>encore avecque>avec avecques>avec jusques>jusque doncques>donc guères>guère grand'>grand",
    clitic=r"(?<=.)(-t)?-(je|tu|ils?|elles?|on|ce|[nv]ous|[mt]oi|lui|les?|la|leur|en|y|ci|là)(-\w+)?$",
    sure=rf"o(?=i(?:t|ent)$)(?<=.o)(?!{_TRUE_OI})>a ^sç>s oë(?=[tm][eai])>oè (?<=[aeou])y$>i",
    # The dictionary leaves out words that never change, such as parfois, so these must not catch them.
    likely=r"(?<=...)(?<!f)oi(?=s$)>ai (?<=[ae])ns$>nts es(?=[mt])>ê é(?=ges?$)>è ^e(?=[^aeiou][aeiour])>é",
    alike=r"""
        ^sç>s unaccent [yj]>i œ>oe æ>ae ^&$>et ph>f h(?<!ch)> s(?<=[aeiou]s)(?!(?<=\bes)t\b)(?=[bcdfglmnpqrtv])>
        [vw]>u oi>ai [xz]\b>s nts\b>ns ct>t ul(?=[ts])>u (.)\1+>\1
    """,
)
