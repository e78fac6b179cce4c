"""Net benefit and the curves in the report, which has them only where they are wanted."""

import math
from functools import cached_property

from ...record import Finding
from ...record.lookup import gathered
from ...render.plots.style import Plot
from ...render.section import Gallery, Section
from ...rows import Group
from . import plots
from .findings import in_figures
from .net_benefit import Benefit
from .rows import Curve

_MOST_CURVES = 8


class BenefitSection(Section):
    name = "Net benefit"
    title = "Does acting on the scores do more good than harm?"

    @property
    def applies(self) -> bool:
        return self.view.settings.is_of_health and self.record.scale.has_outcomes

    @property
    def answer(self) -> str:
        return in_figures(self.view, self.benefit(self.view.group[None, None]))

    @property
    def worth(self) -> float | None:
        """The false alarms that one person found is worth, where the rule implies that."""
        odds = self.benefit(self.view.group[None, None]).odds
        return 1 / odds if math.isfinite(odds) else None

    def benefit(self, group: Group) -> Benefit:
        return Benefit.under_the_rule(self.view, group.attribute, group.group)

    @cached_property
    def _curves(self) -> dict[str | None, list[Curve]]:
        found = gathered(self.record.curves, "attribute")
        largest = {
            by: sorted(found[by] or found[None], key=lambda curve: -curve.size)[:_MOST_CURVES]
            for by in self.view.columns
        }
        return {
            by: [c for c in self.record.curves if c in own] for by, own in largest.items() if own
        }

    def figures(self) -> Gallery:
        view, curves = self.view, self._curves.items()
        gallery = {
            name: {by: plots.ranking(view, own, [name]) for by, own in curves}
            for name in plots.AXES
        }
        if self.record.scale.probabilities:
            gallery["net-benefit"] = {by: plots.net_benefit(view, own) for by, own in curves}
        return gallery

    @cached_property
    def both_rankings(self) -> Plot | None:
        curves = self._curves.get(self.view.columns[0])
        return plots.ranking(self.view, curves, list(plots.AXES)) if curves else None

    def evidence(self, finding: Finding) -> str | None:
        return "benefit-table" if finding.code == "no_net_benefit" else None


SECTION = BenefitSection
