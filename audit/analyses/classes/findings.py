"""What lies behind a gap in accuracy, and gaps that only one class shows."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ...metrics import classes, rates
from ...metrics.cells import PEOPLE
from ...record import Finding, Lookup
from ...record.finding import TERMINAL
from ...record.lookup import gathered
from ...stats.contrasts import pair_count
from ...stats.intervals import Estimates
from ...verdicts.gap import Gap, Pair
from ...verdicts.gaps import GapFinder
from ...verdicts.ranking import severity_of
from ...verdicts.table import GroupTable
from ...verdicts.wording import overall_gaps, sides, who
from ...words import listed, percent, points, quoted
from .rows import Confusion


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    if audit.settings.task != "multiclass":
        return
    confusions = gathered(
        (row for row in audit.record.confusions if row.clear), "attribute", "group"
    )
    in_accuracy = overall_gaps(audit, gaps, ["accuracy"])
    for attribute in audit.attributes:
        table = GroupTable.overall(audit, audit.lead, attribute)
        for gap in (gap for gap in in_accuracy[attribute][:1] if not gap.explained):
            yield _behind(table, gap, confusions[attribute, gap.group])
        if attribute in audit.columns and table.labels[1:]:
            yield from _in_one_class(
                table, {gap.group for gap in in_accuracy[attribute]}, confusions
            )
            yield from _lacking(table, gaps)
    if len(audit.record.data.classes) < 3:
        hint = "There are only two classes. Without --task, you get error rates and impact ratios."
        yield Finding(
            code="two_classes",
            status="note",
            headline="",
            message=hint,
            hint=hint,
            section=TERMINAL,
        )


def _in_words(row: Confusion) -> str:
    return (
        f"For {quoted(row.group or '')}, {percent(row.share)} of {quoted(row.label)} were taken "
        f"for {quoted(row.taken_for)}, against {percent(row.others or 0)} for the other groups."
    )


def _behind(table: GroupTable, gap: Gap, confusions: list[Confusion]) -> Finding:
    """The two groups' mix of classes, or else the confusion that accounts for most."""
    audit, pair = table.audit, [table.labels.index(name) for name in (gap.group, gap.against)]
    counts = classes.as_two_by_two(table.counts[pair])
    have = rates.total(counts, classes.HAVE_AND_GIVEN[0])
    recall = Estimates.of("sensitivity", counts)
    mix = have[0] / have[0].sum()
    # What the group's own mix of classes would lose, at its own recalls against the other's.
    # For a class that the other lacks, all the remaining groups stand in.
    rest = classes.as_two_by_two(np.delete(table.counts, pair[0], axis=0).sum(axis=0))
    theirs = np.where(have[1] > 0, recall.values[1], rates.rate("sensitivity", rest))
    left = np.nansum(mix * (theirs - recall.values[0]))
    error = np.sqrt(np.nansum(mix**2 * recall.values * (1 - recall.values) / recall.sizes[0]))
    finding = partial(
        Finding,
        status="note",
        strategy=audit.lead,
        attribute=gap.attribute,
        metric="accuracy",
        section="classes",
        groups=[gap.group, gap.against],
        size=gap.size,
        severity="context",
    )
    subject, comparable = who(audit, gap.attribute, gap.group), mix @ np.isfinite(theirs) > 0.9
    if comparable and left + 2 * error < (gap.other - gap.value) / 2 and not confusions:
        return finding(
            code="gap_from_classes",
            headline=f"The gap for {subject} arises mostly from which classes its people have",
            message=f"Class by class, its accuracy is {points(abs(left))} points "
            f"{'below' if left > 0 else 'above'} that of {quoted(gap.against)}. Its people more "
            "often have the classes that the model gets wrong for everyone.",
            brief="They more often have the classes that the model gets wrong for everyone.",
            step="Improve the classes that the model gets wrong most often.",
        )
    if not confusions or (confusions[0].accounts_for or 0) < (gap.other - gap.value) / 4:
        return finding(
            code="confusion",
            headline=f"No one confusion is shown to account for the gap for {subject}",
            message="None that is more than chance makes up a quarter of it.",
            severity=None,
        )
    row = confusions[0]
    return finding(
        code="confusion",
        headline=f"The confusion that most explains it is {quoted(row.label)} taken for "
        f"{quoted(row.taken_for)}",
        message=f"{_in_words(row)} That alone costs it {points(row.accounts_for or 0)} points of "
        "accuracy.",
        brief=_in_words(row),
        step=f"Review the people in {quoted(gap.group)} whose {quoted(row.label)} was taken for "
        f"{quoted(row.taken_for)}.",
    )


def _in_one_class(
    table: GroupTable, told: set[str], confusions: dict[tuple[str, str], list[Confusion]]
) -> Iterator[Finding]:
    audit, finder, counts = table.audit, GapFinder(table), classes.as_two_by_two(table.counts)
    have = rates.total(counts, classes.HAVE_AND_GIVEN[0], PEOPLE) > 0
    pairs = sum(pair_count(groups) for groups in have.sum(axis=0).tolist() if groups > 1)
    found: list[tuple[Pair, str, Estimates]] = []
    for code, label in enumerate(audit.record.data.classes):
        recall = Estimates.of("sensitivity", counts[:, code])
        apart = finder.pairs_apart(recall.complement(), finder.alpha("classes"), pairs=pairs)
        found += [(pair, label, recall) for pair in apart if table.labels[pair.worse] not in told]
    for pair, label, recall in sorted(found, key=lambda each: -each[0].size)[:1]:
        gap = finder.gap("sensitivity", recall, pair)
        own = [row for row in confusions[table.attribute, gap.group] if row.label == label]
        brief = (
            f"Of its people in that class, {percent(gap.value)} were given it, against "
            f"{percent(gap.other)} in {quoted(gap.against)}."
        )
        others = [
            f"{quoted(name)} for {quoted(table.labels[p.worse])}"
            for p, name, _ in found
            if p is not pair
        ]
        yield Finding(
            code="class_gap",
            status="note",
            strategy=audit.lead,
            attribute=table.attribute,
            harmed=gap.group,
            metric="recall",
            headline=f"For {who(audit, table.attribute, gap.group)}, the class {quoted(label)} was "
            f"missed more often than for {quoted(gap.against)}",
            message=brief
            + "".join(f" {_in_words(row)}" for row in own[:1])
            + f" Also clearly missed more often: {listed(others, 4)}." * bool(others),
            brief=brief,
            step=f"Review the people in {quoted(gap.group)} whose class is {quoted(label)}.",
            pair=sides(audit, gap),
            section="classes",
            groups=[gap.group, gap.against],
            disparity=True,
            size=gap.size,
            severity=severity_of("recall", gap.size, None, direct=gap.direct),
        )


def _lacking(table: GroupTable, gaps: Sequence[Gap]) -> Iterator[Finding]:
    audit = table.audit
    have = rates.total(classes.as_two_by_two(table.counts), classes.HAVE_AND_GIVEN[0], PEOPLE) > 0
    lacks = (have.any(axis=0) & ~have).sum(axis=1) * table.sizeable
    if not lacks.any():
        return
    names = [table.labels[group] for group in np.flatnonzero(lacks)]
    averaged = (
        g for g in gaps if g.attribute == table.attribute and g.metric in audit.measured[1:]
    )
    yield Finding(
        code="classes_lacking",
        status="note",
        attribute=table.attribute,
        headline=f"Not every group by {audit.label(table.attribute)} has every class",
        message=f"{listed(map(quoted, names), 4)} {'lack' if names[1:] else 'lacks'} some. "
        "Balanced accuracy and macro F1 are over a group's own classes, so they do not compare "
        "like with like.",
        section="classes",
        groups=names,
        severity="limit" if any({g.group, g.against} & {*names} for g in averaged) else None,
    )
