"""Choose how a column's distinct values are cleaned, in memory and in a query engine alike."""

from ...errors import AuditError
from ...settings.model import Settings
from ...settings.roles import Kind
from ..cells import LONGEST_NAME
from ..roles import Role
from .classes import code_classes, code_tiers
from .coding import Coding, Distinct
from .dates import code_periods, looks_like_dates
from .factors import holds_dates
from .groups import code_groups
from .labels import code_labels
from .stages import code_as_decision, code_stage

_MOST_PERIODS = 60  # in --explore or --control, up to this many dates are taken as labels
_CODERS = {
    Kind.GROUP: code_groups,
    Kind.DATE: code_periods,
    Kind.YES_NO: code_labels,
    Kind.STAGE: code_stage,
    Kind.TIER: code_tiers,
    Kind.CLASS: code_classes,
}


def coding_of(role: Role, distinct: Distinct, settings: Settings) -> Coding:
    if (longest := max(map(len, map(str.strip, distinct.present())), default=0)) > LONGEST_NAME:
        raise AuditError(
            f"{role.title} has a value of {longest:,} characters, where a label may have "
            f"{LONGEST_NAME:,}. Shorten it, or check that it is the right column."
        )
    if (
        role.part == "words"
        and not role.as_labels
        and len(values := [*filter(str.strip, distinct.present())]) > _MOST_PERIODS
        and looks_like_dates(values[:20])
    ):
        raise holds_dates(role)
    if role.option == "decision" and settings.stage and not settings.tiers:
        return code_as_decision(role, distinct, settings)
    return _CODERS[role.kind](role, distinct, settings)
