"""Learning from bare text which endings its poets rhyme."""

import numpy as np

from versestore_plugins.engines.arrays import sigmoid
from versestore_plugins.engines.hashing import combine
from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.layout import Flags, Floats, LineLayout, Rows, ahead
from versestore_plugins.engines.rhyme.likeness import TABLE_SIZE, Cells, either_way, features, possible
from versestore_plugins.engines.rhyme.scheme import Network, beliefs

Examples = tuple[Cells, Floats, Floats]
"""The cells of some pairs, the probability that each rhymes, and how many pairs each stands for."""

_NEAR = 3
_MIN_POEMS = 3
_MIN_LIFT = 10
_BENEFIT_OF_DOUBT = -2.0


def collocations(endings: Endings, layout: LineLayout) -> Flags:
    """Which near pairs have endings that meet, in several poems, far more often than chance would have it."""
    sounds = combine(endings.stressed.exact, endings.rest.exact)
    _, ending, counts = np.unique(sounds, return_inverse=True, return_counts=True)
    share = counts[ending] / layout.size
    gap, line = np.nonzero((possible(endings, layout) & (sounds != ahead(sounds)))[:_NEAR])
    _, couple = np.unique(either_way(sounds)[gap, line], return_inverse=True)
    # A refrain brings the same two endings together again and again, so each poem counts once.
    in_poems = np.sort(couple * layout.size + layout.poem[line])
    poems = np.bincount(in_poems[np.diff(in_poems, prepend=-1) > 0] // layout.size)[couple]
    expected = 2 * len(line) * share[line] * share[line + gap + 1]
    found = np.zeros_like(layout.paired)
    found[gap, line] = poems >= _MIN_POEMS - 1 + _MIN_LIFT * expected
    return found


def self_labelled(endings: Endings, layout: LineLayout, scores: Floats, networks: list[Network]) -> Examples:
    """Examples labelled by their poems' schemes. Collocations get a hearing, however unlike they sound."""
    heard = np.where(collocations(endings, layout), np.maximum(scores, _BENEFIT_OF_DOUBT), scores)
    truth = beliefs(endings, layout, heard, networks)
    # Blank verse would teach that nothing rhymes. A line in two has a later partner in couplets, one in four in abcb.
    rhymed = layout.poem_mean(truth.max(axis=0)) > 0.2
    return examples(endings, layout, scores, truth, rhymed)


def examples(
    endings: Endings, layout: LineLayout, scores: Floats, truth: Floats, lines: Flags | bool = True
) -> Examples:
    """Pairs to learn from. One in ten stands for the many that plainly do not rhyme."""
    plain = (scores < -6) & (truth < 0.1)
    drawn = np.arange(scores.size).reshape(scores.shape) % 10 == 0
    chosen: Rows = np.flatnonzero(
        possible(endings, layout) & (endings.word != ahead(endings.word)) & (drawn | ~plain) & lines
    )
    cells = np.stack([feature.take(chosen) for feature in features(endings)], axis=1)
    return cells, truth.take(chosen), np.where(plain.take(chosen), np.float32(10), np.float32(1))


def learn(prior: Floats, cells: Cells, truth: Floats, weight: Floats, *, passes: int, caution: float) -> Floats:
    """What to add to `prior` to fit the examples, by AdaGrad. `caution` is the L2 penalty on the change."""
    used = np.zeros(TABLE_SIZE, bool)
    used[cells] = True
    compact = (np.cumsum(used) - 1).astype(np.uint32)
    start = prior[used]
    change, squares = np.zeros_like(start), np.ones_like(start)
    random, steps = np.random.default_rng(0), max(len(cells) // 20_000, 4)
    for _ in range(passes):
        for rows in np.array_split(random.permutation(len(cells)), steps):
            step = compact.take(cells[rows]).astype(np.intp)
            error = (sigmoid((start + change).take(step).sum(axis=1)) - truth[rows]) * weight[rows]
            slope = np.bincount(step.ravel(), np.repeat(error, step.shape[1]), len(start)).astype(np.float32)
            slope += caution / steps * change
            squares += slope * slope
            change -= 0.4 * slope / np.sqrt(squares)
    full = np.zeros(TABLE_SIZE, np.float32)
    full[used] = change
    return full
