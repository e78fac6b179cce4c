"""Each group's gap to the reference, before and after the controls."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from ...arrays import Floats
from ...metrics import rates
from ...metrics.cells import PEOPLE, WEIGHT
from ...metrics.tasks import FEWEST_WITH_AMOUNTS
from ...people import Factor
from ...stats.paired import Difference
from ...stats.two_estimates import TwoEstimates
from ...study.probable import METHODS, Probable
from ...study.study import Study
from ...words import folded
from . import effects
from .fit import Design, Fit, first_fit
from .people import Controlled, Members
from .proxies import told_apart
from .rows import BY_GROUP, DECIDED, Adjusted, Attribution, Coefficient, Rows
from .terms import matrix, with_bends

_FEWEST_EVENTS, _MOSTLY = 3, 0.5
_FEW_BEHIND = 0.1  # the variance of a coefficient that about ten events stand behind
_NEARLY_EXACT = 0.02  # of the errors that a fit with no terms makes


def measure(study: Study) -> Rows:
    if study.brief or not study.settings.control:
        return Rows()
    people = Controlled.of(study)
    found = [_Review(people, own).rows() for own in people.members() if len(own.labels) > 1]
    return Rows(
        controls=list(people.described()),
        **{
            name: [row for each in found for row in getattr(each, name)]
            for name in ("adjusted", "attributions", "coefficients")
        },
    )


def _stored(**figures: Any) -> dict[str, Any]:
    return {name: rates.defined(float(f"{value:.7g}")) for name, value in figures.items()}


@dataclass(frozen=True)
class _Review:
    """One attribute. The reference is its first group."""

    people: Controlled
    members: Members

    @property
    def _alpha(self) -> float:
        return self.people.study.alpha

    @cached_property
    def _controls(self) -> list[Factor]:
        return [
            own
            for own in self.people.controls
            if folded(own.words.name) != folded(self.members.attribute)
        ]

    @cached_property
    def _names(self) -> list[str]:
        return [own.words.name for own in self._controls]

    @cached_property
    def _design(self) -> Design:
        people = self.people
        terms = [term for term in people.terms if term.column in self._names]
        return Design(
            terms,
            people.entries,
            people.response,
            people.mass,
            self.members.shares[1:],
            people.is_linear,
        )

    @cached_property
    def _fit(self) -> Fit:
        return Fit.of(self._design, first_fit(self._design, self.people.sample))

    @cached_property
    def _without_groups(self) -> Fit:
        design = replace(self._design, groups=self._design.groups[:0])
        return Fit.of(design, self._fit.coefficients[: 1 + len(design.terms)])

    @cached_property
    def _contrasts(self) -> Floats:
        """Each person's part in a named group's mean less the reference's."""
        shares = self.members.shares[: len(self.members.labels)]
        means = (
            shares * np.nan_to_num(rates.divide(1, shares @ self.people.mass[:, WEIGHT]))[:, None]
        )
        return np.asarray(means[1:] - means[0])

    @cached_property
    def _bent(self) -> Design:
        sampled = self._design.among(self.people.sample)
        return replace(sampled, terms=with_bends(sampled.terms, sampled.entries))

    @cached_property
    def _moved_by_bends(self) -> Floats:
        """On the sample, so that only the bends make the difference."""
        straight = Fit.of(replace(self._bent, terms=self._design.terms), self._fit.coefficients)
        added = np.zeros(len(self._bent.terms) - len(self._design.terms))
        bent = Fit.of(
            self._bent, np.insert(straight.coefficients, 1 + len(self._design.terms), added)
        )
        after, before = (
            effects.standardised(own, with_errors=False)[0] for own in (bent, straight)
        )
        return np.asarray(after - before)

    def _raw(self, method: Any) -> Difference:
        probable = Probable(
            self.people.study.attribute(self.members.attribute),
            self.members.shares,
            self.people.mass,
        )
        response = self.people.response
        values, covariances = probable.estimates(response, np.ones(len(response)), method)
        own = TwoEstimates([], probable.sizes[:, PEOPLE], values[None], covariances[None])
        others = np.arange(1, len(self.members.labels))
        gap = own.gap(others, 0 * others)
        return Difference(0, gap.value[0], gap.error[0])

    def _separation(self, at: int) -> float:
        """How much of a true difference from the reference the weighted one keeps."""
        own = (self.members.shares[at + 1] - self.members.shares[0]) * self.people.mass[:, WEIGHT]
        return max(float(self._contrasts[at] @ own) / 2, 1e-9)

    def rows(self) -> Rows:
        members, people, sample = self.members, self.people, self.people.sample
        fit = self._without_groups if members.are_probable else self._fit
        parts = people.scale * effects.parts(fit, self._contrasts, self._names)
        x = matrix(self._bent.terms, self._bent.entries, len(sample))
        attributions, unmatched = [], []
        for at, label in enumerate(members.labels[1:]):
            own, others = (
                members.shares[group, sample] * self._bent.mass[:, WEIGHT] for group in (at + 1, 0)
            )
            told = list(told_apart(self._bent.terms, x, own, others, self._names, self._alpha))
            separation = self._separation(at) if members.are_probable else np.nan
            unmatched.append(np.nan if members.are_probable else told[-1].unmatched)
            attributions += [
                Attribution(
                    attribute=members.attribute,
                    group=label,
                    control=name,
                    **_stored(accounts_for=part, auc=each.auc, auc_low=each.low),
                    **_stored(
                        auc_unmixed=np.clip(0.5 + (each.auc - 0.5) / separation, each.auc, 1)
                    ),
                )
                for name, part, each in zip(
                    [*self._names, None], [*parts[at], parts[at].sum()], told, strict=True
                )
            ]
        methods = METHODS if members.are_probable else (None,)
        adjusted = [row for method in methods for row in self._adjusted(method, unmatched)]
        return Rows(
            adjusted=adjusted, attributions=attributions, coefficients=list(self._coefficients())
        )

    def _adjusted(self, method: Any, unmatched: list[float]) -> Iterator[Adjusted]:
        members, people, fit, scale = self.members, self.people, self._fit, self.people.scale
        raw, (values, variances) = self._raw(method or "weighted"), effects.standardised(fit)
        if method == "weighted":
            values, variances = effects.of_residuals(self._without_groups, self._contrasts)
        sizes = members.shares @ people.mass[:, PEOPLE]
        for at, label in enumerate(members.labels[1:]):
            before = Difference(0, scale * raw.value[at], abs(scale) * raw.error[at])
            after = Difference(0, scale * values[at], abs(scale) * np.sqrt(variances[at]))
            low, high = before.interval(self._alpha)
            figures = {"raw": before.value, "raw_low": low, "raw_high": high}
            if people.is_linear and 0 < min(sizes[[0, at + 1]]) < FEWEST_WITH_AMOUNTS:
                figures = dict.fromkeys(figures, np.nan)
            figures["unmatched"], place = unmatched[at], 1 + len(fit.design.terms) + at
            if method != "regression" and members.lacking[[0, at + 1]].round().any():
                figures["of_everyone"] = members.of_everyone[at + 1] - members.of_everyone[0]
            if (reason := self._why_not(at + 1, place, unmatched[at])) == BY_GROUP:
                after = self._where_it_separates(at, scale * values[at])
                low, high = after.interval(self._alpha)
                figures |= {"adjusted": after.value, "low": low, "high": high}
            elif not reason:
                low, high = after.interval(self._alpha)
                figures |= {"adjusted": after.value, "low": low, "high": high}
                figures["p_value"] = after.p_value
                if method != "weighted":
                    figures["with_curves"] = after.value + scale * self._moved_by_bends[at]
                if method != "weighted" and not people.is_linear:
                    figures |= zip(
                        ("odds_ratio", "odds_ratio_low", "odds_ratio_high"),
                        np.exp(self._with_interval(place)),
                        strict=True,
                    )
            yield Adjusted(
                attribute=members.attribute,
                group=label,
                reference=members.labels[0],
                method=method,
                people=round(sizes[at + 1]),
                lacking=round(members.lacking[at + 1]),
                reason=reason,
                **_stored(**figures),
            )

    def _where_it_separates(self, at: int, value: float) -> Difference:
        """The fit has no errors then. The gap is as sure as what the controls alone leave over."""
        left, variances = effects.of_residuals(self._without_groups, self._contrasts[[at]])
        return Difference(0, value, abs(value) * rates.divide(np.sqrt(variances[0]), abs(left[0])))

    def _why_not(self, group: int, place: int, unmatched: float) -> str | None:
        people, pair = self.people, self.members.shares[[0, group]]
        weight, response = people.mass[:, WEIGHT], people.response
        if people.is_linear:
            fewest = (pair @ people.mass[:, PEOPLE]).min()
        else:
            fewest = min(
                (pair @ (people.mass[:, PEOPLE] * own)).min() for own in (response, 1 - response)
            )
        if self._is_decided and weight @ abs(response - np.average(response, weights=weight)):
            return DECIDED
        if fewest < (needed := FEWEST_WITH_AMOUNTS if people.is_linear else _FEWEST_EVENTS):
            return (
                f"it or the reference has fewer than {needed} people"
                + " with one of the two results" * (not people.is_linear)
            )
        if self._fit.is_fixed[place] and not (self._is_exact(self._fit) and not people.is_linear):
            return None
        if self._is_exact(self._fit) and unmatched < _MOSTLY:
            return BY_GROUP
        return "the data does not fix a gap between people who are alike"

    def _is_exact(self, fit: Fit) -> bool:
        weight, response = self.people.mass[:, WEIGHT], self.people.response
        usual = _NEARLY_EXACT * weight @ abs(response - np.average(response, weights=weight))
        return bool(weight @ abs(fit.residuals) <= usual)

    @cached_property
    def _is_decided(self) -> bool:
        return self._is_exact(self._fit) and self._is_exact(self._without_groups)

    def _with_interval(self, place: int) -> Floats:
        variance, by_model = self._fit.covariance[place, place], self._fit.inverse[place, place]
        if by_model > _FEW_BEHIND and not self.people.is_linear:  # the sandwich is then too small
            variance = max(variance, by_model)
        margin = -ndtri(self._alpha / 2) * np.sqrt(variance)
        return np.asarray(self._fit.coefficients[place] + margin * np.array([0, -1, 1]))

    def _coefficients(self) -> Iterator[Coefficient]:
        members, people, terms = self.members, self.people, self._design.terms
        counted = people.mass[:, PEOPLE]
        named = [
            (t.column, None, counted.sum(), t.scale)
            if t.code is None
            else (t.column, t.factor.words.labels[t.code], t.of(people.entries) @ counted, 1)
            for t in terms
        ]
        named += [
            (members.attribute, label, own @ counted, 1)
            for label, own in zip(members.labels[1:], members.shares[1:], strict=False)
        ]
        for place, (column, level, size, scale) in enumerate(named, 1):
            figures = (
                self._with_interval(place) / scale * (abs(people.scale) if people.is_linear else 1)
            )
            usable = self._fit.is_fixed[place] and (
                size >= FEWEST_WITH_AMOUNTS if people.is_linear else not self._is_exact(self._fit)
            )
            value, low, high = figures if usable else [np.nan] * 3
            yield Coefficient(
                attribute=members.attribute,
                column=column,
                level=level,
                people=round(size),
                **_stored(value=value, low=low, high=high),
            )
