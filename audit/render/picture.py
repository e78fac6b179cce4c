"""Choose the groups of page one's picture, and where its limit lies."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from ..metrics.definitions import SCORE_METRICS
from ..record import Finding
from ..verdicts.phrases import place_of
from ..words import UNKNOWN, percent
from .plots.ranges import Bar, Bars, ranges
from .plots.style import Plot, group_colours
from .view import View

MOST_BARS = 8
Figures = tuple[float | None, float | None, float | None]  # a value and its bounds


class Picture(NamedTuple):
    plot: Plot
    caption: str
    note: str


def bars_of(
    view: View,
    attribute: str,
    figures: Callable[[str], Figures],
    worse: Collection[str | None] = (),
    named: Collection[str] = (),
    most: int = MOST_BARS,
) -> list[Bar]:
    """The named groups, then the largest. A small one would only stretch the axis."""
    groups = [g for g in view.known_groups(attribute) if figures(g.group or "")[0] is not None]
    all_small = sum(not group.small for group in groups) < 2
    groups = [g for g in groups if all_small or g.group in named or not g.small]
    kept = {g.group for g in sorted(groups, key=lambda g: (g.group not in named, -g.people))[:most]}
    colours, bars = group_colours(view, attribute), []
    for name in (group.group or "" for group in groups if group.group in kept):
        value, low, high = (figure or 0.0 for figure in figures(name))
        bars.append(Bar(name, value, low, high, colours[name], "worse off" * (name in worse)))
    return bars


def rates_in(view: View, strategy: str, metric: str, attribute: str) -> Callable[[str], Figures]:
    def figures(group: str) -> Figures:
        row = view.metric(strategy, metric, attribute, group)
        return row.value, row.low, row.high

    return figures


def of_metric(
    view: View,
    metric: str,
    first: Finding | None,
    limit: Callable[[str], float | None],
    on_limit: str,
) -> Picture | None:
    """The finding's attribute, and the other columns as far as there is room."""
    bands: dict[str, Bars] = {}
    own = [first.attribute] if first and first.attribute else []
    for attribute in dict.fromkeys([*own, *view.columns]):
        found = [
            f
            for f in view.record.findings
            if (f.attribute, f.metric, f.strategy) == (attribute, metric, view.lead)
            and not f.of_a_part
            and f.severity
            and not f.check
        ]
        worse = {
            f.harmed for f in found if f.disparity and (f is first or f.severity != "explained")
        }
        named = [name for f in found if f is first for name in (*f.groups[:2], *f.below)]
        named += [name for name in worse if name and not view.group[attribute, name].small]
        bars = bars_of(view, attribute, rates_in(view, view.lead, metric, attribute), worse, named)
        room = MOST_BARS - sum(len(band.bars) for band in bands.values())
        if 1 < len(bars) <= room:
            bands[attribute] = Bars(
                f"By {view.label(attribute)}",
                sorted(bars, key=lambda b: -b.value),
                limit(attribute),
                limit_name(view),
            )
    if not bands:
        return None
    subject, limited = described(view, metric), any(b.limit is not None for b in bands.values())
    plot = ranges(list(bands.values()), subject.lower(), view.definitions[metric].shown)
    note = f"{on_intervals(view, bands, bands.values())}{f' {on_limit}' * limited}"
    return Picture(plot, f"{subject}, by {view.words.by(list(bands))}", note)


def described(view: View, metric: str) -> str:
    words = view.words
    return {
        **{name: f"Share {decision}" for name, decision in words.decisions.items()},
        "false_positive_rate": f"{words.heading(metric)}, of people who {words.no_outcome}",
        "false_negative_rate": f"{words.heading(metric)}, of people who {words.outcome}",
        "calibration": f"Share who {words.outcome}",
    }.get(metric) or words.heading(metric)


def on_intervals(view: View, attributes: Iterable[str], bands: Iterable[Bars]) -> str:
    drawn = zip(attributes, bands, strict=True)
    some = any(len(band.bars) < len(view.known_groups(name)) for name, band in drawn)
    return (
        "Thin lines show how far chance could move each bar." + " Not every group is drawn." * some
    )


def of_pair(
    view: View, finding: Finding, limit: float | None = None, on_limit: str = ""
) -> Picture | None:
    """For any gap: its two groups alone."""
    if not (finding.pair and finding.metric):
        return None
    colours = group_colours(view, finding.attribute or "")
    bars = [
        Bar(
            {UNKNOWN: "Not known"}.get(side.group, side.group),
            side.value,
            side.low,
            side.high,
            colours.get(side.group, colours[None]),
            "worse off" * (side.group == finding.harmed),
        )
        for side in finding.pair
    ]
    subject, by = described(view, finding.metric), view.label(finding.attribute)
    subject = "Share who passed" if finding.stage else subject
    where = f", {place_of(view, finding)}" * finding.of_a_part
    unit = view.definitions.get(finding.metric) or SCORE_METRICS.get(finding.metric)
    plot = ranges(
        [Bars(by, bars, limit, limit_name(view))], subject.lower(), unit.shown if unit else percent
    )
    return Picture(
        plot, f"{subject}, by {by}{where}", f"{on_intervals(view, [], [])} {on_limit}".strip()
    )


def limit_name(view: View) -> str:
    """With no pass mark, the line is only a guide."""
    return "limit" if view.checks else "four-fifths"


def four_fifths_line(view: View, best_rate: float) -> tuple[float, str]:
    """Where the limit on the impact ratio lies among the shares drawn, and how to read it."""
    least = view.settings.tolerance.get("impact_ratio", 0.8)
    part = "four-fifths" if least == 0.8 else f"{least:g}"
    if view.settings.flag_means == "harm":
        return 1 - least * (1 - best_rate), (
            f"Past the dashed line, the share {view.favourable} is under {part} of the "
            "best-treated group's."
        )
    return least * best_rate, f"The dashed line is {part} of the best-treated group's share."
