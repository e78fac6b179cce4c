"""Less discriminatory alternatives: single cut-offs beside the current rule."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Codes, Floats
from ...fit import Cut, candidates
from ...metrics import rates
from ...metrics.cells import FLAGGED, FP, KNOWN, TP
from ...study.disparity import (
    UNCHANGED,
    Disparity,
    cost_is_known,
    is_material,
    measure_of,
    most_uneven,
    sizeable,
)
from ...study.printing import on_own_scale, printed
from ...study.selection import named_reference
from ...study.study import Study
from ...tally import Attribute
from ...tally.tally import ByOutcome
from .rows import Alternative, Alternatives

_MOST_CELLS = 300_000  # groups × cut-offs, counted at a time


def less_discriminatory(study: Study) -> Alternatives | None:
    """Cut-offs with a materially smaller disparity than today's, at nearly its performance."""
    if "current" not in study.rules or not study.tally.has_outcomes:
        return None
    problem, tally = study.problem, study.tally
    attribute = most_uneven(study, "current")
    if attribute is None:
        return None
    probable = study.probable.get(attribute.name)
    sweep = (
        problem.sweep
        if probable or attribute is problem.groups
        else candidates.sweep(tally, attribute)
    )
    overall = np.concatenate([sweep.overall.counts, study.counts["current", None]])
    reference, by_group = named_reference(study.settings, attribute), sweep.by_group
    if probable:
        by_group = np.array(
            [
                candidates.Candidates.at(sweep.overall.starts, own).counts
                for own in _groups(study, attribute)
            ]
        )
        today = probable.masses(study.cells_under("current"), 6)
        regressed = probable.unmixed(_beside_today(by_group, today))[: len(attribute.labels)]
    by_group = _beside_today(by_group[: len(attribute.labels)], _today(study, attribute))
    disparity = Disparity(study, by_group, reference)
    performance = problem.performance(overall)

    gains = is_material(disparity) & ~rates.is_trivial(overall)
    if probable:  # both estimates must gain
        gains &= Disparity(study, regressed, reference).gain > 0
    unknown_cost = gains & ~_cost_is_known(overall)
    floor = study.settings.margin + rates.SLACK
    qualifies = gains & ~unknown_cost & (performance >= performance[-1] - floor)
    # Where flagging no one (or everyone) is within the margin, performance alone rules out nothing.
    holds_balance = bool(max(performance[0], performance[-2]) >= performance[-1] - floor)
    if holds_balance:
        balanced = rates.rate("balanced_accuracy", overall)
        qualifies &= balanced >= balanced[-1] - floor
    lopsided = qualifies & disparity.more_lopsided
    found, worse_elsewhere = np.flatnonzero(qualifies & ~lopsided), {}
    for other in map(study.attribute, tally.attributes | study.probable):
        if other is not attribute and len(other.labels) > 1 and len(found):
            worse = _made_worse(study, other, sweep.overall.starts[found])
            found, worse_elsewhere[other.name] = found[~worse], int(worse.sum())

    def described(role: str, index: int, cut: Cut | None) -> Alternative:
        errors = ("sensitivity", "false_positive_rate", "ppv")
        times = disparity.times_unfavourable[index] if study.settings.flag_means else np.nan
        return Alternative(
            role=role,
            rule=printed(cut, tally) if cut else None,
            operator=cut.operator(tally.direction) if cut else None,
            threshold=on_own_scale(cut, tally) if cut else None,
            performance=performance[index],
            disparity=disparity.value[index],
            positive_rate=rates.rate("positive_rate", overall[index]),
            times_unfavourable=rates.defined(times),
            **{name: rates.defined(rates.rate(name, overall[index])) for name in errors},
        )

    roles = _best(found, disparity.gain, performance)
    return Alternatives(
        attribute=attribute.name,
        measure=measure_of(study),
        cutoffs_tried=len(sweep.overall.counts),
        exact=sweep.exact and tally.grid_digits is None,
        holds_balanced_accuracy=holds_balance,
        current=described("Current rule", -1, study.rules["current"].overall),
        better=[
            described(role, i, problem.rounded(sweep.overall.cut(i)).on_grid_of(tally))
            for i, role in roles.items()
        ],
        lacking_outcomes=int(unknown_cost.sum()),
        worse_elsewhere={name: count for name, count in worse_elsewhere.items() if count},
        more_lopsided=int(lopsided.sum()),
    )


def _today(study: Study, attribute: Attribute) -> Floats:
    return study.of_known_groups("current", attribute.name)


def _groups(study: Study, attribute: Attribute) -> Iterator[ByOutcome]:
    tally, rows = study.tally, study.tally.rows
    if attribute.name not in study.probable:
        return tally.groups(attribute)
    assert rows is not None and rows.people.score is not None
    return study.probable[attribute.name].scores(
        rows.people.score * tally.direction, tally.outcome[rows.segment]
    )


def _beside_today(by_group: Floats, today: Floats) -> Floats:
    return np.concatenate([by_group, today[:, None]], axis=1)


def _made_worse(study: Study, attribute: Attribute, starts: Floats) -> Bools:
    """Which cut-offs raise this attribute's disparity. Its tiny groups would only add noise."""
    kept = sizeable(study, _today(study, attribute))
    groups = [own for own, keep in zip(_groups(study, attribute), kept, strict=False) if keep]
    worse = []
    for part in np.array_split(starts, 1 + len(starts) * len(groups) // _MOST_CELLS):
        counts = np.array([candidates.Candidates.at(part, own).counts[:-1] for own in groups])
        disparity = Disparity(study, _beside_today(counts, _today(study, attribute)[kept]))
        worse.append(((disparity.gain < -UNCHANGED) | disparity.more_lopsided)[:-1])
    return np.concatenate(worse)


def _best(found: Codes, gain: Floats, performance: Floats) -> dict[int, str]:
    roles: dict[int, str] = {}
    for role, keys in (
        ("Least disparity", (performance, gain)),
        ("Best of these in performance", (gain, performance)),
    ):
        for index in found[np.lexsort([key[found] for key in keys])[-1:]].tolist():
            roles.setdefault(index, role)
    return roles


def _cost_is_known(counts: Floats) -> Bools:
    """For each rule, against the last one."""
    changed = abs(rates.total(counts, FLAGGED) - rates.total(counts[-1], FLAGGED))
    known = abs(rates.total(counts, (FP, TP)) - rates.total(counts[-1], (FP, TP)))
    usual = rates.total(counts[-1], KNOWN) / rates.total(counts[-1])
    return np.asarray(cost_is_known(known, changed, usual))
