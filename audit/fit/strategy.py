"""What a strategy declares. Each is a module in `strategies`, named after it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from .. import catalogue
from ..errors import AuditError, suggestion
from ..settings.options import STRATEGIES, Options
from ..settings.own import OwnStrategy
from ..words import upper_first
from .own_rules import own_rule
from .problem import Problem
from .rule import Rule

# "stated" rules come from the user and "placed" ones from the audited scores alone. The others
# learn from outcomes, so they get held-out figures.
Kind = Literal["stated", "placed", "fitted", "searched"]


@dataclass(frozen=True)
class Strategy:
    label: str
    summary: str
    fit: Callable[[Problem], Rule]
    order: int  # its place in tables; the first strategy of an audit leads the report
    kind: Kind = "fitted"


def order_of(name: str) -> int:
    """A user's own come last."""
    return int(catalogue.module("strategies", name).STRATEGY.order) if name in STRATEGIES else 100


def find_strategy(name: str, settings: Options) -> Strategy:
    for own in settings.strategy:
        if isinstance(own, OwnStrategy) and own.name == name:
            label, fit = upper_first(name.replace("_", " ")), partial(own_rule, own)
            kind: Kind = "fitted" if "outcome" in own.takes else "placed"
            return Strategy(
                label.removesuffix(" rule") + " rule", own.summary, fit, order_of(name), kind
            )
    if name not in STRATEGIES:
        raise AuditError(f'There is no strategy "{name}".{suggestion(name, STRATEGIES)}')
    strategy: Strategy = catalogue.module("strategies", name).STRATEGY
    return strategy
