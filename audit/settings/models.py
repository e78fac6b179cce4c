"""From repeated --score, --decision and --cutoff to the model in use and its challengers."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from ..rows import Part
from ..words import SYMBOLS, folded
from . import values

MODEL_OPTIONS = ("score", "decision", "cutoff")
MOST_MODELS = 20
_OF_A_SCORE = re.compile(r"(?P<score>.*[^<>=\s])\s*=\s*(?P<rule>[<>≤≥]?=?[^=]+)")


class Model(Part):
    """A score with its cut-off, a column of decisions, or a score with the decisions made on it."""

    name: str = ""
    score: str | None = None
    decision: str | None = None
    cutoff: str | None = None


def with_challengers(given: Mapping[str, Any], taken: list[str]) -> dict[str, Any]:
    """The three options for the first model alone, and the others. No name may be in `taken`."""
    if not (any(_is_several(given.get(name)) for name in MODEL_OPTIONS) or _names_a_score(given)):
        return {}
    scores, decisions = (values.texts(given.get(option)) for option in ("score", "decision"))
    cutoffs, by_name = _cutoffs(given.get("cutoff"), scores)
    if cutoffs and decisions and not (by_name or scores[1:] or decisions[1:] or cutoffs[1:]):
        return {
            "score": next(iter(scores), None),
            "decision": decisions[0],
            "cutoff": cutoffs[0][1],
        }
    if cutoffs:
        models = [Model(score=score, cutoff=rule) for score, rule in cutoffs]
        models += [Model(decision=decision) for decision in decisions]
    else:
        models = [Model(score=s, decision=d) for s, d in zip_longest(scores, decisions)]
    if len(models) > MOST_MODELS:
        raise ValueError(f"There are {len(models)} models, and can be {MOST_MODELS} at most")
    first, *others = models or [Model()]
    named = [_named(model, models, taken) for model in others]
    return first.model_dump(exclude={"name"}) | {"challengers": named}


def _is_several(value: Any) -> bool:
    return isinstance(value, list | tuple | Mapping)


def _names_a_score(given: Mapping[str, Any]) -> bool:
    return bool(_OF_A_SCORE.fullmatch(str(given.get("cutoff"))))


def _cutoffs(stated: Any, scores: list[str]) -> tuple[list[tuple[str | None, str | None]], bool]:
    """Each score with each of its cut-offs, and whether they were given by name."""
    if isinstance(stated, Mapping):
        stated = [f"{name}={rule}" for name, own in stated.items() for rule in values.many(own)]
    typed = [str(rule).strip() for rule in values.many(stated)]
    named = [_OF_A_SCORE.fullmatch(rule) for rule in typed]
    pairs: list[tuple[str | None, str | None]]
    if any(named):
        own = [(folded(found["score"]), found["rule"]) for found in named if found]
        strays = {name for name, _ in own} - set(map(folded, scores))
        if strays or not all(named) or folded(scores[0]) not in dict(own):
            raise ValueError(
                "--cutoff: where one names its score, all must, each must be a --score, and the "
                "first score needs one"
            )
        rules: dict[str, list[str | None]] = {
            score: [rule for name, rule in own if name == folded(score)] for score in scores
        }
        pairs = [(score, rule) for score in scores for rule in rules[score] or [None]]
    elif not typed:
        return [], False
    elif len(scores) < 2:
        pairs = [(next(iter(scores), None), rule) for rule in typed]
    elif len(typed) in (1, len(scores)):
        pairs = list(zip(scores, typed * len(scores), strict=False))
    else:
        raise ValueError(
            f"--cutoff: got {len(typed)} for {len(scores)} scores. Give one for all, or one for "
            f"each, or name the score of each, as in {scores[0]}={typed[0]}"
        )
    for rule in filter(None, (rule for _, rule in pairs)):
        try:
            values.cutoff(rule)
        except ValueError as error:
            raise ValueError(f"--cutoff: {error}") from None
    return list(dict.fromkeys(pairs)), any(named)


def name_of_model(model: Model, among: list[Model]) -> str:
    if sum(other.score == model.score for other in among) > 1 and model.cutoff:
        rule = values.cutoff(model.cutoff, "at")
        return f"{model.score} {SYMBOLS.get(rule.operator, 'at')} {rule.threshold:.15g}"
    return model.score or model.decision or ""


def _named(model: Model, among: list[Model], taken: list[str]) -> Model:
    name = name_of_model(model, among)
    return model.model_copy(update={"name": f"model {name}" if folded(name) in taken else name})


def as_options(models: list[Model]) -> dict[str, list[str]]:
    """The values that give these models."""
    cutoffs = [f"{model.score}={model.cutoff}" for model in models if model.cutoff]
    scores = list(dict.fromkeys(model.score for model in models if model.score))
    decisions = [model.decision for model in models if model.decision]
    return {"score": scores, "decision": decisions, "cutoff": cutoffs}
