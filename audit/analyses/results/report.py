"""Accuracy and errors by group, in the report."""

from functools import cached_property

from ...metrics.definitions import distinct_metric
from ...metrics.tasks import MEAN
from ...record import Finding
from ...record.lookup import gathered
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.plots.style import Plot
from ...render.section import Gallery, Section
from ...render.view import MOST_ROWS
from ...verdicts.wording import verbs
from ...words import listed
from .plots import DotPlot
from .rows import Spread

_ALWAYS = ("accuracy", "false_positive_rate", "false_negative_rate")
_NUMBERED = (
    "no_clear_gap",
    "accuracy_spread",
    "positive_rate_spread",
    "mean_absolute_error_spread",
    "mean_spread",
)


class ResultsSection(Section):
    name = "Errors"
    has_appendix = True

    @property
    def title(self) -> str:
        if self.view.settings.task == "regression":
            return "For whom are the predictions furthest off?"
        return (
            f"Who {verbs(self.view)['got']} the wrong "
            f"{'class' if self.view.words.task else 'decision'}?"
        )

    @property
    def caption(self) -> str:
        by_task = {None: "Accuracy and errors", "multiclass": "Accuracy", "regression": "Errors"}
        return by_task[self.view.settings.task]

    @property
    def applies(self) -> bool:
        has_figures = self.record.scale.has_outcomes or self.view.added
        return bool(has_figures and self.view.counted_attributes)

    @cached_property
    def main_metrics(self) -> list[str]:
        """Of two that mirror each other, only the one that the user named."""
        view = self.view
        if view.settings.task:
            return [name for name in view.metrics if name != MEAN]
        named = [*_ALWAYS, *view.settings.bounded_metrics, *view.added, view.settings.primary]
        chosen = {distinct_metric(name): [name] for name in named if name in view.metrics}
        # But page one's numbers must stand here in the same form.
        told = gathered((f for f in view.page_one if f.pair and f.section == self.id), "metric")
        for key in chosen:
            chosen[key] = [name for name in told if distinct_metric(name) == key] or chosen[key]
        return [name for names in chosen.values() for name in names if name != "positive_rate"]

    @property
    def subject(self) -> str:
        if self.view.settings.task:
            return "accuracy" if self.view.settings.task == "multiclass" else "the size of errors"
        view = self.view
        spreads = (s for s in self.record.spreads if s.strategy == view.lead and s.beyond_chance)
        differing = {spread.metric for spread in spreads} & set(self.main_metrics)
        is_clear = any(f.disparity and f.metric in differing for f in self.record.findings)

        def named(metric: str) -> str:
            is_error = metric != "accuracy" and distinct_metric(metric) in _ALWAYS
            return "error rates" if is_error else view.words.metric(metric)

        names = (named(m) for m in self.main_metrics if m in differing or not is_clear)
        return listed(dict.fromkeys(names), last="or")

    @cached_property
    def other_metrics(self) -> list[str]:
        told = {*map(distinct_metric, self.main_metrics), self.view.received}
        return [name for name in self.view.metrics if distinct_metric(name) not in told]

    def strategies_for(self, attribute: str) -> list[str]:
        """The body sets them side by side for the attribute that thresholds vary by."""
        in_full = attribute == self.record.vary_by and len(self.view.groups[attribute]) <= MOST_ROWS
        return self.view.distinct if in_full else self.view.distinct[:1]

    @cached_property
    def in_body(self) -> list[str]:
        return self.view.in_body(self.id)

    def parts(self, attributes: list[str]) -> list[tuple[str, str]]:
        """The attribute and the rule of each part of a table."""
        view = self.view
        return [
            (by, name)
            for by in attributes
            for name in (view.distinct if by == self.record.vary_by else [view.lead])
        ]

    @cached_property
    def counted(self) -> set[tuple[str | None, str | None]]:
        """The attributes and metrics whose counts page one gives."""
        return {
            (finding.attribute, finding.metric) for finding in self.view.page_one if finding.pair
        }

    @property
    def defined(self) -> list[str]:
        return [self.view.received, *self.main_metrics, *self.other_metrics]

    def spreads(self, attribute: str) -> list[Spread]:
        """Those that can open page one, have a well-known name, or were asked for."""
        view = self.view
        names = dict.fromkeys([view.received, *self.main_metrics, "ppv"])
        spreads = (
            view.spread[view.lead, attribute, name] for name in names if name in view.measured
        )
        return [spread for spread in spreads if spread.value is not None]

    @cached_property
    def _dots(self) -> dict[str, DotPlot]:
        view, metrics = self.view, self.main_metrics[:3] or [self.view.received]
        if view.settings.primary in self.main_metrics[3:]:
            metrics = [*metrics, view.settings.primary]
        return {
            name: DotPlot(view, shown.groups, self.strategies_for(name), metrics)
            for name, shown in view.shown.items()
            if shown.groups
        }

    def figures(self) -> Gallery:
        return {"groups": {by: dots.whole() for by, dots in self._dots.items()}}

    @cached_property
    def drawn_by(self) -> str:
        """The column of the worst gap in a rule in use, or else the one that thresholds vary by."""
        view = self.view
        found = (f for f in self.record.findings if f.section == self.id and f.disparity)
        gaps = [f for f in found if f.attribute in view.columns and view.in_use]
        worst = max(gaps, key=lambda finding: finding.priority, default=None)
        return (worst and worst.attribute) or self.record.vary_by

    @cached_property
    def strips(self) -> list[Plot]:
        dots = self._dots.get(self.drawn_by)
        return dots.strips() if dots else []

    def evidence(self, finding: Finding) -> str | None:
        if finding.code in _NUMBERED and not finding.disparity:
            return "spreads-table"
        if finding.section == self.id or finding.code in ("threshold_tradeoff", "rare_outcome"):
            return (
                f"results-{self.view.place(finding.attribute)}-{self.id_of(finding.metric or '')}"
            )
        return None

    def id_of(self, metric: str) -> int:
        return list(self.view.definitions).index(metric)

    def picture(self, finding: Finding | None) -> Picture | None:
        view = self.view
        metric = finding.metric if finding else view.settings.primary or view.received
        if metric not in view.metrics or metric == MEAN:
            return None
        stated = next((t for t in view.settings.tolerances if t.metric == metric), None)
        lower_is_better = view.definitions[metric].better == "lower"

        def limit(attribute: str) -> float | None:
            spread = view.among_large(view.spread[view.lead, attribute, metric])
            if not (stated and spread.value is not None):
                return None
            low, high = (
                view.value(view.lead, metric, attribute, g) for g in (spread.lowest, spread.highest)
            )
            if lower_is_better:
                return low / stated.bound if stated.is_ratio else low + stated.bound
            return high * stated.bound if stated.is_ratio else high - stated.bound

        return pictures.of_metric(
            view,
            metric,
            finding,
            limit,
            "The limit is your tolerance, taken from the best group's figure.",
        )


SECTION = ResultsSection
