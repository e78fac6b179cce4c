"""The people who have every control, with their decisions and their groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Codes, Floats
from ...errors import AuditError
from ...metrics import rates
from ...metrics.cells import EVERYONE, KNOWN, PEOPLE, WEIGHT
from ...people import Factor
from ...study.disparity import most_uneven_cut
from ...study.selection import Yardstick
from ...study.steps import FEWEST_A_STEP, MOST_GROUPS
from ...study.study import Study
from ...words import listed, quoted
from .rows import Control
from .terms import Term, blocks, is_known, matrix, terms_of

MOST_CELLS = 60_000_000  # people times groups
_SAMPLE, _FEW_NUMBERS = 40_000, 13


class Members(NamedTuple):
    attribute: str
    labels: list[str]  # the reference first
    shares: Floats  # (groups, places): each one's part in each group; last, in all the others
    lacking: Floats  # each group's people who lack a control
    are_probable: bool
    of_everyone: Floats  # each group's figure, with those people


@dataclass(frozen=True)
class Controlled:
    """Arrays are by place among the entries."""

    study: Study
    controls: Sequence[Factor]
    entries: Codes
    everyone: Floats  # the mass of every entry
    response: Floats  # the unfavourable decision, a flag with no meaning, an error or an amount
    scale: float  # what turns a difference in it into one in the figure reported
    is_linear: bool = False

    @classmethod
    def of(cls, study: Study) -> "Controlled":
        rows, meaning = study.tally.rows, study.settings.flag_means
        assert rows is not None
        controls = rows.people.controls
        figure = study.figure_of_each() if study.settings.task else None
        known = [*map(is_known, controls), *([] if figure is None else [~np.isnan(figure)])]
        entries = np.flatnonzero(np.logical_and.reduce(known))
        if not len(entries):
            empty = [quoted(own.words.name) for own in controls if not is_known(own).any()]
            cause = f"{listed(empty)} has no known value" if empty else "no one has them all"
            raise AuditError(f"--control needs people with every control, but {cause}.")
        mass = np.broadcast_to(1.0, (len(rows.segment), 3)) if rows.mass is None else rows.mass
        if figure is not None and (average := study.main_metric.average) and average.shape:
            centre, scale = average.shape.mean, study.main_metric.two_deviations
            return cls(
                study, controls, entries, mass, (figure[entries] - centre) / scale, scale, True
            )
        if figure is not None:
            return cls(study, controls, entries, mass, 1 - figure[entries], -1)
        flagged = study.cells_under(study.lead)[entries] % 2
        if (cut := most_uneven_cut(study)) > 1:
            flagged = rows.people.given[study.settings.decision or ""][entries] < cut
        response = (flagged != (meaning == "benefit")).astype(float)
        return cls(study, controls, entries, mass, response, -1 if meaning else 1)

    @cached_property
    def mass(self) -> Floats:
        mass = self.everyone[self.entries]
        return np.asarray(mass * (mass[:, PEOPLE].sum() / mass[:, WEIGHT].sum()) ** np.arange(3))

    @cached_property
    def terms(self) -> list[Term]:
        return terms_of(self.controls, self.entries, np.ascontiguousarray(self.mass[:, PEOPLE]))

    @cached_property
    def sample(self) -> Codes:
        """Places of people in a random order, which that of the rows or controls cannot change."""
        rows = self.study.tally.rows
        assert rows is not None
        terms = sorted(self.terms, key=lambda term: term.column)
        random = np.random.default_rng(self.study.settings.seed)
        mixing = random.normal(size=1 + len(terms))
        key = np.concatenate(
            [mixing @ matrix(terms, own, at.stop - at.start) for at, own in blocks(self.entries)]
        )
        key = key.round(6) + 1e-7 * np.sin(rows.segment[self.entries] + 7 * self.response)
        order = np.argsort(key)
        ends = self.mass[order, PEOPLE].cumsum()
        everyone = round(ends[-1])
        drawn = random.choice(everyone, min(everyone, _SAMPLE), replace=False)
        return np.asarray(order[ends.searchsorted(drawn, "right")])

    def members(self) -> Iterator[Members]:
        study, rows = self.study, self.study.tally.rows
        assert rows is not None
        cut = most_uneven_cut(study)
        for name in (*study.settings.group, *study.probable):
            attribute, counts = study.attribute(name), study.of_known_groups(study.lead, name, cut)
            if len(attribute.labels) < 2:
                continue
            favoured = rates.share_of(rates.favourable(study.settings.flag_means), counts)
            base = Yardstick(study, attribute).usual(
                attribute.labels, counts, np.nan_to_num(favoured) * (not study.settings.task)
            )
            sizes = rates.total(counts, mass=PEOPLE)
            if study.settings.task:
                favoured = rates.rate(study.main_metric, counts)
                sizes = rates.total(counts, KNOWN if study.settings.outcome else EVERYONE, PEOPLE)
            largest = sorted(np.argsort(-sizes, kind="stable")[:MOST_GROUPS].tolist())
            order = [base, *(code for code in largest if code != base)]
            if len(order) * len(self.entries) > MOST_CELLS:
                raise AuditError(
                    f"With {len(order)} groups by {quoted(name)}, --control takes "
                    f"{MOST_CELLS // len(order):,} rows at most. Audit a random sample."
                )
            if name in study.probable:
                shares = study.probable[name].chances[np.ix_(np.array(order), self.entries)]
                has_others = len(study.probable[name].chances) > len(order)
            else:
                shares = (
                    attribute.codes[rows.segment[self.entries]] == np.array(order)[:, None]
                ).astype(float)
                has_others = not shares.any(axis=0).all()
            lacking = sizes[order] - shares @ self.mass[:, PEOPLE]
            shares = np.vstack([shares, (1 - shares.sum(axis=0)).clip(0)]) if has_others else shares
            yield Members(
                name,
                [attribute.labels[code] for code in order],
                shares,
                lacking,
                name in study.probable,
                favoured[order],
            )

    def described(self) -> Iterator[Control]:
        for own in self.controls:
            codes, labels = own.words.codes[self.entries], len(own.words.labels)
            sizes, sums = (
                np.bincount(codes, each, labels + 1)[:labels]
                for each in (self.mass[:, PEOPLE], self.mass[:, PEOPLE] * self.response)
            )
            numbers = np.zeros(0) if own.numbers is None else own.numbers[self.entries[self.sample]]
            fixing = (sizes > 0) & ((sums == 0) | (sums == sizes)) & (not self.is_linear)
            named = np.flatnonzero(fixing & (sizes >= FEWEST_A_STEP))
            yield Control(
                name=own.words.name,
                numbers=min(len(np.unique(numbers[~np.isnan(numbers)])), _FEW_NUMBERS),
                labels=int(np.count_nonzero(sizes)),
                lacking=round(self.everyone[~is_known(own), PEOPLE].sum()),
                fixes=bool(fixing.any()),
                fixing=[own.words.labels[code] for code in named],
            )
