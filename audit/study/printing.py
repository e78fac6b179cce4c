"""Thresholds as the record holds them."""

from collections.abc import Iterator
from dataclasses import replace

from ..fit import Cut, Rule
from ..metrics.cells import PEOPLE
from ..record.record import Threshold
from ..tally import Tally
from ..words import SYMBOLS


def threshold_rows(strategy: str, rule: Rule, tally: Tally) -> Iterator[Threshold]:
    for group, cut in zip([None, *rule.by_group], rule.cuts, strict=False):
        yield Threshold(
            strategy=strategy,
            attribute=rule.attribute,
            group=group,
            operator=cut.operator(tally.direction),
            threshold=on_own_scale(cut, tally),
            printed=printed(cut, tally),
            target=cut.target,
            shrinkage=cut.shrinkage,
        )


def on_own_scale(cut: Cut, tally: Tally) -> float:
    return cut.threshold * tally.direction + 0.0


def printed(cut: Cut, tally: Tally) -> str:
    """Six digits, or as many more as it takes for the printed rule to flag the same people."""
    flagged = tally.everyone.above(cut.bound)[PEOPLE]
    for digits in range(6, 18):
        rounded = replace(cut, threshold=float(f"{cut.threshold:.{digits}g}"))
        same = tally.grid_digits is None and tally.everyone.above(rounded.bound)[PEOPLE] == flagged
        if rounded == cut or same:
            break
    value = on_own_scale(rounded, tally)
    text = f"{value:.15g}" if rounded == cut and digits <= 15 else f"{value:#.{digits}g}"
    return f"{SYMBOLS[cut.operator(tally.direction)]} {text.rstrip('.').replace('-', '−')}"
