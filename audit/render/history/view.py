"""What the pages show of a history, and how much of each long list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...periods import phrases
from ...periods.measures import HEADLINES, POPULATION, measure_of
from ...record.lookup import gathered, keyed
from ...record.over_time import History, Period, Reading, Shift
from ...settings.own import name_of
from ...words import UNKNOWN, amount, listed, number, points, signed_points
from ..plots import over_time as plots
from ..plots.style import MOST_OVERLAID, Plot

MOST_PERIODS = 8  # columns of a table
MOST_GROUPS = 10
MOST_CHANGES = 15
RESULTS = ("positive_rate", "impact_ratio", *HEADLINES[1:], "auc")


@dataclass(frozen=True)
class Line:
    """A figure through the periods: a row of a table, or a line of a chart."""

    name: str
    readings: dict[str, Reading]  # by period
    moved: frozenset[str]  # the periods in which it changed beyond noise
    step: Shift | None  # into the latest period


@dataclass(frozen=True)
class Band:
    metric: str
    label: str
    lines: list[Line]


@dataclass(frozen=True)
class ChangeRow:
    shift: Shift
    subject: str
    before: str
    after: str


class HistoryView:
    def __init__(self, history: History) -> None:
        self.history = history
        self.periods = history.periods
        self._plots: dict[tuple[str, str], Plot] = {}  # shared by the HTML and the PDF
        self.definitions = history.definitions
        self.added = list(map(name_of, history.added_metrics))
        self.two = len(self.periods) == 2
        self.page_one = [finding for finding in history.findings if finding.rank]
        self.other_findings = [
            finding
            for finding in history.findings
            if not finding.rank and finding.code != "hypothetical_rules"
        ]
        rows = [*history.metrics, *history.impact]
        self._readings = gathered(rows, "metric", "attribute", "group")
        in_order = dict.fromkeys(row.group for row in history.metrics)
        self._places = {group: place for place, group in enumerate(in_order)}
        own = [shift for shift in history.changes if shift.kind != "gap"]
        self._shifts = gathered(own, "metric", "attribute", "group")

    @cached_property
    def columns(self) -> list[Period]:
        """The first period and the latest ones."""
        return [self.periods[0], *self.periods[1:][1 - MOST_PERIODS :]]

    @property
    def span(self) -> str:
        return " to ".join(dict.fromkeys(self.periods[end].label for end in (0, -1)))

    @property
    def people(self) -> int:
        return sum(period.people for period in self.periods)

    @cached_property
    def changes(self) -> list[ChangeRow]:
        """Those beyond noise, regressions first."""
        clear = [shift for shift in self.history.changes if shift.beyond_noise]
        ordered = sorted(
            phrases.most_telling(self.history, clear), key=lambda shift: shift.verdict != "worse"
        )
        return [ChangeRow(s, phrases.subject(s), *phrases.values(s)) for s in ordered]

    @property
    def changes_shown(self) -> list[ChangeRow]:
        return self.changes[:MOST_CHANGES]

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """Each column's groups: those that the findings name, then the largest."""
        named = {name for finding in self.page_one for name in finding.groups}
        shares: dict[str, Counter[str]] = {column: Counter() for column in self.history.columns}
        for row in self.history.metrics:
            if row.metric == "share" and row.attribute in shares and row.group:
                shares[row.attribute][row.group] += row.value or 0  # type: ignore[assignment]
        return {
            column: sorted(sizes, key=lambda g: (g not in named, g == UNKNOWN, -sizes[g], g))
            for column, sizes in shares.items()
            if sizes
        }

    def left_out(self, column: str) -> str:
        """What a caption adds when its table cannot hold every group."""
        return f" ({MOST_GROUPS} of its groups)" if self.groups[column][MOST_GROUPS:] else ""

    def _line(self, metric: str, attribute: str | None, group: str | None) -> Line:
        shifts: list[Shift] = self._shifts[metric, attribute, group]
        latest = self.periods[-1].label
        return Line(
            "Everyone" if group is None else group,
            keyed(self._readings[metric, attribute, group], "period"),
            frozenset(shift.period for shift in shifts if shift.beyond_noise),
            next((s for s in shifts if s.period == latest), None),
        )

    def _bands(
        self, metrics: Sequence[str], attribute: str | None, groups: Sequence[str | None]
    ) -> list[Band]:
        bands = (
            Band(
                m, measure_of(m).label, _with_values([self._line(m, attribute, g) for g in groups])
            )
            for m in metrics
        )
        return [band for band in bands if band.lines]

    def results(self, column: str) -> list[Band]:
        return self._bands(
            [*RESULTS, *self.added],
            column,
            sorted(self.groups[column][:MOST_GROUPS], key=self._places.__getitem__),
        )

    def population(self, column: str) -> list[Band]:
        groups = sorted(self.groups[column][:MOST_GROUPS], key=self._places.__getitem__)
        return self._bands(POPULATION, column, groups)

    @cached_property
    def overall(self) -> list[Band]:
        return self._bands([*RESULTS, *self.added, *POPULATION], None, [None])

    @cached_property
    def spreads(self) -> list[Band]:
        rows = gathered(self.history.spreads_without_small, "metric", "attribute")
        bands: dict[str, list[Line]] = {}
        for (metric, attribute), own in rows.items():
            line = Line(attribute, keyed(own, "period"), frozenset(), None)
            bands.setdefault(metric, []).extend(_with_values([line]))
        return [Band(m, measure_of(m).label, lines) for m, lines in bands.items() if lines]

    def drawn(self, column: str) -> list[str]:
        """Groups that are mostly small would fill a chart with their intervals."""

        def mostly_small(group: str) -> bool:
            small = [row.small for row in self._readings["share", column, group]]
            return sum(small) > len(small) / 2

        groups = self.groups[column]
        large = [group for group in groups if not mostly_small(group)]
        return sorted((large or groups)[:MOST_OVERLAID], key=self._places.__getitem__)

    def drawn_note(self, column: str) -> str:
        drawn, groups = self.drawn(column), self.groups[column]
        return " Small or further groups are not drawn." if len(drawn) < len(groups) else ""

    def plot(self, part: str, column: str = "") -> Plot:
        if (part, column) not in self._plots:
            order = ["Everyone"]
            if part == "overall":
                bands, whose = (
                    self._bands([*HEADLINES, "prevalence", "mean_score"], None, [None]),
                    "everyone",
                )
            elif part == "spreads":
                order = self.history.columns[:MOST_OVERLAID]
                bands = [
                    Band(b.metric, b.label, [line for line in b.lines if line.name in order])
                    for b in self.spreads
                ]
                whose = "the spread between groups"
            else:
                order = sorted(self.groups[column], key=self._places.__getitem__)
                metrics = (*RESULTS, *self.added) if part == "results" else POPULATION
                bands, whose = (
                    self._bands(metrics, column, self.drawn(column)),
                    f"groups of {column}",
                )
            panels = [
                plots.Panel(b.metric, b.label, {line.name: line.readings for line in b.lines})
                for b in bands
            ]
            alt = f"Charts of {listed(band.label for band in bands)} in each period, for {whose}"
            self._plots[part, column] = plots.panels(self.history, panels, order, part, alt)
        return self._plots[part, column]

    @cached_property
    def in_own_units(self) -> list[str]:
        return [name for name, metric in self.definitions.items() if not metric.is_share]

    def reasons(self, bands: Sequence[Band]) -> list[Reading]:
        """The readings that a table of these shows, for its note."""
        labels = {period.label for period in self.columns}
        lines = (line for band in bands for line in band.lines)
        return [row for line in lines for row in line.readings.values() if row.period in labels]

    @staticmethod
    def change(shift: Shift) -> tuple[str, str]:
        """A change and its interval, as a table prints them."""
        if shift.kind == "ratio":
            return (
                f"×{shift.after / shift.before:.2f}",
                f"{shift.low:.2f} to {f'{shift.high:.2f}' if shift.high < 100 else 'over 100'}",
            )
        if shift.metric == "mean_score":
            difference = shift.after - shift.before
            signed = "+" * (difference > 0) + number(difference, 2)
            return signed, f"{number(shift.low, 2)} to {number(shift.high, 2)}"
        if shift.own_units:
            difference = shift.after - shift.before
            return "+" * (difference > 0) + amount(
                difference
            ), f"{amount(shift.low)} to {amount(shift.high)}"
        low, high = (points(round(end, 3)) for end in (shift.low, shift.high))
        return signed_points(shift.after - shift.before), f"{low} to {high}"


def _with_values(lines: list[Line]) -> list[Line]:
    return [line for line in lines if any(r.value is not None for r in line.readings.values())]
