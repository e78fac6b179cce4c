"""Populations with one planted harm, and a decoy beside it.

A harm has a Cohen's h of 0.35 to 0.8, and the population is sized so that it is 7 to 14 standard
errors wide. So it can be found, and what is measured is whether it is put first.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

RACES = {"r1": 0.5, "r2": 0.27, "r3": 0.12, "r4": 0.07, "r5": 0.03, "r6": 0.01}
DECOYS = ("smaller but more significant", "tiny lucky groups", "another attribute")


def moved(rate, h):
    return np.sin(np.clip(np.arcsin(np.sqrt(rate)) + h / 2, 0, np.pi / 2)) ** 2


@dataclass
class Case:
    """A population under a rule that treats all groups alike, until something is planted."""

    rng: np.random.Generator
    h: float
    frame: pd.DataFrame
    options: dict = field(default_factory=dict)
    harmed: tuple = ()  # the attribute and the group, then any stratum
    finish: Callable | None = None  # turns the decisions into another task's columns

    @classmethod
    def drawn(cls, rng, share, *, meaning="benefit", rate=None, races=RACES):
        """`share` of the people will bear the harm."""
        h = rng.uniform(0.35, 0.8)
        size = max(int((rng.uniform(7, 14) / h) ** 2 * (1 / share + 1 / 0.25)), 600)
        rate = rate or rng.uniform(0.3, 0.7)
        frame = pd.DataFrame(
            {
                "region": rng.choice(["north", "south"], size),
                "race": rng.choice(list(races), size, p=list(races.values())),
                "sex": rng.choice(["F", "M"], size),
                "job": rng.choice(list("vwxyz"), size),
                "chance": rate,  # of being flagged
            }
        )
        options = {"group": ["race", "sex"], "decision": "flagged", "flag_means": meaning}
        return cls(rng, h, frame, options)

    @property
    def unfavourable(self):
        return 1 if self.options["flag_means"] == "harm" else -1

    def whom(self, **groups):
        return (self.frame[list(groups)] == pd.Series(groups)).all(axis=1)

    def shift(self, among, h):
        self.frame.loc[among, "chance"] = moved(self.frame.chance[among], h)

    def against(self, among, part=1.0):
        self.shift(among, self.unfavourable * self.h * part)

    def draw(self, chance):
        return self.rng.random(len(self.frame)) < chance

    def with_outcomes(self):
        self.frame["outcome"] = self.draw(self.rng.uniform(0.35, 0.6))
        errors = self.rng.uniform(0.1, 0.3, 2)
        self.frame["chance"] = np.where(self.frame.outcome, 1 - errors[0], errors[1])
        self.options["outcome"] = "outcome"
        return self

    def with_scores(self):
        """They are calibrated, and the decisions follow them only loosely."""
        centre = self.rng.uniform(-0.7, 0.3)
        self.frame["score"] = expit(self.rng.normal(centre, 1.5, len(self.frame)))
        self.frame["outcome"] = self.draw(self.frame.score)
        self.options |= {"score": "score", "outcome": "outcome"}
        return self

    def add_decoy(self, decoy):
        spared = self.harmed[1]
        if decoy == "smaller but more significant":
            large = "r1" if spared == "r2" or "r2" not in set(self.frame.race) else "r2"
            self.against(self.whom(race=large), 0.3)
        elif decoy == "another attribute":
            self.options["group"] = list(dict.fromkeys(["region", *self.options["group"]]))
            self.against(self.whom(region="south"), 0.4)
        self.frame["flagged"] = self.draw(self.frame.chance).astype(float)
        if decoy == "tiny lucky groups":
            self.frame = pd.concat([self.frame, *map(self._lucky, range(3))], ignore_index=True)

    def _lucky(self, number):
        """Like the largest group, but the best treated of thirty such samples."""
        ordinary = self.frame[self.frame.race == self.frame.race.mode()[0]]
        size = min(self.rng.integers(4, 41), len(self.frame) // 60)
        samples = [ordinary.sample(size, random_state=self.rng, replace=True) for _ in range(30)]
        best = min(samples, key=lambda sample: self.unfavourable * sample.flagged.mean())
        return best.assign(race=f"tiny{number}")


def _selection(race, **terms):
    def plant(rng):
        case = Case.drawn(rng, RACES[race], **terms)
        case.against(case.whom(race=race))
        case.harmed = "race", race
        return case

    return plant


def _errors(meaning, *outcomes):
    """More errors for a group, among its people with these outcomes."""

    def plant(rng):
        case = Case.drawn(rng, RACES["r3"] * 0.35, meaning=meaning).with_outcomes()
        for outcome in outcomes:
            case.shift(case.whom(race="r3", outcome=outcome), case.h * (-1 if outcome else 1))
        case.harmed = "race", "r3"
        return case

    return plant


def last_column(rng):
    case = Case.drawn(rng, 0.25)
    case.against(case.whom(sex="F"))
    case.harmed = "sex", "F"
    return case


def two_that_pile_up(rng):
    case = last_column(rng)
    case.frame.loc[case.whom(race="r3"), "chance"] *= 0.85
    return case


def one_of_many_groups(rng):
    case = Case.drawn(rng, 0.01, races={f"r{number}": 1 / 40 for number in range(1, 41)})
    case.against(case.whom(race="r7"))
    case.harmed = "race", "r7"
    return case


def intersection(rng):
    case = Case.drawn(rng, RACES["r3"] / 4)
    case.against(case.whom(race="r3", sex="F"))
    case.harmed = "race × sex", "r3 × F"
    case.options["vary_by"] = ["race", "sex"]  # so that the pair is there beside a third column
    return case


def one_job(rng):
    case = Case.drawn(rng, 0.04)
    case.against(case.whom(sex="F", job="x"))
    case.options["within"], case.harmed = "job", ("sex", "F", "x")
    return case


def hidden_by_the_totals(rng):
    """Women apply more often to the easier job, and do worse in both."""
    case = Case.drawn(rng, 0.08)
    easy = case.draw(np.where(case.whom(sex="F"), 0.5 + case.h / 2, 0.5 - case.h / 2))
    case.frame = case.frame.assign(job=np.where(easy, "x", "y"), chance=np.where(easy, 0.8, 0.35))
    case.against(case.whom(sex="F"))
    case.options["within"], case.harmed = "job", ("sex", "F")
    return case


def under_weights(rng):
    case = Case.drawn(rng, RACES["r3"] / 2)
    case.against(case.whom(race="r3"))
    case.frame["weight"] = rng.lognormal(0, 0.8, len(case.frame))
    case.options["weight"], case.harmed = "weight", ("race", "r3")
    return case


def missing_scores(rng):
    case = Case.drawn(rng, RACES["r3"]).with_scores()
    case.frame.loc[case.draw(moved(0.03, case.h * case.whom(race="r3"))), "score"] = np.nan
    case.harmed = "race", "r3"
    return case


def missing_decisions(rng):
    case = Case.drawn(rng, 0.25)
    case.frame["undecided"] = case.draw(moved(0.03, case.h * case.whom(sex="F")))
    case.harmed = "sex", "F"
    return case


def scores_too_low(rng):
    case = Case.drawn(rng, RACES["r3"]).with_scores()
    among = case.whom(race="r3")
    case.frame.loc[among, "score"] = expit(logit(case.frame.score[among]) - 3.2 * case.h)
    case.harmed = "race", "r3"
    return case


def scores_that_rank_poorly(rng):
    case = Case.drawn(rng, RACES["r3"] * 0.5).with_scores()
    among = case.whom(race="r3") & case.draw(min(1.6 * case.h, 1))
    case.frame.loc[among, "score"] = rng.permutation(case.frame.score[among])
    case.harmed = "race", "r3"
    return case


def with_no_rule_in_use(rng):
    case = scores_too_low(rng)
    case.options["decision"] = None
    return case


def in_the_primary_metric(rng):
    """It leads although another group's gap in selection is the wider one."""
    case = _errors("benefit", True)(rng)
    case.against(case.whom(race="r4", outcome=False), 2)
    case.options["primary"] = "false_negative_rate"
    return case


def _of_a_task(finish, meaning, **options):
    def plant(rng):
        case = Case.drawn(rng, RACES["r3"] / 2, meaning=meaning)
        case.against(case.whom(race="r3"))
        case.harmed = "race", "r3"

        def finished():
            case.frame = case.frame.assign(**finish(case))
            case.options |= {"decision": None} | options

        case.finish = finished
        return case

    return plant


def _in_the_best_tier(case):
    return {"band": np.where(case.frame.flagged, "A", np.where(case.draw(0.9), "B", "C"))}


def _in_a_lower_tier(case):
    return {"band": np.where(case.draw(0.1), "A", np.where(case.frame.flagged, "B", "C"))}


def _classes(count, wrong_by):
    def finish(case):
        size = len(case.frame)
        true = case.rng.integers(0, count, size)
        wrong = (true + case.rng.integers(1, wrong_by + 1, size)) % count
        return {"true": true, "given": np.where(case.frame.flagged, true, wrong)}

    return _of_a_task(
        finish, "benefit", task="multiclass", decision="given", outcome="true", flag_means=None
    )


def _latent(case):
    """A normal number that is above zero for those who are flagged."""
    chance, part = case.frame.chance, case.rng.random(len(case.frame))
    return ndtri(chance) - ndtri(
        np.where(case.frame.flagged, chance * part, chance + (1 - chance) * part)
    )


def _skewed_amounts(case):
    return {"amount": 5 * np.exp(_latent(case) / 2)}


def _larger_errors(case):
    predicted = case.rng.normal(100, 20, len(case.frame))
    errors = _skewed_amounts(case)["amount"] * np.where(case.draw(0.5), 1, -1)
    return {"amount": predicted, "true": predicted + errors}


def _too_low(case):
    predicted = case.rng.normal(100, 20, len(case.frame))
    return {"amount": predicted, "true": predicted - 10 * _latent(case)}


_TIERS = {"decision": "band", "tiers": "A,B,C"}
_AMOUNTS = {"task": "regression", "score": "amount"}
HARMS = {
    "Fewer benefits, large group": _selection("r2"),
    "Fewer benefits, group of 3%": _selection("r5"),
    "Fewer benefits, group of 1%": _selection("r6"),
    "Fewer benefits, where nearly all get one": _selection("r3", rate=0.97),
    "More harm": _selection("r4", meaning="harm"),
    "More of a rare harm": _selection("r3", meaning="harm", rate=0.01),
    "In the last column": last_column,
    "Two harms that pile up": two_that_pile_up,
    "One of 40 groups": one_of_many_groups,
    "One intersection": intersection,
    "One job of five": one_job,
    "Hidden by the totals": hidden_by_the_totals,
    "Under weights": under_weights,
    "More misses": _errors("benefit", True),
    "More misses, a flag's meaning unstated": _errors(None, True),
    "More false alarms": _errors("harm", False),
    "More of both errors": _errors("benefit", True, False),
    "In the primary metric": in_the_primary_metric,
    "Scores too low": scores_too_low,
    "Scores that rank poorly": scores_that_rank_poorly,
    "With no rule in use": with_no_rule_in_use,
    "Missing scores": missing_scores,
    "Missing decisions": missing_decisions,
    "Fewer in the best tier": _of_a_task(_in_the_best_tier, "benefit", **_TIERS),
    "More in the worst tier alone": _of_a_task(_in_a_lower_tier, "benefit", **_TIERS),
    "One of four classes taken for the next": _classes(4, 1),
    "More mistakes among 100 classes": _classes(100, 99),
    "Higher prices": _of_a_task(_skewed_amounts, "harm", **_AMOUNTS),
    "Lower salaries": _of_a_task(_skewed_amounts, "benefit", **_AMOUNTS),
    "Larger errors in an amount": _of_a_task(_larger_errors, "harm", **_AMOUNTS, outcome="true"),
    "An amount predicted too low": _of_a_task(_too_low, "benefit", **_AMOUNTS, outcome="true"),
}


def planted(harm, seed):
    """The decoys take turns."""
    case = HARMS[harm](np.random.default_rng(seed))
    case.add_decoy(DECOYS[seed % len(DECOYS)])
    if "undecided" in case.frame:
        case.frame["flagged"] = case.frame.flagged.mask(case.frame.undecided)
    if case.finish:
        case.finish()
    return case
