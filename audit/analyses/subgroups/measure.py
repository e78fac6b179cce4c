"""Search for the subgroups that the lead rule serves worst."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from ...arrays import Bools, Codes, Floats
from ...errors import AuditError
from ...metrics import rates
from ...metrics.cells import PEOPLE, WEIGHT
from ...people import Factor
from ...stats.allowance import BESIDE
from ...stats.intervals import wilson
from ...study.study import Study
from ...tally.rows import TalliedRows, masses_by
from ...verdicts.degenerate import HARDLY_ANY, RARE, unseen_sides
from ...words import folded
from .conditions import described, levels_of
from .family import Family, conditions_of, members_of
from .max_t import MaxT
from .rows import Highest, Rows, Search, Subgroup
from .search import Pick, Rate, without_selection

MOST_SUBGROUPS = 5_000_000
_SMALLEST, _LARGE = 0.005, 0.1  # of the people
_MOST_SHOWN, _MOST_ROUNDS = 4, 6
_MOST_SHARED = 0.4  # of the people in either of two subgroups that are both shown
_ERRORS = {
    "benefit": ["false_negative_rate"],
    "harm": ["false_positive_rate"],
    None: ["false_positive_rate", "false_negative_rate"],
}


def measure(study: Study) -> Rows:
    if study.brief or not study.settings.explore:
        return Rows()
    assert study.tally.rows is not None
    explorer = _Explorer(study, study.tally.rows)
    return Rows(
        search=explorer.search(),
        subgroups=explorer.subgroups(),
        highest_rates=list(explorer.highest()),
    )


def _questions(study: Study) -> list[tuple[str, bool]]:
    """Each metric, with whether its complement is what is worse for people."""
    settings, primary = study.settings, study.metrics.get(study.settings.primary or "")
    names = ["accuracy", *_ERRORS[settings.flag_means]]
    if not RARE <= rates.rate("prevalence", study.counts[study.lead, None][0]) <= 1 - RARE:
        del names[0]  # it would only find where the rarer outcome is more common
    if (
        not study.tally.has_outcomes
        or unseen_sides(study.counts[study.lead, None][0], HARDLY_ANY).any()
    ):
        names = ["positive_rate"]
    if primary and len(primary.shares) == 1:
        names = [primary.name]
    if names == ["positive_rate"]:
        sides = {"benefit": [True], "harm": [False], None: [False, True]}[settings.flag_means]
        return [("positive_rate", side) for side in sides]
    return [(name, study.metrics[name].better == "higher") for name in names]


@dataclass(frozen=True)
class _Explorer:
    study: Study
    rows: TalliedRows

    @cached_property
    def _everyone(self) -> float:
        return float(self.study.tally.mass[:, PEOPLE].sum())

    @cached_property
    def _fewest(self) -> int:
        return max(math.ceil(_SMALLEST * self._everyone), self.study.settings.min_group_size, 1)

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        groups = {each.name: Factor(each, None) for each in self.rows.people.attributes}
        explored = {each.words.name: each for each in self.rows.people.explored}
        return groups | {
            n: own for n, own in explored.items() if folded(n) not in map(folded, groups)
        }

    @cached_property
    def _family(self) -> Family:
        groups = self.study.tally.attributes
        family = Family(
            [
                levels_of(own, self.rows.mass, self._fewest, is_group=name in groups)
                for name, own in self._factors.items()
            ]
        )
        if len(family) > MOST_SUBGROUPS:
            raise AuditError(
                f"--explore would search {len(family):,} subgroups, and can search "
                f"{MOST_SUBGROUPS:,} at most. Give fewer columns, or merge values with --recode."
            )
        return family

    @cached_property
    def _people(self) -> Floats:
        """Of each subgroup."""
        mass = self.rows.mass
        return np.asarray(
            self._family.sums(
                [np.ones(len(self.rows.segment)) if mass is None else mass[:, PEOPLE]]
            )[0]
        )

    @cached_property
    def _tests(self) -> list[tuple[Rate, MaxT]]:
        study, found = self.study, []
        cell = study.cells_under(study.lead)
        questions = _questions(study)
        weights = np.array([1 + (name == "accuracy") for name, _ in questions])
        for (name, is_complement), part in zip(questions, weights / weights.sum(), strict=True):
            (share,) = study.metrics[name].shares
            inside, among = (
                np.isin(range(6), own).take(cell) for own in (share.numerator, share.denominator)
            )
            rate = Rate(
                self._family, name, is_complement, inside != is_complement, among, self.rows.mass
            )
            tested = rate.testable(study.settings.min_group_size) & (self._people >= self._fewest)
            if tested.any():
                alpha = study.alpha * BESIDE
                test = MaxT(self._family, tested, rate.weight, part, alpha, study.settings.seed)
                found.append((rate, test))
        return found

    def search(self) -> Search:
        detectable = None
        for rate, test in self._tests[:1]:
            share, size = rate.overall
            error = math.sqrt(max(share * (1 - share), 1 / size) / (size * 0.05 * 0.95))
            detectable = round(min((test.needed(2) + ndtri(0.8)) * error, 1), 3)
        return Search(
            subgroups=int(
                np.count_nonzero(np.logical_or.reduce([test.tested for _, test in self._tests]))
            ),
            metrics=list(dict.fromkeys(rate.metric for rate, _ in self._tests)),
            fewest=self._fewest,
            idle=[
                name
                for name, (fine, _) in zip(self._factors, self._family.columns, strict=True)
                if not fine.conditions and name in self.study.settings.explore
            ],
            mixed=[
                name
                for name, own in self._factors.items()
                if own.words.labels and own.numbers is not None
            ],
            detectable=detectable,
        )

    def subgroups(self) -> list[Subgroup]:
        """After each find, people are compared within it and outside it, so it comes up once."""
        strata: Codes = np.zeros(len(self.rows.segment), np.uint8)
        shown: list[tuple[Rate, MaxT, Pick, Bools]] = []
        for _ in range(_MOST_ROUNDS):
            picks = [
                (rate, test, pick)
                for rate, test in self._tests
                for pick in rate.strongest(test, strata)
            ]
            picks.sort(key=lambda each: each[2].rank)
            found = next((each for each in picks if self._p_value(*each[1:]) < each[1].alpha), None)
            if not found:
                break
            rate, test, pick = found
            pick = rate.sharpened(pick, self.study.settings.min_group_size)
            members = members_of(pick.described)
            strata = 2 * strata + members
            if not any(self._repeats(pick, members, *other[2:]) for other in shown):
                shown.append((rate, test, pick, members))
            if len(shown) == _MOST_SHOWN:
                break
        every = [members for *_, members in shown]
        return [self._row(*each, every) for each in shown]

    def _p_value(self, test: MaxT, pick: Pick) -> float:
        return test.p_value(pick.z, int(self._family.lengths[pick.subgroup]))

    def _masses(self, level: Codes | Bools, levels: int) -> Floats:
        return masses_by(level.astype(np.intp), levels, self.rows.mass)

    def _repeats(self, pick: Pick, members: Bools, earlier: Pick, theirs: Bools) -> bool:
        """It has much the same people, or only narrows or widens a range."""
        _, only_one, both = self._masses(members.view(np.uint8) + theirs, 3)[:, PEOPLE]
        one, other = ({c.column for c in conditions_of(p.described)} for p in (pick, earlier))
        return bool(both > (one != other) * _MOST_SHARED * (only_one + both))

    def _row(
        self, rate: Rate, test: MaxT, pick: Pick, members: Bools, every: Sequence[Bools]
    ) -> Subgroup:
        # By outside or inside, and then not counted, counted, or counted and adverse.
        mass = self._masses(3 * members + rate.counted * (1 + rate.adverse), 6).reshape(2, 3, 3)
        whole = mass[:, 1] + mass[:, 2]
        shares, sizes = mass[:, 2, WEIGHT] / whole[:, WEIGHT], rates.size_behind(mass[:, 2], whole)
        values = 1 - shares if rate.is_complement else shares
        lows, highs = wilson(values, sizes, self.study.alpha)
        conditions = conditions_of(pick.described)
        needed = math.sqrt(test.needed(len(conditions)) ** 2 + 2 * math.log(pick.tried))
        apart = shares[1] - shares[0]
        columns = {each.column for each in conditions}
        figures = {
            "value": values[1], "low": lows[1], "high": highs[1],
            "others": values[0], "others_low": lows[0], "others_high": highs[0],
            "excess": apart * without_selection(pick.z_alone, needed) / pick.z_alone,
            "excess_low": apart * max(1 - needed / pick.z_alone, 0),
        }  # fmt: skip
        return Subgroup.model_validate(
            {
                "description": described(conditions, self.study.settings.vocabulary),
                "metric": rate.metric,
                "people": round(mass[1, :, PEOPLE].sum()),
                "counted": round(whole[1, PEOPLE]),
                "p_adjusted": float(f"{self._p_value(test, pick):.3g}"),
                "named": any(
                    columns == {*own.columns} for own in self.study.tally.attributes.values()
                ),
                "margin": self._margin(rate, members, [own for own in every if own is not members]),
                "conditions": conditions,
            }
            | {name: round(float(figure), 10) for name, figure in figures.items()}
        )

    def _margin(self, rate: Rate, members: Bools, others: Sequence[Bools]) -> int:
        """No sum or difference of it, the groups and the other subgroups is of fewer people."""
        tally = self.study.tally
        columns = np.column_stack(
            [tally.attributes[name].codes for name in self.study.settings.group_columns]
        )
        mix = np.unique(columns, axis=0, return_inverse=True)[1].ravel()[self.rows.segment]
        for each in (*others, members):
            mix = 2 * mix + each
        size = int(mix.max()) // 2 * 2 + 2
        people = self._masses(np.where(rate.counted, mix, size), size + 1)[:size, PEOPLE]
        return round(float(people.reshape(-1, 2).min(axis=1).max()))

    def highest(self) -> Iterator[Highest]:
        for rate, test in self._tests:
            large = test.tested & (self._people >= _LARGE * self._everyone)
            if large.any():
                subgroup = int(np.where(large, rate.shares.round(10), -1).argmax())
                members, share = self._family.members(subgroup), rate.shares[subgroup]
                conditions = conditions_of(self._family.located(subgroup))
                yield Highest(
                    description=described(conditions, self.study.settings.vocabulary),
                    metric=rate.metric,
                    value=round(1 - share if rate.is_complement else share, 10),
                    people=round(self._people[subgroup]),
                    counted=round(self._masses(members & rate.counted, 2)[1, PEOPLE]),
                )
