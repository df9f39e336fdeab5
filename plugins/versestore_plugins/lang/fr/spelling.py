"""How old French spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

# The stems after which -oit and -oient are no old imperfect.
_STEMS = """
    v rev prév entrev pourv env renv d b cr s t ass asse surs reç aperç conç déç perç dr adr endr maladr étr détr expl
    n br pl dépl empl rep ch ab flamb tourn ond foudr poudr chat côt fest larm rud tut nett verd roug guerr octr
"""
_TRUE_OI = "|".join(rf"(?<=\b{stem}o)" for stem in _STEMS.split())

RULES = Spelling(
    words="""
        encor>encore avecque>avec avecques>avec jusques>jusque doncques>donc guères>guère grand'>grand
        estois>étais estaient>étaient estait>était estes>êtes esté>été teste>tête
        testes>têtes estre>être mesme>même mesmes>mêmes fust>fût eust>eût veu>vu sceu>su desja>déjà tousjours>toujours
    """,
    clitic=r"(?<=.)(-t)?-(je|tu|ils?|elles?|on|ce|[nv]ous|[mt]o[iy]|lu[iy]|les?|la|leur|en|y|ci|là)(-\w+)?$",
    sure=rf"o(?=i(?:t|ent)$)(?<=.o)(?!{_TRUE_OI})>a ^sç>s oë(?=[tm][eai])>oè (?<=.)y$>i tost$>tôt",
    # The dictionary leaves out words that never change, such as parfois, so these must not catch them.
    likely=r"""
        (?<!pa)(?<!^l)y(?=[^aeiou])>i (?<=..)(?<!f)oi(?=s$)>ai (?<=[ae])ns$>nts es(?=[cmnpqtvl])>ê ^es(?=[^aeious])>é
        (?<=.)es(?=[cjmpt])>é as(?=[mnt])>â is(?=[lnt])>î os(?=[mnt])>ô us(?=[lt])>û oi(?=[bdt]|ss|st)>ai
        é(?=ges?$)>è (?<=...)ez$>és (?<=[ltu])z$>s (?<=[aeiou])u(?=[aeiour])>v ^i(?=[aeou])>j ^v(?=n)>u
        (?<=[iu])[cl](?=[tx])> e(?=[^aeiou]{1,2}e(s|nt)?$)>è (?<=[^aeiou])e(?=[^aeioub][aeiou])>é
        ^e(?=[^aeiou][aeiour])>é
    """,
    alike=r"""
        '> [àâä]>a [éèêë]>e [îïyÿj]>i [ôö]>o [ùûü]>u œ>oe æ>ae ^sç>s ç>c ^&$>et
        s(?<=[aeiou]s)(?!(?<=\bes)t\b)(?=[bcdfglmnpqrtv])> [vw]>u oi>ai [xz]\b>s nts\b>ns ct>t ul(?=[ts])>u (\w)\1>\1
    """,
)
