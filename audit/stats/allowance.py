"""One allowance for error, shared over everything that an audit could claim."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..metrics.definitions import Metric, distinct_metric
from ..settings.options import Options

MOST = 0.8  # for the metric that matters most; with none, for the lead rule's headline metrics
_OTHER_SPREADS = 0.08
# Gaps that are no spread of a metric. With the two parts above, they add up to one.
_FURTHER = {
    "auc": 0.02,
    "calibration": 0.02,
    "slope": 0.01,
    "missing": 0.01,
    "unknown": 0.01,
    "strata": 0.05,
}
_ASKED = 0.3  # for the questions that only some audits ask, such as those of each step
# A question that adds to an audit without weakening its findings gets this part on top.
BESIDE = 0.3


def asked_of(settings: Options) -> list[str]:
    asked = {
        "stages": settings.stage,
        "tiers": settings.tiers[2:],
        "classes": settings.task == "multiclass",
        "given_the_prediction": settings.kind_of_task == "regression",
        "distributions": settings.kind_of_task == "amounts",
    }
    return [question for question, applies in asked.items() if applies]


@dataclass(frozen=True)
class Allowance:
    alpha: float
    metrics: Collection[Metric]
    strategies: Sequence[str]  # the lead one first
    attributes: int
    foremost: str | None = None  # the metric that gets most of it
    asked: Sequence[str] = ()

    def share(self, strategy: str, question: str) -> float:
        """One attribute's level for a metric's spread, or for a further kind of gap."""
        if question in self.asked:
            return self.alpha / self.attributes * _ASKED / len(self.asked)
        question, part = distinct_metric(question), self._usual_part(strategy, question)
        if self.foremost:
            leads = strategy == self.strategies[0] and question == distinct_metric(self.foremost)
            part = MOST if leads else (1 - MOST) * part
        return self.alpha / self.attributes * part * (1 - _ASKED * bool(self.asked))

    def _usual_part(self, strategy: str, question: str) -> float:
        if question in _FURTHER:
            return _FURTHER[question]
        distinct = [metric for metric in self.metrics if not metric.mirrors]
        headlines = [metric.name for metric in distinct if metric.headline]
        if strategy == self.strategies[0] and distinct_metric(question) in headlines:
            return MOST / len(headlines)
        spreads = sum(len(self.strategies) if m.depends_on_rule else 1 for m in distinct)
        return _OTHER_SPREADS / max(spreads - len(headlines), 1)
