"""Score attribution on a corpus: the best guess among all its poets, and verdicts with few candidates and strangers.

python benchmarks/attribution.py STORE [--draws N] [--seed N]

STORE holds one language's corpus. The poets are those of the language's held_out.txt, who are in no population.
"""

import argparse
import logging
import random
import re
from collections import defaultdict

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import versestore
from versestore.plugin import find_language
from versestore.store import quote_text
from versestore.stylometry.attribution.calibration import cllr
from versestore.stylometry.attribution.cohort import same_person

KNOWN_LINES, DISPUTED_POEMS, DISPUTED_LINES = 2500, 30, range(12, 41)
CANDIDATES = (1, 2, 3, 5)


def task(store: str, dice: random.Random) -> pd.DataFrame:
    """Known poems, short disputed ones from other works where a poet has any, and those again as one long text."""
    rows = versestore.sql(
        store,
        """SELECT lang, author, work, list(text ORDER BY line_no) AS lines FROM poems JOIN lines USING (poem_id)
           WHERE kind = 'verse' AND author IS NOT NULL AND NOT is_duplicate
           GROUP BY poem_id, lang, author, work ORDER BY poem_id""",
    ).to_pylist()
    lang, by_author, poems = rows[0]["lang"], defaultdict(list), []
    names = (find_language(lang).folder / "held_out.txt").read_text(encoding="utf-8").splitlines()[1:]
    for row in rows:
        poet = next((name for name in names if same_person(name, row["author"])), None)
        size = len(row["lines"]) if len(row["lines"]) in DISPUTED_LINES else 30
        cut = [row["lines"][start : start + size] for start in range(0, len(row["lines"]), size)]
        by_author[poet] += [(row["work"], lines) for lines in cut]
    for poet, own in sorted((poet, own) for poet, own in by_author.items() if poet):
        dice.shuffle(own)
        works = list(dict.fromkeys(work for work, _ in own))
        apart = set(works[: len(works) // 3 or len(works) - 1])
        fit = [poem for poem in own if len(poem[1]) in DISPUTED_LINES and (poem[0] in apart or not apart)]
        disputed = fit[: min(DISPUTED_POEMS, len(own) // 4)]
        known = [poem for poem in own if poem not in disputed and poem[0] not in apart]
        known = known[: np.searchsorted(np.cumsum([len(lines) for _, lines in known]), KNOWN_LINES)]
        if disputed and known:
            poems += [{"author": poet, "work": work, "text": "\n".join(lines)} for work, lines in known]
            texts = ["\n".join(lines) for _, lines in disputed]
            poems += [{"poet": poet, "length": "short", "text": text} for text in texts]
            poems += [{"poet": poet, "length": "long", "text": "\n\n".join(texts)}]
    return pd.DataFrame(poems).assign(lang=lang, id=lambda frame: frame.index.astype(str))


def reprinted(text: str) -> str:
    """As an editor with other habits would print it."""
    text = text.lower().replace("v", "u").replace("j", "i")
    return re.sub(r"[;:!]|\s*[–—]", ",", re.sub(r"(?m),$", "", text))


def verdicts(poems: pd.DataFrame, candidates: list[list[str]]) -> pd.DataFrame:
    """The rows of `attribute` for each set of candidates, with the truth beside them."""
    with versestore.Store() as store:
        versestore.ingest(store, poems[poems.author.isna() | poems.author.isin(np.concatenate(candidates))])
        versestore.annotate(store)
        tables = []
        for own in candidates:
            model = versestore.train(store, where=f"author IN ({', '.join(map(quote_text, own))})", reference="false")
            rows = versestore.attribute(store, model).to_pandas()
            truth = poems.set_index("id").loc[rows.source_id, ["poet", "length"]].reset_index(drop=True)
            tables.append(rows.join(truth).assign(own=truth.poet.isin(own), right=rows.author == truth.poet))
    return pd.concat(tables, ignore_index=True)


def peer(poems: pd.DataFrame) -> float:
    """The share of short texts that a linear SVM on character 2- to 4-grams gets right."""
    known, short = poems.dropna(subset="author"), poems.query("length == 'short'")
    grams = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), lowercase=False, sublinear_tf=True, min_df=2)
    model = make_pipeline(grams, LinearSVC(class_weight="balanced", random_state=0))
    return model.fit(known.text, known.author).score(short.text, short.poet)


def rates(rows: pd.DataFrame) -> dict[str, float]:
    found = {}
    for length, own in rows.assign(attributed=rows.verdict == "attributed").groupby("length"):
        found[f"{length} found"] = (own.attributed & own.right)[own.own].mean()
        found[f"{length} wrong"] = (own.attributed & ~own.right)[own.own].mean()
        found[f"{length} strangers"] = own.attributed[~own.own].mean()
        found[f"{length} right at 0.9"] = own.right[own.own & (own.probability >= 0.9)].mean()
        if own.runner_up.isna().all():
            found[f"{length} Cllr"] = cllr(
                *(own.log10_lr[own.own == side].dropna().to_numpy() for side in (True, False))
            )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("--draws", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("versestore").setLevel(logging.ERROR)
    poems = task(options.store, dice := random.Random(options.seed))
    poets = sorted(poems.author.dropna().unique())
    short = verdicts(poems, [poets]).query("length == 'short'")
    sure = short[short.probability >= 0.9]
    print(f"{len(poets)} poets, {len(short)} poems: best guess right for {short.right.mean():.3f}; ", end="")
    print(f"{len(sure) / len(short):.3f} have a probability of 0.9, and {sure.right.mean():.3f} of those are right")
    print(f"The peer is right for {peer(poems):.3f}")
    table = {n: rates(verdicts(poems, [dice.sample(poets, n) for _ in range(options.draws)])) for n in CANDIDATES}
    mixed = []
    for own in (dice.sample(poets, 3) for _ in range(options.draws)):
        shared = poems.author.isna() | (poems.author == own[0])
        mixed.append(verdicts(poems.assign(text=poems.text.mask(shared, poems.text.map(reprinted))), [own]))
    table["3, mixed editions"] = rates(pd.concat(mixed, ignore_index=True))
    print(pd.DataFrame(table).T.round(3).to_string())


if __name__ == "__main__":
    main()
