"""Count in bare verse how common each headword and each ending is, for a dictionary that gives words several.

The language's `dictionary.py` has them as `headwords`. Forms that have only one show how to share out the rest.
"""

import io
from collections import Counter
from importlib import import_module

import numpy as np
import pyarrow.compute as pc
from bare_text import parser, read_lines, save, tokenised

from versestore.plugin import find_language, word_key
from versestore_plugins.engines.morphology.ranking import chance, keys_of
from versestore_plugins.engines.spelling import respeller

ROUNDS = 12
LEAST_COUNT = 0.2


def main() -> None:
    options = parser(__doc__).parse_args()
    headwords = import_module(f"{find_language(options.lang).package}.dictionary").headwords
    forms = pc.list_flatten(tokenised(read_lines(options.lang, options.store, options.exclude), options.lang)["forms"])
    words = Counter(respeller(options.lang).surely(word_key(form)) for form in forms.to_pylist())
    # Damped, so that a headword's many forms say more than one frequent form does.
    choices = [(count**0.7, [keys_of(word, *one) for one in headwords(word).items()]) for word, count in words.items()]
    counts: dict[int, float] = {}
    for _ in range(ROUNDS):
        shared = Counter()
        for count, keys in choices:
            chances = [chance(own, counts) for own in keys]
            for own, share in zip(keys, chances, strict=True):
                for key in own:
                    shared[key] += count * share / sum(chances)
        counts = shared
    keys, file = sorted(key for key, count in counts.items() if count >= LEAST_COUNT), io.BytesIO()
    np.savez_compressed(
        file, keys=np.array(keys, np.uint32), counts=np.array([counts[key] for key in keys], np.float32)
    )
    save(options, "ranking", file.getvalue())


if __name__ == "__main__":
    main()
