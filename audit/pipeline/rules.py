"""Decide which strategies run, and get each one's rule."""

from dataclasses import dataclass, field, replace
from typing import Literal

from ..errors import AuditError
from ..fit import CannotFit, NoRule, Problem, Rule, find_strategy
from ..fit.strategy import order_of
from ..record.record import NotRun, StrategyRun
from ..settings.options import Options
from ..settings.own import name_of
from ..settings.values import OVERALL
from ..verdicts.standard import standards_of, thresholds_by_group_suit
from ..words import group_key, listed

DEFAULT_STRATEGIES = ("single", "varying", "quantile")
_BY_GROUP = ("varying", "best-varying", "group-quantile")
_ORIGINS = {
    "frozen": "As set in an earlier audit. ",
    "fitted elsewhere": "As set on another table. ",
}


@dataclass
class RuleSet:
    rules: dict[str, Rule] = field(default_factory=dict)
    strategies: dict[str, StrategyRun] = field(default_factory=dict)
    not_run: list[NotRun] = field(default_factory=list)
    calibrated: bool = False

    def add(
        self,
        name: str,
        rule: Rule,
        basis: Literal["stated", "in-sample", "fitted elsewhere"],
        settings: Options,
    ) -> None:
        strategy = find_strategy(name, settings)
        if settings.task and settings.outcome:
            strategy = replace(strategy, label="Model in use", summary="Its own predictions.")
        self.rules[name] = rule
        self.strategies[name] = StrategyRun(
            name=name,
            label=strategy.label,
            summary=_ORIGINS.get(basis, "") + strategy.summary,
            searched=strategy.kind == "searched",
            basis=basis,
        )

    def add_frozen(self, earlier: StrategyRun, rule: Rule) -> None:
        summary = _ORIGINS["frozen"] + earlier.summary.removeprefix(_ORIGINS.get(earlier.basis, ""))
        self.rules[earlier.name] = rule
        self.strategies[earlier.name] = earlier.model_copy(
            update={"summary": summary, "basis": "frozen"}
        )

    def copy(self) -> "RuleSet":
        return RuleSet({**self.rules}, {**self.strategies}, [*self.not_run], self.calibrated)

    def in_order(self) -> list[str]:
        return sorted(self.rules, key=order_of)


def wanted(settings: Options) -> dict[str, bool]:
    """The strategies to run, each with whether it was asked for by name."""
    names = dict.fromkeys(map(name_of, settings.strategy), True)
    if settings.score and not (settings.strategy or settings.rules or settings.task):
        names = dict.fromkeys(DEFAULT_STRATEGIES, False)
        if not (settings.group and thresholds_by_group_suit(settings)):
            del names["varying"]
    if settings.score:
        names |= {s: True for standard in standards_of(settings) for s in standard.strategies}
    implied = {"current": settings.has_current, "top": settings.capacity, settings.gate: True}
    implied.pop(settings.gated_challenger, None)
    return names | {name: True for name, asked in implied.items() if name and asked}


def fit_rules(problem: Problem, into: RuleSet, *, elsewhere: bool = False) -> RuleSet:
    """Add the wanted strategies that `into` lacks. On another table, only those that learn."""
    _check_stated_groups(problem)
    done = {*into.rules, *(skipped.strategy for skipped in into.not_run)}
    for name, by_name in wanted(problem.settings).items():
        if name in done:
            continue
        kind = find_strategy(name, problem.settings).kind
        if elsewhere and kind in ("stated", "placed"):
            continue
        try:
            rule = fit_rule(problem, name)
        except NoRule as error:
            into.not_run.append(NotRun(strategy=name, reason=str(error), searched=True))
        except CannotFit as error:
            if by_name:
                raise AuditError(f"Strategy {name} {error}.") from error.__cause__
            into.not_run.append(NotRun(strategy=name, reason=str(error), searched=False))
        else:
            fitted: Literal["fitted elsewhere", "in-sample"] = (
                "fitted elsewhere" if elsewhere else "in-sample"
            )
            into.add(name, rule, "stated" if kind == "stated" else fitted, problem.settings)
            into.calibrated |= name in ("single", "varying") and problem.calibrates
    if not (into.rules or elsewhere):
        # A report needs some rule: the usual one, or else the one that needs only scores.
        fallback = "single" if problem.tally.has_outcomes else "median"
        into.add(fallback, fit_rule(problem, fallback), "in-sample", problem.settings)
        into.calibrated |= fallback == "single" and problem.calibrates
    return into


def fit_rule(problem: Problem, name: str) -> Rule:
    strategy = find_strategy(name, problem.settings)
    if strategy.kind == "stated":
        return strategy.fit(problem)
    if not problem.tally.has_scores:
        raise CannotFit("needs scores, named with --score")
    if name in _BY_GROUP and not problem.settings.group:
        raise CannotFit("needs a --group, as thresholds never vary by a probable one")
    return strategy.fit(problem).on_grid_of(problem.tally)


def require_known_groups(problem: Problem, chosen: RuleSet) -> None:
    """Thresholds by group from elsewhere must be for at least one of these groups."""
    labels = problem.groups.labels
    for name, rule in chosen.rules.items():
        if (
            labels
            and rule.by_group
            and not set(map(group_key, rule.by_group)) & set(map(group_key, labels))
        ):
            raise AuditError(
                f"The thresholds of strategy {name} are for {listed(rule.by_group)}, but the "
                f"groups here are {listed(labels)}. Use the same names and --bins, or another "
                "--strategy."
            )


def _check_stated_groups(problem: Problem) -> None:
    for group in problem.settings.prevalence:
        if group_key(group) != OVERALL and problem.groups.code_of(group) is None:
            raise problem.groups.not_a_group("--prevalence", group)
