"""Take the values of `metric` and `strategy`: names, functions, or a dict of named functions."""

import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from ..metrics.definitions import METRICS, OF_SCORES, SCORE_METRICS
from ..metrics.further import FURTHER
from . import values
from .metric_names import metric_named, names_of_limits
from .own import NAME, OwnFunction, OwnMetric, OwnStrategy, name_of

_Own = TypeVar("_Own", bound=OwnFunction)
_OTHER_FIGURES = (
    *SCORE_METRICS, "share", "mean_score", "missing", "missing_score", "missing_decision",
    "strata", "unknown",
)  # fmt: skip
_ARGUMENTS = ("score", "outcome", "group", "sample_weight")


def metrics(value: Any) -> list[str | OwnMetric]:
    def known(name: str) -> str:
        if re.search("auc|brier|log_loss|calibration", name.lower()):
            raise ValueError(f"{name} is a figure of scores. {OF_SCORES}")
        try:
            return metric_named(name, [*METRICS, *FURTHER])
        except ValueError as error:
            raise ValueError(
                f"{error}. Any other metric is passed in Python, as a function"
            ) from None

    return _chosen(value, known, _metric)


def strategies(value: Any, built_in: Collection[str]) -> list[str | OwnStrategy]:
    def own(name: str, function: Callable[..., Any]) -> OwnStrategy:
        if strategy_named(name, built_in) in built_in:
            raise ValueError(_taken(name))
        return _strategy(name, function)

    return _chosen(value, partial(strategy_named, built_in=built_in), own)


def strategy_named(typed: Any, built_in: Collection[str]) -> str:
    """Any other name stays as it is: it may be of the user's own, or of an earlier audit's."""
    name = _name_of(typed) if callable(typed) else str(typed)
    try:
        return values.one_of(name, built_in)
    except ValueError:
        return name


def _chosen(
    value: Any, known: Callable[[str], str], own: Callable[[str, Callable[..., Any]], str | _Own]
) -> list[Any]:
    chosen: dict[str, Any] = {}
    for name, item in _named(value):
        if isinstance(item, str) and name is None:
            choice: Any = known(item)
        elif isinstance(item, OwnFunction):
            choice = item
        elif not callable(item):
            raise ValueError(
                f"expected a name, a function or a dict of functions, but got {item!r:.60}"
            )
        elif not re.match(NAME, name := _name_of(item) if name is None else name):
            raise ValueError(
                f'"{name}" cannot serve as a name. Give the function in a dict, as in '
                '{"my_name": function}, with up to 50 letters, digits, spaces or underscores'
            )
        else:
            choice = own(name, item)
        if chosen.setdefault(name_of(choice), choice) is not choice and not (
            isinstance(choice, str) and chosen[choice] == choice
        ):
            raise ValueError(f'two are named "{name_of(choice)}". Tell them apart in a dict')
    return list(chosen.values())


def _named(value: Any) -> Iterator[tuple[str | None, Any]]:
    for item in [value] if isinstance(value, Mapping | OwnFunction) else values.many(value):
        if isinstance(item, Mapping):
            yield from ((str(name), function) for name, function in item.items())
        else:
            yield None, item


def _name_of(function: Callable[..., Any]) -> str:
    inner = function.func if isinstance(function, partial) else function
    return str(getattr(function, "__name__", None) or getattr(inner, "__name__", "<unnamed>"))


def _taken(name: str) -> str:
    return f'the name "{name}" is taken. Give the function another, as in {{"my_name": function}}'


def _description(function: Callable[..., Any], otherwise: str) -> str:
    """The first paragraph of its own docstring."""
    text = inspect.getdoc(function) if inspect.isroutine(function) else None
    return " ".join((text or otherwise).split("\n\n")[0].split())[:300]


def _metric(name: str, function: Callable[..., Any]) -> str | OwnMetric:
    import numpy as np

    from ..metrics import probing, rates
    from ..metrics.functions import OnCells

    if name in FURTHER and function is getattr(sys.modules.get("sklearn.metrics"), name, None):
        return name
    probing.require_labels(name, function)
    probing.require_cells_to_suffice(name, function)
    run = OnCells(function)
    usual = run(probing.USUAL_GROUPS)
    if namesake := (METRICS | FURTHER).get(name):
        counts = np.pad(probing.USUAL_GROUPS, ((0, 0), (0, 2)))[..., None].repeat(3, axis=-1)
        if np.allclose(usual, rates.rate(namesake, counts)):
            return name
    if name in (*names_of_limits([*METRICS, *FURTHER]), *_OTHER_FIGURES):
        raise ValueError(_taken(name))
    return OwnMetric(
        name=name,
        meaning=_description(
            function, "A function of outcomes and decisions, given by the auditor."
        ),
        better=probing.better_side(run),
        bounds=probing.bounds_of(run),
        of_everyone=probing.ignores_outcomes(run),
        fingerprint=[float(f"{value:.6g}") for value in usual],
    ).running(run)


def _strategy(name: str, function: Callable[..., Any]) -> OwnStrategy:
    signature = inspect.signature(function)
    takes = [argument for argument in _ARGUMENTS if argument in signature.parameters]
    try:
        signature.bind(**dict.fromkeys([*takes, "score", "sample_weight"]))
    except TypeError:
        takes = []
    if not {"score", "sample_weight"} <= set(takes):
        raise ValueError(
            f"{name} must take arguments named score and sample_weight. It may also take outcome "
            "and group, and can need no others"
        )
    summary = _description(function, "A rule given by the auditor.")
    return OwnStrategy(name=name, summary=summary, takes=takes).running(function)
