"""A limit on how far groups may differ, and what the data shows of it. All checks are these."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Codes
from ..metrics import rates
from ..metrics.definitions import SCORE_METRICS, Metric
from ..metrics.tolerances import IMPACT_RATIO, Tolerance
from ..stats.contrasts import Margins, contenders, vouched_size, widest_lead
from ..stats.intervals import Estimates
from ..vocabulary import Vocabulary
from .gap import Pair
from .table import GroupTable

COVERED = 0.9  # of people, for a pass
MOST_SCALED = 1000  # times the people, beyond which more data is no answer
_WORTH_AN_EXACT_TEST = 0.6  # of the margin at the adjusted level
_MOST_EXACT_TESTS = 60


@dataclass(frozen=True)
class Limit:
    """No group's value may lie under `ratio` × another's, less `spread`."""

    code: str
    headline: str
    metric: str  # or IMPACT_RATIO, for the rate of favourable decisions
    ratio: float = 1.0
    spread: float = 0.0
    # A rule of law fails on a gap that is beyond the limit and significant. A tolerance fails
    # only where the whole interval is beyond it.
    fails_if_significant: bool = False
    of_errors: bool = False  # the higher group of a pair is the one that is worse off

    @classmethod
    def of(cls, tolerance: Tolerance, metric: Metric, words: Vocabulary) -> "Limit":
        name, bound, of_errors = metric.name, tolerance.bound, metric.better == "lower"
        takes_the = name in ("positive_rate", "prevalence") or bool(metric.average)
        prose = "the " * takes_the + words.metric(name)
        if tolerance.on_favourable_rate:
            return cls("tolerance", f"Limit of {bound:g} on the impact ratio", IMPACT_RATIO, bound)
        if tolerance.is_ratio:
            headline = f"Limit of {bound:g} on the ratio in {prose}"
            return cls("tolerance", headline, name, bound, of_errors=of_errors)
        width = f"{bound * 100:g} points" if metric.is_share else f"{bound:g}"
        headline = f"Limit of {width} on the spread in {prose}"
        return cls("tolerance", headline, name, spread=bound, of_errors=of_errors)

    @property
    def is_ratio(self) -> bool:
        return self.ratio < 1

    @property
    def of_the_scores(self) -> bool:
        return self.metric in SCORE_METRICS

    @property
    def plain_metric(self) -> str:
        return "positive_rate" if self.metric == IMPACT_RATIO else self.metric

    def exceeded(self, top: Margins, bottom: Margins, side: int) -> list[tuple[int, int]]:
        """Pairs of (lower, higher) that are surely (−1) or possibly (1) beyond it, worst first."""
        sides = top.times(self.ratio), bottom
        if self.of_errors:  # one pair for each higher group
            sides = bottom.negated(), sides[0].negated()
        partners, leads = widest_lead(*sides, side)
        order = np.argsort(-leads, kind="stable").tolist()
        pairs = [(own, int(partners[own])) for own in order if leads[own] > self.spread]
        return [(low, high) for high, low in pairs] if self.of_errors else pairs


@dataclass(frozen=True)
class Evidence:
    """One table's groups against one limit. Groups are given by their places in the table."""

    table: GroupTable
    limit: Limit
    required: Bools | None = None  # the groups that a pass rests on, where not the usual ones
    scale: float = 1  # as if there were so many times the people, at the same rates

    @cached_property
    def estimates(self) -> Estimates:
        return self.table.estimates(self.limit.metric)

    @cached_property
    def defined(self) -> Codes:
        return np.flatnonzero(np.isfinite(self.estimates.values))

    @cached_property
    def judged(self) -> Codes:
        """Every sizeable group, and the surest of the others until nine people in ten are in."""
        if self.required is not None:
            return np.flatnonzero(self.required)
        table, reach = self.table, np.full(len(self.table.labels), np.inf)
        known = self.estimates.as_shares[self.defined]
        values, below, above = known.margins(table.audit.alpha)
        reach[self.defined] = abs(values - known.pooled.mean()) + np.maximum(below, above)
        order = np.lexsort((reach, ~table.sizeable))
        covered = table.people[order].cumsum() >= COVERED * table.people.sum() - 1e-9
        return np.sort(order[: max(int(covered.argmax()) + 1, int(table.sizeable.sum()), 2)])

    @cached_property
    def without_value(self) -> Codes:
        return np.setdiff1d(self.judged, self.defined)

    def breaches(self) -> list[Pair]:
        """Each group that is shown to be too far below some other, whichever that is."""
        if len(self.defined) < 2:
            return []
        alpha = self.table.audit.alpha / self.table.comparisons
        known = self.estimates[self.defined].scaled(self.scale)
        margins = known.strict_margins(alpha)
        if self.limit.fails_if_significant:
            pairs = self._significant(margins)
        else:
            pairs = self.limit.exceeded(margins, margins, -1)
        shares = known.in_shares(margins)
        found = (
            Pair(
                int(self.defined[low]),
                int(self.defined[high]),
                rates.stable(max(vouched_size(shares.take(high), shares.take(low)), 0)) or 0,
            )
            for low, high in pairs
        )
        # A pair of groups that can be references makes the plainer case.
        return sorted(found, key=lambda p: (not self.table.may_be_reference[p.better], -p.size))

    def _significant(self, margins: Margins) -> list[tuple[int, int]]:
        """Favourable rates are always defined, so places among the defined are the table's."""
        table, (values, below, above) = self.table, margins
        tops = np.union1d(contenders(values, -below), [table.reference or 0])
        strength = (values[tops, None] - values) / np.hypot(below[tops, None], above).clip(1e-300)
        strength[values >= self.limit.ratio * values[tops, None] - rates.SLACK] = 0
        pairs = []
        for low in np.argsort(-strength.max(axis=0), kind="stable")[:_MOST_EXACT_TESTS].tolist():
            own = dict(zip(tops.tolist(), strength[:, low], strict=True))
            highs = sorted(own, key=lambda top: (top != table.reference, -own[top]))[:3]
            for high in (top for top in highs if own[top] > _WORTH_AN_EXACT_TEST):
                if table.p_values(low, high, self.scale)[1] < table.audit.alpha:
                    pairs.append((low, high))
                    break
        return pairs

    def margins(self) -> Margins:
        """Of the judged groups. A pass needs every pair, so no pair needs an allowance."""
        return self.estimates[self.judged].scaled(self.scale).margins(self.table.audit.alpha)

    def doubt(self, top: Margins, bottom: Margins) -> tuple[int, int] | None:
        """The pair of judged groups that reaches furthest beyond the limit, if any does."""
        pairs = self.limit.exceeded(top, bottom, 1)
        return (int(self.judged[pairs[0][0]]), int(self.judged[pairs[0][1]])) if pairs else None

    def unproven(self) -> tuple[int, int] | None:
        margins = self.margins()
        return self.doubt(margins, margins)

    def extremes(self, among: Codes) -> tuple[int, int]:
        """The lowest and the highest of these groups."""
        values, people = self.estimates.values[among], self.table.people[among]
        high = among[np.lexsort((people, values))[-1]]  # of several alike, the largest
        rising = among[np.lexsort((-people, values))]
        return int(rising[rising != high][0]), int(high)

    def scaled(self, scale: float) -> "Evidence":
        required = np.isin(np.arange(len(self.table.labels)), self.judged)
        return replace(self, required=required, scale=scale)

    def scale_to_settle(self) -> float | None:
        """How many times the people it would take to pass or fail, were the rates to stay."""

        def settled(scale: float) -> bool:
            larger = self.scaled(scale)
            return not larger.unproven() or bool(larger.breaches())

        if len(self.without_value) or not settled(MOST_SCALED):
            return None
        low, high = 1.0, float(MOST_SCALED)
        while high - low > 0.1 * (high - 1) + 0.005:
            middle = float(np.sqrt(low * high))
            low, high = (low, middle) if settled(middle) else (middle, high)
        return high
