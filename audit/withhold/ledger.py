"""Take withheld groups out of the data's ledger, the settings and the command."""

import shlex
from typing import Any

from ..errors import flag
from ..record.data import Data, Missing, Note
from ..record.record import Provenance
from ..settings.values import OVERALL
from ..words import UNKNOWN
from .shown import Shown


def data(shown: Shown) -> Data:
    look, ledger = shown.look, shown.look.record.data

    def may_name(attribute: str | None, group: str) -> bool:
        return attribute not in look.attributes or shown.has(attribute, group)

    def may_keep(note: Note) -> bool:
        # A note on a column that names no group is about the people whose group is not known.
        if not note.groups:
            return (note.attribute, UNKNOWN) not in shown.hidden
        return all(may_name(note.attribute, group) for group in note.groups)

    def may_count(row: Missing) -> bool:
        wholly = (row.attribute, row.group) not in look.group
        return row.people >= shown.below if wholly else shown.has(row.attribute, row.group)

    def countable(rows: list[Missing]) -> list[Missing]:
        """The rows add up to those left out, so all of the columns' stay or all go."""
        rows = [row for row in rows if row.stratum is None]
        of_columns = [row for row in rows if row.attribute in look.columns]
        return next((kept for kept in (rows, of_columns) if all(map(may_count, kept))), [])

    return ledger.model_copy(
        update={
            "missing_scores": countable(ledger.missing_scores),
            "missing_decisions": countable(ledger.missing_decisions),
            "merges": [merge for merge in ledger.merges if may_name(merge.attribute, merge.group)],
            "notes": list(filter(may_keep, ledger.notes)),
        }
    )


def settings(shown: Shown) -> dict[str, Any]:
    stored, vary_by = shown.look.settings, shown.look.record.vary_by
    return stored | {
        "suppress_below": shown.below,
        "reference": {
            column: group
            for column, group in stored["reference"].items()
            if shown.has(column, group)
        },
        "prevalence": {
            group: share
            for group, share in stored["prevalence"].items()
            if group == OVERALL or shown.has(vary_by, group)
        },
    }


def provenance(shown: Shown, kept: dict[str, Any]) -> Provenance:
    """The command without the options that `kept` has lost, and with the number withheld."""
    stored, before = shown.look.settings, shown.look.record.provenance
    lost = [(flag("suppress_below"), "")] + [
        (flag(option), f"{key}=")
        for option in ("reference", "prevalence")
        for key in stored[option].keys() - kept[option].keys()
    ]
    words: list[str] = []
    for word in shlex.split(before.command):
        if any(words[-1:] == [option] and word.startswith(start) for option, start in lost):
            words.pop()
        elif not any(word.startswith(f"{option}={start}") for option, start in lost):
            words.append(word)
    words += [flag("suppress_below"), str(shown.below)]
    return before.model_copy(update={"command": shlex.join(words)})
