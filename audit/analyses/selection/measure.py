"""Ratios to the reference group, and their tests."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...arrays import Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE
from ...stats.contrasts import two_by_two
from ...stats.intervals import wilson
from ...stats.ratios import whatever_their_groups
from ...study.moments import published_moments
from ...study.selection import Selection, selections
from ...study.study import Study
from .rows import Impact, Rows

_EXCLUDED = "the auditor excludes it, as under 2% of the data"


def measure(study: Study) -> Rows:
    return Rows(impact=[] if study.settings.task else list(impact_rows(study)))


def impact_rows(study: Study) -> Iterator[Impact]:
    cells = rates.favoured_cells(study.settings.flag_means)
    for selection in selections(study):
        low, high = wilson(selection.rates, selection.table.sum(axis=1), study.alpha)
        selected = rates.total(selection.counts, cells, PEOPLE)
        rows = [
            Impact(
                strategy=selection.strategy,
                attribute=selection.attribute.name,
                group=label,
                rate=selection.rates[code],
                rate_low=low[code],
                rate_high=high[code],
                selected=round(selected[code]),
                reason=selection.why_no_ratio,
            )
            for code, label in enumerate(selection.attribute.labels)
        ]
        reference = rows[selection.reference]
        if selection.why_no_ratio:
            yield from rows
            continue
        sizes = rates.effective_size(selection.counts)
        with_unknown = study.counts[selection.strategy, selection.attribute.name]
        favoured = rates.total(with_unknown, cells)
        weights = np.column_stack([rates.total(with_unknown) - favoured, favoured])
        moments = published_moments(study.tally, selection.attribute)[:, :2]
        for code, row in enumerate(rows):
            if row is reference:
                own = {"reference": row.group, "ratio": 1.0, "below_four_fifths": False}
                yield row.model_copy(update=own)
            elif row.group in selection.yardstick.excluded:
                yield row.model_copy(update={"reference": reference.group, "reason": _EXCLUDED})
            else:
                pair = [code, selection.reference]
                figures = _against_reference(selection, pair)
                if len(weights) > len(rows):
                    figures |= whatever_their_groups(*weights[[*pair, -1]])
                if study.tally.has_scores:
                    figures["mean_difference"] = _standardised(sizes[pair], *moments[pair].T)
                yield row.model_copy(update=figures)


def _against_reference(selection: Selection, pair: list[int]) -> dict[str, object]:
    counts = selection.counts[pair]
    table = selection.table[pair]
    own, base = map(selection.favoured.exactly, pair)
    z, p_value = two_by_two(table)
    adjusted = min(p_value * selection.comparisons, 1)
    ratio = selection.favoured.ratio(pair[0], pair[1], selection.study.alpha)
    people, base_people = rates.total(counts, mass=PEOPLE).tolist()
    return {
        "reference": selection.attribute.labels[pair[1]],
        "ratio": ratio.value,
        "low": rates.defined(ratio.low),
        "high": rates.defined(ratio.high),
        "below_four_fifths": ratio.below_four_fifths,
        "z": z,
        "p_value": p_value,
        "p_adjusted": adjusted,
        "significant": adjusted < selection.study.alpha,
        # Would moving one favourable decision from the reference to this group reverse them?
        "flip_flop": own < base and own + 1 / Fraction(people) > base - 1 / Fraction(base_people),
        "shortfall": float(max(base - own, Fraction()) * Fraction(people)),
    }


def _standardised(sizes: Floats, means: Floats, deviations: Floats) -> float | None:
    """Cohen's d: the difference in means over the two groups' pooled standard deviation."""
    deviation = np.sqrt(rates.divide(sizes @ deviations**2, sizes.sum() - 2))
    if not deviation > 1e-12 * abs(means).max():  # equal scores leave only rounding
        return None
    return rates.stable((means[0] - means[1]) / deviation)
