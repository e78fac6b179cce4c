"""The figures that are followed over time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..metrics.definitions import METRICS, Metric, in_prose, label_of


@dataclass(frozen=True)
class Measure:
    label: str
    subject: str  # how a sentence opens with it
    needs_rule: bool = False
    needs_outcomes: bool = False
    better: Literal["higher", "lower"] | None = None


_SUBJECTS = {
    "positive_rate": "The share flagged",
    "prevalence": "The share who had the outcome",
    "ppv": "The share of flags that were right (PPV)",
    "npv": "The share right among those not flagged (NPV)",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
}

# A mirrored metric is one minus another, so it would only repeat that one's comparisons.
RATES = [name for name, metric in METRICS.items() if not metric.mirrors]
HEADLINES = [name for name in RATES if METRICS[name].headline]
_OTHERS = {
    "impact_ratio": Measure("Impact ratio", "The impact ratio", needs_rule=True),
    "auc": Measure(
        "AUC", "The score's power to rank people (AUC)", needs_outcomes=True, better="higher"
    ),
    "share": Measure("Share of the people", "The share of the people"),
    "mean_score": Measure("Mean score", "The mean score"),
}
OTHER_MEASURES = list(_OTHERS)
POPULATION = ("share", "prevalence", "mean_score")  # who was assessed, not how they fared


def measure_of(name: str, definitions: Mapping[str, Metric] = METRICS) -> Measure:
    """Only which way an added metric is better takes its definition."""
    metric = definitions.get(name) or Metric(name, label_of(name), "")
    subject = _SUBJECTS.get(name, f"The {in_prose(name)}")
    return _OTHERS.get(name) or Measure(
        metric.label, subject, metric.depends_on_rule, metric.needs_outcomes, metric.better
    )
