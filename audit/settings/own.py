"""A user's own metrics, strategies and standards, in the form that a record keeps."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import Field, PrivateAttr

from ..metrics.definitions import Metric, label_of
from ..rows import Part

NAME = r"^[^\W_][\w .-]{0,49}$"


@dataclass(frozen=True)
class _Code:
    """It is no part of a record, so it is neither compared, copied nor pickled."""

    function: Callable[..., Any] | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Code, ()


class OwnFunction(Part):
    name: str = Field(pattern=NAME)
    _code: _Code = PrivateAttr(_Code())

    @property
    def function(self) -> Callable[..., Any] | None:
        """None in a record that was loaded."""
        return self._code.function

    def running(self, function: Callable[..., Any]) -> Self:
        self._code = _Code(function)
        return self


class OwnMetric(OwnFunction):
    meaning: str
    better: Literal["higher", "lower"] | None
    bounds: tuple[float, float]
    of_everyone: bool
    fingerprint: list[float]  # its values for some fixed groups, which tell it from a namesake

    def is_same(self, other: object) -> bool:
        """Whatever its description says."""
        traits = ("name", "bounds", "fingerprint")
        return all(getattr(self, trait) == getattr(other, trait, None) for trait in traits)

    @property
    def metric(self) -> Metric:
        return Metric(
            self.name,
            label_of(self.name),
            self.meaning,
            better=self.better,
            function=self.function,
            bounds=self.bounds,
            of_everyone=self.of_everyone,
            searchable=False,
        )


class OwnStrategy(OwnFunction):
    summary: str
    takes: list[str]  # the arguments that its function names


class Standard(Part):
    """A standard of your own, such as a house policy. It is plain data, so the record holds it all.

    Parameters
    ----------
    name : str
        A short name.
    title : str, optional
        As the report shows it. By default the name.
    description : str, optional
        A paragraph under the title.
    tolerance : dict, optional
        Its limits, as in `audit`. Each becomes a check.
    requirements : list of str, optional
        What else it asks for. The checklist gives each as still to supply.

    Examples
    --------
    >>> policy = Standard(name="house", title="Model risk policy", tolerance={"f1": 0.1})
    >>> checked = audit(frame, score="score", outcome="outcome", group="sex", standard=policy)
    """

    name: str = Field(pattern=NAME)
    title: str = ""
    description: str = ""
    tolerance: dict[str, float | str] = {}
    requirements: list[str] = []


def name_of(choice: str | OwnFunction | Standard) -> str:
    return choice if isinstance(choice, str) else choice.name
