"""What a history shows, and whether its latest period passes the gate."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..record import Finding
from ..record.finding import Severity, Status
from ..record.over_time import History, Shift
from ..settings.own import OwnMetric, name_of
from ..verdicts import ranked
from ..verdicts.opening import Step, first_steps
from ..words import counted, listed, lower_first, quoted
from .entry import Audits, note
from .measures import POPULATION, measure_of
from .phrases import describe, most_telling, severity, summarise, whom
from .terms import RULE

_STATES = {
    "new": ("is new", "are new"),
    "open": ("is still open", "are still open"),
    "unconfirmed": ("is unconfirmed", "are unconfirmed"),
    "closed": ("is closed", "are closed"),
}


def history_findings(
    history: History, audits: Audits, unwatched: Sequence[tuple[str, str]]
) -> list[Finding]:
    return numbered(
        history,
        [
            *incomplete_outcomes(history),
            *_not_comparable(history, audits),
            *own_metrics(history, audits),
            _regression(history, audits, unwatched),
            *_drift(history),
            *_tracked(history),
            *_flattered(history, audits),
            *audits.notes,
            *hypothetical(history),
        ],
    )


def numbered(history: History, findings: Sequence[Finding]) -> list[Finding]:
    return sorted(ranked(findings, history.words), key=lambda f: (not f.rank, f.rank, -f.priority))


def about_shifts(
    history: History, code: str, headline: str, shifts: Sequence[Shift], kind: Severity | None
) -> Finding:
    """About the most telling of them. With no `kind`, it is ranked as a gap of its size is."""
    message, groups = summarise(history, shifts)
    first = most_telling(history, shifts)[0]
    subject = "The whole population" if first.group is None else whom(first, history.words)
    update = {
        "strategy": history.strategy,
        "attribute": first.attribute,
        "harmed": first.group if first.verdict == "worse" else None,
        "metric": "positive_rate" if first.kind == "ratio" else first.metric,
        "groups": groups,
        "brief": describe(first, history),
        "step": _step(history, first),
        "size": None if kind else first.size,
    }
    headline = headline.format(whom=subject, period=first.period, later=history.called(first.later))
    finding = note(code, headline, message, kind or severity(history, first))
    return finding.model_copy(update=update)


def _step(history: History, shift: Shift) -> str | None:
    if shift.verdict != "worse":
        return None
    subject = whom(shift, history.words)
    if history.kind == "comparison":
        return (
            f"Find out why {subject} does worse in {history.called(shift.later)}, before you "
            "choose it."
        )
    return f"Find out what changed for {subject} in {shift.period}."


def _drift(history: History) -> Iterator[Finding]:
    clear = [shift for shift in history.changes if shift.beyond_noise]
    past = [shift for shift in clear if shift.verdict == "worse" and not shift.standing]
    unjudged = [shift for shift in clear if not shift.verdict]
    kinds: dict[str, tuple[list[Shift], Severity | None]] = {
        "{whom} has done worse since {period}": (_standing(history), None),
        "{whom} did worse in {later}": (past, "limit"),
        "Some rates or gaps have moved": (
            [shift for shift in unjudged if shift.metric not in POPULATION],
            "detail" if _standing(history) else "limit",
        ),
        "The people assessed, or their scores, have changed": (
            [shift for shift in unjudged if shift.metric in POPULATION],
            "limit",
        ),
        "{whom} did better in {later} than before": (
            [shift for shift in clear if shift.verdict == "better"],
            "choice",
        ),
    }
    for headline, (shifts, kind) in kinds.items():
        if shifts:
            yield about_shifts(history, "drift", headline, shifts, kind)


def hypothetical(history: History) -> Iterator[Finding]:
    if history.hypothetical:
        message = (
            "The figures are of a rule that could be used, and not of one given as in use. They "
            "are no verdict on the system."
        )
        yield note("hypothetical_rules", "The rule is hypothetical", message)


def incomplete_outcomes(history: History) -> Iterator[Finding]:
    if periods := [period for period in history.periods if period.incomplete]:
        labels = [period.label for period in periods]
        to_the_end = len(periods) > 2 and periods == history.periods[-len(periods) :]
        when = f"from {labels[0]} on" if to_the_end else f"in {listed(labels, 4)}"
        skewed = " Nor is any other change called better or worse, as people may be missing too."
        yield note(
            "incomplete_outcomes",
            f"Outcomes look incomplete {when}",
            f"In {labels[0]}, {periods[0].incomplete}. That can mean that outcomes are still to "
            "come, so accuracy and error rates are not compared there."
            + (skewed if all(period.skewed for period in periods) else ""),
            "context",
            brief="They may be still to come, so accuracy and error rates are not compared there.",
            step="Audit those periods again once their outcomes are in.",
        ).model_copy(update={"status": "not_assessable"})


def _not_comparable(history: History, audits: Audits) -> Iterator[Finding]:
    apart = [p for p in history.periods if set(p.differs_in) - {RULE}]
    refitted = [p for p in history.periods if p.differs_in == [RULE]]
    found = []
    if apart:
        ways = listed((f"{p.label} ({listed(p.differs_in)})" for p in apart), 3)
        message = (
            f"The set-up differs from the audit before in {ways}. No figure is compared, and no "
            "line drawn, across such a break."
        )
        found.append(
            note("not_comparable", "Not all the audits are comparable", message, "context")
        )
    if refitted:
        latest = audits.entries[-1].audit.strategies[history.strategy]
        cause = ", as happens when thresholds are fitted anew" * (latest.basis == "in-sample")
        message = (
            f"The rule differs from the one before in {listed((p.label for p in refitted), 4)}"
            f"{cause}. Rates of decisions and errors are shown there, but not joined or tested; "
            "figures that need no rule still are."
        )
        found.append(
            note(
                "not_comparable",
                "The audits do not share one rule",
                message,
                "context",
                brief="So rates of decisions and errors are not compared across them.",
                step="Audit every period under one rule.",
                hint="To follow one rule, run the later audits with --rules and the first "
                "audit's folder, or give them all the same --cutoff.",
            )
        )
    yield from (finding.model_copy(update={"status": "not_assessable"}) for finding in found)


def own_metrics(history: History, audits: Audits) -> Iterator[Finding]:
    """Where an audit had no such function, or another of the same name."""
    for own in (each for each in history.added_metrics if isinstance(each, OwnMetric)):
        given = {entry.label: entry.record.settings.metric for entry in audits.entries}
        others = [label for label, theirs in given.items() if not any(map(own.is_same, theirs))]
        renamed = [label for label in others if own.name in map(name_of, given[label])]
        if others and (renamed or not own.function):
            name, when = history.words.metric(own.name), listed(others, 4)
            what = "was worked out again with the latest one" if own.function else "is not compared"
            cause = "another function of that name" if renamed else "no such function"
            message = f"The audit of {when} had {cause}, so its figure {what}."
            yield note("not_comparable", f"Not every audit has the same {name}", message, "context")


def _flattered(history: History, audits: Audits) -> Iterator[Finding]:
    for entry, period in zip(audits.entries, history.periods[:-1], strict=False):
        strategy = entry.audit.strategies[period.strategy]
        followed = period.rule_series == history.periods[-1].rule_series
        own_table = period.sha256 != history.periods[-1].sha256
        if strategy.searched and strategy.basis == "in-sample" and followed and own_table:
            yield note(
                "flattered_baseline",
                f"The figures of {period.label} flatter the rule",
                "The rule was searched for on those same people, so some fall after that is to be "
                "expected even where nothing has changed.",
                "limit",
            )


def _regression(history: History, audits: Audits, unwatched: Sequence[tuple[str, str]]) -> Finding:
    latest = history.periods[-1].label
    status, message = _judge_latest(history, audits)
    about: dict[str, object] = {}
    if status == "pass" and unwatched:
        status, (groups, sentences) = "not_assessable", zip(*unwatched[:3], strict=True)
        message = " ".join(sentences)
        step = f"Find out what is missing for {listed(map(quoted, groups))} in {latest}."
        about = {"groups": list(groups), "step": step}
    headlines = {"pass": "No regression is seen in", "fail": "There is a regression in"}
    headline = f"{headlines.get(status, 'A regression cannot be ruled out in')} {latest}"
    if audits.no_latest and status != "fail":
        headline = "The latest period cannot be checked for a regression"
    if (
        status == "fail"
        and (since := most_telling(history, _standing(history))[0].period) != latest
    ):
        headline += f", which began in {since}"
    # A failure is on page one already, as drift.
    kinds: dict[Status, Severity | None] = {"fail": None, "pass": "no_gap"}
    finding = note("regression", headline, message, kinds.get(status, "context"))
    update = about | {"status": status, "strategy": history.strategy, "check": True}
    if message.endswith(_meaning_unstated(history)):
        update["hint"] = "To tell whether a change is for the worse, give --flag-means."
    if status == "pass":
        update["brief"] = "A small change, or one in a small group, could be missed."
        update["step"] = "Audit the next period when its data is in."
    if status == "fail":
        update["groups"] = summarise(history, _standing(history))[1]
    return finding.model_copy(update=update)


def _standing(history: History) -> list[Shift]:
    return [shift for shift in history.changes if shift.standing]


def _judge_latest(history: History, audits: Audits) -> tuple[Status, str]:
    if standing := _standing(history):
        return "fail", f"{summarise(history, standing)[0]} No recovery has been shown since."
    if audits.no_latest:
        return "not_assessable", f"It is left out, as {audits.no_latest}."
    shifts = [s for s in history.changes if s.later.endswith(history.periods[-1].label)]
    if obstacle := _obstacle(history, audits, shifts):
        return "not_assessable", obstacle
    improved = {(s.attribute, s.group) for s in shifts if s.verdict == "better"}
    for shift in most_telling(history, shifts):
        unjudged = shift.beyond_noise and (shift.metric, shift.kind) == ("positive_rate", "value")
        if unjudged and not history.flag_means and not _follows(shift, improved):
            return "inconclusive", f"{describe(shift, history)} {_meaning_unstated(history)}"
    run = [p.label for p in history.periods if p.rule_series == history.periods[-1].rule_series]
    compared = f"Across {run[0]} to {run[-1]}, no regression stands."
    if len(run) == 2:
        compared = (
            f"No result is worse in {run[1]} than in {run[0]} by more than noise. Only those two "
            "were compared, so a slow drift needs a history of more."
        )
    return "pass", f"{compared} A small change, or one in a small group, could be missed."


def _meaning_unstated(history: History) -> str:
    return (
        "Whether a change is for the worse cannot be told, as it was not stated whether being "
        f"{history.words.decision} is good for a person."
    )


def _follows(shift: Shift, improved: set[tuple[str | None, str | None]]) -> bool:
    """Whether the share flagged moved along with an improvement for the same people."""
    return bool(improved) if shift.group is None else (shift.attribute, shift.group) in improved


def _obstacle(history: History, audits: Audits, shifts: list[Shift]) -> str | None:
    if len(history.periods) < 2:
        return "There is no earlier period to compare it with."
    latest, before, audit = history.periods[-1], audits.entries[-2].audit, audits.entries[-1].audit
    tested = {shift.metric for shift in shifts}
    if latest.differs_in:
        return f"It differs from the audit before in its {listed(latest.differs_in)}."
    if latest.incomplete:
        return "Its outcomes look incomplete, so its accuracy and error rates were not compared."
    if lost := [column for column in before.compared_by if column not in audit.compared_by]:
        return f"Unlike the audit before, it does not compare by {history.words.by(lost)}."
    estimated = {(row.period, row.attribute) for row in history.impact if row.value is not None}
    for name in history.probable:
        if any((period.label, name) not in estimated for period in history.periods[-2:]):
            return f"Its ratios by probable {history.words.label(name)} could not be compared."
    if audit.group[None, None].small:
        return f"It has too few people to judge: {latest.people:,}."
    run = [
        e
        for e, p in zip(audits.entries, history.periods, strict=True)
        if p.rule_series == latest.rule_series
    ]
    if all(entry.audit.group[None, None].small for entry in run[:-1]):
        return "The earlier periods have too few people to judge it by."
    if history.received not in tested or (
        latest.known_outcomes and audit.main_metric not in tested
    ):
        return "No earlier period under this rule has outcomes that it could be compared with."
    wanted = {history.primary, *audit.settings.bounded_metrics}
    if untested := [n for n in map(name_of, history.added_metrics) if n in wanted - tested]:
        name = history.words.metric(untested[0])
        return f"Its {name} could not be compared with an earlier period's."
    if not (
        history.flag_means
        or history.words.task
        or any(measure_of(metric).better for metric in tested)
    ):
        return f"There are no outcomes. {_meaning_unstated(history)}"
    return None


def _tracked(history: History) -> Iterator[Finding]:
    if not history.tracked or len(history.periods) < 2:
        return
    counts = Counter(row.state for row in history.tracked)
    parts = [counted(counts[state], *verbs) for state, verbs in _STATES.items() if counts[state]]  # type: ignore[index]
    state = history.tracked[0].state
    named = [lower_first(r.headline) for r in history.tracked if r.state == state]
    more = f"; and {len(named) - 2} more" if len(named) > 2 else ""
    message = (
        f"{'Still open' if state == 'open' else state.capitalize()}: {'; '.join(named[:2])}{more}."
    )
    if counts["unconfirmed"]:
        message += " Unconfirmed means not seen in the latest period, yet not shown to be gone."
    total = counted(len(history.tracked), "finding", "findings")
    yield note("tracked_findings", f"Of {total} followed, {listed(parts)}", message, "choice")


def steps_of(history: History) -> list[Step]:
    return first_steps(Step(f.step, f) for f in history.findings if f.step)
