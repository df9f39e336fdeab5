"""The uncertainty of a share."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import sqrt


def wilson(share: float, size: float, quantile: float = 1.96) -> tuple[float, float]:
    """Wilson's interval, by default the 95% one."""
    pull = quantile * quantile / size
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(max(pull * share * (1 - share), 0) + pull * pull / 4) / (1 + pull)
    return max(0.0, min(centre - reach, share)), min(1.0, max(centre + reach, share))


def clustered_wilson(outcomes: Sequence[bool], clusters: Sequence[Hashable]) -> tuple[float, float]:
    """The 95% interval where outcomes of one cluster, such as a work's passages, are alike.

    The size is divided by the design effect (Kish 1965).
    Where all agree, that effect is unknown, and a cluster counts once.
    """
    size, share = len(outcomes), sum(outcomes) / len(outcomes)
    excess: dict[Hashable, float] = defaultdict(float)
    for outcome, cluster in zip(outcomes, clusters, strict=True):
        excess[cluster] += outcome - share
    variance = sum(x * x for x in excess.values()) * len(excess) / max(len(excess) - 1, 1) / size**2
    return wilson(share, min(share * (1 - share) / variance, size) if variance > 1e-12 else len(excess))
