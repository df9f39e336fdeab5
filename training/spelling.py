"""Count the words of texts in today's spelling, verse or prose, for a language whose dictionary also lists old ones.

The model holds only hashes and counts.
"""

from collections import Counter
from io import BytesIO
from itertools import pairwise

import numpy as np
from bare_text import parser, save

import versestore
from versestore.plugin import Context, WordTypes, poem_offsets, word_key
from versestore_plugins.engines.hashing import digest
from versestore_plugins.engines.tokens import Tokeniser

if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    query = "SELECT poem_id, text FROM lines JOIN poems USING (poem_id) WHERE lang = $1 ORDER BY poem_id, line_no"
    lines = versestore.sql(options.store, query, [options.lang])
    forms = WordTypes(Tokeniser().tag(lines, Context(options.lang))["forms"])
    parts = [[digest(word.strip("'")) for word in word_key(form).split("-")] for form in forms.types]
    total, most = Counter(), Counter()
    for start, end in pairwise(forms.offsets[poem_offsets(lines)]):
        text = Counter(word for form in forms.ids[start:end].tolist() for word in parts[form])
        total.update(text)
        most.update({word: count - most[word] for word, count in text.items() if count > most[word]})
    # A word counts only once in the text that has it most, which may be in dialect or quote an old book.
    counts = {word: count - most[word] + 1 for word, count in total.items()}
    words, numbers = np.array(sorted(counts.items())).T
    file = BytesIO()
    np.savez_compressed(file, words=words.astype(np.uint32), counts=numbers.clip(max=2**16 - 1).astype(np.uint16))
    save(options, "spelling", file.getvalue())
