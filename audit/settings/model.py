"""The options as a user gives them: parsed, and checked against each other."""

from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from ..errors import suggestion
from ..words import listed, quoted
from .options import STRATEGIES, Options, Parsed


class Settings(Options):
    @field_validator("*", mode="before")
    @classmethod
    def _parsed(cls, value: Any, info: ValidationInfo) -> Any:
        marks = cls.model_fields[info.field_name or ""].metadata
        mark = next((mark for mark in marks if isinstance(mark, Parsed)), None)
        if mark and mark.with_metrics:
            # Where `metric` was refused, its error is the one to tell.
            unset = cls.model_fields[info.field_name or ""].default
            return mark.parse(value, info.data["metric"]) if "metric" in info.data else unset
        return mark.parse(value) if mark else value

    @model_validator(mode="after")
    def _strategies_exist(self) -> Self:
        """The audit in `rules` may hold others."""
        known = list(
            dict.fromkeys(
                [*STRATEGIES, *(own.name for own in self.strategy if not isinstance(own, str))]
            )
        )
        for option, names in (("strategy", self.strategy), ("gate", [self.gate])):
            for name in (n for n in names if isinstance(n, str) and n not in known):
                if not self.rules:
                    raise ValueError(
                        f'--{option}: "{name}" is not known.{suggestion(name, known)} Choose '
                        f"from: {', '.join(known)}"
                    )
        return self

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        for holds, message in self._conflicts():
            if holds:
                raise ValueError(message)
        return self

    def _conflicts(self) -> list[tuple[object, str]]:
        stated = self.stated_cutoff
        named = [*self.vary_by, *self.reference]
        strays = [name for name in named if self.group and name not in self.group]
        return [
            (
                stated and self.decision,
                "--cutoff and --decision both describe the current rule. Give one of them",
            ),
            (
                stated and self.lower_is_positive and stated.operator in (">", ">="),
                f'--cutoff "{self.cutoff}" flags high scores, but --lower-is-positive says that '
                'low ones point to the outcome. Give the cut-off with "<" or "<="',
            ),
            (
                strays,
                f"--vary-by and --reference take a --group column, and {', '.join(strays)} is not "
                f"one. The group columns are {listed(map(quoted, self.group))}",
            ),
            (
                bool(self.every) != bool(self.date_column),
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
                self.no_worse_off and not (self.tolerance and self.has_current),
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
                and not (
                    self.tolerance or self.standard or self.previous or self.every or self.rules
                ),
                "--gate has no checks to decide on. Add --tolerance, --standard, --previous or "
                "--every",
            ),
        ]
