"""Who gets the favourable decision, and the reference that groups are held against."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FLAGGED
from ..settings.options import Options
from ..stats.contrasts import pair_count
from ..stats.ratios import Favoured
from ..tally import Attribute
from ..words import CROSS
from .study import Study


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
            return "it is not stated whether being flagged is good or bad for a person"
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
