"""A regression on the controls and the groups, with robust errors, in little memory."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from ...arrays import Bools, Codes, Floats
from ...metrics.cells import PEOPLE, SQUARES, WEIGHT
from .terms import Term, blocks, matrix

# It keeps a coefficient finite where the data does not, and moves no other by as much as 0.0001.
_RIDGE = 1e-3
_UNFIXED = 16  # a variance that only the ridge can give
_MOST_STEPS, _FITTED_WHOLE = 60, 10_000


@dataclass(frozen=True)
class Design:
    """Arrays are by place among the entries. Weights have a mean of one a person."""

    terms: Sequence[Term]
    entries: Codes
    response: Floats
    mass: Floats
    groups: Floats  # (groups but the reference, places)
    is_linear: bool

    def among(self, places: Codes) -> "Design":
        """Each place is one person, and may come again."""
        each = self.mass[places] / self.mass[places][:, [PEOPLE]]
        return replace(
            self,
            entries=self.entries[places],
            response=self.response[places],
            mass=each,
            groups=self.groups[:, places],
        )

    def __iter__(self) -> Iterator[tuple[slice, Floats]]:
        for at, entries in blocks(self.entries):
            yield (
                at,
                np.vstack([matrix(self.terms, entries, at.stop - at.start), self.groups[:, at]]),
            )

    def mean(self, index: Any) -> Any:
        return index if self.is_linear else expit(index)

    def slope(self, mean: Any) -> Any:
        return np.ones_like(mean) if self.is_linear else mean * (1 - mean)


@dataclass(frozen=True)
class Fit:
    design: Design
    coefficients: Floats  # the constant, the terms, then the groups
    inverse: Floats  # of the information

    @classmethod
    def of(cls, design: Design, start: Floats) -> "Fit":
        """Newton's steps from a start that is near, over one block of people at a time."""
        coefficients, step, least = start, 0 * start, np.inf
        for _ in range(_MOST_STEPS):
            loss, score, information = _sums(design, coefficients + step)
            if loss > least * (1 + 1e-9):
                step = step / 2
                continue
            coefficients, least, inverse = coefficients + step, loss, np.linalg.inv(information)
            step = inverse @ score
            if step @ score < 1e-5:
                break
        return cls(design, coefficients + step, np.asarray(inverse, float))

    @property
    def is_fixed(self) -> Bools:
        """Whether the data fixes each coefficient. Not where it separates, or repeats another."""
        return np.asarray(self.inverse.diagonal() < _UNFIXED)

    @cached_property
    def residuals(self) -> Floats:
        design = self.design
        return np.asarray(
            design.response
            - np.concatenate([design.mean(self.coefficients @ x) for _, x in design])
        )

    @cached_property
    def covariance(self) -> Floats:
        """The sandwich, with the usual allowance for few people (HC1)."""
        mass, people = self.design.mass, self.design.mass[:, PEOPLE].sum()
        spread = np.sqrt(mass[:, SQUARES]) * self.residuals
        meat = sum((own := x * spread[at]) @ own.T for at, x in self.design)
        return np.asarray(
            self.inverse @ meat @ self.inverse * people / max(people - len(self.inverse), 1)
        )


def first_fit(design: Design, sample: Codes) -> Floats:
    """By statsmodels: on everyone, or on a sample where they are many."""
    # Imported here, as every audit loads this module, and most have no controls.
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    own = design if len(design.entries) <= _FITTED_WHOLE else design.among(sample[:_FITTED_WHOLE])
    terms = np.hstack([x for _, x in own]).T
    family = families.Gaussian() if design.is_linear else families.Binomial()
    with (
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
        suppress(ValueError, np.linalg.LinAlgError),
    ):
        warnings.simplefilter("ignore")  # of separation, which `is_fixed` tells
        found = (
            GLM(own.response, terms, family, var_weights=own.mass[:, WEIGHT]).fit(maxiter=10).params
        )
        if np.isfinite(found).all():
            return np.asarray(found if design.is_linear else found / max(abs(found).max() / 10, 1))
    return np.zeros(terms.shape[1])


def _sums(design: Design, coefficients: Floats) -> tuple[float, Floats, Floats]:
    ridge = _RIDGE * (1e-3 if design.is_linear else 1)
    loss, score = ridge * coefficients @ coefficients / 2, -ridge * coefficients
    information = ridge * np.eye(len(coefficients))
    for at, x in design:
        index, y, weight = coefficients @ x, design.response[at], design.mass[at, WEIGHT]
        mean = design.mean(index)
        loss += weight @ (
            (y - index) ** 2 / 2 if design.is_linear else np.logaddexp(0, index) - y * index
        )
        score = score + x @ (weight * (y - mean))
        x *= np.sqrt(weight * design.slope(mean))
        information += x @ x.T
    return float(loss), score, information
