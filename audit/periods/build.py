"""From audits in order to a history, or from two audits to a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Literal

from ..metrics.cells import FURTHER
from ..metrics.classes import recall
from ..metrics.tasks import cuts_of, recall_name
from ..record.over_time import HISTORY_VERSION, History, Period
from ..record.remembered import definitions_in
from ..settings.own import OwnMetric, name_of
from . import probable, readings, terms
from .carried import with_carried
from .contrast import warnings_on_outcomes
from .entry import Audits, Entry, key_of
from .findings import history_findings, own_metrics
from .outcomes import incomplete
from .samples import Rows, classes_of, samples_of
from .shifts import A_COMPARISON, A_PERIOD, Runs, find_shifts, runs_in_time
from .side_by_side import both_at_once, comparison_findings, why_same_people
from .timeline import Timeline
from .tracking import track
from .unwatched import unwatched


def build_history(audits: Audits, strategy: str | None = None) -> History:
    strategy = terms.choose_strategy(audits.entries, strategy)
    timeline = _timeline(audits, strategy, terms.breaks(audits.entries, strategy))
    history = with_carried(_measured("history", audits, timeline, runs_in_time), audits)
    lacking = list(unwatched(timeline, history.words))
    tracked = track(audits.entries, history.periods, audits.withheld)
    history = history.model_copy(update={"tracked": tracked})
    return history.model_copy(update={"findings": history_findings(history, audits, lacking)})


def build_comparison(audits: Audits, strategy: str | None = None) -> History:
    """Each of the two audits under its own lead strategy, or both under the one named."""
    one, other = audits.entries
    if strategy:
        for entry in audits.entries:
            terms.choose_strategy([entry], strategy)
    same_people = why_same_people(one.audit, other.audit)
    timeline = _timeline(
        audits, strategy or "", terms.breaks(audits.entries, strategy or ""), apart=True
    )
    history = _measured(
        "comparison", audits, replace(timeline, independent=not same_people), both_at_once
    )
    notes = [*own_metrics(history, audits), *warnings_on_outcomes(history, audits)]
    return history.model_copy(update={"findings": comparison_findings(history, same_people, notes)})


def _timeline(
    audits: Audits, strategy: str, breaks: list[list[str]], *, apart: bool = False
) -> Timeline:
    entries = audits.entries
    strategies = [entry.followed(strategy) for entry in entries]
    rows = Rows.of(entries, audits.withheld)
    terms.require_one_task(entries)
    definitions = definitions_in(_added_metrics(entries), [entry.record for entry in entries])
    latest = entries[-1].audit
    definitions = (
        latest.definitions if latest.settings.task else definitions | cuts_of(latest.settings.tiers)
    )
    samples = samples_of(entries, strategies, rows, definitions)
    harmless = {terms.RULE, terms.SCORE} if apart else {terms.RULE}
    series = list(accumulate(int(bool(set(ways) - harmless)) for ways in breaks))
    rule_series = list(accumulate(int(bool(ways)) for ways in breaks))
    seen = incomplete(samples.cells[:, 0, :FURTHER], series)
    doubts = [own or entry.doubt for own, entry in zip(seen, entries, strict=True)]
    periods = [
        Period(
            label=entry.label,
            name=entry.name,
            system=_system_of(entry),
            placed_by=entry.placed_by,
            date=entry.record.date,
            data=entry.record.data.name,
            sha256=entry.record.data.sha256,
            score=entry.audit.settings.score,
            strategy=strategies[index],
            rule=entry.audit.rule_in_brief(strategies[index]),
            people=entry.audit.group[None, None].people,
            known_outcomes=entry.audit.group[None, None].known_outcomes,
            persons=(entry.record.data.persons and entry.audit.group[None, None].persons)
            or entry.record.data.persons,
            series=series[index],
            rule_series=rule_series[index],
            differs_in=breaks[index],
            incomplete=doubt.reason if doubt else None,
            skewed=bool(doubt and doubt.skewed),
        )
        for index, (entry, doubt) in enumerate(zip(entries, doubts, strict=True))
    ]
    stated = [entry.audit.settings.flag_means for entry in entries]
    meanings = [
        next((m for m, its in zip(stated, series, strict=True) if m and its == own), None)
        for own in series
    ]
    settings = latest.settings
    return Timeline(
        periods,
        rows,
        samples,
        definitions,
        [_references(entry, name, rows) for entry, name in zip(entries, strategies, strict=True)],
        meanings,
        list(dict.fromkeys(column for e in reversed(entries) for column in e.audit.compared_by)),
        1 - settings.confidence,
        settings.min_group_size,
        settings.primary,
        audits.recurrence.among([e.label for e in entries]) if audits.recurrence else None,
        recalls={
            recall_name(label): recall(code)
            for code, label in enumerate(classes_of(entries).values())
        },
    )


def _system_of(entry: Entry) -> str | None:
    settings = entry.audit.settings
    return settings.system and " ".join(filter(None, [settings.system, settings.system_version]))


def _added_metrics(entries: Sequence[Entry]) -> list[str | OwnMetric]:
    """Of two functions with one name, the later one is followed."""
    added = (each for entry in entries for each in entry.record.settings.added_metrics)
    return list({name_of(each): each for each in added}.values())


def _references(entry: Entry, strategy: str, rows: Rows) -> dict[str, int]:
    impact = (row for row in entry.record.impact if row.strategy == strategy and row.reference)
    keys = {row.attribute: key_of(row.attribute, row.reference) for row in impact}
    return {attribute: rows.index[key] for attribute, key in keys.items() if key in rows.index}


def _measured(
    kind: Literal["history", "comparison"],
    audits: Audits,
    timeline: Timeline,
    runs_for: Runs,
) -> History:
    spent = A_PERIOD if kind == "history" else A_COMPARISON
    shifts, comparisons = find_shifts(timeline, runs_for, spent)
    moved = {shift.metric for shift in (*shifts, *audits.carried)}
    told = {name: metric for name, metric in timeline.recalls.items() if name in moved}
    timeline = replace(timeline, definitions=timeline.definitions | told)
    kept = readings.kept_rows(timeline, shifts)
    names = {timeline.rows.names[row] for row in kept}
    records = [entry.record for entry in audits.entries]
    latest, strategy = audits.entries[-1].audit, timeline.periods[-1].strategy
    pairs = list(zip(audits.entries, timeline.periods, strict=True))
    if kind == "history":
        pairs = pairs[-1:]
    return History(
        format_version=HISTORY_VERSION,
        kind=kind,
        title=_title(audits.entries),
        date=max(record.date for record in records),
        strategy=strategy,
        strategy_label=latest.strategies[strategy].label,
        confidence=latest.settings.confidence,
        min_group_size=timeline.min_group_size,
        flag_means=timeline.meanings[-1],
        withheld_below=max((r.withheld.below for r in records if r.withheld), default=None),
        same_people=not timeline.independent,
        primary=timeline.primary,
        words=latest.words,
        added_metrics=_added_metrics(audits.entries),
        hypothetical=any(entry.audit.in_use != period.strategy for entry, period in pairs),
        columns=timeline.columns,
        probable=list(latest.settings.probable_group),
        comparisons=comparisons,
        periods=timeline.periods,
        metrics=list(readings.metric_readings(timeline, kept)),
        spreads=list(readings.spread_readings(timeline)),
        spreads_without_small=list(readings.spread_readings(timeline, without_small=True)),
        impact=[
            *readings.ratio_readings(timeline, kept),
            *probable.readings(audits.entries, timeline),
        ],
        changes=[
            *probable.shifts(audits.entries, timeline, runs_for, spent),
            *(s for s in shifts if (s.attribute, s.group) in names),
        ],
    )


def _title(entries: Sequence[Entry]) -> str:
    systems = (entry.audit.settings.system for entry in reversed(entries))
    names = {entry.record.data.name for entry in entries}
    return next(filter(None, [*systems, *(names if len(names) == 1 else ())]), "")
