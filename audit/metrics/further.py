"""The metrics that an audit gives only when they are asked for by name."""

from dataclasses import replace
from functools import cache
from typing import Any, Literal

from .cells import FN, FP, TN, TP
from .definitions import Metric, label_of


def _f1(cells: Any) -> Any:
    return 2 * cells[..., TP] / (2 * cells[..., TP] + cells[..., FP] + cells[..., FN])


def _mcc(cells: Any) -> Any:
    tn, fp, fn, tp = (cells[..., cell] for cell in (TN, FP, FN, TP))
    return (tp * tn - fp * fn) / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5


@cache
def _on_cells(name: str) -> Any:
    import sklearn.metrics

    from .functions import OnCells

    return OnCells(getattr(sklearn.metrics, name))


def _of_scikit_learn(
    name: str, better: Literal["higher", "lower"] = "higher", lowest: int = 0
) -> Metric:
    return Metric(
        name,
        label_of(name),
        f"As scikit-learn's {name} gives it.",
        better=better,
        function=lambda cells: _on_cells(name)(cells),
        bounds=(lowest, 1),
        searchable=False,
    )


# A name is all that a record or a TOML file can give, so neither can make us run other code.
FURTHER = {
    metric.name: metric
    for metric in (
        # These two are written out, as a search needs them at thousands of thresholds.
        Metric(
            "f1",
            "F1",
            "The harmonic mean of sensitivity and PPV. It is high only where both are.",
            better="higher",
            function=_f1,
        ),
        Metric(
            "mcc",
            "MCC",
            "Matthews correlation of decisions with outcomes: 1 is perfect, and 0 is chance.",
            better="higher",
            function=_mcc,
            bounds=(-1, 1),
        ),
        _of_scikit_learn("accuracy_score"),
        _of_scikit_learn("balanced_accuracy_score"),
        _of_scikit_learn("cohen_kappa_score", lowest=-1),
        _of_scikit_learn("f1_score"),
        _of_scikit_learn("hamming_loss", "lower"),
        _of_scikit_learn("jaccard_score"),
        # scikit-learn gives 0 where this is 0/0, and nears 0 there, so that cannot be noticed.
        replace(_of_scikit_learn("matthews_corrcoef", lowest=-1), function=_mcc, searchable=True),
        _of_scikit_learn("precision_score"),
        _of_scikit_learn("recall_score"),
        _of_scikit_learn("zero_one_loss", "lower"),
    )
}
