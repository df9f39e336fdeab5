"""Counts the wording of a language's poets, who then stand for strangers in every verdict.

    python training/population.py cs ccv.duckdb --exclude GOLD...

The language's `held_out.txt` names the authors to leave out.
Rebuild it whenever the language's spelling keys change.
"""

import re
import unicodedata

import numpy as np
import pyarrow.compute as pc
from bare_text import parser, read_lines, save

from versestore.plugin import find_language
from versestore.stylometry.attribution.strangers.population import Population
from versestore.stylometry.attribution.strangers.wording import Words
from versestore.stylometry.features.arrays import rows_by

# An author's share is spread over this many poems, as far as they have them.
HAND_LINES, HAND_POEMS = 1800, 20
FEWEST_HAND_LINES = 140


def one_hand(names: list[str]) -> np.ndarray:
    """For each name, the number of the first that is the same person's: sources write a name in several ways."""
    plain = [unicodedata.normalize("NFD", name).casefold() for name in names]
    words = [set(re.findall(r"\w+", re.sub(r"[\u0300-\u036f]", "", name))) for name in plain]
    letters = [sorted("".join(own)) for own in words]
    pairs = list(zip(words, letters, strict=True))
    return np.array([[a <= b or b <= a or x == y for b, y in pairs].index(True) for a, x in pairs])


def main() -> None:
    options = parser(__doc__).parse_args()
    lines = read_lines(options.lang, options.store, options.exclude, ["author", "is_duplicate"], most=10**8)
    listed = find_language(options.lang).folder / "held_out.txt"
    patterns = listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []
    barred = re.compile("|".join([";", *(line for line in patterns if line and line[0] != "#")]))  # ; joins co-authors
    names = sorted(name for name in lines["author"].unique().drop_null().to_pylist() if not barred.search(name))
    lines = lines.filter(pc.field("author").isin(names) & ~pc.field("is_duplicate"))
    hand, poem = one_hand(names)[np.searchsorted(names, lines["author"].to_pylist())], lines["poem_id"].to_numpy()
    # Of each poem an opening, and then more of each only if the author has too few.
    depth = lines["line_no"].to_numpy() // (HAND_LINES // HAND_POEMS)
    own = [rows[np.argsort(depth[rows], kind="stable")[:HAND_LINES]] for rows in rows_by(hand)]
    rows = np.concatenate([np.sort(rows) for rows in own if len(rows) >= FEWEST_HAND_LINES])
    words = Words.of(lines["text"].take(rows), poem[rows], options.lang)
    population = Population.of(words, names, hand[rows])
    print(f"{len(population.names)} hands, {len(population.hand):,} windows")
    save(options, "population", population.to_bytes(words.probe(), options.lang))


if __name__ == "__main__":
    main()
