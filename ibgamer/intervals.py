"""How far a mean over seeds can be trusted."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's, at 95 %."""
    from scipy.special import stdtrit  # Only here: it is slow to import.

    if len(values) < 2:
        return None
    margin = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))
    return fmean(values) - margin, fmean(values) + margin
