"""Rebuild the model that corrects espeak's word stress, from the bare text of a store's poems.

In a poem whose stresses alternate, a word's place in the line says whether its main stress is on an odd or an even
syllable. No annotation is read.
"""

from collections import Counter

import numpy as np
import pyarrow as pa
from bare_text import parser, read_lines, recipe, save, tokenised
from scipy import optimize, sparse

from versestore.plugin import WordTypes, word_key
from versestore_plugins.engines.espeak import word_stress
from versestore_plugins.engines.espeak.rules import pronunciation
from versestore_plugins.engines.hashing import digest, pack
from versestore_plugins.engines.syllable_table import SyllableTable


def count_votes(lines: pa.Table, words: WordTypes, phonemes: list[str], lang: str) -> np.ndarray:
    """For each word type, how often its first syllable is strong and how often weak, in lines that are regular.

    Two more columns count how often it ends such a line with the beat on its last syllable, and on the one before.
    """
    table = SyllableTable(words.per_type(phonemes))
    lengths = np.diff(table.offsets)
    line = np.repeat(np.arange(len(lines)), lengths)
    position = np.arange(len(line)) - table.offsets[line]
    # A line may open with an inversion, so its first word is no evidence.
    stresses = np.flatnonzero(
        (table.stress == 1) & (np.bincount(table.token)[table.token] > 1) & (position > table.place)
    )
    line, position = line[stresses], position[stresses]
    poem = lines["poem_id"].to_numpy()[line]
    total = np.bincount(poem)
    odd = np.bincount(poem, position % 2) / np.maximum(total, 1)
    is_regular = ((total >= 12) & (np.maximum(odd, 1 - odd) > recipe(lang).regular_share))[poem]
    strong = (odd > 0.5)[poem]
    off_beat = position % 2 != strong
    usable = is_regular & (np.bincount(line, off_beat)[line] == off_beat)
    if recipe(lang).elides_freely:
        # An elision shifts every later syllable; a line that ends on a beat has not shifted.
        usable &= (lengths[line] - 1) % 2 == strong
    print(f"{1 - off_beat[is_regular].mean():.4f} of {is_regular.sum()} stresses in regular poems are on a beat")
    votes = np.zeros((len(phonemes), 4))
    starts_weak = (position - table.place[stresses]) % 2 != strong
    np.add.at(votes, (words.ids[table.token[stresses]][usable], starts_weak[usable].astype(int)), 1)
    if recipe(lang).ends_on_stress:
        ends = usable & (table.token[stresses] == table.token[table.offsets[line + 1] - 1])
        np.add.at(votes, (words.ids[table.token[stresses]][ends], 2 + ((lengths[line] - 1 - strong) % 2)[ends]), 1)
    return votes


def fit(found: word_stress.Candidates, votes: np.ndarray, penalty: float) -> np.ndarray:
    """Maximise the likelihood that the stress is on some syllable of the parity that the votes ask for."""
    kinds, size = found.features.shape
    used, columns = np.unique(found.features.T.ravel(), return_inverse=True)
    matrix = sparse.csr_array((np.ones(len(columns)), columns, np.arange(size + 1) * kinds))
    parity = found.place % 2
    # Metre cannot tell E-wig-keit's first syllable from its third. Where espeak's choice fits, only that counts.
    is_rival = (np.bincount(found.word, found.is_primary * (parity + 1))[found.word] == parity + 1) & ~found.is_primary
    group = found.word * 3 + np.where(is_rival, 2, parity)
    total = np.maximum(votes[:, :2].sum(1, keepdims=True), 1)
    # Frequent words count for more, but not in proportion.
    shares = votes / total * np.minimum(total, 400) ** 0.6
    # At the end of a line the very syllable is known, and then espeak's choice has no privilege.
    exact = np.pad(shares[:, 2:], [(0, 0), (0, 1)])[found.word, np.minimum(found.size - 1 - found.place, 2)]
    group = np.where(np.bincount(found.word, exact)[found.word] > 0, found.word * 3 + parity, group)
    target = np.pad(shares[:, :2], [(0, 0), (0, 1)]).ravel()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(matrix @ weights + word_stress.TRUST_IN_ESPEAK * found.is_primary, -60, 60))
        by_parity = np.bincount(group, odds, len(target)) + 1e-40
        by_word = by_parity.reshape(-1, 3).sum(1)
        value = -(target * np.log(by_parity / by_word.repeat(3))).sum() + penalty * weights @ weights
        slope = odds * ((target.reshape(-1, 3).sum(1) / by_word)[found.word] - (target / by_parity)[group])
        chance = odds / by_word[found.word]
        value -= exact @ np.log(chance)
        slope += chance * np.bincount(found.word, exact)[found.word] - exact
        return value, matrix.T @ slope + 2 * penalty * weights

    weights = np.zeros(word_stress.TABLE_SIZE)
    weights[used] = optimize.minimize(
        loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options={"maxiter": 120}
    ).x
    return weights


def agreement(found: word_stress.Candidates, weights: np.ndarray, votes: np.ndarray, lang: str) -> float:
    best, votes = word_stress.strongest(found, weights, pronunciation(lang).word_stress), votes[:, :2]
    return float(
        (votes / np.maximum(votes.sum(1, keepdims=True), 1))[found.word[best], found.place[best] % 2].sum()
        / max(votes.any(1).sum(), 1)
    )


def train(lines: pa.Table, lang: str) -> np.ndarray:
    rules, training = pronunciation(lang), recipe(lang)
    words = WordTypes(lines["forms"])
    keys = [word_key(form) for form in words.types]
    vocabulary = sorted({key for key in keys if key.replace("'", "").isalpha()})
    spoken = word_stress.with_a_stress(rules.pronounce(vocabulary))
    number = {word: row for row, word in enumerate(vocabulary)}
    rows = np.array([number.get(key, len(vocabulary)) for key in keys])
    frequency = Counter(dict(zip(vocabulary, np.bincount(rows[words.ids]).tolist(), strict=False)))

    # Hyphenated words and numbers only take up room in the line.
    others = {key: "".join(rules.pronounce(key.split("-"))) for key in set(keys) if "-" in key.strip("-")}
    by_type = count_votes(
        lines, words, [spoken[number[key]] if key in number else others.get(key, "") for key in keys], lang
    )
    votes = np.zeros((len(vocabulary) + 1, 4))
    np.add.at(votes, rows, by_type)
    voted = np.flatnonzero(votes[:-1].any(1))
    votes, found = votes[voted], word_stress.candidates([spoken[row] for row in voted])
    votes *= rules.word_stress.decides(found)[found.place == 0, None]
    starts_stressed = found.is_primary[found.place == 0] & (np.bincount(found.word) > 2)
    for row in np.flatnonzero(starts_stressed & (votes[:, 1] > 0)):
        if training.keeps_first_stress(vocabulary[voted[row]], frequency):
            votes[row, :2] = votes[row, :2].sum(), 0

    held_out = np.array([digest(vocabulary[row]) % 10 == 0 for row in voted])
    held_out = (held_out & votes.any(1))[:, None]
    trial = fit(found, votes * ~held_out, training.stress_penalty)
    for name, weights in (("espeak", trial * 0), ("model", trial)):
        share = agreement(found, weights, votes * held_out, lang)
        print(f"{name}: {share:.4f} of {held_out.sum()} unseen words fit the metre")
    return fit(found, votes, training.stress_penalty)


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    verse = tokenised(read_lines(options.lang, options.store, options.exclude), options.lang)
    save(options, "word_stress", pack(weights=train(verse, options.lang)))
