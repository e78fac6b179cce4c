"""Who gets the favourable decision: ratios to a reference group, and their tests."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FLAGGED, PEOPLE
from ..record.figures import Impact
from ..settings.options import Options
from ..stats.contrasts import pair_count, two_by_two
from ..stats.intervals import wilson
from ..stats.ratios import Favoured
from ..study.moments import published_moments
from ..study.study import Study
from ..tally import Attribute
from ..words import CROSS


@dataclass(frozen=True)
class Selection:
    """One strategy's favourable decisions in the known groups of one attribute."""

    study: Study
    strategy: str
    attribute: Attribute
    counts: Floats

    @cached_property
    def favoured(self) -> Favoured:
        return Favoured(self.counts, self.study.settings.flag_means)

    @property
    def rates(self) -> Floats:
        return self.favoured.shares

    def effective(self, counts: Floats) -> Floats:
        """Effective people, as (…, favoured or not)."""
        own = Favoured(counts, self.study.settings.flag_means)
        return np.stack([own.shares * own.sizes, (1 - own.shares) * own.sizes], axis=-1)

    @cached_property
    def table(self) -> Floats:
        return self.effective(self.counts)

    @cached_property
    def named_reference(self) -> int | None:
        return named_reference(self.study.settings, self.attribute)

    @cached_property
    def reference(self) -> int:
        if self.named_reference is not None:
            return self.named_reference
        eligible = rates.may_be_reference(self.counts, self.study.settings.min_group_size)
        return int(np.lexsort((rates.total(self.counts), self.rates, eligible))[-1])

    @cached_property
    def comparisons(self) -> int:
        """The Bonferroni factor. A reference picked for its rate could have been any group."""
        groups = len(self.counts)
        own = pair_count(groups) if self.named_reference is None else max(groups - 1, 1)
        return own * len(self.study.tally.attributes)

    @cached_property
    def why_no_ratio(self) -> str | None:
        if not self.study.settings.flag_means:
            return "it is not stated whether a flag is a benefit or a harm (--flag-means)"
        if len(self.counts) < 2:
            return "there are fewer than two known groups"
        if not rates.total(self.counts, FLAGGED).any():
            return "no one is flagged"
        if not self.rates[self.reference]:
            return "no one in the reference group gets the favourable decision"
        return None


def named_reference(settings: Options, attribute: Attribute) -> int | None:
    """The code of the group in --reference. An intersection has one where each column does."""
    if not set(attribute.columns) <= set(settings.reference):
        return None
    wanted = CROSS.join(settings.reference[column] for column in attribute.columns)
    code = attribute.code_of(wanted)
    if code is None and len(attribute.columns) == 1:
        raise attribute.not_a_group("--reference", wanted)
    return code


def selections(study: Study) -> Iterator[Selection]:
    return (Selection(study, *panel) for panel in study.panels() if panel[1].labels)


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
        moments = published_moments(study.tally, selection.attribute)[:, :2]
        for code, row in enumerate(rows):
            if row is reference:
                own = {"reference": row.group, "ratio": 1.0, "below_four_fifths": False}
                yield row.model_copy(update=own)
            else:
                pair = [code, selection.reference]
                figures = _against_reference(selection, pair)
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
