"""How old German spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

RULES = Spelling(
    listed_share=0.95,
    old=r"""
        aͤ>ä oͤ>ö uͤ>ü ů>ü [ẽē]>en ũ>un n[̃̄]|ñ>nn m[̃̄]>mm (?<=[ae])y>i ^th>t th>t ^v(?=[^aeiouäöü])>u
        ^j(?=[^aeiouäöü])>i ^i(?=[aeu])>j ß>ss ss>ß ir(?=[et])>ier (?<=[lnr])ck>k (?<=[lnr])tz>z (?<=[ae][ui])ck>k
        (?<=[ae][ui])tz>z ff>f (?<=[ae])w>u ß>s y>i ^ae>ä ^oe>ö ^ue>ü dt>t dt>d mb>m c(?![hk])>k c(?=[ei])>z qv>qu
    """,
    words="""
        sehn>sehen thun>tun itzt>jetzt itzo>jetzt jetzo>jetzt diß>dies dis>dies wol>wohl nit>nicht
        's>es 'ne>eine 'nen>einen 'nem>einem 'n>ein kan>kann wil>will sol>soll seynd>sind umb>um auß>aus
        biß>bis hertz>herz nu>nun kömmt>kommt kömmst>kommst jezt>jetzt gnug>genug must>musst läst>lässt
        daß>dass unserm>unserem euerm>eurem jm>ihm jn>ihn
    """,
    clitic=r"(?<=\w\w)'s$",
    sure=r"""
        (?<=ei|ie|eu|äu)ss>ß aͤ>ä oͤ>ö uͤ>ü ů>ü ey>ei ay>ai ^v(?=[nm])>u ^j(?=[hmnrsc])>i (?<=[lnr])tz>z (?<=[lnr])ck>k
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
    alike=r"""
        æ>a œ>o ß>ss unaccent ^[ij]h([nm])$>I\1 ^([dw])enn$>\1EN [jy]>i ph>f v>u (?<=[ae])w>u (?<![aeq])ue>u
        (?<=[ao])e> ai>ei i[ei]+>i th>t (?<=[aeiou])h> c?k|c(?=[alortu])|q>k t?z|c(?=[ei])>z dt>t m[bp](?=$|[sdt])>m
        (.)\1+>\1 (?<=[lnr])d$>t (?<=i)ch(?=$|e[mnrs]?$|k)(?<=...ch)>g
    """,
)
