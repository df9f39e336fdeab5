"""Count how common each headword and each ending is, for a dictionary that gives a word several headwords.

The language's `dictionary.py` has `headwords`, `readings` and `paradigm`. The treebanks say which headword is meant.
In bare verse a word's uses are shared out by what other words show, until the shares settle.
"""

import io
from collections import Counter
from importlib import import_module
from pathlib import Path

import numpy as np
from bare_text import parser, read_lines, recipe, save, tokenised
from conventions import flat

from versestore.annotation.retraining.examples import read_conllu
from versestore.plugin import find_language, word_key
from versestore_plugins.engines.morphology.ranking import chance, keys_of
from versestore_plugins.engines.spelling import respeller

ROUNDS = 8
LEAST_COUNT = 0.2
DAMPING = 0.7
"""So that a headword's many forms say more than one frequent form does."""
TREEBANK_WEIGHT = 3


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--treebanks", type=Path, required=True, help="the folder of the CoNLL-U files")
    options = arguments.parse_args()
    lang, training = options.lang, recipe(options.lang)
    dictionary = import_module(f"{find_language(lang).package}.dictionary")

    def plain(form: str) -> str:
        word = respeller(lang).surely(word_key(form))
        return word.capitalize() if form.istitle() and dictionary.headwords(word.capitalize()) else word

    def choices(word: str) -> dict[str, tuple[int, int, int]]:
        return {one: keys_of(word.lower(), one, dictionary.paradigm(one)) for one in dictionary.headwords(word)}

    known = Counter()
    for name in training.treebanks:
        lines = read_conllu(options.treebanks / f"{name}.conllu")
        for (form, tag, lemma), count in Counter(
            zip(*(flat(lines, c) for c in lines.column_names[1:]), strict=True)
        ).items():
            lemma = lemma and training.corpus_labels(form, tag, tag, lemma)[1]
            meant = (keys for one, keys in choices(plain(form)).items() if lemma in dictionary.readings(one).values())
            known.update(dict.fromkeys(next(meant, ()), TREEBANK_WEIGHT * count**DAMPING))

    # A capital says nothing at the start of a line.
    lines = tokenised(read_lines(lang, options.store, options.exclude), lang)["forms"].to_pylist()
    forms = Counter(form for line in lines for at, form in enumerate(line) if at or form.islower())
    words = Counter()
    for form, count in forms.items():
        words[plain(form)] += count
    shares = [(count**DAMPING, dict.fromkeys(choices(word).values(), 0.0)) for word, count in words.items()]
    counts = known
    for _ in range(ROUNDS):
        counts, earlier = known.copy(), counts
        for count, of_word in shares:
            chances = {keys: chance(keys, earlier, share) for keys, share in of_word.items()}
            for keys in of_word:
                of_word[keys] = count * chances[keys] / sum(chances.values())
                counts.update(dict.fromkeys(keys, of_word[keys]))
    keys, file = sorted(key for key, count in counts.items() if count >= LEAST_COUNT), io.BytesIO()
    np.savez_compressed(file, keys=np.array(keys, np.uint32), counts=np.array([counts[k] for k in keys], np.float32))
    save(options, "ranking", file.getvalue())


if __name__ == "__main__":
    main()
