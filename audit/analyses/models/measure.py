"""Compare each challenger with the model in use, person by person."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import AuditError
from ...metrics import rates
from ...metrics.cells import FLAGGED, PEOPLE
from ...stats.paired import Difference
from ...study.candidates import Candidate
from ...study.disparity import Disparity, measure_of, most_uneven
from ...study.selection import named_reference
from ...study.steps import FEWEST_A_STEP
from ...study.study import Study
from ...tally import Attribute
from ...tally.rows import TalliedRows
from .pairs import Pairing
from .ranks import Classes, Decided, Ranked
from .rows import ModelRun, Paired, Point, Rows
from .standing import Standing

IN_BACKGROUND = True
_CURVE_POINTS, _BACKWARDS_AUC = 30, 0.45
_MOST_AUCS = 50  # groups of a column, the largest
_Areas = dict[tuple[str | None, str | None], Difference]


def measure(study: Study) -> Rows:
    if not study.candidates or study.brief:
        return Rows()
    assert study.tally.rows is not None
    contest = _Contest(
        study, study.tally.rows, most_uneven(study, study.lead) or study.problem.groups
    )
    first = contest.of_model_in_use()
    with ThreadPoolExecutor(2) as threads:
        found = [first, *threads.map(contest.of_challenger, study.candidates[1:])]
    return Rows(
        **{
            name: [row for each in found for row in getattr(each, name)]
            for name in Rows.model_fields
        }
    )


@dataclass(frozen=True)
class _Contest:
    study: Study
    rows: TalliedRows
    attribute: Attribute  # the one whose disparity is followed

    @property
    def _first(self) -> Candidate:
        return self.study.candidates[0]

    def _ranked(self, candidate: Candidate) -> Ranked | None:
        return None if candidate.score is None else Ranked(candidate.score, self.rows.mass)

    @cached_property
    def _first_ranked(self) -> Ranked | None:
        return self._ranked(self._first)

    @cached_property
    def _classes(self) -> dict[tuple[str | None, str | None], Classes]:
        people, mass = self.rows.people, self.rows.mass
        if people.outcome is None:
            return {}
        found = {(None, None): Classes.of(np.ones(len(people.outcome), bool), people.outcome, mass)}
        by_group: dict[Any, Classes] = {}
        for column in people.attributes:
            sizes = rates.total(self.study.counts[self.study.lead, column.name], mass=PEOPLE)
            for code in sorted(
                np.argsort(-sizes[: len(column.labels)], kind="stable")[:_MOST_AUCS]
            ):
                own = Classes.of(column.codes == code, people.outcome, mass)
                by_group[column.name, column.labels[code]] = own
        return found | by_group

    def _placements(self, candidate: Candidate) -> dict[Any, list[Floats] | None]:
        score = candidate.score
        return {
            key: None if score is None else own.placements(score)
            for key, own in self._classes.items()
        }

    @cached_property
    def _first_placements(self) -> dict[Any, list[Floats] | None]:
        return self._placements(self._first)

    def _auc(self, placements: dict[Any, list[Floats] | None]) -> float:
        own = placements.get((None, None))
        return np.nan if own is None else self._classes[None, None].mean(own)

    def of_model_in_use(self) -> Rows:
        run = self._run(self._first, self._first_ranked, self._auc(self._first_placements))
        return Rows(models=[run])

    def of_challenger(self, candidate: Candidate) -> Rows:
        study, name, ranked = self.study, candidate.model.name, self._ranked(candidate)
        placements = self._placements(candidate)
        areas: _Areas = {
            key: own.difference(self._first_placements[key], placements[key])
            for key, own in self._classes.items()
        }
        area = areas.get((None, None), Difference(np.nan, np.nan, np.nan))
        _refuse_backwards(candidate, self._auc(placements), study)
        own = Pairing.of(study, name, _as_decided(self._first), _as_decided(candidate))
        equal, by = self._at_equal_share(candidate, ranked, own)
        standing = Standing(own, equal, self.attribute.name, area)
        bounds = *own.performance.interval(study.alpha), *standing.apart.of_worst(study.alpha)
        figures = dict(
            zip(
                ("performance_low", "performance_high", "gain_low", "gain_high"),
                bounds,
                strict=True,
            )
        )
        figures |= {
            "least_gain": standing.least_gain,
            "equal_share_gain": standing.apart_at_equal_share.gain,
        }
        verdicts = ("verdict", "performance_sign", "auc_sign", "disparity_sign", "worse_by")
        update: dict[str, Any] = {key: _stored(value) for key, value in figures.items()}
        update |= {key: getattr(standing, key) for key in verdicts} | {"equal_share_by": by}
        return Rows(
            models=[self._run(candidate, ranked, self._auc(placements)).model_copy(update=update)],
            paired=[*own.rows(every_metric=True), *_auc_rows(own, areas)],
            equal_share=list(equal.rows(every_metric=False)) if equal else [],
            no_worse=list(standing.checks()) if name == study.settings.gate else [],
        )

    def _at_equal_share(
        self, candidate: Candidate, ranked: Ranked | None, own: Pairing
    ) -> tuple[Pairing | None, str | None]:
        """The challenger's cut-off moves, or else that of the model in use. With no scores at all,
        the model in use makes up the difference by lot."""
        if candidate.score is not None and candidate.model.score == self._first.model.score:
            return None, None
        weights = own.joint[None][0, ..., 1].sum(axis=0)
        before, after = weights[1].sum() / weights.sum(), weights[:, 1].sum() / weights.sum()
        one, other = _as_decided(self._first), _as_decided(candidate)
        if ranked:
            other = ranked.at_share(before)
        elif self._first_ranked:
            one = self._first_ranked.at_share(after)
        elif after > before:
            one = Decided(one.level // 2 + 1, (after - before) / (1 - before))
        elif after < before:
            one = Decided(one.level // 2, after / before)
        by = "cut-off" if ranked or self._first_ranked else "lot"
        return Pairing.of(self.study, own.model, one, other), by

    def _run(self, candidate: Candidate, ranked: Ranked | None, auc: float) -> ModelRun:
        study = self.study
        key = study.lead if candidate is self._first else candidate.model.name
        counts = study.tally.count(study.flagged[key], self.attribute)
        (point,) = self._points(counts[:, None])
        return ModelRun(
            model=candidate.model.name,
            rule=candidate.rule,
            attribute=self.attribute.name,
            measure=measure_of(study),
            auc=_stored(auc),
            curve=self._points(self._swept(ranked)) if ranked else [],
            **vars(point),
        )

    @cached_property
    def _kind(self) -> Any:
        kinds = self.attribute.codes * 3 + self.study.tally.outcome
        return kinds.astype(np.min_scalar_type(kinds.max())).take(self.rows.segment)

    def _swept(self, ranked: Ranked) -> Floats:
        """The counts of each group at each of some cut-offs, which have enough people between."""
        groups, everyone = len(self.attribute.labels) + 1, self.study.tally.mass[:, PEOPLE].sum()
        steps = int(min(_CURVE_POINTS, everyone // (2 * FEWEST_A_STEP)))
        bands = ranked.bands(np.linspace(0, 1, steps + 1)[1:-1], self._kind, groups * 3)
        under = bands.cumsum(axis=0).reshape(len(bands), groups, 3, 3)
        sizes = bands[..., PEOPLE].sum(axis=1)
        kept = (sizes[:-1] >= FEWEST_A_STEP) & (sizes[1:] >= FEWEST_A_STEP)
        counts = np.stack([under, under[-1] - under], axis=3)[:-1][kept]
        return np.asarray(counts.reshape(-1, groups, 6, 3).swapaxes(0, 1))

    def _points(self, counts: Floats) -> list[Point]:
        if not counts.shape[1]:
            return []
        study, overall = self.study, counts.sum(axis=0)
        disparity = Disparity(study, counts[:-1], named_reference(study.settings, self.attribute))
        shares = rates.total(overall, FLAGGED) / rates.total(overall)
        figures = zip(shares, study.problem.performance(overall), disparity.value, strict=True)
        return [
            Point(
                share=_stored(share) or 0,
                performance=_stored(performance),
                disparity=_stored(value),
            )
            for share, performance, value in figures
        ]


def _stored(value: Any) -> float | None:
    return rates.stable(round(float(value), 12))


def _as_decided(candidate: Candidate) -> Decided:
    return Decided(candidate.flags.view(np.uint8) * np.uint8(2))


def _auc_rows(pairing: Pairing, areas: _Areas) -> list[Paired]:
    return [
        row
        for (attribute, group), area in areas.items()
        if np.isfinite(area.value)
        for row in pairing.rows_of(attribute, "auc", Difference(*np.array(area)[:, None]), [group])
    ]


def _refuse_backwards(candidate: Candidate, auc: float, study: Study) -> None:
    """As for the first score: only where it runs against the outcome by more than noise could."""
    known = study.counts[study.lead, None][0]
    rarer = min(rates.effective_size(known, cells) for cells in ((0, 1), (2, 3)))
    if auc < min(_BACKWARDS_AUC, 0.5 - rarer**-0.5):
        raise AuditError(
            f'Column "{candidate.model.score}" runs against column "{study.settings.outcome}": its '
            f"AUC is {auc:.2f}, where chance gives 0.50. Give it a --cutoff of its own that points "
            'the other way, such as "<620" or ">0.5".'
        )
