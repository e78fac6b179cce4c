"""The options as a user gives them: parsed, and checked against each other."""

import re
from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from ..errors import suggestion
from ..words import folded, listed, quoted
from . import tasks
from .metric_names import of_task
from .models import MODEL_OPTIONS, with_challengers
from .options import BY_DATE, PATHS, STRATEGIES, Options, Parsed, columns_in
from .preparing import recodes, values_by_column
from .values import many

MOST_STAGES = MOST_EXPLORED = 12
MOST_CONTROLS = 40
_PLAINLY_GOOD = re.compile(
    r"^(n_|num_)?(hire[ds]|promoted|offers|approved|admitted)$", re.IGNORECASE
)


class Settings(Options):
    @model_validator(mode="before")
    @classmethod
    def _from_other_options(cls, given: dict[str, Any]) -> dict[str, Any]:
        own_strategies = given.get("strategy")
        taken = [*STRATEGIES, *(own_strategies if isinstance(own_strategies, dict) else ())]
        given = given | with_challengers(given, taken)
        given = {k: v for k, v in given.items() if v is not None or k not in MODEL_OPTIONS}
        own: dict[str, Any] = {}
        for model in (dict(model) for model in given.get("challengers") or ()):
            if folded(str(given.get("gate"))) == folded(model["name"]):
                own["gate"] = model["name"]
            elif folded(f"model {given.get('gate')}") == folded(model["name"]):
                raise ValueError(
                    f'--gate: "{given["gate"]}" is both a strategy and a challenger. For the '
                    f'challenger, give "{model["name"]}"'
                )
        if given.get("recode"):
            try:
                filters = {name: values_by_column(given.get(name)) for name in ("only", "drop")}
            except ValueError:
                filters = {}  # each has its own error
            try:
                own["recode"] = recodes(given["recode"], columns_in(given | filters))
            except ValueError as error:
                raise ValueError(f"--recode: {error}") from None
        has_own_decision = given.get("decision") or given.get("cutoff") is not None
        if many(given.get("tiers")) and not (given.get("flag_means") or given.get("task")):
            own["flag_means"] = "benefit"
        elif many(given.get("stage")) and not (given.get("flag_means") or has_own_decision):
            own["flag_means"] = "benefit"  # to pass every step
        elif _PLAINLY_GOOD.search(str(given.get("selected"))) and not given.get("flag_means"):
            own["flag_means"] = "benefit"
        return given | own

    @field_validator("*", mode="before")
    @classmethod
    def _parsed(cls, value: Any, info: ValidationInfo) -> Any:
        marks = cls.model_fields[info.field_name or ""].metadata
        mark = next((mark for mark in marks if isinstance(mark, Parsed)), None)
        task = tasks.kind_of(info.data.get("task"), info.data.get("outcome"))
        if task and info.field_name == "metric":
            return [of_task(name, task) if isinstance(name, str) else "" for name in many(value)]
        if mark and mark.with_metrics:
            # Where `metric` was refused, its error is the one to tell.
            unset = cls.model_fields[info.field_name or ""].default
            return mark.parse(value, info.data["metric"], task) if "metric" in info.data else unset
        return mark.parse(value) if mark else value

    @model_validator(mode="after")
    def _strategies_exist(self) -> Self:
        """Any name passes under `rules`, as that audit may hold strategies of the user's own."""
        own = [each.name for each in self.strategy if not isinstance(each, str)]
        known = list(dict.fromkeys([*STRATEGIES, *own]))
        for option, names in (("strategy", self.strategy), ("gate", [self.gate])):
            if option == "gate":
                known += [model.name for model in self.challengers]
            for name in (n for n in names if isinstance(n, str) and n not in known):
                if not self.rules:
                    raise ValueError(
                        f'--{option}: "{name}" is not known.{suggestion(name, known)} Choose '
                        f"from: {', '.join(known)}"
                    )
        return self

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        stated = {name: value for name, value in self if self.is_stated(name)}
        for message in tasks.refusals(stated):
            raise ValueError(message)
        for holds, message in self._conflicts():
            if holds:
                raise ValueError(message)
        return self

    def is_stated(self, name: str) -> bool:
        """Whether it differs from its default. A frame cannot be compared with one."""
        value, default = getattr(self, name), type(self).model_fields[name].default
        return bool(value is not None if name in PATHS else value != default)

    def _conflicts(self) -> list[tuple[object, str]]:
        stated = self.stated_cutoff
        named = [
            *self.vary_by,
            *(name for name in self.reference if name not in self.probable_group),
        ]
        strays = [name for name in named if self.group_columns and name not in self.group]
        for name in self.probable_group:
            self.named_reference(name)  # raises if --reference names none of its groups
        chances = [folded(column) for own in self.probable_group.values() for column in own]
        return [
            (
                set(self.vary_by) & set(self.probable_group),
                "Thresholds never vary by a --probable-group, as no one's group is known",
            ),
            (
                set(map(folded, self.probable_group)) & set(map(folded, self.group))
                or len(set(chances)) < len(chances),
                "--probable-group needs a name that no --group has, and columns of its own",
            ),
            (
                self.probable_group and self.takes_highest_category and not self.group,
                "Local Law 144 allows no inferred groups, so it needs --group",
            ),
            (
                len(self.control) > MOST_CONTROLS,
                f"--control is given {len(self.control)} times, and can be {MOST_CONTROLS} at most",
            ),
            (
                stated and self.decision,
                "--cutoff and --decision both describe the current rule. Give one of them. If the "
                "decisions are a challenger's, name the cut-off's score, as in "
                f'--cutoff "{self.score or "score"}={self.cutoff}"',
            ),
            (
                self.selected and (self.has_own_decision or self.stage),
                "--selected gives the decisions, so it cannot go with --cutoff, --decision or "
                "--stage",
            ),
            (
                self.selected and self.challengers,
                "--selected gives counts, and a challenger needs each person's decision",
            ),
            (
                self.selected and self.weight,
                "--selected counts people, and does not say which of them --weight is for. Give "
                "the selected and the others rows of their own, with --decision",
            ),
            (
                self.stage and self.flag_means != "benefit",
                "To pass a --stage is good for a person, so the decision must be too. Give "
                "--flag-means benefit, and name the favourable values with --flagged",
            ),
            (
                len(self.stage) > MOST_STAGES,
                f"--stage is given {len(self.stage)} times, and can be {MOST_STAGES} at most",
            ),
            (
                (self.join is None) != (self.on is None),
                "--join and --on go together, as in --on applicant_id",
            ),
            (
                self.exclude_category and not self.exclude_under_2_percent,
                "--exclude-category needs the auditor's justification, given with "
                "--exclude-under-2-percent",
            ),
            (
                self.lower_is_positive and stated and stated.operator in (">", ">="),
                f'--cutoff "{self.cutoff}" flags high scores, but --lower-is-positive says that '
                'low ones point to the outcome. Give the cut-off with "<" or "<="',
            ),
            (
                strays,
                f"--vary-by and --reference take a --group column, and {', '.join(strays)} is not "
                f"one. The group columns are {listed(map(quoted, self.group))}",
            ),
            (
                len({*self.explore, *self.group}) > MOST_EXPLORED and self.explore,
                f"--explore searches {MOST_EXPLORED} columns at most, with those of --group",
            ),
            (
                bool(self.every) != bool(self.date_column)
                and (self.every or not (self.aggregate in BY_DATE or self.rules)),
                "--date-column and --every go together, as in --every month",
            ),
            (
                self.fit_on is not None and self.rules,
                "--fit-on fits new rules and --rules keeps old ones. Give one of them",
            ),
            (
                self.exclude_under_2_percent is not None
                and not (self.exclude_under_2_percent.strip() and "nyc-ll144" in self.standard),
                "--exclude-under-2-percent needs a justification and --standard nyc-ll144",
            ),
            (
                self.no_worse_off and not (self.tolerances and self.has_current),
                "--no-worse-off needs a --tolerance, and today's rule as --cutoff or --decision",
            ),
            (
                self.no_worse_off
                and "positive_rate" in self.bounded_metrics
                and not self.flag_means,
                "--no-worse-off needs --flag-means to tell which positive rate is worse",
            ),
            (
                self.gate
                and not self.gated_challenger
                and not (
                    self.tolerance or self.standard or self.previous or self.every or self.rules
                ),
                "--gate has no checks to decide on. Add --tolerance, --standard, --previous or "
                "--every",
            ),
        ]
