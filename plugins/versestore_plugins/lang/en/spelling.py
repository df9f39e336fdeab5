"""How old English spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

RULES = Spelling(
    listed_share=0.93,
    old=r"""
        vv>w ^v(?=[^aeiouy])>u (?<=[aeiolrdnbsy])u(?=[aeioy])>v (?<=[aeiolr])u(?=')>v (^|(?<=[bdnrae]))i(?=[aeou])>j
        ée>ee [ēẽ]>en [āã]>an [ōõ]>on [ūũ]>un [ōõ]>om þ>th (?<=..)ie(?=$|')>y ([dflmnprst])\1e(?=s?$)>\1\1
        ([dgmnprt])\1e(?=s?$)>\1 (?<=[aeo][aeiouwy][dklmnprt])e(?=s?$)> (?<=[clnr][dfkmnpt])e(?=s?$)>
        (?<=[aeo])y(?=[clnrs])>i (?<=...[au])ll$>l (?<=...i)ck$>c
    """,
    older=r"""
        (?<=..)e$> (?<=.)es$>s y(?=[^'\n])>i ll(?=s?$)>l ck(?=s?$)>c ies$>ys ies$>yes ie$>ee ey$>y our>or ow>ou ou>ow
        ee>ea ee>ie ee>e ee(?=.$)>e ei>ie ie>ei ai>ay ai>ei au(?=[nm])>a (?<=[^aeiou'])d$>'d (?<=[cfhkpx])'?t$>'d
        (?<=[eio])st$>ss'd (?<=[aeiou])l'd$>ll'd ([bdfglmnprt])\1>\1 ti(?=[aeo])>ci ^ver>vir ou>o ou>oo oo>o
        (?<=[aeiou])([ls])(?=s?$)>\1\1 (?<=[aeiou])([bdglmnprt])(?=[aeiouyl])>\1\1 c(?=e)>s s(?=e)>c z>s ea>ee
        ^in(?=...)>en ^im>em (?<=[^aeio])e(?=ly$|ful|ment|dom)> (?<=[^aeiou])$>e (?<=[^aeiou])e(?=[^aeiou]+$)>ea
        sw(?=a)>su o([^aeiou])e(?=s?$)>oa\1 (?<=[^aeiou])r(?=ing$|ed$|ous$)>'r (?<=..)is$>ess i(?=[^aeiou]+$)>e
    """,
    early=r"""
        ^(b|h|sh|m|w|y)ee(?=$|')>\1e ^([dgnst])oe$>\1o ^(i|you|thou|they)'?le?$>\1'll ^(h|sh|w)e(e'?|')le?$>\1e'll
        ^(h|sh)ees$>\1e's ^(that|what|there|here|where)s$>\1's ^t'?(is|was|were|will|would)$>'t\1 ^i'([dm])e$>i'\1
        ^nere$>ne'er ^ore$>o'er ^tane$>ta'en ^b(in|ene)$>been ^hart(?=s?$)>heart ^sonne(?=s?$)>son ^heere?(?=$|')>here
        ^dye(?=[sd]?$)>die ^lye(?=s?$)>lie ^d[ie][uv](el|[ie]ll)(?=s?$)>devil ^hir$>her ^vs$>us ^j$>i ^shew>show
        ^agen$>again ^yong>young ^ma[iy]ster>master ^vertu>virtu ^onely$>only ^chus(?=e|ing)>choos
        ^souldi[eo]u?r>soldier ^(fal|stol|swol)ne$>\1l'n ^hether$>hither ^spight>spite
    """,
    words="""
        'tis>it's 'twas>it's 'twere>it's 'twill>it'll 'twould>it'd tis>it's twas>it's 't>it th'>the t'>to o'>of
        i'>in wi'>with an'>and a'>all 'em>them o'er>over e'er>ever ne'er>never e'en>even ev'n>even ta'en>taken
        tho>though tho'>though thro>through thro'>through altho'>although 'gainst>against 'neath>beneath
        'twixt>betwixt 'tween>between 'mid>amid 'midst>amidst 'mong>among 'mongst>amongst 'gan>began
        hath>has doth>does dost>do didst>did hast>have hadst>had shalt>shall wilt>will canst>can wast>was
        wert>were saith>says spake>spoke shew>show shews>shows shewn>shown shew'd>showed can't>can'nt
        won't>will'nt shan't>shall'nt ain't>is'nt cannot>can'nt to-day>today to-night>tonight to-morrow>tomorrow
        hee>he shee>she mee>me ev'ry>every don't>do'nt o'th'>of i'th'>in oth'>of ith'>in onely>only agen>again
        durst>dared powre>power twere>it's twill>it'll twixt>betwixt
    """,
    obsolete="""
        thou>we/thou thee>him/thou thy>my/thy thine>my/thy thyself>myself/thyself ye>you/ye ere>before/ere
        oft>often/oft unto>into/unto whilst>while/whilst betwixt>between/betwixt yon>those/yon nay>oh/nay
        lo>oh/lo o>oh/o alas>oh/alas aught>anything/aught nought>nothing/nought naught>nothing/naught
        whence>where/whence whither>where/whither hither>here/hither thither>there/thither lest>unless/lest
        quoth>said/quoth wherefore>why/wherefore thence>then/thence wont>accustomed/wont
    """,
    clitic=r"(?<=[sdet])n't$|(?<=\w)'(nt|s|ll|re|ve|m|t|lt|rt|th'?)$|(?<=s)'$"
    r"|((?<=^i)|(?<=^he)|(?<=^she)|(?<=^we)|(?<=^you)|(?<=^they)|(?<=^it)|(?<=^who)|(?<=^that))'d$",
    sure=r"[èé]>e á>a í>i [óô]>o ú>u ý>y ^v(?=[^aeiouy])>u ^vv>w y'd$>ied (?<=\w\w)'d$>ed in'$>ing",
    likely=r"""
        '>e '> '>o '>i '>v eth$>es eth$>s (.)\1eth$>\1s 'st$> e?st$> ['e]st$>e (.)\1est$>\1 'dst$>ed
        (?<=[aeiolr])u(?=[aeiy])>v ie$>y (?<=..)e$> (.)\1e$>\1 (?<=.)y(?=.)>i ll$>l ck$>c (?<=[^aeiou])es$>s
        (?<=[cpsk])'?t$>ed (^|(?<=b))i(?=[aeou])>j our>or ou>oo ^ver>vir tious>cious
        (?<=[^aeiou])$>e (?<=[^aeiou])d$>ed ee>ie ee>ea
    """,
    alike=r"""
        æ|œ>e þ>th unaccent vv>w ^thee$>THEE ^(one|off|too|her|two|ye[st])$>\1E ^(ye|own|our|four|now)e?$>\1E
        ^good$>gOd ^their$>thEir ^than$>then ^ye(?=[st]E)>Ye [vw]>u [jy]>i ce>se ^uertu>uirtu
        ^[ie](?=[mn][^aeiou\n]..)>i (?<=..)e(?=lie?$|ful|nes|ment|les|for)> (?<=[^e\n])e+(?=[sd]?$)> e[aei]|ie>e
        o[ao]>o (?<=.)ou(?=[dl]|ng)>o (?<=..)ou(?=r)>o au(?=[nm])>a c?k|que?$>c (?<=.)t(?=i[aeo])>c z>s ph>f
        n(?=[mpb])>m (?<=[cfpsxh])t$>d (?<=[^aeiou\n])r$>er (.)\1+>\1
    """,
)
