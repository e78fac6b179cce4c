"""Recall and precision for each class, and the confusions that set a group apart."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Codes, Floats
from ...metrics import classes, rates
from ...metrics.cells import PEOPLE, WEIGHT
from ...metrics.frames import metric_tables
from ...stats.contrasts import lead
from ...stats.intervals import Estimates
from ...study.study import Study
from ...tally import Attribute
from ...tally.rows import masses_by
from .rows import ClassRate, Confusion, Rows

_MOST_CONFUSIONS = 2_000  # of an attribute; each group keeps its most telling three in any case


def measure(study: Study) -> Rows:
    if study.settings.task != "multiclass" or study.brief:
        return Rows()
    assert study.tally.rows is not None
    labels = study.tally.rows.people.data.classes
    return Rows(
        classes=list(_class_rows(study, labels)), confusions=list(_confusions(study, labels))
    )


def _class_rows(study: Study, labels: list[str]) -> Iterator[ClassRate]:
    tables = {name: study.counts[study.lead, name] for name in (None, *study.settings.group)}
    metrics = [
        own(code) for code in range(len(labels)) for own in (classes.recall, classes.precision)
    ]
    for name, values in metric_tables(tables, metrics).items():
        counts = classes.as_two_by_two(tables[name])
        people = [rates.total(counts, cells, PEOPLE) for cells in classes.HAVE_AND_GIVEN]
        ends = [
            end
            for own in ("sensitivity", "ppv")
            for end in Estimates.of(own, counts).interval(study.alpha)
        ]
        figures = np.stack(
            [values[:, ::2], *ends[:2], values[:, 1::2], *ends[2:]], axis=-1
        ).tolist()
        fields = (
            "recall",
            "recall_low",
            "recall_high",
            "precision",
            "precision_low",
            "precision_high",
        )
        for row, code in zip(*np.nonzero(np.add(*people)), strict=True):
            yield ClassRate(
                attribute=name,
                group=study.labels[name][row],
                label=labels[code],
                people=round(people[0][row, code]),
                given=round(people[1][row, code]),
                **dict(zip(fields, map(rates.defined, figures[row][code]), strict=True)),
            )


def _confusions(study: Study, labels: list[str]) -> Iterator[Confusion]:
    rows, count = study.tally.rows, len(labels)
    assert rows is not None
    given, actual = next(iter(rows.people.given.values())), rows.people.actual
    wrong = np.flatnonzero((given != actual) & (actual < count))
    pair = actual[wrong].astype(np.int64) * count + given[wrong]
    segment, mass = rows.segment[wrong], None if rows.mass is None else rows.mass[wrong]
    for by in (each for each in study.tally.attributes.values() if len(each.labels) > 1):
        keys, groups = by.codes[segment].astype(np.int64) * count**2 + pair, len(by.labels)
        if (size := (groups + 1) * count**2) < 4 * len(keys):  # quicker than a sort
            taken = masses_by(keys, size, mass)
            taken = taken[present := np.flatnonzero(taken[:, PEOPLE])]
        else:
            present, own = np.unique(keys, return_inverse=True)
            taken = masses_by(own, len(present), mass)
        known = present < groups * count**2
        yield from _of_attribute(study, by, labels, present[known], taken[known])


def _of_attribute(
    study: Study, by: Attribute, labels: list[str], keys: Codes, taken: Floats
) -> Iterator[Confusion]:
    count, groups = len(labels), len(by.labels)
    group, pair = np.divmod(keys, count**2)
    label, taken_for = np.divmod(pair, count)
    counts = classes.as_two_by_two(study.counts[study.lead, by.name][:groups])
    have = rates.mass_of(counts, classes.HAVE_AND_GIVEN[0])  # by group and class
    everyone = masses_by(pair, count**2, taken)[pair]
    own, others = (
        Estimates.plain(
            rates.divide(part[:, WEIGHT], whole[:, WEIGHT]).clip(0, 1),
            rates.size_behind(part, whole),
        )
        for part, whole in (
            (taken, have[group, label]),
            (everyone - taken, have.sum(axis=0)[label] - have[group, label]),
        )
    )
    part = have[group, label, WEIGHT] / have[..., WEIGHT].sum(axis=1)[group]
    strict = study.alpha / max(len(np.unique(pair)), 1)
    # What the data vouches for, so that one of one person does not come first.
    least = np.nan_to_num(
        lead(own.strict_margins(strict), others.strict_margins(strict), -1) * part, nan=-1
    )
    excess = (own.values - others.values) * part
    order = np.lexsort((-np.nan_to_num(excess).round(12), -least.clip(0).round(12), group))
    rank = np.arange(len(order)) - group[order].searchsorted(group[order])
    most = max(_MOST_CONFUSIONS // groups, 3) if len(by.columns) == 1 else 1
    for at in order[rank < most].tolist():
        yield Confusion(
            attribute=by.name,
            group=by.labels[group[at]],
            label=labels[label[at]],
            taken_for=labels[taken_for[at]],
            people=round(taken[at, PEOPLE]),
            share=rates.stable(own.values[at]) or 0,
            others=rates.stable(round(others.values[at], 12)),
            accounts_for=rates.stable(round(excess[at], 12)),
            clear=bool(least[at] > 0),
        )
