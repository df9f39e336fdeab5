"""Score `date` on the dated works of a store, each left out in turn.

    python benchmarks/dating.py STORE [--where CONDITION] [--pooled] [--lines N] [--shuffles N] [--vary]

A row is an author with 8 dated works or more, or with --pooled all of them, whose authors are then left out whole.
--lines dates parts of that length. --shuffles counts how often years dealt at random would still get a date.
--vary tries other values for each constant of the model, and gives the error as a share of the median year's.
"""

import argparse
from collections import defaultdict

import numpy as np

import versestore
from versestore.stylometry.dating import trends
from versestore.stylometry.dating.checking import Dater
from versestore.stylometry.dating.dates import FEATURES
from versestore.stylometry.dating.works import Measures, dated_works, enough, groups_of, thinned
from versestore.stylometry.features.families import parse_features

OTHER_VALUES = {
    "SMOOTHNESS": (0.6, 1.5),
    "NOISE_VARIANCE": (0.4, 2.5),
    "MOST_DEVIATIONS": (1.5, 3),
    "SHRINKAGE": (0.2, 5),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("--where")
    parser.add_argument("--pooled", action="store_true")
    parser.add_argument("--lines", type=int)
    parser.add_argument("--shuffles", type=int, default=0)
    parser.add_argument("--vary", action="store_true")
    options, pools, cases = parser.parse_args(), defaultdict(list), {}
    with versestore.open_store(options.store) as store:
        for work in dated_works(store, store.predicate(options.where)):
            pools["all" if options.pooled else work.author].append(work)
        for name, works in ((name, thinned(own)) for name, own in pools.items() if enough(own)):
            lines = options.lines or 2 ** round(np.log2(np.median([len(work.lines) for work in works])))
            measures = Measures.of(store, parse_features(store, FEATURES), works, [], lines)
            cases[name] = measures, np.array([work.year for work in works]), groups_of(works)

    def fitted(order=lambda years: years) -> list[Dater]:
        return [Dater.fit(own.works, order(years), group, own.trials, own.work) for own, years, group in cases.values()]

    print("| Author | Works | Mean error | With the median year | Covered | Margin | Dated |\n" + "| --- " * 7 + "|")
    rows = [
        (len(cases[x][1]), own.error, own.median_error, own.covered, own.margin, own.beats_median)
        for x, own in zip(cases, fitted(), strict=True)
    ]
    for name, row in zip([*cases, "Mean"], [*rows, np.mean(rows, axis=0)], strict=True):
        print(f"| {name} | " + " | ".join(f"{value:.3g}" for value in row) + " |")
    dice = np.random.default_rng(0)
    if passed := [own.beats_median for _ in range(options.shuffles) for own in fitted(dice.permutation)]:
        print(f"With shuffled years, {sum(passed)} of {len(passed)} get dates.")
    for name, values in OTHER_VALUES.items() if options.vary else ():
        for value in (*values, getattr(trends, name)):
            setattr(trends, name, value)
            print(f"{name} {value}: {np.mean([own.error / own.median_error for own in fitted()]):.3f}")


if __name__ == "__main__":
    main()
