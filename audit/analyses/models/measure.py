"""Compare each challenger with the model in use, person by person."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Codes, Floats
from ...errors import AuditError
from ...metrics import rates
from ...metrics.cells import FLAGGED, FN, FP, PEOPLE, TN, TP, WEIGHT
from ...stats.paired import Difference
from ...study.candidates import Candidate
from ...study.disparity import Disparity, measure_of, most_uneven, most_uneven_cut
from ...study.probable import Probable
from ...study.selection import named_reference
from ...study.steps import FEWEST_A_STEP
from ...study.study import Study
from ...tally import Attribute
from ...tally.rows import TalliedRows, masses_by
from .apart import Apart
from .areas import Area
from .no_worse import Margin
from .pairs import Pairing
from .ranks import Decided, Ranked
from .rows import ModelRun, Paired, Point, Rows
from .standing import Standing

IN_BACKGROUND = True
_CURVE_POINTS, _BACKWARDS_AUC = 30, 0.45
_MOST_AUCS = 50  # groups of a column, the largest
_Key = tuple[str | None, str | None]
_Areas = dict[_Key, Difference]


def measure(study: Study) -> Rows:
    if not study.candidates or study.brief:
        return Rows()
    assert study.tally.rows is not None
    rows, (in_use, *challengers) = study.tally.rows, study.candidates
    if (cut := most_uneven_cut(study)) > 1:
        in_use, *challengers = (
            replace(each, flags=rows.people.given[_column(each)] < cut) for each in study.candidates
        )
    attribute = most_uneven(study, study.lead, cut) or study.problem.groups
    contest = _Contest(study, rows, in_use, attribute, cut)

    def compared(challenger: Candidate) -> Rows:
        both = challenger.scored
        own = replace(contest, rows=rows.among(both), first=in_use.among(both))
        return (contest if both is None else own).of_challenger(challenger.among(both))

    first = contest.of_model_in_use()
    with ThreadPoolExecutor(2) as threads:
        found = [first, *threads.map(compared, challengers)]
    return Rows(
        **{
            name: [row for each in found for row in getattr(each, name)]
            for name in Rows.model_fields
        }
    )


@dataclass(frozen=True)
class _Contest:
    study: Study
    rows: TalliedRows  # of the people whom both models scored
    first: Candidate
    attribute: Attribute  # the one whose disparity is followed
    cut: int

    def _ranked(self, candidate: Candidate) -> Ranked | None:
        return None if candidate.score is None else Ranked(candidate.score, self.rows.mass)

    @cached_property
    def _first_ranked(self) -> Ranked | None:
        return self._ranked(self.first)

    def _areas(self, ranked: Ranked | None) -> Iterator[tuple[_Key, Area]]:
        """For everyone, and for the largest groups of each column."""
        people = self.rows.people
        if ranked is None or people.outcome is None:
            return
        outcome = people.outcome.take(ranked.order)
        if area := Area.of(ranked, outcome, None):
            yield (None, None), area
        for column in (each for each in people.attributes if each.labels):
            codes = column.codes.take(ranked.order)
            sizes = rates.total(self.study.counts[self.study.lead, column.name], mass=PEOPLE)
            for code in sorted(
                np.argsort(-sizes[: len(column.labels)], kind="stable")[:_MOST_AUCS].tolist()
            ):
                if area := Area.of(ranked, outcome, np.flatnonzero(codes == code)):
                    yield (column.name, column.labels[code]), area

    @cached_property
    def _first_areas(self) -> tuple[dict[_Key, float], dict[str | None, Floats]]:
        """Its AUCs, and by column each entry's placement within its group."""
        values: dict[_Key, float] = {}
        placed: dict[str | None, Floats] = defaultdict(lambda: np.zeros(len(self.rows.segment)))
        for key, area in self._areas(self._first_ranked):
            values[key] = area.value
            area.write_into(placed[key[0]])
        return values, placed

    def of_model_in_use(self) -> Rows:
        auc = self._first_areas[0].get((None, None), np.nan)
        return Rows(models=[self._run(self.first, self._first_ranked, auc)])

    def of_challenger(self, candidate: Candidate) -> Rows:
        study, name, ranked = self.study, candidate.model.name, self._ranked(candidate)
        (before, placed), auc = self._first_areas, np.nan
        areas: _Areas = {}
        for key, each in self._areas(ranked):
            if not key[0]:
                auc = each.value
            if key in before:
                areas[key] = each.against(before[key], placed[key[0]])
        area = areas.get((None, None), Difference(np.nan, np.nan, np.nan))
        _refuse_backwards(candidate, auc, study)
        own = self._pairing(candidate)
        equal, by = self._at_equal_share(candidate, ranked, own)
        standing = Standing(own, equal, self.attribute.name, area)
        change: Any = own.performance.interval(study.alpha)
        if not own.knows_cost:
            change = np.nan, np.nan
        elif own.is_of_amounts:
            change = np.negative(change)[::-1]
        gain_low, gain_high = standing.apart.of_worst(study.alpha)
        figures = {
            "performance_low": change[0],
            "performance_high": change[1],
            "gain_low": gain_low,
            "gain_high": gain_high,
            "least_gain": standing.least_gain,
            "equal_share_gain": standing.apart_at_equal_share.gain,
        }
        verdicts = (
            "verdict",
            "performance_sign",
            "auc_sign",
            "disparity_sign",
            "worse_by",
            "losses",
        )
        update: dict[str, Any] = {key: _stored(value) for key, value in figures.items()}
        update |= {key: getattr(standing, key) for key in verdicts} | {"equal_share_by": by}
        update |= {"before": self._point(self.first), "auc_before": _stored(area.before)}
        return Rows(
            models=[self._run(candidate, ranked, auc).model_copy(update=update)],
            paired=[*own.rows(every_metric=True), *_auc_rows(own, areas)],
            equal_share=list(equal.rows(every_metric=False)) if equal else [],
            no_worse=[*Margin(own).checks(area), *standing.losses]
            if name == study.settings.gate
            else [],
        )

    def _pairing(self, candidate: Candidate) -> Pairing:
        study, rows, name = self.study, self.rows, candidate.model.name
        if study.main_metric.average:
            figures = (self._figures(each) for each in (self.first, candidate))
            own = Pairing.of_amounts(study, rows, name, *figures)
        else:
            own = Pairing.of(study, rows, name, _as_decided(self.first), _as_decided(candidate))
        if not rows.people.given:
            return own
        both = [rows.people.given[_column(each)] for each in (self.first, candidate)]
        others = {
            cut: Pairing.of(
                study, rows, name, *(Decided((tier < cut) * np.uint8(2)) for tier in both)
            )
            for cut in range(1, len(study.settings.tiers))
            if cut != self.cut
        }
        own = replace(own, other_cuts=others, differs_otherwise=not np.array_equal(*both))
        if study.settings.kind_of_task == "regression":
            errors = (each - rows.people.actual for each in both)
            return replace(own, signed=Pairing.of_amounts(study, rows, name, *errors))
        return replace(own, by_class=self._by_class(candidate))

    def _by_class(self, candidate: Candidate) -> dict[str, Pairing]:
        labels, actual = self.rows.people.data.classes, self.rows.people.actual
        if not labels:
            return {}
        kind = 4 * actual.astype(np.int16) + 2 * self.first.flags + candidate.flags
        sums = self.rows.sums(kind, 4 * len(labels) + 4).reshape(-1, len(labels) + 1, 2, 2, 3)
        return {
            label: Pairing(self.study, candidate.model.name, sums[:, code], {})
            for code, label in enumerate(labels)
        }

    def _figures(self, candidate: Candidate) -> Floats:
        return self.study.figure_of_each(_column(candidate), self.rows)

    def _at_equal_share(
        self, candidate: Candidate, ranked: Ranked | None, own: Pairing
    ) -> tuple[Pairing | None, str | None]:
        """The challenger's cut-off moves, or else that of the model in use. With no scores at all,
        the model in use makes up the difference by lot."""
        same_scores = (
            candidate.score is not None and candidate.model.score == self.first.model.score
        )
        if same_scores or self.study.settings.task:
            return None, None
        weights = own.joint[None][0, ..., WEIGHT].sum(axis=0)
        before, after = weights[1].sum() / weights.sum(), weights[:, 1].sum() / weights.sum()
        one, other = _as_decided(self.first), _as_decided(candidate)
        if ranked:
            other = ranked.at_share(before)
        elif self._first_ranked:
            one = self._first_ranked.at_share(after)
        elif after > before:
            one = Decided(one.level // 2 + 1, (after - before) / (1 - before))
        elif after < before:
            one = Decided(one.level // 2, after / before)
        by = "cut-off" if ranked or self._first_ranked else "lot"
        return Pairing.of(self.study, self.rows, own.model, one, other), by

    def _run(self, candidate: Candidate, ranked: Ranked | None, auc: float) -> ModelRun:
        study = self.study
        point = self._point(candidate)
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
    def _probable(self) -> Probable | None:
        return Probable.each_of(self.rows, self.study.settings).get(self.attribute.name)

    @cached_property
    def _outcome(self) -> Any:
        return self.study.tally.outcome.astype(np.int8).take(self.rows.segment)

    def _weighted(self, kind: Codes, kinds: int) -> Floats:
        """By probable group, with what is left of everyone last."""
        assert self._probable is not None
        known = self._probable.masses(kind, kinds)[: len(self.attribute.labels)]
        return np.vstack(
            [known, (masses_by(kind, kinds, self.rows.mass) - known.sum(axis=0))[None]]
        )

    def _point(self, candidate: Candidate) -> Point:
        if self.study.main_metric.average:
            figures = self._figures(candidate)
            alone = Pairing.of_amounts(self.study, self.rows, "", figures, figures)
            spread = Apart.of(alone, self.attribute.name).disparities[0]
            error = -alone.performance.after if alone.knows_cost else np.nan
            return Point(share=None, performance=_stored(error), disparity=_stored(spread))
        if self._probable:
            counts = self._weighted(2 * self._outcome + candidate.flags, 6)
        else:
            decided = self.rows.sums(candidate.flags.view(np.uint8), 2)
            counts = self.study.tally.count(decided[:, 1], self.attribute, decided.sum(axis=1))
        return self._points(counts[:, None])[0]

    @cached_property
    def _kind(self) -> Any:
        kinds = self.attribute.codes * 3 + self.study.tally.outcome
        return kinds.astype(np.min_scalar_type(kinds.max())).take(self.rows.segment)

    def _swept(self, ranked: Ranked) -> Floats:
        """The counts of each group at each of some cut-offs, which have enough people between."""
        groups, mass = len(self.attribute.labels) + 1, self.rows.mass
        everyone = len(ranked.score) if mass is None else mass[:, PEOPLE].sum()
        steps = int(min(_CURVE_POINTS, everyone // (2 * FEWEST_A_STEP)))
        shares = np.linspace(0, 1, steps + 1)[1:-1]
        if self._probable:
            band = ranked.band_of_each(shares)
            bands = self._weighted(3 * band + self._outcome, 3 * band.max() + 3)
            bands = bands.reshape(groups, -1, 3, 3).swapaxes(0, 1).reshape(-1, groups * 3, 3)
        else:
            bands = ranked.bands(shares, self._kind, groups * 3)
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
                share=None if study.settings.task else _stored(share) or 0,
                performance=_stored(performance),
                disparity=_stored(value),
            )
            for share, performance, value in figures
        ]


def _stored(value: Any) -> float | None:
    return rates.stable(round(float(value), 12))


def _column(candidate: Candidate) -> str:
    return candidate.model.decision or candidate.model.score or ""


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
    rarer = min(rates.effective_size(known, cells) for cells in ((TN, FP), (FN, TP)))
    if auc < min(_BACKWARDS_AUC, 0.5 - rarer**-0.5):
        raise AuditError(
            f'Column "{candidate.model.score}" runs against column "{study.settings.outcome}": its '
            f"AUC is {auc:.2f}, where chance gives 0.50. Give it a --cutoff of its own that points "
            'the other way, such as "<620" or ">0.5".'
        )
