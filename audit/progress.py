"""How far a long run has got. Any stage may say so, and only the command listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=lambda step: None)


def tell(step: str) -> None:
    _listener.get()(step)


@contextmanager
def told_to(listener: Callable[[str], None]) -> Iterator[None]:
    before = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(before)
