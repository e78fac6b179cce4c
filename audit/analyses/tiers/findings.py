"""Gaps at the cuts below the best tier, which has the findings of any decision."""

from collections.abc import Iterator, Sequence

from ...metrics import rates
from ...metrics.tasks import cut_name
from ...record import Finding, Lookup
from ...record.finding import PartVerdict
from ...record.lookup import gathered, keyed
from ...verdicts.gap import Gap
from ...verdicts.gaps import GapFinder
from ...verdicts.phrases import place_of, under_lead
from ...verdicts.ratios import selection_figures
from ...verdicts.table import GroupTable
from ...verdicts.wording import about_all, worst_first
from ...words import listed, lower_first, quoted, upper_first


def gaps(finder: GapFinder) -> Iterator[Gap]:
    return finder.at_lower_cuts()


def findings(audit: Lookup, gaps: Sequence[Gap]) -> Iterator[Finding]:
    cuts = {cut_name(cut): cut for cut in range(2, len(audit.settings.tiers))}
    told = {(g.attribute, g.group, g.stratum): g.size for g in gaps if g.metric == cut_name(1)}
    own = worst_first(audit, [gap for gap in gaps if gap.metric in cuts])
    for alike in gathered(own, "attribute", "of_a_part").values():
        gap, place = alike[0], (audit, audit.lead, alike[0].attribute, cuts[alike[0].metric])
        tables = [GroupTable.overall(*place), *GroupTable.by_stratum(*place)]
        message = (
            f"{under_lead(audit)}, {selection_figures(keyed(tables, 'stratum')[gap.stratum], gap)}"
        )
        if gap.stratum:
            message = f"{upper_first(place_of(audit, gap))}, {lower_first(message)}"
        further = {cuts[g.metric] for g in alike if g.group == gap.group} - {cuts[gap.metric]}
        if further:
            names = (quoted(audit.settings.tiers[cut - 1]) for cut in sorted(further))
            message += f" The gap also shows down to {listed(names, 4)}."
        fields: dict[str, object] = {
            "step": f"Find out why {quoted(gap.group)} is placed in lower tiers, and record the "
            "reason."
        }
        if gap.stratum:
            harmed = {g.stratum: g.group for g in reversed(alike) if g.metric == gap.metric}
            fields["parts"] = [
                PartVerdict(stratum=s, group=g, status="note") for s, g in harmed.items()
            ]
        if gap.value < rates.FOUR_FIFTHS * gap.other and not gap.stratum:
            fields["below"] = [gap.group]
        # It says little that a wider gap of the same people, in the best tier or overall, does not.
        wider = max(told.get((gap.attribute, gap.group, s), 0) for s in (None, gap.stratum))
        if wider > gap.size / 2 or (
            gap.stratum and any(g.group == gap.group and not g.stratum for g in own)
        ):
            fields |= {"severity": "explained", "below": []}
        yield about_all(audit, alike, "tier_gap", "tiers", message, **fields)
