"""What an analysis gives the report."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..record import Finding
from .picture import Picture
from .plots.style import Plot
from .view import View

MOST_COLUMNS = 10
# By name, then by the attribute that it is drawn by. The first attribute is the default.
Gallery = dict[str, dict[str | None, Plot]]


@dataclass(frozen=True)
class FigureTable:
    """The numbers behind a figure, cut down to a width that fits a page."""

    caption: str
    corner: str
    columns: list[str]
    rows: dict[str, list[str]]
    beneath: dict[str, list[str]] = field(default_factory=dict)


class Section:
    """Its template has the analysis's name, and sees this as `section`."""

    name = ""  # for the contents
    has_appendix = False  # its template is used again there, with `in_appendix` set

    def __init__(self, view: View, id: str) -> None:
        self.view, self.record, self.id = view, view.record, id

    @property
    def title(self) -> str:
        """The one question that it answers."""
        return self.name

    @property
    def applies(self) -> bool:
        """Whether it has figures to show. A section with a finding is there in any case."""
        return True

    def figures(self) -> Gallery:
        """Also what `Result.plot` offers. None is drawn until it is needed."""
        return {}

    def numbers(self) -> Iterable[FigureTable]:
        return ()

    def evidence(self, finding: Finding) -> str | None:
        """The id of the table in which the numbers of a finding's `brief` stand again."""
        return None

    def picture(self, finding: Finding | None) -> Picture | None:
        """For page one, where one of its findings opens that. With None, for want of a better."""
        return None
