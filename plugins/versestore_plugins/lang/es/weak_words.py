"""Which Spanish words are spoken without stress."""

from versestore_plugins.engines.arrays import Flags
from versestore_plugins.engines.batch import TokenTests

ARTICLES = "el la lo los las al del"
POSSESSIVES = "mi mis tu tus su sus"
LONG_POSSESSIVES = "nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras"
PRONOUNS = "me te se nos os le les"
PREPOSITIONS = "a á à ante con contra de desde durante en entre hacia hasta para por sin so sobre tras bajo"
CONJUNCTIONS = "y e é i o ó u ú ni que pero mas sino si pues porque aunque conque desque mientras"
RELATIVES = (
    "quien quienes cual cuales donde do adonde cuando cuanto cuanta cuantos cuantas como "
    "qual quales quando quanto quanta quantos quantas"
)
OTHERS = "cuyo cuya cuyos cuyas tan cuan aun don doña fray san sor"
WEAK = " ".join([ARTICLES, POSSESSIVES, LONG_POSSESSIVES, PRONOUNS, PREPOSITIONS, CONJUNCTIONS, RELATIVES, OTHERS])

HOMOGRAPHS = "bajo sobre entre para contra don sino"
"""Also nouns, adjectives or verbs."""
DOUBTFUL = "oh aun do cuan cuán"


def find_weak(words: TokenTests) -> tuple[Flags, Flags]:
    among, after, before = words.among, words.after, words.before
    phrase_ends = before(", ; : . ! ? )", "y ni")
    stressed = (
        (among(HOMOGRAPHS) & after("el un al del mi tu su tan más muy este") & ~before(ARTICLES))
        | (among("bajo sobre entre para contra don") & phrase_ends)
        | (among("entre para sobre") & after("se me te"))
        # A possessive with no noun after it.
        | (among(LONG_POSSESSIVES) & (phrase_ends | before(ARTICLES, PRONOUNS, "a de en con por que es")))
        # A question word whose accent the edition leaves out.
        | (among(RELATIVES) & after("¿") & ~among("como cuando"))
        # Old editions write oh as o.
        | (among("o ó") & after("¡ ("))
    )
    weak = among(WEAK)
    return weak & ~stressed, among(DOUBTFUL) | (weak & stressed) | (among("ya") & before("que"))
