"""Every metric, defined once. Tables, intervals, checks and the glossary derive from these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ..rows import Part
from ..words import amount, percent, points, upper_first
from .cells import CORRECT, EVERYONE, FLAGGED, FN, FP, KNOWN, TN, TP


@dataclass(frozen=True)
class Share:
    """Some cells out of others, and what to say when those others are empty."""

    numerator: tuple[int, ...]
    denominator: tuple[int, ...]
    when_empty: str


class Shape(Part):
    """How one person's amount, or error, is spread over everyone. Small groups borrow from it."""

    mean: float = 0
    deviation: float = 1
    skewness: float = 0
    kurtosis: float = 3


@dataclass(frozen=True)
class Average:
    """The mean of something that each person has, from the cells of its sum and its squares."""

    total: int
    squares: int
    is_root: bool = False
    shape: Shape | None = None


@dataclass(frozen=True)
class Metric:
    """A share of people, the mean of several shares, or else a function of the four cells."""

    name: str
    label: str
    meaning: str
    shares: tuple[Share, ...] = ()
    better: Literal["higher", "lower"] | None = None
    criterion: str | None = None  # the fairness criterion that an equal value means
    headline: bool = False  # it says what happens to people, so gets most of the error allowance
    mirrors: str | None = None  # one minus that metric, so no further comparison
    depends_on_rule: bool = True
    function: Callable[[Any], Any] | None = None  # of an array of weights: (…, TN FP FN TP)
    bounds: tuple[float, float] = (0, 1)
    of_everyone: bool = False  # the function ignores outcomes, so people with none count too
    searchable: bool = True  # quick enough to work out at every threshold
    sizes: Callable[[Any], Any] | None = None  # from counts, where the function cannot give them
    of_further: Callable[[Any], Any] | None = None  # a function of the further cells' weights
    average: Average | None = None

    @property
    def needs_outcomes(self) -> bool:
        if not self.shares:
            return not self.of_everyone
        return any(share.denominator != EVERYONE for share in self.shares)

    @property
    def is_share(self) -> bool:
        return self.bounds == (0, 1) and self.name not in SCORE_METRICS

    @property
    def two_deviations(self) -> float:
        """Of one person's value; 1 for a share. Gaps are ranked by their size against it."""
        shape = self.average and self.average.shape
        return (2 * shape.deviation if shape else 0) or 1

    def figure(self, value: float) -> str:
        """For a table, whose note gives the unit."""
        return points(value) if self.is_share else amount(value)

    def shown(self, value: float) -> str:
        return percent(value) if self.is_share else amount(value)

    def apart(self, distance: float) -> str:
        return self.figure(distance) + " points" * self.is_share


_NO_POSITIVES = "no positive outcomes"
_NO_NEGATIVES = "no negative outcomes"
_SENSITIVITY = Share((TP,), (TP, FN), _NO_POSITIVES)
_SPECIFICITY = Share((TN,), (TN, FP), _NO_NEGATIVES)

METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "prevalence",
            "Prevalence",
            "Of people whose outcome is known, the share who had the outcome.",
            (Share((TP, FN), KNOWN, "no known outcomes"),),
            depends_on_rule=False,
        ),
        Metric(
            "positive_rate",
            "Positive rate",
            "The share of people flagged, whether or not their outcome is known.",
            (Share(FLAGGED, EVERYONE, "no people"),),
            criterion="demographic parity",
            headline=True,
        ),
        Metric(
            "accuracy",
            "Accuracy",
            "The share of decisions that matched the outcome.",
            (Share(CORRECT, KNOWN, "no known outcomes"),),
            better="higher",
            headline=True,
        ),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean of sensitivity and specificity. The same decision for everyone scores 50%.",
            (_SENSITIVITY, _SPECIFICITY),
            better="higher",
        ),
        Metric(
            "sensitivity",
            "Sensitivity",
            "Of people who had the outcome, the share flagged.",
            (_SENSITIVITY,),
            better="higher",
            criterion="equal opportunity",
            mirrors="false_negative_rate",
        ),
        Metric(
            "specificity",
            "Specificity",
            "Of people who did not have the outcome, the share not flagged.",
            (_SPECIFICITY,),
            better="higher",
            mirrors="false_positive_rate",
        ),
        Metric(
            "false_positive_rate",
            "False positive rate",
            "Of people who did not have the outcome, the share flagged all the same.",
            (Share((FP,), (TN, FP), _NO_NEGATIVES),),
            better="lower",
            criterion="equalised odds",
            headline=True,
        ),
        Metric(
            "false_negative_rate",
            "False negative rate",
            "Of people who had the outcome, the share missed.",
            (Share((FN,), (TP, FN), _NO_POSITIVES),),
            better="lower",
            criterion="equal opportunity",
            headline=True,
        ),
        Metric(
            "ppv",
            "PPV",
            "Positive predictive value: of people flagged, the share who had the outcome.",
            (Share((TP,), (TP, FP), "no one with a known outcome is flagged"),),
            better="higher",
            criterion="predictive parity",
        ),
        Metric(
            "npv",
            "NPV",
            "Negative predictive value: of people not flagged, the share who did not have the "
            "outcome.",
            (Share((TN,), (TN, FN), "everyone with a known outcome is flagged"),),
            better="higher",
        ),
    )
}


_HIGHER: Literal["higher"] = "higher"
# Figures of the scores themselves, which no threshold moves.
SCORE_METRICS = {
    name: Metric(name, label, "", better=better, depends_on_rule=False, bounds=bounds)
    for name, label, better, bounds in (
        ("auc", "AUC", _HIGHER, (0, 1)),
        ("average_precision", "Average precision", _HIGHER, (0, 1)),
        ("calibration", "Calibration", None, (-1, 1)),  # observed less predicted
        ("slope", "Calibration slope", None, (-3, 5)),
    )
}
OF_SCORES = (
    "Every audit of scores gives their auc, average_precision, calibration and slope, and "
    "--tolerance takes those names"
)
_SPELLED = {
    "f1": "F1",
    "macro_f1": "macro F1",
    "f1_score": "F1 score",
    "mcc": "MCC",
    "matthews_corrcoef": "Matthews correlation",
    "cohen_kappa_score": "Cohen's kappa",
    "jaccard_score": "Jaccard index",
}


def distinct_metric(name: str) -> str:
    """The metric that this one is the complement of, or else itself."""
    return (name in METRICS and METRICS[name].mirrors) or name


def in_prose(name: str) -> str:
    """A metric's label as it is written in mid-sentence."""
    if name not in (*METRICS, *SCORE_METRICS):
        return _SPELLED.get(name, name if " " in name else name.replace("_", " "))
    label = (METRICS | SCORE_METRICS)[name].label
    return label if label.isupper() else label.lower()


def label_of(name: str) -> str:
    return upper_first(in_prose(name))
