"""Rebuild a model of the `accentual` tagger.

A corpus with annotation of its own teaches its stress. Otherwise only the text is read.

The tagger then teaches itself. A line's metre is known far better from its poem than from its own words, so the
poem's verdict is the label for the words.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from bare_text import parser, pronounced, read_lines, recipe, save

from versestore.plugin import Context, find_language, poem_offsets
from versestore_plugins.engines.accentual import cues
from versestore_plugins.engines.accentual.context import TINY, Beliefs
from versestore_plugins.engines.accentual.free_stress import Stresses
from versestore_plugins.engines.accentual.model import AccentualModel, Evidence
from versestore_plugins.engines.accentual.readings import AccentualReadings, Group, groups
from versestore_plugins.engines.accentual.scansion import scan
from versestore_plugins.engines.accentual.templates import Inventory
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Flags, Floats, owners, sigmoid
from versestore_plugins.engines.hashing import Cue, Tables, pack, slots
from versestore_plugins.engines.morphology.linear import Linear

TABLE_BITS = {"word": 19, "phrase": 20, "beat": 17, "licence": 15}
BATCH_LINES = 4_000
SEED_LINES = 100_000
OPENING_STRESS = 1.4


class Table:
    """Hashed weights, learnt by FTRL-Proximal, whose L1 penalty leaves rare cues at zero."""

    def __init__(self, name: str, rate: float, l1: float, l2: float) -> None:
        self.rate, self.l1, self.l2 = rate, l1, l2
        self.weights, self.pulls, self.squares, self.mean = np.zeros((4, 1 << TABLE_BITS[name]), np.float32)
        self.steps = 0

    def slots(self, found: Iterable[Cue]) -> np.ndarray:
        return np.stack(list(slots(found, len(self.weights))))

    def update(self, places: np.ndarray, errors: Floats) -> None:
        """Take one step, given each example's weights and its prediction less its label."""
        sums = np.bincount(places.ravel(), np.tile(errors, len(places)), len(self.weights))
        used = np.flatnonzero(sums)
        gradient, before = sums[used], np.sqrt(self.squares[used])
        self.squares[used] += gradient**2
        after = np.sqrt(self.squares[used])
        self.pulls[used] += gradient - (after - before) / self.rate * self.weights[used]
        pulls = self.pulls[used]
        self.weights[used] = (
            -np.sign(pulls) * np.maximum(np.abs(pulls) - self.l1, 0) / ((1 + after) / self.rate + self.l2)
        )

        # The result is a mean that favours late steps, so that it does not hang on the last few poems.
        self.steps += 1
        self.mean += (self.weights - self.mean) * (4 / (self.steps + 3))

    def regress(self, examples: list[tuple[np.ndarray, Flags]], epochs: int) -> np.ndarray:
        """Logistic regression."""
        for _ in range(epochs):
            for places, labels in examples:
                for start in range(0, len(labels), 8192):
                    some = places[:, start : start + 8192]
                    self.update(some, sigmoid(self.weights[some].sum(axis=0)) - labels[start : start + 8192])
        return self.mean


def batches(lines: pa.Table) -> list[pa.Table]:
    starts = poem_offsets(lines)
    cuts = np.unique([*starts[np.searchsorted(starts, np.arange(0, len(lines), BATCH_LINES))], len(lines)])
    return [lines.slice(start, end - start) for start, end in pairwise(cuts)]


def learn_given_stress(model: AccentualModel, parts: list[pa.Table]) -> None:
    verses, labelled = [Verse(part) for part in parts], []
    for part, verse in zip(parts, verses, strict=True):
        fits = np.asarray(pc.utf8_length(part["stress"]).fill_null(0)) == np.diff(verse.offsets)
        digits = np.frombuffer("".join(part["stress"].filter(fits).drop_null().to_pylist()).encode(), np.uint8)
        labelled.append((fits[verse.line], digits == ord("1")))
    for name, table, epochs in (("word", Table("word", 0.3, 3, 1), 1), ("phrase", Table("phrase", 0.8, 2.5, 0.3), 6)):
        examples = []
        for verse, (fits, labels) in zip(verses, labelled, strict=True):
            # Later syllables of long words are never stressed, and a few of them teach that.
            wanted = verse.starts_word | verse.hyphenated | (verse.line % 16 == 0)
            found = cues.word_cues(verse) if name == "word" else cues.phrase_cues(verse, model.tendency(verse))
            examples.append((table.slots(found)[:, fits & wanted], labels[wanted[fits]]))
        model.weights[name] = table.regress(examples, epochs)


def seed_tendency(verse: Verse) -> Floats:
    """Stress by the dictionary alone. A monosyllable counts as weak if it is common, and so a word of grammar."""
    _, word, counts = np.unique(verse.word, return_inverse=True, return_counts=True)
    single = np.where(counts[word] > len(word) / 1000, -1.0, 0.7)
    return np.where(verse.size == 1, single, np.array([-2.5, 3.5, 0.0])[verse.table.stress])


def learn_word_stress(model: AccentualModel, inventory: Inventory, parts: list[pa.Table], epochs: int) -> None:
    """Learn from lines in a regular metre how often each syllable stands in a strong position."""
    table, examples = Table("word", 0.25, 2.0, 3), []
    is_regular = np.array([family.label != "F" for family in inventory.families])
    is_iambic = np.array([family.label == "I{}" for family in inventory.families])
    for part in parts:
        verse = Verse(part)
        tendency = model.tendency(verse) if "word" in model.weights else seed_tendency(verse)
        scansion = scan(verse, AccentualReadings.of(verse, model.evidence(verse, tendency)), inventory)
        line, source = owners(scansion.offsets), scansion.source
        usable = (is_regular[scansion.family] & (scansion.chance > 0.5))[line] & (np.diff(source, prepend=-1) != 0)
        # An iambic line's first foot, and one after a pause, may well be inverted.
        opens = verse.starts_line[source] | (verse.pause_before[source] > 0) & ~scansion.strong
        labels = scansion.strong
        if free := model.prosody.free_stress:
            labels = Stresses(verse, tendency, free).settled(source, labels, labels - 0.5) > 0
        else:
            usable &= ~(is_iambic[scansion.family][line] & (opens | np.roll(opens, 1)))
        examples.append((table.slots(cues.word_cues(verse))[:, source[usable]], labels[usable]))
    model.weights["word"] = table.regress(examples, epochs)


def per_line(weights: list[Floats], found: list[Group], lines: int) -> list[Floats]:
    """The weights, scaled to add up to 1 for each line."""
    totals = np.full(lines, TINY)
    for group, table in zip(found, weights, strict=True):
        np.add.at(totals, group.line, table.sum(axis=1))
    return [table / totals[group.line, None] for group, table in zip(found, weights, strict=True)]


def expectations(
    verse: Verse, evidence: Evidence, readings: AccentualReadings, found: list[Group], rhythms: list[Floats]
) -> tuple[Floats, Floats]:
    """The probability of a beat on each syllable, and of each licence being used."""
    on_beat, on_reading = np.zeros(len(readings.source)), np.zeros(len(readings.line))
    for group, table in zip(found, rhythms, strict=True):
        on_beat[group.places] = table @ group.templates.read
        on_reading[group.readings] = table.sum(axis=1)
    on_beat *= np.diff(readings.source, prepend=-1) != 0
    counts = np.bincount(readings.source, on_reading[owners(readings.offsets)], len(verse.line))
    return np.bincount(readings.source, on_beat, len(verse.line)), counts[evidence.optional] * evidence.change


def keep_to_annotation(part: pa.Table, found: list[Group], inventory: Inventory) -> None:
    """All but rule out the readings and rhythms that contradict the corpus's number of syllables or its metre."""
    lengths = np.asarray(pc.utf8_length(part["stress"]).fill_null(0))
    metres = np.array(part["metre"].fill_null("F").to_pylist())
    for group in found:
        group.fit[lengths[group.line] != group.places.shape[1]] *= 1e-9
        for label in ("I{}", "T{}", "D{}", "A{}"):
            possible = group.templates.prior[[family.label == label for family in inventory.families]].any(axis=0)
            for feet in np.unique(group.templates.feet):
                rows = metres[group.line] == label.format(feet)
                group.fit[rows] *= np.where(possible & (group.templates.feet == feet), 1, 1e-9)


def stress_hints(part: pa.Table, verse: Verse, tendency: Floats, lang: str) -> Floats | float:
    """What is added to each syllable's lean while the poems are labelled."""
    if not (hints := recipe(lang).stress_hints):
        return 0.0
    tags, single = pc.list_flatten(Linear().tag(part, Context(lang))["upos"]).to_pylist(), verse.size == 1
    lean = np.array([hints.get(tag, 0.0) for tag in tags])[verse.table.token] * single
    # After a pause, a stress is seldom subdued if another pause or a weak syllable follows.
    before_weak = verse.after(single & (lean <= 0) & (tendency < 0.3)) & (lean > 0.5)
    falls = np.where(single, before_weak | verse.stands_alone & (lean > 0), verse.table.stress == 1)
    return np.asarray(lean + OPENING_STRESS * (falls & (verse.starts_line | (verse.pause_before > 1))))


def learn_context(model: AccentualModel, inventory: Inventory, parts: list[pa.Table], lang: str) -> None:
    """Fit a conditional random field, which sees one line at a time, to the verdicts on whole poems."""
    lessons, common = [], defaultdict(lambda: 0.01)
    for part in parts:
        verse = Verse(part)
        evidence = model.evidence(verse, model.tendency(verse))
        evidence = replace(evidence, lean=evidence.lean + stress_hints(part, verse, evidence.tendency, lang))
        readings = AccentualReadings.of(verse, evidence)
        found = list(groups(verse, readings, inventory))
        if "stress" in part.column_names:
            keep_to_annotation(part, found, inventory)
        beliefs = Beliefs(verse, found, inventory)
        weights = [np.concatenate([table for _, table in beliefs.rhythms(group)]) for group in found]
        rhythms = per_line(weights, found, len(part))
        for group, table in zip(found, rhythms, strict=True):
            common[group.places.shape[1]] += table.sum(axis=0)
        lessons.append((part, evidence.tendency, expectations(verse, evidence, readings, found, rhythms)))

    beat, licence = Table("beat", 0.1, 1.0, 20), Table("licence", 0.3, 0.5, 2)
    model.weights.update(beat=beat.weights, licence=licence.weights)
    for part, tendency, (beats, uses) in lessons * recipe(lang).context_epochs:
        verse = Verse(part)
        evidence = model.evidence(verse, tendency)
        readings = AccentualReadings.of(verse, evidence)
        found = list(groups(verse, readings, inventory))
        alone = per_line([group.fit * common[group.places.shape[1]] for group in found], found, len(part))
        guessed_beats, guessed_uses = expectations(verse, evidence, readings, found, alone)
        beat.update(beat.slots(cues.beat_cues(verse, tendency)), guessed_beats - beats)
        licence.update(
            licence.slots(cues.licence_cues(verse, *verse.licensed(model.prosody.all_licences))), guessed_uses - uses
        )
    model.weights.update(beat=beat.mean, licence=licence.mean)


def train(lines: pa.Table, lang: str) -> Tables:
    """The mean of several runs, since the order of the poems alone decides some lines that are near a tie."""
    parts, runs = batches(lines), recipe(lang).runs
    starts = [run * len(parts) // runs for run in range(runs)]
    models = [train_once(parts[start:] + parts[:start], lang).weights for start in starts]
    return {name: np.mean([model[name] for model in models], axis=0) for name in models[0]}


def train_once(parts: list[pa.Table], lang: str) -> AccentualModel:
    model, is_annotated = (
        AccentualModel(find_language(lang).rules("accentual"), {}, lang),
        "stress" in parts[0].column_names,
    )
    inventory, few = Inventory(model.prosody), parts[: SEED_LINES // BATCH_LINES]
    if is_annotated:
        learn_given_stress(model, parts)
    else:
        learn_word_stress(model, inventory, few, 2)
    for _ in range(recipe(lang).rounds):
        if not is_annotated:
            learn_word_stress(model, inventory, parts, 3)
        learn_context(model, inventory, parts[: 4 * len(few)], lang)
    return model


def main() -> None:
    options = parser(__doc__).parse_args()
    lang = options.lang
    lines = read_lines(lang, options.store, options.exclude, ["stress", "metre"] * recipe(lang).annotated)
    save(options, "accentual", pack(**train(pronounced(lines, lang), lang)))


if __name__ == "__main__":
    main()
