"""How editions of Latin differ in spelling."""

from versestore_plugins.engines.spelling import Spelling

_PLAIN = "æ>ae œ>oe ę>ae [āăâäàá]>a [ēĕêëèé]>e [īĭîïìí]>i [ōŏôöòó]>o [ūŭûüùú]>u [ȳÿ]>y [\u0304\u0306]> j>i"

# The consonant of a prefix, and those that it becomes like.
ASSIMILATED = {"ad": "cfglprst", "in": "blmpr", "con": "blmpr", "ob": "cfp", "sub": "cfgmpr"}
_PREFIXES = " ".join(rf"\n{prefix}([{after}])>\n{prefix[:-1]}\1\1" for prefix, after in ASSIMILATED.items())

RULES = Spelling(
    listed_share=0.9,
    words="&>et",
    sure=rf"""
        {_PLAIN} v(?![aeiouy])>u qv>qu (?<![b-df-hj-np-tv-z])u(?=[aeioy]|u(?![aeiou]))>v
        ^(in|con|ad|ob|sub|per|trans|circum|inter|super|quam|quem|quod|quid)u(?=[aeio].)>\1v
        u'$>us ^vol(?=[gnt])>vul vom$>vum (?<=[au])nquam$>mquam cunque$>cumque
    """,
    alike=rf"""
        {_PLAIN} unaccent v>u \n&$>\net \nuol(?=[gnt])>\nuul \nqu[ou]m$>\ncum uo(?=m$|nt$)>uu
        n(?<=[au]n)(?=quam$)>m cunque$>cumque \nquicqu>\nquidqu
        \nin(?=[bp])>\nim \ncon(?=[bp])>\ncom {_PREFIXES} \nass(?=[cpt])>\nas \nexs>\nex
    """,
)
