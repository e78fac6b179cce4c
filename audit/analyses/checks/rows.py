"""The checklists of standards."""

from ...record.finding import Finding as Finding
from ...record.finding import Status as Status
from ...rows import Many, Part


class Requirement(Part):
    standard: str
    title: str
    text: str
    section: str | None = None  # where the report meets it
    to_supply: str | None = None
    hint: str | None = None  # the options that would supply it, for the terminal
    step: str | None = None  # what to do next, for page one


class Rows(Part):
    requirements: Many[Requirement] = []
