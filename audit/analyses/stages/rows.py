"""Each group's passes at each step."""

from typing import Annotated

from pydantic import Field

from ...rows import Compared, Many, Part

_FailedAndPassed = Annotated[list[float], Field(min_length=2, max_length=2)]


class StageRate(Compared):
    stage: str | None  # None: from end to end
    stratum: str | None = None  # None: all of them together
    entered: int  # and got a result there
    passed: int
    withdrew: int  # or have no result yet
    exceptions: int = 0  # from end to end: those who passed although they had failed or left
    weights: _FailedAndPassed | None = None  # under --weight
    weight_squares: _FailedAndPassed | None = None


class Rows(Part):
    stages: Many[StageRate] = Field(default=[], title="the figures of each step")
