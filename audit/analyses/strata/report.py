"""Each stratum on its own, and the comparison of like with like, in the report."""

from functools import cached_property
from typing import NamedTuple

from ...metrics.rates import FOUR_FIFTHS
from ...metrics.tasks import cut_name
from ...record import Finding
from ...record.finding import Status
from ...record.lookup import gathered, keyed
from ...render import picture as pictures
from ...render.picture import Picture
from ...render.plots.style import Plot
from ...render.section import Gallery, Section
from ...verdicts.parts import verdicts_by_part
from ...verdicts.wording import HANDFUL
from ...words import UNKNOWN, quoted
from . import plots
from .rows import StratumRate, Within

MOST_TABLED, _MOST_LISTED = 12, 400


class Worst(NamedTuple):
    """A stratum's worst-off group."""

    row: StratumRate
    reference: StratumRate
    clear: bool
    check: Status | None
    reach: tuple[bool, float]
    where: str  # with tiers, the cut


class StrataSection(Section):
    has_appendix = True

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"By {self.view.strata_name}"

    @property
    def title(self) -> str:
        return f"Is there a gap among people with the same {self.view.strata_name}?"

    @property
    def applies(self) -> bool:
        has_figures = self.record.within or self.record.strata
        return bool(self.own_findings or (has_figures and self.view.counted_attributes))

    @cached_property
    def own_findings(self) -> list[Finding]:
        own = (
            f for f in self.record.findings if f.section == self.id or f.code.endswith("_within")
        )
        return sorted(own, key=lambda finding: -finding.priority)

    @property
    def answer(self) -> str:
        told = [f"{finding.headline}." for finding in self.own_findings if finding.severity]
        if not told and any(f.code == "gap_withheld" for f in self.record.findings):
            return "Some of the figures that would tell are withheld."
        at_a_step = any(f.code == "stage_gap" and f.stratum for f in self.record.findings)
        told += [
            f"{f.headline}." for f in self.record.findings if f.code == "tier_gap" and f.stratum
        ]
        none = f"No clear gap was found among people with the same {self.view.strata_name}"
        by = f", by {self.view.words.by(self.view.settings.group)}"
        none += by * bool(self.view.settings.probable_group)
        return told[0] if told else f"{none}{', other than at a step' * at_a_step}."

    @cached_property
    def rows(self) -> dict[str | None, dict[str, list[StratumRate]]]:
        """Under the lead rule, by attribute and stratum."""
        own = gathered((r for r in self.record.strata if r.strategy == self.view.lead), "attribute")
        return {by: gathered(rows, "stratum") for by, rows in own.items()}

    @cached_property
    def worst(self) -> dict[str, list[Worst]]:
        """By attribute. Clear gaps come first, and then those that the data shows most against."""
        shown = self.view.in_body(self.id)
        first = [f.attribute for f in self.own_findings if f.attribute in shown and f.disparity]
        found = {by: self._worst(by) for by in dict.fromkeys([*first, *shown]) if by}
        return {by: rows for by, rows in found.items() if rows}

    def _worst(self, attribute: str) -> list[Worst]:
        verdicts = verdicts_by_part(self.view)
        gaps = [f for f in self.record.findings if f.attribute == attribute and f.disparity]
        harmed = {(1, p.stratum): p.group for f in gaps if f.code == "stratum_gap" for p in f.parts}
        cuts = dict(enumerate(self.view.words.decisions.items(), 1))
        for cut, (metric, _) in list(cuts.items())[1:]:
            harmed |= {
                (cut, p.stratum): p.group for f in gaps for p in f.parts if f.metric == metric
            }

        def worst_in(stratum: str, cut: int, rows: list[StratumRate]) -> Worst | None:
            by_group, named = keyed(rows, "group"), harmed.get((cut, stratum))
            compared = [row for row in rows if row.low is not None]
            if not compared:
                return None
            row = min(compared, key=lambda r: (r.group != named, *_reach(r, rows)))
            check = verdicts.get((self.view.lead, attribute, stratum, None))
            where = cuts[cut][1] * (len(cuts) > 1)
            return Worst(row, by_group[row.reference], bool(named), check, _reach(row, rows), where)

        def first(each: Worst) -> tuple[object, ...]:
            return each.check != "fail", not each.clear, each.clear and each.row.ratio, each.reach

        found = []
        for stratum, rows in self.rows.get(attribute, {}).items():
            lower = (self._at_cut(attribute, stratum, cut) for cut in list(cuts)[1:])
            own = (worst_in(stratum, cut, each) for cut, each in enumerate([rows, *lower], 1))
            found += sorted(filter(None, own), key=first)[:1]
        return sorted(found, key=first)

    def _at_cut(self, attribute: str, stratum: str, cut: int) -> list[StratumRate]:
        tiers = [self.view.tier_rates[attribute, stratum, place] for place in range(1, cut + 1)]
        return [
            StratumRate(
                strategy=self.view.lead,
                selected=sum(row.in_tier for row in rows),
                **rows[-1].model_dump(include=set(StratumRate.model_fields)),
            )
            for rows in zip(*tiers, strict=True)
        ]

    def _forest(self, attribute: str) -> Plot:
        points = [
            plots.Point(r.stratum, r.group or "", r.ratio or 0, r.low or 0, r.high or 99, clear)
            for r, _, clear, *_ in self.worst[attribute]
        ]
        limit = self.view.settings.tolerance.get("impact_ratio", FOUR_FIFTHS)
        return plots.forest(points, limit, self.view.strata_name)

    def figures(self) -> Gallery:
        return {"strata": {by: self._forest(by) for by in self.worst}}

    @cached_property
    def untabled(self) -> list[Finding]:
        """The gaps whose two groups are not those of their stratum's row."""
        return [f for f in self.own_findings if f.pair and not self._is_tabled(f)]

    def _is_tabled(self, finding: Finding) -> bool:
        rows = self.worst.get(finding.attribute or "", [])[:MOST_TABLED]
        pairs = [
            (w.row.stratum, w.row.group, w.reference.group)
            for w in rows
            if w.where in ("", self.view.decision)
        ]
        as_told = finding.metric == "positive_rate" and self.view.settings.flag_means == "benefit"
        return as_told and (finding.stratum, *finding.groups[:2]) in pairs

    def evidence(self, finding: Finding) -> str | None:
        if finding.section != self.id:
            return None
        if not finding.pair:
            return "within-table"
        own = f"gap-{self.record.findings.index(finding)}"
        return "strata-table" if self._is_tabled(finding) else own

    def picture(self, finding: Finding | None) -> Picture | None:
        if not (finding and finding.pair and finding.metric == "positive_rate" and finding.harmed):
            return None
        line = pictures.four_fifths_line(self.view, finding.pair[1].value)
        return pictures.of_pair(self.view, finding, *line)

    @property
    def compared(self) -> list[str]:
        return [by for by in self.view.in_body(self.id) if self.within_rows(by)]

    def within_rows(self, attribute: str) -> list[Within]:
        labels = self.view.shown[attribute].labels
        return [row for row in self.view.within[self.view.lead, attribute] if row.group in labels]

    def bands(self, attribute: str) -> dict[str, list[Within]]:
        """Under their headings. Tiers have one for each cut."""
        words, found = self.view.words, {}
        for cut, rows in gathered(self.within_rows(attribute), "cut").items():
            at = f": {words.decisions[cut_name(cut)]}" * bool(words.tiers[2:])
            found[f"By {words.label(attribute)}, against {quoted(rows[0].reference)}{at}"] = rows
        return found

    @property
    def listed(self) -> list[str]:
        """The columns whose every row the appendix has room for."""
        sizes = {
            by: sum(map(len, self.rows.get(by, {}).values())) for by in self.view.settings.group
        }
        return [by for by, size in sizes.items() if 0 < size <= _MOST_LISTED]


def _reach(row: StratumRate, rows: list[StratumRate]) -> tuple[bool, float]:
    """How near it could be to the group that is surest to be high, whichever is the reference."""
    others = (other.rate_low or 0 for other in rows if other.group not in (row.group, UNKNOWN))
    return row.people < HANDFUL, (row.rate_high or 0) / (max(others) or 1e-9)


SECTION = StrataSection
