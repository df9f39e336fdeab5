"""English."""

from versestore.plugin import Language

LANGUAGE = Language(
    "en",
    ("english", "eng"),
    "cp1252",
    package=__name__,
    onsets="(?<=[^aeiouy])s[kpt][rv]?",
    voice="en-us",
    # Not the é of belovéd or café, nor the ée that early printers had for ee.
    stress_marks="[áíóúý]|(?<!e)é(?!e|d(ly|ness)?$|s?$)",
    clipped_start=r"t|t(is|was|were|will|would|wou|wad|wer|wil|wa?ere?t|ain|wixt|ween|il|ill|has|had)|em|s|n|d|m|ve|ll"
    r"|re|st|gainst|gins?|gan|neath|mongs?t?|mids?t?|scap\w+|cause|bout|fore|round|stead|tice\w*|prentices?|sdeath"
    r"|sblood|\d0s",
    clipped_end=r"th|t|o|i|a|d|y|wi|an|ha|fu|ca|fa|sma|awa|tho|altho|thro|thru|ol|\w{2,}in",
    # Other languages may clip any ending, but in English only a possessive does.
    may_be_clipped=r"\w*(s|x|z|ce|se)|\w{1,3}",
)
