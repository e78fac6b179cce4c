"""What the pages show of a history, and how much of each long list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...metrics.definitions import METRICS
from ...periods import phrases
from ...periods.findings import steps_of
from ...periods.measures import HEADLINES, POPULATION
from ...periods.probable import RATIOS
from ...record import Finding
from ...record.lookup import gathered, keyed
from ...record.over_time import History, Period, Reading, Shift
from ...words import UNKNOWN, amount, listed, number, points, signed_points
from ..picture import Picture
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
        usual = (*RESULTS, *METRICS) if not history.words.task else RESULTS
        self.added = [name for name in self.definitions if name not in usual]
        self.words = history.words
        self.steps = steps_of(history)
        self.check = next((finding for finding in history.findings if finding.check), None)
        self.two = len(self.periods) == 2
        self.page_one = [finding for finding in history.findings if finding.rank]
        rows = [*history.metrics, *history.impact]
        self._readings = gathered(rows, "metric", "attribute", "group")
        in_order = dict.fromkeys(row.group for row in history.metrics)
        self._places = {group: place for place, group in enumerate(in_order)}
        own = [shift for shift in history.changes if shift.kind != "gap"]
        self._shifts = gathered(own, "metric", "attribute", "group")

    @cached_property
    def columns(self) -> list[Period]:
        """The first period, any that page one names, and the latest ones."""
        texts = " ".join(f"{f.headline} {f.brief or f.message}" for f in self.page_one)
        kept = {self.periods[0].label, self.periods[-1].label}
        kept |= {period.label for period in self.periods if period.label in texts}
        others = [period.label for period in reversed(self.periods) if period.label not in kept]
        kept |= set(others[: -len(kept) % MOST_PERIODS])
        return [period for period in self.periods if period.label in kept]

    def cited(self, finding: Finding) -> Shift | None:
        """The change that a finding gives the figures of."""
        clear = (row.shift for row in self.changes if finding.brief)
        return next((s for s in clear if phrases.describe(s, self.history) == finding.brief), None)

    def link(self, finding: Finding) -> str:
        return "changes-table changes" if self.cited(finding) else "changes"

    @property
    def in_prose(self) -> list[Finding]:
        """All but those that page one and the table of changes have given."""
        findings = (f for f in self.history.findings if f.code != "hypothetical_rules")
        return [f for f in findings if not (f.rank and self.cited(f))]

    @property
    def answer(self) -> str:
        return f"{self.page_one[0].headline}." if self.page_one else "There is nothing to compare."

    def picture(self, finding: Finding | None) -> Picture | None:
        """The figure that changed, by group; or else the share who got the decision."""
        shift = finding and self.cited(finding)
        metric = shift.metric if shift else self.history.received
        column = shift.attribute if shift else next(iter(self.groups), None)
        groups: Sequence[str | None] = [None]
        if column in self.groups:
            groups = self.drawn(column)
        elif shift and column:
            groups = [*filter(None, [shift.group, shift.against])]
        bands = self._bands([metric], column, groups)
        if not bands:
            return None
        order = (
            self._in_order(column)
            if column in self.groups
            else [line.name for line in bands[0].lines]
        )
        caption = bands[0].label + (
            f", by {self.words.label(column)}" if column else ", over everyone"
        )
        note = "Upright lines or bands show how far chance could move each figure."
        note += " The level line is four-fifths." * (metric == "impact_ratio")
        return Picture(self._plot_of(bands, order, "results", caption), caption, note)

    @cached_property
    def first_picture(self) -> Picture | None:
        return self.picture(next(filter(self.cited, self.page_one), None))

    def _in_order(self, column: str, most: int | None = None) -> list[str]:
        return sorted(self.groups[column][:most], key=self._places.__getitem__)

    def _plot_of(self, bands: Sequence[Band], order: Sequence[str], part: str, whose: str) -> Plot:
        panels = [
            plots.Panel(b.metric, b.label, {line.name: line.readings for line in b.lines})
            for b in bands
        ]
        alt = f"Charts of {listed(band.label for band in bands)} in each period: {whose}"
        return plots.panels(self.history, panels, order, part, alt)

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
        return [ChangeRow(s, phrases.subject(s, self.words), *phrases.values(s)) for s in ordered]

    @property
    def changes_shown(self) -> list[ChangeRow]:
        cited = list(map(self.cited, self.page_one))
        return [
            r for place, r in enumerate(self.changes) if place < MOST_CHANGES or r.shift in cited
        ]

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
                m,
                self.words.heading(m),
                _with_values([self._line(m, attribute, g) for g in groups]),
            )
            for m in metrics
        )
        return [band for band in bands if band.lines]

    def results(self, column: str) -> list[Band]:
        return self._bands([*RESULTS, *self.added], column, self._in_order(column, MOST_GROUPS))

    def estimated(self, name: str) -> list[Band]:
        groups = dict.fromkeys(row.group for row in self.history.impact if row.attribute == name)
        return self._bands(RATIOS, name, list(groups))

    def population(self, column: str) -> list[Band]:
        return self._bands(POPULATION, column, self._in_order(column, MOST_GROUPS))

    @cached_property
    def overall(self) -> list[Band]:
        return self._bands([*RESULTS, *self.added, *POPULATION], None, [None])

    @cached_property
    def spreads(self) -> list[Band]:
        rows = gathered(self.history.spreads_without_small, "metric", "attribute")
        bands: dict[str, list[Line]] = {}
        for (metric, attribute), own in rows.items():
            line = Line(self.words.label(attribute), keyed(own, "period"), frozenset(), None)
            bands.setdefault(metric, []).extend(_with_values([line]))
        return [Band(m, self.words.heading(m), lines) for m, lines in bands.items() if lines]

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
                bands = self._bands([*HEADLINES, "prevalence", "mean_score"], None, [None])
                whose = "everyone"
            elif part == "spreads":
                order = list(map(self.words.label, self.history.columns[:MOST_OVERLAID]))
                bands = [
                    Band(b.metric, b.label, [line for line in b.lines if line.name in order])
                    for b in self.spreads
                ]
                whose = "the spread between groups"
            else:
                order = self._in_order(column)
                metrics = (*RESULTS, *self.added) if part == "results" else POPULATION
                bands = self._bands(metrics, column, self.drawn(column))
                whose = f"groups of {self.words.label(column)}"
            self._plots[part, column] = self._plot_of(bands, order, part, whose)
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
        difference = shift.after - shift.before
        if shift.metric == "mean_score":
            signed = "+" * (difference > 0) + number(difference, 2)
            return signed, f"{number(shift.low, 2)} to {number(shift.high, 2)}"
        if shift.own_units:
            signed = "+" * (difference > 0) + amount(difference)
            return signed, f"{amount(shift.low)} to {amount(shift.high)}"
        low, high = (points(round(end, 3)) for end in (shift.low, shift.high))
        return signed_points(difference), f"{low} to {high}"


def _with_values(lines: list[Line]) -> list[Line]:
    return [line for line in lines if any(r.value is not None for r in line.readings.values())]
