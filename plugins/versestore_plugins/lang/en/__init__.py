"""English."""

from versestore.plugin import Language

_COMMON = """
    the and of to a in i that is it with for my his her he she we you thou thy thee they their them not but as
    on at by from this which who what when where was were are be have hath has had will shall would all no nor or
    so me him our your its an if then than there upon o do doth did yet like now though through
"""

LANGUAGE = Language(
    "en",
    ("english", "eng"),
    "cp1252",
    frozenset(_COMMON.split()),
    package=__name__,
    voice="en-us",
    clipped_start=r"t|t(is|was|were|will|would|wou|wad|wer|wil|wa?ere?t|ain|wixt|ween|il|ill|has|had)|em|s|n|d|m|ve|ll"
    r"|re|st|gainst|gins?|gan|neath|mongs?t?|mids?t?|scap\w+|cause|bout|fore|round|stead|tice\w*|prentices?|sdeath"
    r"|sblood|\d0s",
    clipped_end=r"th|t|o|i|a|d|y|wi|an|ha|fu|ca|fa|sma|awa|tho|altho|thro|thru|ol|\w{2,}in",
    # Other languages may clip any ending, but in English only a possessive does.
    may_be_clipped=r"\w*(s|x|z|ce|se)|\w{1,3}",
)
