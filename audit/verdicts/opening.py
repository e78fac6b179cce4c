"""What page one says beside its findings: the answer, how the checks stand, and what to do."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..record import Finding, Lookup
from ..record.lookup import gathered
from ..words import listed, lower_first, quoted, upper_first
from .checks import AT_EACH_STEP, AT_TIER, WITHIN_EACH
from .phrases import place_in_brief, place_of
from .status import gate_status
from .table import MISSING
from .wording import HANDFUL

_CLEAR = ("primary", "harm", "gap")
_MOST_STEPS, _MOST_CHECKS = 3, 3
_QUALIFYING = {
    "gap_vanishes_within": "but it vanishes among people with the same {}",
    "gap_varies_within": "but it differs from one {} to another",
    "gap_from_classes": "but it arises mostly from which classes people have",
    "gap_after_controls": "it remains after the controls",
    "gap_explained": "but it lies mostly in the controls",
}
# Several findings can ask for one thing, each in its own words.
_SAME_STEP = re.compile(r"(?P<more>[Gg]ather (about|more))|(?P<missing>have no (score|decision))")
_STATES = {
    "fail": "Fails",
    "inconclusive": "Undecided",
    "not_assessable": "Undecided",
    "pass": "Passes",
}


class Standing(NamedTuple):
    """The checks that came out one way."""

    status: str
    state: str
    which: str


class Step(NamedTuple):
    text: str
    source: Finding | None = None


def answer(audit: Lookup) -> str:
    """A sentence on the groups, after one on any challengers. It has no figure in it."""
    asked = [f"{finding.headline}." for finding in audit.page_one if finding.severity == "asked"]
    others = [finding for finding in audit.page_one if finding.severity != "asked"]
    if not others:
        return " ".join(asked) or "No groups could be compared."
    sentence = _answer_from(audit, others[0])
    if others[0].severity == "voiding" or not asked:
        return sentence
    under = f"Under {audit.model_named(audit.settings.models[0].name)}, "
    on_a_gap = bool(audit.in_use) and sentence.startswith(("There ", "No clear gap"))
    return " ".join([*asked, under + lower_first(sentence) if on_a_gap else sentence])


def _answer_from(audit: Lookup, first: Finding) -> str:
    if first.severity == "voiding":
        return f"{first.headline}, so this audit says little about the groups."
    if first.code == "missing_gap" and first.severity in _CLEAR:
        return _of_missing_people(audit, first)
    if first.severity in _CLEAR and first.disparity and first.section != "over_time":
        return f"{_of_clear_gaps(audit, first)}{_on_thresholds(audit)}."
    if first.severity == "explained" and _is_of_a_handful(audit, first):
        return "The only clear gap rests on a handful of people."
    if first.code == "no_clear_gap":
        failed = "; yet a check fails" * (
            audit.in_use is not None and gate_status(audit.record.findings, audit.lead) == 1
        )
        found = first.headline.replace("No clear gap", "No clear gap was found", 1)
        return f"{found}{failed}{_on_thresholds(audit)}."
    return f"{first.headline}."


def _of_missing_people(audit: Lookup, first: Finding) -> str:
    sentence = (
        f"There is a clear gap by {audit.label(first.attribute)} in who has no "
        f"{MISSING[first.metric or '']}, so how {quoted(first.harmed or '')} fares is in doubt"
    )
    others = [
        f.attribute
        for f in audit.record.findings
        if f.disparity and f.severity in _CLEAR and f.section != "data"
    ]
    columns = [column for column in audit.columns if column in others]
    return (
        sentence + f"; the rest show a clear gap by {audit.words.by(columns)}" * bool(columns) + "."
    )


def _is_of_a_handful(audit: Lookup, finding: Finding) -> bool:
    rows = (audit.group.get((finding.attribute, name)) for name in finding.groups[:2])
    return any(row and row.people < HANDFUL for row in rows)


def _of_clear_gaps(audit: Lookup, first: Finding) -> str:
    found = [
        f
        for f in audit.record.findings
        if f.disparity and f.severity in _CLEAR and f.section != "over_time"
    ]
    attributes = list(dict.fromkeys(f.attribute for f in (first, *found)))
    attributes = [name for name in attributes if name in (first.attribute, *audit.compared_by)]
    several, by = len(attributes) > 1, audit.words.by(attributes, most=4)
    there = "There would be" if not audit.in_use else "There are" if several else "There is"
    sentence = f"{there} {'clear gaps' if several else 'a clear gap'} by {by}"
    if not audit.in_use:
        sentence = f"With {audit.under(audit.lead)}, {lower_first(sentence)}"
    if first.of_a_part and not several:
        sentence += f" {place_of(audit, first)}"
    if first.code == "subgroup_gap":
        sentence += f", most of all for people whose {first.pair[0].group}"
    elif first.harmed and first.code != "unknown_group_gap":
        where = f", {place_of(audit, first)}" if first.of_a_part and several else ""
        sentence += (
            f", and {quoted(first.harmed)} {'is' if audit.in_use else 'would be'} worst off{where}"
        )
    elif first.code in ("unknown_group_gap", "gap_withheld"):
        sentence = first.headline
    elif first.groups[1:]:
        sentence += f", most of all between {listed(map(quoted, first.groups[:2]))}"
    for other in audit.record.findings:
        same_gap = (other.attribute, first.metric) == (first.attribute, other.metric)
        same_gap &= not first.of_a_part and other is not first
        if other.code in _QUALIFYING and same_gap and {*first.groups[:2]} <= {*other.groups}:
            qualifier = _QUALIFYING[other.code].format(audit.strata_name)
            proxies = (f.attribute for f in audit.record.findings if f.code == "proxy")
            if other.code == "gap_explained" and first.attribute in proxies:
                qualifier = "it lies mostly in a control that may stand in for the group"
            return f"{sentence}; {qualifier.replace('it ', 'that gap ', several)}"
    return sentence


def _on_thresholds(audit: Lookup) -> str:
    """With no rule in use, the audit's question is whether thresholds should vary."""
    found = (f for f in audit.page_one if f.code == "threshold_tradeoff" and not audit.in_use)
    return next((f"; {lower_first(finding.headline)}" for finding in found), "")


def standings(audit: Lookup) -> list[Standing]:
    """Of the gated rule or the one in use, the worst first."""
    if not (audit.in_use or audit.settings.gate):
        return []
    strategy = audit.settings.gate or audit.lead
    checks = [f for f in audit.record.findings if f.check and f.strategy == strategy]
    found = []
    for state in dict.fromkeys(_STATES.values()):
        if own := [check for check in checks if _STATES[check.status] == state]:
            own.sort(key=lambda check: (not check.stage, not check.stratum) * (state == "Fails"))
            kinds = list(_kinds_named(audit, own))
            more = ["and others"] * bool(kinds[_MOST_CHECKS:])
            which = "; ".join(kinds[:_MOST_CHECKS] + more)
            if strategy in audit.challengers:
                which = f"For {audit.model_named(strategy)}: {lower_first(which)}"
            found.append(Standing(own[0].status, state, which))
    return found


def _kinds_named(audit: Lookup, checks: Sequence[Finding]) -> Iterator[str]:
    """A limit is named once, however many ways it is applied."""
    by_limit: dict[str, list[Finding]] = {}
    for check in checks:
        limit = check.headline.partition(WITHIN_EACH)[0].removesuffix(AT_EACH_STEP)
        by_limit.setdefault(limit.partition(AT_TIER)[0], []).append(check)
    for limit, own in by_limit.items():
        first, *rest = (_checks_named(audit, alike) for alike in gathered(own, "headline").values())
        if audit.settings.tiers and rest[1:]:
            rest = [rest[0], f"and {len(rest) - 1} more"]
        yield "; ".join([first, *(each.removeprefix(f"{limit}, ") for each in rest)])


def _checks_named(audit: Lookup, alike: Sequence[Finding]) -> str:
    def by(check: Finding) -> str:
        whom = (
            [quoted(check.harmed)] if check.harmed and check.attribute in audit.compared_by else []
        )
        where = [place_in_brief(audit, check)] * (check.of_a_part and check.status == "fail")
        return audit.label(check.attribute) + f" ({' '.join(whom + where)})" * bool(whom + where)

    # An intersection mostly repeats its columns, and the table has it.
    of_columns = [check for check in alike if check.attribute in audit.compared_by]
    attributes = listed(by(check) for check in of_columns or alike if check.attribute)
    return alike[0].headline + _pooled(audit, alike[0]) + f", by {attributes}" * bool(attributes)


def _pooled(audit: Lookup, check: Finding) -> str:
    """A check of the totals must not be taken to hold in each job, or in each period."""
    if (
        check.code in ("regression", "no_worse")
        or WITHIN_EACH in check.headline
        or AT_EACH_STEP in check.headline
    ):
        return ""
    steps = audit.settings.stage[1:] and not audit.settings.has_own_decision
    parts = [*filter(None, ["step" if steps else "", audit.strata_name, audit.settings.every])]
    return f", over every {listed(parts)} together" * bool(parts)


def _of_latest_period(audit: Lookup) -> str | None:
    history = audit.record.over_time.history if audit.record.over_time else None
    if not history:
        return None
    latest = history.periods[-1].label
    failing = [
        row
        for row in history.tracked
        if row.last_seen == latest
        and row.attribute in audit.columns
        and row.code in ("four_fifths", "tolerance")
    ]
    whole = {(f.code, f.attribute) for f in audit.record.findings if f.status == "fail"}
    new = [lower_first(r.headline) for r in failing if (r.code, r.attribute) not in whole]
    return f"In {latest} on its own, {'; '.join(new[:2])}." if new else None


def remark_on_checks(audit: Lookup) -> str | None:
    """What the standings alone would hide."""
    gate, findings = audit.settings.gate, audit.record.findings
    if not standings(audit):
        if not audit.in_use:
            return (
                "No rule in use was given, so the rules here are hypothetical, and there is no "
                "verdict on the system."
            )
        return "No pass mark was set, so nothing passes or fails."
    if gate not in (None, audit.in_use):
        rule = audit.under(gate) if gate == audit.checked else "a search"
        rule += ", which is hypothetical" * (gate not in audit.challengers)
        fails = " The rule in use fails a check." * bool(
            audit.in_use and gate_status(findings, audit.lead) == 1
        )
        return f"These checks are of {rule}.{fails}"
    own = (f for f in findings if f.check and f.strategy == audit.lead and f.status == "pass")
    small = dict.fromkeys(
        name for f in own if f.attribute in audit.columns for name in f.not_judged
    )
    unjudged = f"Too small to judge: {listed(map(quoted, small), 4)}." if small else None
    return " ".join(filter(None, [_of_latest_period(audit), unjudged])) or None


def next_steps(audit: Lookup) -> list[Step]:
    return first_steps(_steps(audit))


def _steps(audit: Lookup) -> Iterator[Step]:
    def of(findings: Iterable[Finding]) -> list[Step]:
        return [Step(finding.step, finding) for finding in findings if finding.step]

    findings = audit.record.findings
    checks = [f for f in findings if f.check and f.strategy == audit.checked]
    checks.sort(key=lambda check: check.attribute not in audit.columns)
    pressing = sorted((f for f in findings if f.severity), key=lambda f: -f.priority)
    leading = audit.page_one[: 1 + any(f.severity == "asked" for f in audit.page_one)]
    yield from of(finding for finding in leading if finding.code != "no_clear_gap")
    yield from of(f for f in audit.page_one if f.code == "drift" and f.harmed)[:1]
    if gate_status(checks, audit.checked) == 3 and standings(audit):
        yield from of(checks)[:1]
    yield from (Step(row.step) for row in audit.record.requirements if row.step)
    yield from of(f for f in pressing if f.severity == "context")
    unstated = ("hypothetical_rules", "flag_meaning_unstated")
    yield from of(f for f in findings if f.code in unstated)[:1]
    yield from of(f for f in pressing if f.severity in ("limit", "choice"))
    yield from of(audit.page_one)


def first_steps(steps: Iterable[Step]) -> list[Step]:
    distinct: dict[str, Step] = {}
    for step in steps:
        topic = _SAME_STEP.search(step.text)
        key = topic.lastgroup if topic else step.text
        distinct.setdefault(key or "", step._replace(text=upper_first(step.text)))
    return list(distinct.values())[:_MOST_STEPS]
