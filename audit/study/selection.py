"""Who gets the favourable decision, and the reference that groups are held against."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..metrics import rates
from ..metrics.cells import FLAGGED, PEOPLE
from ..settings.exclusions import is_excluded
from ..settings.options import Options
from ..stats.contrasts import pair_count
from ..stats.ratios import Favoured
from ..tally import Attribute
from ..words import CROSS
from .study import Study


@dataclass(frozen=True)
class Yardstick:
    """Chooses one attribute's reference group, among everyone or within a part of them."""

    study: Study
    attribute: Attribute

    @cached_property
    def named(self) -> str | None:
        code = named_reference(self.study.settings, self.attribute)
        return None if code is None else self.attribute.labels[code]

    @cached_property
    def excluded(self) -> set[str]:
        settings, attribute = self.study.settings, self.attribute
        if not settings.exclude_under_2_percent:
            return set()
        people = rates.total(self.study.tally.sizes(attribute), mass=PEOPLE)
        groups = zip(attribute.labels, attribute.members, people, strict=False)
        return {
            label
            for label, members, size in groups
            if is_excluded(settings, attribute.columns, members, size / people.sum())
            and label != self.named
        }

    def usual(self, labels: Sequence[str], counts: Floats, shares: Floats) -> int:
        """The named group, or the best-treated of those whose rate can be relied on."""
        if self.named in labels:
            return labels.index(self.named)
        eligible = rates.may_be_reference(
            counts, self.study.settings.min_group_size, of_any_share=self.study.any_reference
        )
        return int(np.lexsort((rates.total(counts), shares, eligible))[-1])

    def reference(self, labels: Sequence[str], counts: Floats, shares: Floats) -> int | None:
        """Local Law 144 takes the highest category, however small."""
        if self.named in labels or not self.study.settings.takes_highest_category:
            return self.usual(labels, counts, shares)
        kept = np.array([label not in self.excluded for label in labels])
        people = rates.total(counts, mass=PEOPLE)
        return int(np.lexsort((people, shares, kept))[-1]) if any(kept) else None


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
    def yardstick(self) -> Yardstick:
        return Yardstick(self.study, self.attribute)

    @cached_property
    def usual_reference(self) -> int:
        return self.yardstick.usual(self.attribute.labels, self.counts, self.rates)

    @cached_property
    def reference(self) -> int:
        own = self.yardstick.reference(self.attribute.labels, self.counts, self.rates)
        return self.usual_reference if own is None else own

    @cached_property
    def comparisons(self) -> int:
        """The Bonferroni factor. A reference picked for its rate could have been any group."""
        groups = len(self.counts)
        own = pair_count(groups) if self.yardstick.named is None else max(groups - 1, 1)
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
    wanted = CROSS.join(settings.named_reference(column) or "" for column in attribute.columns)
    code = attribute.code_of(wanted)
    if (
        code is None
        and len(attribute.columns) == 1
        and attribute.name not in settings.probable_group
    ):
        raise attribute.not_a_group("--reference", wanted)
    return code


def selections(study: Study) -> Iterator[Selection]:
    return (Selection(study, *panel) for panel in study.panels() if panel[1].labels)
