"""The lines that their tagger doubts most. They are good for finding errors, and no good for counting them."""

import numpy as np

from versestore.plugin import AuditSampler, Frame, Stratum, VersestoreError


class LeastConfident(AuditSampler):
    """Leaves out the lines that were reviewed or corrected, so each draw goes on where the last review ended."""

    name = "least-confident"
    layers = ("stress",)
    reads = ("confidence", "checked")
    estimates = False

    def draw(self, frame: Frame, size: int, rng: np.random.Generator) -> list[Stratum]:
        confidence = frame.lines["confidence"].to_numpy()
        rows = np.flatnonzero(~np.isnan(confidence) & ~frame.lines["checked"].to_numpy())
        if not len(rows):
            raise VersestoreError("No unchecked line has a confidence. A corpus's own annotation comes with none.")
        rows = rng.permutation(rows)
        doubted = rows[np.argsort(confidence[rows], kind="stable")[:size]]
        firsts, counts = frame.lines["first_item"].to_numpy(), frame.lines["items"].to_numpy()
        doubted = doubted[np.cumsum(counts[doubted]) - counts[doubted] < size]
        return [Stratum("all", len(rows), [range(firsts[row], firsts[row] + counts[row]) for row in doubted])]
