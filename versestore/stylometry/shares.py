"""The uncertainty of a share."""

from math import sqrt


def wilson(share: float, size: float, quantile: float = 1.96) -> tuple[float, float]:
    """Wilson's interval, by default the 95% one."""
    pull = quantile * quantile / size
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(max(pull * share * (1 - share), 0) + pull * pull / 4) / (1 + pull)
    return max(0.0, min(centre - reach, share)), min(1.0, max(centre + reach, share))
