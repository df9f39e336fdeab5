"""How old German spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

RULES = Spelling(
    words="""
        sehn>sehen thun>tun itzt>jetzt itzo>jetzt jetzo>jetzt diß>dies dis>dies wol>wohl nit>nicht
        's>es 'ne>eine 'nen>einen 'nem>einem 'n>ein kan>kann wil>will sol>soll seynd>sind umb>um auß>aus
        biß>bis hertz>herz nu>nun kömmt>kommt kömmst>kommst jezt>jetzt gnug>genug must>musst läst>lässt
        unserm>unserem euerm>eurem jm>ihm jn>ihn
    """,
    clitic=r"(?<=\w\w)'s$",
    sure=r"""
        aͤ>ä oͤ>ö uͤ>ü ů>ü ey>ei ay>ai ^v(?=[nm])>u ^j(?=[hmnrsc])>i (?<=[lnr])tz>z (?<=[lnr])ck>k
        (?<=[lnrp])ff>f (?<=[ae][ui])ff>f (?<=[ae][ui])ck>k (?<=[ae][ui])tz>z
        (?<=[ae])w(?![aiouäöüg'])(?!e[gilrs])>u (?<=[aeiouäöü])ff(?=t)>f
        th(?=eil|ür|rän|ier|ät|(al|um|at|un|au|or|an)(e[ns]?|s)?$)>t
        (?<=[uüoöar])th(?=(e[ns]?|s)?$|ig|end)>t
    """,
    likely=r"""
        th>t '>e '>i '> ß>ss ß>s ss>ß (?<=ei)s(?=t$)>ß ^i(?=[aeu])>j
        (?<=[^aeiou])$>e (?<=[^e])(?=(n|st|t)$)>e (?<=[^aeioun])(?=ge[mnrs]?$)>i
        e(?=(t|te|ten|st)$)> (?<=[^e])(?=[nr]e[mnrs]?$)>e y>i ^ae>ä ^oe>ö ^ue>ü dt>t dt>d mb>m c(?![hk])>k
        (?<=[aeiouäöü])([lmnt])(?=t?$|te)>\1\1 ([aeflmnt])\1>\1 (?<=[aeouäöü])(?=[lmnr])>h
        (?<=[aeiouäöü])h(?=[lmnrt])> ie>i i(?!e)>ie ä>e (?<=[t'])s$>
    """,
    alike="aͤ>ä oͤ>ö uͤ>ü ů>ü y>i th>t ß>ss v(?=[nm])>u ^j(?=[hmnrsc])>i ck>k tz>z dt>t ie>i ([fs])\\1>\\1",
)
