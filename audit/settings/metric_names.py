"""What scikit-learn and Fairlearn call our metrics."""

import re
from collections.abc import Collection

from .values import one_of

_OURS = {
    "recall": "sensitivity",
    "true_positive_rate": "sensitivity",
    "true_negative_rate": "specificity",
    "precision": "ppv",
    "selection_rate": "positive_rate",
    "demographic_parity": "positive_rate",
    "roc_auc": "auc",
}


def metric_named(typed: str, valid: Collection[str]) -> str:
    """Our name for a metric or its ratio: `recall_score_ratio` is `sensitivity_ratio`."""
    plain = str(typed).strip().lower().replace("-", "_")
    parts = re.fullmatch(r"(.*?)(?:_score)?(?:_difference|(_ratio))?", plain, re.DOTALL)
    assert parts
    ours = _OURS.get(parts[1], parts[1]) + (parts[2] or "")
    return ours if ours in valid and plain not in valid else one_of(typed, valid)
