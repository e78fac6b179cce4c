"""The models in the report."""

from functools import cached_property

from ...metrics.definitions import Metric
from ...metrics.rates import FOUR_FIFTHS
from ...record import Finding
from ...record.lookup import keyed
from ...render.picture import Picture
from ...render.plots.style import Plot
from ...render.section import Gallery, Section
from ...words import upper_first
from . import plots
from .findings import (
    at_tier,
    decision_of,
    knows_cost,
    ranked_challengers,
    ratio_by_regression,
    signed,
    unit_of,
)
from .rows import ModelRun, Paired

_VERDICTS = {
    "alternative": "a less discriminatory alternative",
    "cost unknown": "less disparity, at a cost not known",
    "at a cost": "less disparity, at a cost",
    "worse elsewhere": "less disparity here, more elsewhere",
    "by share": "less disparity, but not at an equal share",
    "slightly less": "slightly less disparity",
    "alike": "cannot be told apart",
    "identical": "the same decisions",
    "mixed": "better in one way, worse in another",
}


class ModelsSection(Section):
    name = "Models"
    title = "Would another model do better?"
    has_appendix = True

    @property
    def applies(self) -> bool:
        return bool(self.view.settings.challengers)

    @property
    def answer(self) -> str:
        found = (f for f in self.record.findings if f.section == self.id)
        return next((f"{f.headline}." for f in found), "The comparison of the models is withheld.")

    @cached_property
    def runs(self) -> list[ModelRun]:
        """The model in use, then the best challenger, and so on."""
        return [*self.record.models[:1], *ranked_challengers(self.view)]

    @cached_property
    def featured(self) -> list[ModelRun]:
        """Those whose figures by group the body gives."""
        others, gate = self.runs[1:], self.view.settings.gate
        return [
            run for at, run in enumerate(others) if not at or len(others) < 3 or run.model == gate
        ]

    def verdict(self, run: ModelRun) -> str:
        in_use = "in use" if self.view.in_use else "the first"
        ranks_worse = run.auc_sign < 0 and run.verdict not in ("worse", "mixed")
        verdict = _VERDICTS.get(run.verdict or "", run.verdict or in_use)
        return verdict + "; it ranks people less well" * ranks_worse

    def knows_cost(self, run: ModelRun) -> bool:
        return knows_cost(run)

    @property
    def unit(self) -> Metric:
        return unit_of(self.view)

    @property
    def decision(self) -> str:
        return decision_of(self.view)

    def signed(self, change: float) -> str:
        return signed(self.unit, change)

    def regressed(self, run: ModelRun) -> float | None:
        return ratio_by_regression(self.view, run)

    def rule(self, run: ModelRun) -> str:
        view = self.view
        if view.settings.task:
            return ""
        return run.rule or (
            f"as many {view.decision}" if run.verdict else view.rule_in_brief(view.lead)
        )

    @property
    def disparity(self) -> str:
        measure = self.runs[0].measure
        return (
            f"Lowest impact ratio{at_tier(self.view)}"
            if measure == "impact_ratio"
            else f"Spread in {self.view.words.metric(measure)}"
        )

    @cached_property
    def paired(self) -> dict[tuple[str | None, ...], Paired]:
        return keyed(self.record.paired, "model", "metric", "attribute", "group")

    @cached_property
    def _plot(self) -> Plot | None:
        runs, view = self.record.models, self.view
        if not runs or runs[0].disparity is None or view.words.task == "amounts":
            return None
        names = [view.label(run.model) for run in runs]
        across = (
            f"Share {self.decision}"
            if runs[0].performance is None
            else upper_first(view.performance)
        )
        limit = view.settings.tolerance.get("impact_ratio", FOUR_FIFTHS)
        return plots.trade_off(
            runs,
            names,
            across,
            self.disparity,
            limit if view.settings.favours else None,
            self.unit,
            in_use=bool(view.in_use),
        )

    def figures(self) -> Gallery:
        return {"models": {self.runs[0].attribute: self._plot}} if self._plot else {}

    def evidence(self, finding: Finding) -> str | None:
        return "models-table" if finding.section == self.id else None

    def picture(self, finding: Finding | None) -> Picture | None:
        if not (finding and finding.section == self.id and self._plot):
            return None
        first, view = self.runs[0], self.view
        note = "A mark is a model's own rule"
        if any(run.curve for run in self.runs):
            note += ", and a curve is its other cut-offs"
        side = "left" if self.unit.average else "right"
        better = "Higher" if view.settings.favours else "Lower"
        accurate = f", and further {side} is more accurate" * (first.performance is not None)
        note += f". {better} is more even{accurate}."
        if first.performance is not None and not all(map(knows_cost, self.runs)):
            note += " Outcomes are lacking where the models differ, so accuracy cannot be compared."
        if first.attribute in view.settings.probable_group:
            note += " These are weighted estimates, which can understate a gap."
        return Picture(self._plot, f"Each model's disparity by {view.label(first.attribute)}", note)


SECTION = ModelsSection
