"""Rebuild a language's table of rhymes, from its corpus's annotation or else from the bare text.

With --general, first rebuild what all languages share: the networks, from this language's annotation, and the general
table. Every language's table must then be rebuilt.
"""

from copy import copy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from bare_text import parser, pronounced, read_lines, recipe, save
from sklearn.neural_network import MLPClassifier

import versestore
from versestore.plugin import poem_offsets
from versestore_plugins.engines.arrays import sigmoid
from versestore_plugins.engines.hashing import combine, load, pack
from versestore_plugins.engines.rhyme import tagger
from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.groups import connect
from versestore_plugins.engines.rhyme.layout import Floats, LineLayout, Rows, ahead
from versestore_plugins.engines.rhyme.learning import Examples, examples, learn, self_labelled
from versestore_plugins.engines.rhyme.likeness import (
    GENERAL_FEATURES,
    NEVER,
    TABLE_SIZE,
    agreement,
    either_way,
    likeness,
    possible,
    same,
)
from versestore_plugins.engines.rhyme.scheme import Network, RhymeCandidates, run
from versestore_plugins.engines.rhyme.tagger import as_scanned

MOST_LINES = 500_000
ROUNDS = 6

Case = tuple[RhymeCandidates, Floats]


@dataclass
class LinePairs:
    lines: pa.Table

    def __post_init__(self) -> None:
        self.endings, self.layout = Endings(self.lines), LineLayout(self.lines)

    def scores(self, table: Floats | None) -> Floats:
        return self._first_guess() if table is None else likeness(self.endings, self.layout, table)

    def annotated(self) -> Floats:
        groups: Rows = self.lines["rhyme_group"].fill_null(-1).to_numpy()
        return np.asarray((groups >= 0) & (groups == ahead(groups)) & self.layout.paired, np.float32)

    def _first_guess(self) -> Floats:
        """Likeness by rule, from which learning on bare text starts."""
        endings = self.endings
        vowel, rest = agreement(endings.stressed), agreement(endings.rest)
        last_vowel, coda = agreement(endings.vowels[0]), agreement(endings.consonants[0])
        strong = ~endings.weak & (endings.anchor != 1)
        rules = [
            ((vowel == 2) & (rest == 2), 3),
            ((vowel > 0) & (rest > 0), 1),
            (strong & ahead(strong) & (last_vowel > 0) & (coda > 0), 0),
            (strong & ahead(strong) & ((coda > 0) | (same(endings.spelt) > 0)), -3),
            ((rest > 0) | ((vowel > 0) & (last_vowel > 0) & (coda > 0)), -4),
        ]
        scores = np.select([holds for holds, _ in rules], [score for _, score in rules], -8)
        return np.where(possible(endings, self.layout), scores, NEVER).astype(np.float32)


def split(lines: pa.Table, parts: int) -> list[LinePairs]:
    offsets = poem_offsets(lines)
    cuts = offsets[np.searchsorted(offsets, np.linspace(0, len(lines), parts + 1))]
    return [LinePairs(lines.slice(cuts[part], cuts[part + 1] - cuts[part])) for part in range(parts)]


def gather(parts: list[Examples]) -> Examples:
    cells, truth, weight = map(np.concatenate, zip(*parts, strict=True))
    return cells, truth, weight


def general_table(found: Examples) -> Floats:
    cells, truth, weight = found
    return learn(np.zeros(TABLE_SIZE, np.float32), cells[:, :GENERAL_FEATURES], truth, weight, passes=4, caution=1)


def full_table(found: Examples, general: Floats) -> Floats:
    return general + learn(general, *found, passes=6, caution=0.5)


def with_near_misses(batch: LinePairs, scores: Floats, random: np.random.Generator) -> Floats:
    """Make some separate rhymes sound nearly alike, as they do in some languages far more often than in others."""
    groups = batch.lines["rhyme_group"].fill_null(-1).to_numpy()
    couple = either_way(combine(batch.layout.poem, groups))
    apart = (groups >= 0) & (ahead(groups) >= 0) & (groups != ahead(groups)) & batch.layout.paired
    near = couple // 50 % 100 / 25 - 1.5 + random.normal(0, 0.5, scores.shape)
    return np.where(apart & (couple % 50 == 0), np.maximum(scores, near), scores).astype(np.float32)


def annotated_case(batch: LinePairs, table: Floats, random: np.random.Generator, *, stanzas: bool) -> Case:
    """Annotated poems. The corpus leaves about half of its repeated rhyme words unmarked, which is put right here."""
    lines, truth = batch.lines, batch.annotated()
    layout = (
        batch.layout if stanzas else LineLayout(lines.drop_columns("stanza_no").append_column("stanza_no", lines[0]))
    )
    # Some poems are made to rhyme on repeated words throughout, and the others now and then.
    rate = np.where(random.random(layout.size) < 0.02, 0.8, 0.01)[layout.poem]
    gap, line = np.nonzero((truth > 0) & (random.random(truth.shape) < rate))
    endings = copy(batch.endings)
    endings.word = endings.word[connect(layout.size, line, line + gap + 1)]
    case = RhymeCandidates(endings, layout, with_near_misses(batch, likeness(endings, layout, table), random))
    rhymed = layout.poem_mean(lines["rhyme_group"].is_valid().to_numpy())[case.line] > 0.4
    near = (batch.layout.stanza[case.line] == batch.layout.stanza[case.partner]) & (case.gap < 4)
    return case, np.maximum(truth[case.gap, case.line], case.repeated & near & rhymed)


def blank_case(batch: LinePairs, table: Floats, random: np.random.Generator) -> Case:
    """Blank verse, made by dealing lines at random into long poems. It favours a few endings, as real poets do."""
    size = min(12_000, 2 * batch.layout.size)
    poems = np.cumsum(random.random(size) < 1 / 80)
    rows = random.integers(batch.layout.size, size=size)
    again = np.flatnonzero(random.random(size) < 0.02)
    rows[again] = rows[again - random.integers(1, 9, len(again))]
    columns = {name: batch.lines[name].take(rows) for name in ("forms", "phonemes")}
    stanzas = np.cumsum(random.random(size) < np.where(poems % 2, 0.1, 0))
    blank = LinePairs(pa.table({"poem_id": poems, "stanza_no": stanzas, **columns}))
    blank.endings.syllables = 10 + (random.random(size) < 0.3) + (random.random(size) < 0.1).astype(int)
    case = RhymeCandidates(blank.endings, blank.layout, blank.scores(table))
    return case, np.zeros(len(case.line), np.float32)


def train_networks(cases: list[Case]) -> list[Network]:
    chances = [sigmoid(case.scores) for case, _ in cases]
    trained: list[Network] = []
    for _ in range(2):
        inputs = [case.evidence(belief) for (case, _), belief in zip(cases, chances, strict=True)]
        rows, truth = np.concatenate(inputs), np.concatenate([truth for _, truth in cases])
        model = MLPClassifier((64, 32), alpha=0.03, batch_size=512, learning_rate_init=0.002, random_state=0)
        snapshots = []
        for _ in range(10):
            model.partial_fit(rows, truth, classes=[0, 1])
            snapshots.append([np.vstack(layer) for layer in zip(model.coefs_, model.intercepts_, strict=True)])
        # The mean of the last epochs is steadier than any one of them.
        trained.append([np.mean(layers, axis=0) for layers in zip(*snapshots[-5:], strict=True)])
        chances = [run(trained[-1], rows) for rows in inputs]
    return trained


def self_train(halves: list[LinePairs], networks: list[Network]) -> Examples:
    """Each half of the corpus is labelled by what the other half taught, so that no guess confirms itself."""
    found: list[Examples] = []
    for number in range(ROUNDS):
        half, table = halves[number % 2], full_table(found[-1], general_table(found[-1])) if found else None
        found = [*found[-1:], self_labelled(half.endings, half.layout, half.scores(table), networks)]
    return gather(found)


def labelled(batches: list[LinePairs]) -> Examples:
    return gather([examples(batch.endings, batch.layout, batch.scores(None), batch.annotated()) for batch in batches])


def rhymes_of(lines: pa.Table, networks: list[Network]) -> Examples:
    return labelled(split(lines, 20)) if "rhyme_group" in lines.column_names else self_train(split(lines, 2), networks)


def train_general(annotated: pa.Table, others: list[pa.Table]) -> tuple[Floats, list[Network]]:
    random, batches = np.random.default_rng(0), split(annotated, 20)
    # The networks learn from poems that the likeness tables have not seen, as they will meet them in use.
    seen = labelled(batches[:10])
    plain = general_table(seen)
    tables = [full_table(seen, plain), plain]
    cases = [annotated_case(batch, tables[n % 2], random, stanzas=n % 5 < 4) for n, batch in enumerate(batches[10:])]
    cases += [blank_case(batch, plain, random) for batch in (batches[-1], *(split(lines, 2)[0] for lines in others))]
    networks = train_networks(cases)
    found = [rhymes_of(lines, networks) for lines in (annotated, *others)]
    return general_table(gather([(a[:200_000], b[:200_000], c[:200_000]) for a, b, c in found])), networks


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--general", nargs="+", type=Path, help="a store for each of some other languages")
    options = arguments.parse_args()

    def read(store: Path, lang: str | None = None) -> pa.Table:
        lang = lang or versestore.sql(store, "SELECT mode(lang) FROM poems")[0][0].as_py()
        lines = read_lines(lang, store, options.exclude, ["rhyme_group"] * recipe(lang).annotated)
        return as_scanned(pronounced(lines.slice(0, MOST_LINES), lang), lang)

    lines = read(options.store, options.lang)
    general, networks = load(tagger.GENERAL)["steps"], tagger.networks()
    if options.general:
        general, networks = train_general(lines, list(map(read, options.general)))
        folder = options.out or tagger.FOLDER
        (folder / tagger.GENERAL.name).write_bytes(pack(steps=general))
        layers = {f"{step}_{depth}": layer for step, net in enumerate(networks) for depth, layer in enumerate(net)}
        np.savez_compressed(folder / "scheme.npz", allow_pickle=False, **layers)
    save(options, "rhyme", pack(steps=full_table(rhymes_of(lines, networks), general)))


if __name__ == "__main__":
    main()
