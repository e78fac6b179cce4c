"""The stored figures of the scores, in the form in which groups are compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from ..analyses.scores.rows import Quality
from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FN, FP, TN, TP
from ..metrics.definitions import SCORE_METRICS
from ..stats.intervals import Estimates, auc_size

_WIDEST_ERROR = 1 / 16  # of a metric's span; beyond it, Wilson's interval is no longer normal


def of_scores(metric: str, rows: Sequence[Quality], counts: Floats, alpha: float) -> Estimates:
    def column(name: str) -> Floats:
        return np.array([getattr(row, name) for row in rows], float)

    negatives, positives = (rates.effective_size(counts, own) for own in ((TN, FP), (FN, TP)))
    if metric == "auc":
        sizes = [
            np.nan if row.auc is None else auc_size(row.auc, row.auc_low, least, 1 - alpha)
            for row, least in zip(rows, np.minimum(negatives, positives), strict=True)
        ]
        return Estimates.plain(column("auc"), sizes)
    if metric == "average_precision":
        return Estimates.plain(column(metric), positives)
    if metric == "slope":
        values, reach = column("slope"), column("slope_high") - column("slope_low")
    else:
        values = column("observed") - column("expected")
        width = column("observed_to_expected_high") - column("observed_to_expected_low")
        reach = width * column("expected")
    lowest, highest = SCORE_METRICS[metric].bounds
    span = highest - lowest
    shares, errors = (values - lowest) / span, reach / (-2 * ndtri(alpha / 2)) / span
    usable = (shares > 0) & (shares < 1) & (errors < _WIDEST_ERROR)
    own = Estimates.plain(shares, rates.divide(shares * (1 - shares), errors**2)).without(~usable)
    return replace(own, lowest=lowest, span=span)
