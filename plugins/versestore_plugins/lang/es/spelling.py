"""How old Spanish spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

RULES = Spelling(
    listed_share=0.97,
    old=r"""
        ç(?=[eiéí])>c ç>z ss>s q[uü](?=[aáoó])|qü>cu x>j (?<=[aí])v(?=a)>b (?<=[aeiolr])u(?=[aeiouáéíó])>v
        (?<=[aeiolr])u(?=[aeiouáéíó])>b ^v(?=[^aeiouáéíó])>u z(?=[eiéí])>c y(?=[^aeiou\n])>i x(?=[ei])>g ph>f th>t ff>f
        à>á è>é ì>í ò>ó ù>ú (?<=[cs]i)on$>ón
    """,
    older=r"v>b b>v j(?=[ei])>g g(?=[ei])>j ^i(?=[aeou])>j ^(?=[aeiouáéíó])>h ^h> i(?=[ao][ns]?$)>í on$>ón",
    words="""
        agora>ahora ansí>así do>donde dó>dónde aqueste>este aquesta>esta aquesto>esto aquestos>estos
        aquestas>estas desta>del deste>del desto>del destos>del destas>del dél>del della>del dello>del
        dellos>del dellas>del mesmo>mismo mesma>misma á>a é>e ó>o fué>fue dió>dio vió>vio vía>veía
        dame>da dime>di verme>ver
    """,
    pronouns=r"(?<=..[aeiouáéíóúrnd])((me|te|se|nos|os)(l[aeo]s?|me)?|l[aeo]s?)$",
    sure=r"""
        (?<=^de)x>j (?<=^e)x(?=e[cmr])>j ç>z ss>s ^qu(?=[aáo])>cu ï>i ü(?![eiéí])>u (?<!g)ü>u ë>e ä>a ö>o à>á è>é ì>í
        ò>ó ù>ú ph>f
    """,
    likely=r"""
        x>j z(?=[eiéí])>c v>b b>v (?<=[aei])ll[aeo]s?$>r y(?=[^aeiou])>i (?<=[aeiou])u(?=[aeiou])>v
        j(?=[ei])>g g(?=[ei])>j ^(?=[aeiou])>h ^h> (?<=[aeiu])(?=t[aeo])>c (?<=i)(?=n[ao])>g ia(?=[ns]?$)>ía
        on$>ón s(?=[ptc])>x
    """,
    alike=r"""
        ç>z unaccent ph>f (?<!c)h|h(?=r)> qu(?=[ao])>cu z|c(?=[ei])>s qu>c x(?=[^aeiou\n])>s [jxy]|g(?=[ei])>i [bv]>u
        [cp](?=[st])> [gm](?=n)> m(?=[pu])>n (.)\1+>\1
    """,
)
