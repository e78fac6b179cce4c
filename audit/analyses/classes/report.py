"""The classes in the report: those on which the groups differ most."""

from functools import cached_property

from ...record import Finding
from ...record.lookup import gathered, keyed
from ...render.plots.style import MOST_OVERLAID, Plot, group_colours
from ...render.section import Gallery, Section
from . import plots
from .rows import ClassRate, Confusion

_MOST_CLASSES, _MOST_CONFUSIONS = 8, 6


class ClassesSection(Section):
    name = "Classes"
    title = "Which classes are mistaken, and for whom?"
    has_appendix = True

    @property
    def applies(self) -> bool:
        return bool(self.rows)

    @cached_property
    def own_findings(self) -> list[Finding]:
        own = (f for f in self.record.findings if f.section == self.id and f.metric)
        return sorted(own, key=lambda finding: -finding.priority)

    @property
    def answer(self) -> str:
        told = (
            f.brief if f.code == "confusion" and f.brief else f"{f.headline}."
            for f in self.own_findings
        )
        return next(told, "No class is clearly missed more often for one group than for another.")

    @cached_property
    def rows(self) -> dict[str, dict[str, dict[str, ClassRate]]]:
        """By column, group and class: the groups that a finding names, then the largest."""
        by_group, found = gathered(self.record.classes, "attribute", "group"), {}
        named = {name for finding in self.own_findings for name in finding.groups}
        for by in self.view.settings.group:
            groups = [g for g in self.view.known_groups(by) if by_group[by, g.group]]
            large = [g for g in groups if g.group in named or not g.small]
            groups = large if large[1:] else groups
            kept = sorted(groups, key=lambda g: (g.group not in named, -g.people))[:MOST_OVERLAID]
            if groups[1:]:
                found[by] = {
                    g.group or "": keyed(by_group[by, g.group], "label")
                    for g in groups
                    if g in kept
                }
        return found

    @property
    def in_body(self) -> list[str]:
        named = [f.attribute for f in self.own_findings if f.attribute in self.rows]
        return list(filter(None, named))[:1] or list(self.rows)[:1]

    def labels(self, attribute: str) -> list[str]:
        """Where there are many, those whose recalls are surest to differ."""

        def apart(label: str) -> float:
            rows = [own[label] for own in self.rows[attribute].values() if label in own]
            ends = [(r.recall_low or 0, r.recall_high or 0) for r in rows if r.recall is not None]
            return max(low for low, _ in ends) - min(high for _, high in ends) if ends[1:] else -2

        every = self.record.data.classes
        if len(every) <= _MOST_CLASSES:
            return every
        return sorted(every, key=apart, reverse=True)[:_MOST_CLASSES]

    def of_all(self, attribute: str) -> str:
        """What a caption adds when it cannot hold every class, or every group."""
        classes, groups = len(self.record.data.classes), len(self.view.known_groups(attribute))
        shown, parts = len(self.rows[attribute]), []
        if classes > _MOST_CLASSES:
            parts.append(f"the {_MOST_CLASSES} of {classes:,} classes that differ most")
        if groups > shown:
            parts.append(f"{shown} of {groups:,} groups")
        return f" ({'; '.join(parts)})" if parts else ""

    @cached_property
    def confusions(self) -> list[Confusion]:
        """Those that page one gives come first."""
        told = {(f.attribute, f.groups[0]) for f in self.own_findings}
        clear = [
            row
            for row in self.record.confusions
            if row.clear
            and (row.attribute in self.view.columns or (row.attribute, row.group) in told)
        ]
        first = [
            rows[0] for key, rows in gathered(clear, "attribute", "group").items() if key in told
        ]
        others = sorted((r for r in clear if r not in first), key=lambda r: -(r.accounts_for or 0))
        return [*first, *others][: max(_MOST_CONFUSIONS, len(first))]

    def plot(self, attribute: str) -> Plot:
        colours = group_colours(self.view, attribute)
        return plots.recalls(self.labels(attribute), self.rows[attribute], colours)

    def figures(self) -> Gallery:
        return {"classes": {by: self.plot(by) for by in self.rows}}

    def evidence(self, finding: Finding) -> str | None:
        if finding.section != self.id:
            return None
        return f"gap-{self.record.findings.index(finding)}" if finding.pair else "confusions-table"


SECTION = ClassesSection
