"""From the people of one table to a judged record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..fit import Cut, Problem
from ..people import People
from ..record import Record
from ..record.record import AttributeColumns
from ..settings import Settings
from ..settings.options import NO_DECISIONS
from ..study.clusters import with_measured_likeness
from ..study.study import Study
from ..verdicts import judge
from .assemble import assemble, study_of, with_missing
from .attributes import attributes_of, tally_of, with_note_if_not_crossed
from .repeated_rows import row_counts, rows_are_uneven
from .rules import RuleSet, fit_rule, fit_rules, require_known_groups
from .scoring_rates import over_everyone_scored
from .split import Split

# It takes the thresholds to keep exact, then `apart` and any settings to change.
Reader = Callable[..., People]


@dataclass(frozen=True)
class Measured:
    record: Record
    settings: Settings
    rules: RuleSet
    dated: People | None  # only periods need the rows again, and they can be large
    read_again: Callable[..., People]

    def split(self, strategy: str) -> Split:
        assert self.dated is not None
        rule = self.rules.rules[strategy]
        return Split.of(self.dated, self.read_again, self.settings, self.record, strategy, rule)


def measured(
    read: Reader,
    settings: Settings,
    given: RuleSet,
    inputs: dict[str, str],
    attributes: Sequence[AttributeColumns] = (),
) -> Measured:
    """`given` holds the rules that come from elsewhere."""
    people = read(_fixed_bounds(settings, given))
    inputs = inputs | people.inputs
    attributes = attributes or attributes_of(people, settings)
    people = with_note_if_not_crossed(attributes, people)
    problem = Problem(tally_of(people, settings, attributes), settings)
    data = with_missing(people.data, people.absent, problem.tally)
    dated, uneven = people if settings.every else None, rows_are_uneven(people)
    del people
    if "fit_on" in inputs and inputs["fit_on"] == (data.sha256 or problem.tally.sha256()):
        given = RuleSet()  # it is the audited table, so nothing is held out
    require_known_groups(problem, given)
    chosen = fit_rules(problem, given.copy())

    def read_again(**changes: Any) -> People:
        return read(_fixed_bounds(settings, chosen), **changes)

    scored = None
    if "median" in chosen.rules and data.missing_decisions:
        undecided_too = tally_of(read_again(**NO_DECISIONS), settings, attributes)
        scored = Problem(undecided_too, settings)
        chosen.add("median", fit_rule(scored, "median"), "in-sample", settings)
    study = study_of(problem, chosen)
    if settings.keeps_each_row:
        people = with_measured_likeness(study)
        study = replace(study, problem=Problem(tally_of(people, settings, attributes), settings))
        dated = dated and people
    if any(note.code == "mixed_strata" for note in data.notes):
        apart = tally_of(read_again(apart="within"), settings, attributes)
        study = replace(study, by_stratum=replace(study, problem=Problem(apart, settings)))
    figures = assemble(study, chosen, data, inputs)
    if scored:
        figures = over_everyone_scored(figures, Study(scored, {"median": chosen.rules["median"]}))
    if uneven:
        rows = row_counts(
            read_again(id=None, challengers=[], explore=[], control=[]), study, attributes
        )
        figures = figures.model_copy(update={"row_counts": rows})
    return Measured(judge(figures), settings, chosen, dated, read_again)


def _fixed_bounds(settings: Settings, chosen: RuleSet) -> list[float]:
    """Thresholds that are known before reading, which a grid of scores must keep exact."""
    cuts = [cut for rule in chosen.rules.values() for cut in rule.cuts]
    if stated := settings.stated_cutoff:
        cuts.append(Cut.stated(*stated))
    return sorted({cut.bound for cut in cuts})
