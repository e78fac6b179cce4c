"""What every part of a record shares."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast

_Item = TypeVar("_Item")
# A list whose check stops at the first bad item. A million errors would take gigabytes to hold.
Many = Annotated[list[_Item], FailFast()]


class Part(BaseModel):
    """Frozen, and strict about what it holds, so that a damaged record is noticed."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
