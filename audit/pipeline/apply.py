"""Use an audited rule on new people."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import AuditError
from ..export import write_with_decisions
from ..people import Grouping
from ..read import read_for_decisions, scores_and_groups
from ..record import Lookup, Record
from ..settings import Settings, make_settings, unknown
from ..settings.keywords import naming_keywords
from ..settings.options import COMBINING
from ..tally.build import cross
from ..words import group_key
from .frozen import stored_rule

if TYPE_CHECKING:
    from .estimator import RuleClassifier

COLUMN = "flagged"
_READING = ("score", "id", "aggregate", "cutoff")  # as the audit read its table
# An entry of `unknown` is told from a bare value by the names of the columns.
_KEPT = (*_READING, "bins", "positive", "unknown", "recode", "label", *unknown.COLUMN_ROLES)


@dataclass(frozen=True)
class Decisions:
    """Counts are of rows. Those of an unseen or unknown group got the overall threshold."""

    flags: Any  # 1, 0, or missing where there is no score
    rows: int
    flagged: int
    no_score: int
    unseen_group: int
    unknown_group: int


class AuditedRule:
    """One strategy's thresholds, exactly as they were audited. It holds no figures."""

    def __init__(self, record: Record, strategy: str) -> None:
        self._rule = stored_rule(record, strategy)
        self._stored: dict[str, Any] = {name: getattr(record.settings, name) for name in _KEPT}
        self._race = record.settings.race_column
        self.flags_low_scores = record.scale.lower_is_positive
        self._in_brief = Lookup(record).rule_in_brief(strategy)
        self.strategy = strategy
        self.on_probabilities = record.scale.probabilities
        bars = record.histogram
        self.on_margins = not (bars and bars.edges[0] >= 0)  # as a decision function has both signs
        self.columns: list[str] = next(  # those that its thresholds vary by
            (a.columns for a in record.attributes if a.name == self._rule.attribute), []
        )

    def __repr__(self) -> str:
        return f"<AuditedRule {self.strategy}: {self._in_brief}>"

    @naming_keywords()
    def as_estimator(self, model: Any) -> "RuleClassifier":
        """The rule as a scikit-learn classifier, which can be pickled.

        Parameters
        ----------
        model : fitted classifier or function
            What gave the audited scores. A classifier gives the second column of `predict_proba`
            or, where the scores were not probabilities, `decision_function`. For any other
            score, give a function from X to the scores.

        Examples
        --------
        >>> from sklearn.linear_model import LogisticRegression
        >>> X, y, race = frame[["score", "age"]], frame["outcome"], frame["race"]
        >>> model = LogisticRegression().fit(X, y)
        >>> audited = audit(score=model.predict_proba(X)[:, 1], outcome=y, group=race)
        >>> classifier = audited.rule("varying").as_estimator(model)
        >>> decisions = classifier.predict(X, sensitive_features=race)
        """
        from .estimator import RuleClassifier, scorer_of

        scorer_of(model, self)  # refuse an unfit model now, and not at the first prediction
        return RuleClassifier(model, self)

    @property
    def audited_with(self) -> Mapping[str, Any]:
        """The settings that say how the audit read its table."""
        return MappingProxyType(self._stored)

    @naming_keywords()
    def apply(self, data: object, *, column: str = COLUMN, **reading: Any) -> pd.DataFrame:
        """The table's rows and columns, and a column of decisions: 1, 0, or NA for no score.

        `attrs["decisions"]` holds the counts, such as the rows of a group that the audit never
        saw.

        Parameters
        ----------
        data : path or frame
            The people to decide on, with the columns named as in the audit.
        column : str, default "flagged"
            The name of the new column.
        **reading
            `score`, `id`, `unknown`, `sheet`, `encoding` and `decimal`, as in `audit`.

        Examples
        --------
        >>> new = pd.DataFrame({"score": [0.4, 0.5, 0.6]})
        >>> result.rule("current").apply(new)["flagged"].tolist()
        [0, 1, 1]
        """
        table, scores, groups = read_for_decisions(data, self._settings(reading))
        if column in table.columns:
            raise AuditError(
                f'The table already has a column "{column}". Name another with --column.'
            )
        counts = vars(self._decide(scores, groups)).copy()
        decided = table.copy(deep=False)
        decided[column] = counts.pop("flags")
        decided.attrs["decisions"] = counts
        return decided

    def write(self, data: Path, out: Path, column: str, reading: dict[str, Any]) -> Decisions:
        """As `apply`, from file to file, with every cell kept as it was typed."""
        settings = self._settings(reading)
        decisions = self._decide(*scores_and_groups(data, settings))
        write_with_decisions(data, settings, column, decisions.flags, out)
        return decisions

    def _settings(self, reading: dict[str, Any]) -> Settings:
        stored, columns = self._stored, self.columns
        bins = {name: edges for name, edges in stored["bins"].items() if name in columns}
        options = {name: stored[name] for name in _READING} | {"group": columns, "bins": bins}
        if stored["aggregate"] not in COMBINING:  # the rule decides on one row at a time
            options |= {"id": None, "aggregate": None}
        options |= {"recode": stored["recode"], "label": stored["label"]}
        options["ethnicity"] = stored["ethnicity"] if self._race in columns else None
        options |= {name: value for name, value in reading.items() if value is not None}
        settings = make_settings(options)
        if settings.aggregate not in COMBINING:
            raise AuditError("To decide each row on its own, leave out --id and --aggregate.")
        if settings.challengers:
            raise AuditError("A rule is applied to one column. Give --score once.")
        unknown.check(dict(settings))
        # Further entries add to the audit's, but "race=9" takes the place of a bare "9".
        kept = [
            entry
            for entry in unknown.carried_over(stored, dict(settings))
            if not any(further.endswith(f"={entry}") for further in settings.unknown)
        ]
        return settings.model_copy(update={"unknown": [*kept, *settings.unknown]})

    def _decide(self, scores: Floats, groupings: tuple[Grouping, ...]) -> Decisions:
        groups = cross(list(groupings)) if groupings else None
        codes = groups.codes if groups else np.zeros(len(scores), int)
        direction = -1 if self.flags_low_scores else 1
        flags, missing = scores * direction > self._rule.bounds(groups)[codes], np.isnan(scores)
        unseen = unknown = 0
        if groups:
            rows = np.bincount(codes[~missing], minlength=len(groups.labels) + 1)
            seen = set(map(group_key, self._rule.by_group))
            unseen = sum(
                n
                for label, n in zip(groups.labels, rows, strict=False)
                if group_key(label) not in seen
            )
            unknown = rows[-1]
        return Decisions(
            flags=pd.arrays.IntegerArray(flags.astype(np.int8), missing),
            rows=len(scores),
            flagged=int(flags.sum()),
            no_score=int(missing.sum()),
            unseen_group=int(unseen),
            unknown_group=int(unknown),
        )
