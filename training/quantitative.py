"""Rebuild a model of the `quantitative` tagger from bare verse.

The metre decides most quantities. Each round scans the verse with the model so far, and fits the next to what the metre
showed: the lengths of vowels, which letters make no syllable, how often licences are taken, and where words end.
"""

from collections.abc import Iterable

import numpy as np
from bare_text import parser, read_lines, save, tokenised
from scipy import optimize, sparse, special

from versestore.plugin import find_language
from versestore_plugins.engines.arrays import Floats, Ints, owners
from versestore_plugins.engines.hashing import Cue, Tables, pack, slots
from versestore_plugins.engines.quantitative.metres import patterns
from versestore_plugins.engines.quantitative.scansion import WORD_ENDS, Fits, scan
from versestore_plugins.engines.quantitative.tagger import verse_of
from versestore_plugins.engines.quantitative.verse import ELISIONS, WEIGHTS, Meeting, Position, Verse

ROUNDS = 4
SIZES = {"lengths": 2**21, "joins": 2**18, "ends": 2**16}
PENALTY = 0.4
LEAST_CHANCE = 0.01
LEAST_FIT = 0.9
"""Lines that are less surely in a metre teach nothing: most are misprinted."""
FAINT = 1.5
"""Where two readings fit, the metre's slight leaning is no evidence. Over many tokens it would pass for proof."""
HABIT = 10
"""How many lines it takes to outweigh a stated rate."""


def regression(cues: Iterable[Cue], size: int, start: Floats, row: Ints, yes: Floats, no: Floats) -> Floats:
    """The weights to add to the log odds `start`, given how well each token, of some row, suits a yes and a no."""
    cells = np.stack(list(slots(cues, size)), axis=1)
    used, columns = np.unique(cells, return_inverse=True)
    matrix = sparse.csr_array((np.ones(cells.size), columns.ravel(), np.arange(0, cells.size + 1, cells.shape[1])))
    said = np.log(yes / no).clip(-30, 30)
    said -= said.clip(-FAINT, FAINT)
    # Tokens that say the same are one, with a count.
    kinds, counts = np.unique(row * 256 + np.rint(2 * said) + 128, return_counts=True)
    row, ratio = (kinds // 256).astype(int), np.exp((kinds % 256 - 128) / 2)
    scale = 1 / np.sqrt(PENALTY + 0.05 * (matrix.T @ np.bincount(row, counts, len(cells)) ** 0.7))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        chance = special.expit(start + matrix @ weights)[row]
        likelihood = chance * ratio + 1 - chance
        errors = np.bincount(row, counts * (chance - chance * ratio / likelihood), len(cells))
        return PENALTY / 2 * weights @ weights - counts @ np.log(likelihood), scale * (
            matrix.T @ errors + PENALTY * weights
        )

    table = np.zeros(size, np.float32)
    table[used] = (
        scale
        * optimize.minimize(
            loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options={"maxiter": 60, "maxcor": 5}
        ).x
    )
    return table


def rates(kind: Ints, hits: Floats, tries: Floats, stated: Floats) -> Floats:
    """What to add to the stated log odds of each kind."""
    hits, tries = (np.bincount(kind, values, stated.size).reshape(stated.shape) for values in (hits, tries))
    return (special.logit((hits + HABIT * special.expit(stated)) / (tries + HABIT)) - stated).astype(np.float32)


def word_ends(verse: Verse, fits: Fits, chance: Floats, ends: Floats, offsets: Ints) -> Floats:
    """How much more often than elsewhere a word ends at each place of each metre."""
    places = {
        (metre, sum(long << np.arange(size)) | 3 << size - 1, sum(beat << np.arange(size))): place
        for size, table in patterns(verse.vowels.rules.metres, False).items()
        for metre, long, beat, place in zip(table.metre, table.long, table.beat, table.place, strict=True)
    }
    place = np.concatenate(
        [places[key] for key in zip(fits.metre.tolist(), fits.long.tolist(), fits.beat.tolist(), strict=True)]
    )
    weight = chance[owners(offsets)]
    return rates(place % SIZES["ends"], ends * weight, weight, np.full(SIZES["ends"], special.logit(WORD_ENDS))).clip(
        -3, 3
    )


def improved(verse: Verse, model: Tables) -> Tables:
    scansion, vowels = scan(verse, model), verse.vowels
    total = np.bincount(scansion.fits.line, scansion.chance, len(verse.offsets) - 1)
    chosen = (scansion.chance > LEAST_CHANCE) & (total[scansion.fits.line] > LEAST_FIT)
    fits = scansion.fits.only(chosen)
    chance = scansion.chance[chosen] / np.bincount(fits.line, scansion.chance[chosen])[fits.line]
    print(f"{np.mean(total > LEAST_FIT):.4f} of {len(total):,} lines fit a metre")
    readings = verse.read(fits.line, fits.score, fits.changes)
    reading, size = owners(readings.offsets), len(verse.source)

    def evidence(vowel: Ints, yes: Floats, no: Floats, odds: Floats, among: Ints) -> tuple[Ints, Floats, Floats]:
        """For the tokens of some vowels: the row of each, and what the metre added to the odds that it had."""
        yes, no = np.bincount(vowel, yes, size), np.bincount(vowel, no, size)
        at = np.flatnonzero((yes + no > 0.5) & np.isin(verse.source, among))
        prior, least = special.expit(odds[at].astype(float)).clip(1e-9, 1 - 1e-9), 1e-4
        return np.searchsorted(among, verse.source[at]), yes[at] / prior + least, no[at] / (1 - prior) + least

    weight, joined = chance[reading], readings.joined
    # An editor's v is a lesson, not a prior.
    joins = evidence(
        readings.vowel, weight * joined, weight * ~joined, vowels.join_odds(model)[verse.source], vowels.joinable
    )

    meeting = verse.meeting[readings.vowel]
    met = (meeting >= 0) & (
        readings.elided | ~np.append(joined, [False, False])[np.arange(len(joined)) + verse.onward[readings.vowel]]
    )
    met |= meeting == Meeting.PRODELISION
    elisions = rates(meeting[met], (weight * readings.elided)[met], weight[met], ELISIONS)

    counted = np.flatnonzero(readings.counted)
    offsets = np.searchsorted(counted, readings.offsets)
    reading, vowel, position = reading[counted], readings.vowel[counted], readings.position[counted]
    ends = word_ends(verse, fits, chance, np.diff(verse.token[vowel], append=-1) != 0, offsets)
    long = fits.long[reading] >> np.arange(len(counted)) - offsets[reading] & 1 > 0
    weight = chance[reading] * (np.diff(reading, append=-1) == 0)
    prior = special.expit(verse.length_odds[vowel].astype(float))
    by_nature = np.where(long[:, None], verse.weights[position], 1 - verse.weights[position]) * np.column_stack(
        [1 - prior, prior]
    )
    by_nature *= (weight / by_nature.sum(axis=1))[:, None]
    kind = (2 * position[:, None] + np.arange(2)).ravel()
    weights = rates(kind, (by_nature * long[:, None]).ravel(), by_nature.ravel(), WEIGHTS)
    # These define what a long vowel is.
    weights[[Position.OPEN, Position.MEETING, Position.MUTE_AND_LIQUID]] = 0
    lengths = evidence(vowel, by_nature[:, 1], by_nature[:, 0], verse.length_odds, vowels.open)
    return {
        "lengths": regression(vowels.length_cues(), SIZES["lengths"], vowels.length_odds({})[vowels.open], *lengths),
        "joins": regression(vowels.join_cues(), SIZES["joins"], vowels.join_odds({})[vowels.joinable], *joins),
        "weights": weights,
        "elisions": elisions,
        "ends": ends,
    }


def main() -> None:
    options = parser(__doc__).parse_args()
    lines = tokenised(read_lines(options.lang, options.store, options.exclude), options.lang)
    rules, model = find_language(options.lang).rules("quantitative"), {}
    for _ in range(ROUNDS):
        model = improved(verse_of(lines, rules, model), model)
    save(options, "quantitative", pack(**model))


if __name__ == "__main__":
    main()
