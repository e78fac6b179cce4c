"""The rules beside each other, and beside those that could have been chosen."""

from ...study.study import Study
from ...verdicts.standard import thresholds_by_group_suit
from .alternatives import less_discriminatory
from .changes import change_rows
from .frontier import frontier
from .held_out import held_out_rows
from .paths import shrinkage_path, sweep_path
from .rows import Rows


def measure(study: Study) -> Rows:
    if not study.tally.has_scores:
        return Rows()
    changes = list(change_rows(study))
    if study.brief:
        return Rows(changes=changes)
    held_out = list(held_out_rows(study))
    if not study.problem.groups.labels:
        return Rows(changes=changes, held_out=held_out, alternatives=less_discriminatory(study))
    asked = any(rule.by_group for rule in study.rules.values())
    by_group = asked or thresholds_by_group_suit(study.settings)
    return Rows(
        changes=changes,
        held_out=held_out,
        sweep=sweep_path(study),
        shrinkage_path=shrinkage_path(study) if "varying" in study.learned else None,
        frontier=frontier(study) if study.tally.has_outcomes and by_group else [],
        alternatives=less_discriminatory(study),
    )
