"""An audited rule as a scikit-learn classifier."""

import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score

from ..errors import AuditError
from ..read import label_key
from ..settings.options import COMBINING
from ..words import counted, listed, quoted
from .arrays import columns_of, is_array, is_frame, one_column, require_same_rows, table_of

if TYPE_CHECKING:
    from .apply import AuditedRule

_GIVE_A_FUNCTION = "Give as_estimator a function from X to the scores that were audited."


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fitted model and an audited rule, both frozen. Made by `AuditedRule.as_estimator`."""

    def __init__(self, model: Any, rule: "AuditedRule") -> None:
        self.model = model
        self.rule = rule

    @property
    def classes_(self) -> NDArray[np.int64]:
        return np.array([0, 1])

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self  # a clone would forget the model's fit

    def fit(self, X: Any, y: Any = None, **metadata: Any) -> Self:
        """Change nothing, like `FrozenEstimator`: another fit would not be the audited one."""
        return self

    def predict(
        self, X: Any, *, sensitive_features: Any = None, id: Any = None
    ) -> NDArray[np.int64]:
        """1 for each row that the rule flags, else 0.

        Parameters
        ----------
        X
            What the model takes.
        sensitive_features : array, Series, dict or DataFrame
            Each row's group, which is needed where thresholds vary by group. For several
            columns, give a dict or a DataFrame with the audit's names.
        id : array or Series
            Each row's person, which is needed where the audit had `id`.
        """
        read = self.rule.audited_with
        columns = {read["score"]: one_column(scorer_of(self.model, self.rule)(X), "score")}
        columns |= self._groups(sensitive_features)
        if read["id"] and read["aggregate"] in COMBINING and id is None:
            raise AuditError("The audit combined each person's rows. Give their people as id=.")
        if id is not None:
            if not read["id"]:
                raise AuditError("The audit took each row as a person, so leave out id=.")
            columns[read["id"]] = one_column(id, "id")
        require_same_rows({"X": X, **columns} if isinstance(X, pd.DataFrame) else columns)
        name = "_".join(["flagged", *columns])  # unlike any of theirs
        decided = self.rule.apply(table_of(columns), column=name)
        counts = decided.attrs["decisions"]
        if counts["no_score"]:
            rows = counted(counts["no_score"], "row", "rows")
            raise AuditError(f"The model gave no score for {rows}, so there is no decision.")
        if counts["unseen_group"] == counts["rows"] > 0:
            warnings.warn(
                "No row has a group that the audit saw, so all got the overall threshold.",
                stacklevel=2,
            )
        return np.asarray(decided[name], dtype=np.int64)

    def score(self, X: Any, y: Any, sample_weight: Any = None, **people: Any) -> float:
        """The accuracy of `predict(X, **people)`, for outcomes of 0 and 1."""
        return float(accuracy_score(y, self.predict(X, **people), sample_weight=sample_weight))

    def _groups(self, given: Any) -> dict[str, Any]:
        wanted = self.rule.columns
        if not wanted:
            return {}
        if is_frame(given):
            given = columns_of(given)
        elif len(wanted) == 1 and is_array(given):
            given = {wanted[0]: given}
        if not isinstance(given, Mapping) or not all(is_array(given.get(n)) for n in wanted):
            raise AuditError(
                f"The thresholds vary by {listed(map(quoted, wanted))}. Give each row's group as "
                "sensitive_features=: an array, or a dict or DataFrame with those names."
            )
        return {name: one_column(given[name], name) for name in wanted}


def scorer_of(model: Any, rule: "AuditedRule") -> Callable[[Any], Any]:
    """The function that gives scores on the scale that was audited."""
    if not hasattr(model, "predict") and callable(model):
        return model  # type: ignore[no-any-return]
    classes = [label_key(str(label)) for label in getattr(model, "classes_", ())]
    if len(classes) != 2:
        raise AuditError(f"The model is not a fitted classifier of two classes. {_GIVE_A_FUNCTION}")
    if classes[0] in map(label_key, rule.audited_with["positive"] or ()):
        raise AuditError(
            "The audit's positive outcome is the model's first class, so it is not clear which "
            f"class was scored. {_GIVE_A_FUNCTION}"
        )
    if rule.flags_low_scores:
        raise AuditError(f"The rule flags low scores, unlike a classifier. {_GIVE_A_FUNCTION}")
    if rule.on_probabilities and hasattr(model, "predict_proba"):
        return lambda X: np.asarray(model.predict_proba(X))[:, 1]
    if not (rule.on_probabilities or rule.on_margins):
        raise AuditError(
            "The audited scores are neither probabilities nor a decision function's. "
            f"{_GIVE_A_FUNCTION}"
        )
    if not rule.on_probabilities and hasattr(model, "decision_function"):
        return model.decision_function  # type: ignore[no-any-return]
    kind = "predict_proba" if rule.on_probabilities else "decision_function"
    raise AuditError(f"The audited scores call for a model with {kind}. {_GIVE_A_FUNCTION}")
