"""The figures that are followed over time."""

from dataclasses import dataclass
from typing import Literal

from ..metrics.definitions import METRICS, in_prose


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
MEASURES = {
    name: Measure(
        METRICS[name].label,
        _SUBJECTS.get(name, f"The {in_prose(name)}"),
        METRICS[name].depends_on_rule,
        METRICS[name].needs_outcomes,
        METRICS[name].better,
    )
    for name in RATES
} | {
    "impact_ratio": Measure("Impact ratio", "The impact ratio", needs_rule=True),
    "auc": Measure(
        "AUC", "The score's power to rank people (AUC)", needs_outcomes=True, better="higher"
    ),
    "share": Measure("Share of the people", "The share of the people"),
    "mean_score": Measure("Mean score", "The mean score"),
}
POPULATION = ("share", "prevalence", "mean_score")  # who was assessed, not how they fared
