"""The probable groups in the report."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri

from ...record import Finding
from ...record.lookup import gathered, keyed
from ...render.picture import Picture, described
from ...render.plots.ranges import Bar, Bars, ranges
from ...render.plots.style import PALETTE
from ...render.section import Gallery, Section
from ...stats.two_estimates import TwoEstimates
from .rows import Joint, ProbableRate
from .wording import ASSUMPTIONS

_TITLES = ("Weighted estimate", "Regression estimate")


class ProbableSection(Section):
    name = "Probable groups"
    assumptions = ASSUMPTIONS

    @property
    def title(self) -> str:
        return (
            "How did people fare, by probable "
            f"{self.view.words.by(list(self.view.settings.probable_group))}?"
        )

    @property
    def applies(self) -> bool:
        return bool(self.view.settings.probable_group)

    @cached_property
    def own_findings(self) -> list[Finding]:
        return sorted(
            (f for f in self.record.findings if f.section == self.id), key=lambda f: -f.priority
        )

    @property
    def answer(self) -> str:
        first = keyed(reversed(self.own_findings), "attribute").values()
        return " ".join(f"{f.headline}." for f in first) or "Their figures are withheld."

    @cached_property
    def joints(self) -> list[Joint]:
        """Those of everyone under the lead rule, and any of a stratum that a finding is about."""
        told = {f.stratum for f in self.own_findings}
        return [
            row
            for row in self.record.probable_joint
            if row.strategy == self.view.lead and row.stratum in (None, *told)
        ]

    @cached_property
    def rates(self) -> dict[tuple[str, str, str], list[ProbableRate]]:
        """Each list has the weighted estimate first."""
        return gathered(self.record.probable, "strategy", "attribute", "group")

    def figures_of(self, joint: Joint) -> list[list[tuple[float, float, float] | None]]:
        """By group and then by method, a value with its interval."""
        own, bounds = TwoEstimates.of(joint), self.view.definitions[joint.metric].bounds
        reach = -ndtri(self.view.alpha / 2) * own.errors
        table = np.stack([own.values, own.values - reach, own.values + reach]).clip(*bounds).T
        return [
            [tuple(cell) if np.isfinite(cell).all() else None for cell in row]
            for row in table.tolist()
        ]

    def _picture(self, joint: Joint, harmed: str | None) -> Picture | None:
        figures = self.figures_of(joint)
        large = np.flatnonzero(TwoEstimates.of(joint).large(self.view.settings.min_group_size))
        drawn = sorted(
            sorted(large, key=lambda at: (joint.groups[at] != harmed, -joint.people[at]))[:4]
        )
        bands = [
            Bars(
                title,
                [
                    Bar(
                        joint.groups[at],
                        *own,
                        PALETTE[at],
                        "worse off" * (joint.groups[at] == harmed),
                    )
                    for at in drawn
                    if (own := figures[at][method])
                ],
            )
            for method, title in enumerate(_TITLES)
        ]
        if not (bands := [band for band in bands if band.bars]):
            return None
        subject, unit = described(self.view, joint.metric), self.view.definitions[joint.metric]
        note = (
            "Thin lines show how far chance could move each bar."
            + " Not every group is drawn." * (len(drawn) < len(joint.groups))
        )
        return Picture(
            ranges(bands, subject.lower(), unit.shown),
            f"{subject}, by probable {self.view.label(joint.attribute)}",
            note,
        )

    def picture(self, finding: Finding | None) -> Picture | None:
        if finding is None:
            return (
                self._picture(self.joints[0], None)
                if self.joints and not self.view.counted_attributes
                else None
            )
        subject = finding.attribute, finding.stratum, finding.metric
        own = (row for row in self.joints if (row.attribute, row.stratum, row.metric) == subject)
        return next((self._picture(row, finding.harmed) for row in own), None)

    def figures(self) -> Gallery:
        first = keyed(reversed([row for row in self.joints if not row.stratum]), "attribute")
        pictures = {name: self._picture(row, None) for name, row in first.items()}
        return {"probable": {name: own.plot for name, own in pictures.items() if own}}

    def evidence(self, finding: Finding) -> str | None:
        if finding.section != self.id:
            return None
        return f"probable-{list(self.view.settings.probable_group).index(finding.attribute or '')}"


SECTION = ProbableSection
