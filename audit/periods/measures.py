"""The figures that are followed over time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..metrics.definitions import METRICS, Metric
from ..metrics.tasks import OF_TASKS, is_a_cut
from ..vocabulary import Vocabulary


@dataclass(frozen=True)
class Measure:
    needs_rule: bool = False
    needs_outcomes: bool = False
    better: Literal["higher", "lower"] | None = None


_USUAL = OF_TASKS | METRICS
HEADLINES = [name for name in {**METRICS, **OF_TASKS} if _USUAL[name].headline]
_OTHERS = {
    "impact_ratio": Measure(needs_rule=True),
    "auc": Measure(needs_outcomes=True, better="higher"),
    "share": Measure(),
    "mean_score": Measure(),
}
OTHER_MEASURES = list(_OTHERS)
POPULATION = ("share", "prevalence", "mean_score")  # who was assessed, not how they fared


def measure_of(name: str, definitions: Mapping[str, Metric] = _USUAL) -> Measure:
    """Only which way an added metric is better takes its definition."""
    metric = definitions.get(name) or Metric(name, "", "", of_everyone=is_a_cut(name))
    return _OTHERS.get(name) or Measure(
        metric.depends_on_rule, metric.needs_outcomes, metric.better
    )


def opening(name: str, words: Vocabulary) -> str:
    """How a sentence opens with it."""
    own = {
        "ppv": f"The share right among those {words.decision} (PPV)",
        "npv": f"The share right among those not {words.decision} (NPV)",
        "accuracy": "Accuracy",
        "balanced_accuracy": "Balanced accuracy",
        "auc": "The score's power to rank people (AUC)",
        "share": "The share of the people",
    }
    return own.get(name) or f"The {words.metric(name)}"
