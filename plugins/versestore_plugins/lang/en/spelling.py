"""How old English spellings differ from present ones."""

from versestore_plugins.engines.spelling import Spelling

RULES = Spelling(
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
    sure=r"è>e é(?=d$)>e ^v(?=[^aeiouy])>u ^vv>w y'd$>ied (?<=\w\w)'d$>ed in'$>ing",
    likely=r"""
        '>e '> '>o '>i '>v eth$>es eth$>s (.)\1eth$>\1s 'st$> e?st$> ['e]st$>e (.)\1est$>\1 'dst$>ed
        (?<=[aeiolr])u(?=[aeiy])>v ie$>y (?<=..)e$> (.)\1e$>\1 (?<=.)y(?=.)>i ll$>l ck$>c (?<=[^aeiou])es$>s
        (?<=[cpsk])'?t$>ed (^|(?<=b))i(?=[aeou])>j our>or ou>oo ^ver>vir tious>cious
        (?<=[^aeiou])$>e (?<=[^aeiou])d$>ed ee>ie ee>ea
    """,
    alike=r"vv>w v>u [jy]>i ie$>i 'd$>ed sse$>ss",
)
