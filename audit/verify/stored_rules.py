"""Measure the data under a record's own thresholds, which today's fitting might not choose."""

from collections.abc import Sequence
from pathlib import Path

from ..fit import Cut, Problem, Rule
from ..pipeline.attributes import tally_of
from ..pipeline.few import Few
from ..read import read
from ..record import Record
from ..record.record import Threshold
from ..settings import Settings
from ..study.figures import brief_record
from ..study.study import Study
from ..verdicts.standard import with_categories


def under_stored_rules(record: Record, today: Record, data: Path, settings: Settings) -> Record:
    rules = {strategy.name: _rule(record, today, strategy.name) for strategy in record.strategies}
    keep = sorted({cut.bound for rule in rules.values() for cut in rule.cuts})
    people = read(data, settings, keep=keep)
    if record.withheld and record.withheld.left_out_under:
        dated = people if record.over_time and settings.every else None
        people = Few.of(today, dated, record.withheld.below).taken_from(people)
    data_now = today.data.less(today.data.people - people.data.people)
    tally = tally_of(people, settings, record.attributes)
    any_reference = record.made_in_format == 1 and not settings.exclude_under_2_percent
    if record.made_in_format == 1:  # only the law's own table took the highest category
        settings = settings.model_copy(update={"standard": [], "exclude_under_2_percent": None})
    study = Study(
        Problem(tally, settings), rules, record.foremost_metric, any_reference=any_reference
    )
    own = {name: getattr(record, name) for name in ("attributes", "strategies", "rules")}
    whole = today.model_copy(update=own)
    return with_categories(brief_record(study, whole, data_now))


def _rule(record: Record, today: Record, strategy: str) -> Rule:
    """Today's thresholds stand in for any that are withheld or rounded."""
    rows: Sequence[Threshold] = record.rules
    if record.withheld and strategy in record.withheld.thresholds:
        rows = [*today.rules, *(row for row in rows if "about" not in row.printed)]
    own = {row.group: row for row in rows if row.strategy == strategy}
    if None not in own:
        return Rule(None)
    cuts = {group: Cut.stated(row.operator, row.threshold) for group, row in own.items()}
    by_group = {group: cut for group, cut in cuts.items() if group is not None}
    return Rule(cuts[None], own[None].attribute, by_group)
