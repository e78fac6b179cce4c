"""The user's own words for the decision, the outcome and the columns."""

import re
from collections.abc import Sequence

from .metrics.definitions import in_prose
from .metrics.tasks import MEAN, Task, cut_name
from .rows import Many, Part
from .words import CROSS, SYMBOLS, folded, listed, quoted, upper_first

FLAGGED, HAD_IT = "flagged", "had the outcome"
PLAIN_YES = {"1", "1.0", "true", "yes", "y", "t"}  # what counts when no label is named
_PARTICIPLE = re.compile(
    r"(?:[a-z]+[a-df-z]ed|hired|freed|chosen|sent|held|paid|kept|given)\b[a-z ]*"
)
_DECISIONS = (
    "accepted", "admitted", "approved", "declined", "denied", "detained", "enrolled", "flagged",
    "funded", "granted", "hired", "interviewed", "invited", "promoted", "referred", "rejected",
    "released", "selected", "shortlisted",
)  # fmt: skip
# Whether "-ed" is something that a person did, or that was done to them, cannot be told by rule.
_DONE_BY = (
    "churned",
    "defaulted",
    "died",
    "graduated",
    "recovered",
    "reoffended",
    "repaid",
    "survived",
)
_DONE_TO = ("admitted", "convicted", "diagnosed", "hired", "promoted", "readmitted", "rearrested")
_IRREGULAR = {
    "had": "have", "did": "do", "got": "get", "made": "make", "took": "take", "went": "go",
    "became": "become", "won": "win", "came": "come", "fell": "fall",
}  # fmt: skip
_PEOPLE = {"women": ("f", "female", "woman", "women"), "men": ("m", "male", "man", "men")}


class Vocabulary(Part):
    decision: str = FLAGGED  # as in "37% were …"
    outcome: str = HAD_IT  # as in "people who …"
    labels: dict[str, str] = {}  # by column
    task: Task | None = None
    tiers: Many[str] = []
    amount: str | None = None  # what its column is called

    @property
    def no_outcome(self) -> str:
        """As in "people who …". Few verbs are changed, as English is too irregular for more."""
        verb, _, rest = self.outcome.partition(" ")
        if verb in ("were", "could"):
            return f"{verb} not {rest}"
        if verb in _IRREGULAR:
            return f"did not {_IRREGULAR[verb]} {rest}".strip()
        same_as_participle = verb.endswith(("ed", "aid")) or verb in ("left", "lost", "met", "quit")
        return f"{'had not' if same_as_participle else 'never'} {self.outcome}"

    @property
    def missed(self) -> str:
        """Of someone who had the outcome and did not get the decision."""
        return (
            "missed" if self.decision in (FLAGGED, "selected") else f"wrongly not {self.decision}"
        )

    def label(self, attribute: str | None) -> str:
        """Of a column, or an intersection of several."""
        parts = (self.labels.get(column, column) for column in (attribute or "").split(CROSS))
        return self.labels.get(attribute or "") or CROSS.join(parts)

    def by(self, attributes: Sequence[str | None], last: str = "and", most: int = 6) -> str:
        return listed(map(self.label, attributes), most, last)

    def column(self, name: str | None) -> str:
        return quoted(self.label(name))

    @property
    def decisions(self) -> dict[str, str]:
        """By metric: the decision and, with tiers, that at each lower cut."""
        lower = {cut_name(cut): placed_in(self.tiers, cut) for cut in range(2, len(self.tiers))}
        return {"positive_rate": self.decision} | lower

    def metric(self, name: str) -> str:
        """In mid-sentence, after "the"."""
        own = {metric: f"share {decision}" for metric, decision in self.decisions.items()}
        own |= {"prevalence": f"share who {self.outcome}", MEAN: f"mean {self.amount}"}
        return own.get(name) or in_prose(name)

    def heading(self, metric: str) -> str:
        """Over a column or a panel, in everyday words."""
        own = {
            **self.decisions,
            MEAN: self.metric(MEAN),
            "prevalence": self.outcome,
            "false_positive_rate": f"wrongly {self.decision}",
            "false_negative_rate": self.missed,
            "share": "share of the people",
            "regression_ratio": "impact ratio, by regression",
            "missing_score": "no score",
            "missing_decision": "no decision",
        }
        return upper_first(own.get(metric) or in_prose(metric))

    def worded(self, text: str) -> str:
        """One of our fixed sentences, such as a definition. It must hold no name from the data."""
        own = {
            FLAGGED: self.decision,
            f"did not have {HAD_IT.removeprefix('had ')}": self.no_outcome,
            HAD_IT: self.outcome,
            "share missed": f"share {self.missed}",
        }
        return re.sub("|".join(own), lambda found: own[found[0]], text)


def people_in(group: str, attribute: str) -> str | None:
    """Women or men, where that is plainly what a group holds."""
    of_sex = re.search("sex|gender", attribute, re.IGNORECASE) and CROSS not in attribute
    return next((n for n, names in _PEOPLE.items() if of_sex and folded(group) in names), None)


def placed_in(tiers: Sequence[str], cut: int) -> str:
    return f"placed in {quoted(tiers[cut - 1])}{' or above' * (cut > 1)}" if tiers else ""


def decision_name(column: str | None, values: Sequence[str], meaning: str | None) -> str:
    """From the values that count as the decision or, where those only say yes, from its column."""
    stated = [value for value in values if folded(value) not in PLAIN_YES]
    phrases = list(map(_phrase, stated))
    if 0 < len(phrases) < 3 and all(map(_PARTICIPLE.fullmatch, phrases)):
        return " or ".join(phrases)
    if not stated and _phrase(column or "") in _DECISIONS:
        return _phrase(column or "")
    if len(stated) == 1 and any(letter.isalpha() for letter in stated[0]):
        return f"marked {quoted(stated[0])}"
    return "selected" if meaning == "benefit" else FLAGGED


def outcome_name(column: str | None, values: Sequence[str]) -> str:
    stated = [value for value in values if folded(value) not in PLAIN_YES]
    if len(stated) == 1 and (bound := re.fullmatch(r"([<>]=?|[≤≥]) ?([\d.,-]+)", stated[0])):
        return f"had {quoted(column or '')} {SYMBOLS.get(bound[1], bound[1])} {bound[2]}"
    phrase = _phrase(stated[0] if stated else column or "")
    if len(stated) < 2 and phrase in (*_DONE_BY, *_DONE_TO):
        return phrase if phrase in _DONE_BY else f"were {phrase}"
    if len(stated) == 1 and any(letter.isalpha() for letter in stated[0]):
        return f"{HAD_IT} {quoted(stated[0])}"
    return HAD_IT


def _phrase(text: str) -> str:
    return re.sub(r"^(is|was|got) ", "", folded(text.replace("_", " ")))
