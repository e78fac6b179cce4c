"""The checklists of standards."""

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
