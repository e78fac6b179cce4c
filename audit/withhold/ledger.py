"""Take withheld groups out of the data's ledger, the settings and the command."""

from ..record.data import Data, Missing, Note
from ..record.record import Provenance
from ..settings.command import command_of
from ..settings.stored import StoredSettings
from ..settings.values import OVERALL
from ..words import UNKNOWN
from .shown import Shown

_OF_THE_TABLE = (
    "name",
    "sha256",
    "rows_read",
    "rows_used",
    "people",
    "persons",
    "busiest",
    "left_out",
    "unscored_by",
    "score_digits",
    "classes",
    "shapes",
)


def data(shown: Shown) -> Data:
    audit, ledger = shown.audit, shown.audit.record.data

    def may_name(attribute: str | None, group: str) -> bool:
        return attribute not in audit.attributes or shown.has(attribute, group)

    def may_keep(note: Note) -> bool:
        # A note on a column that names no group is about the people whose group is not known.
        if not note.groups:
            row = note.attribute, UNKNOWN
            before, after = (each.group.get(row) for each in (shown.whole, audit))
            return before is None or (before == after and row in shown.visible)
        return all(may_name(note.attribute, group) for group in note.groups)

    def may_count(row: Missing) -> bool:
        wholly = (row.attribute, row.group) not in shown.whole.group
        return row.people >= shown.below if wholly else shown.has(row.attribute, row.group)

    def countable(rows: list[Missing]) -> list[Missing]:
        """The rows add up to those left out, so all of the columns' stay or all go."""
        rows = [row for row in rows if row.stratum is None]
        of_columns = [row for row in rows if row.attribute in audit.columns]
        return next((kept for kept in (rows, of_columns) if all(map(may_count, kept))), [])

    return Data(
        **{name: getattr(ledger, name) for name in _OF_THE_TABLE},
        missing_scores=countable(ledger.missing_scores),
        missing_decisions=countable(ledger.missing_decisions),
        merges=[merge for merge in ledger.merges if may_name(merge.attribute, merge.group)],
        notes=list(filter(may_keep, ledger.notes)),
    )


def settings(shown: Shown) -> StoredSettings:
    stored, vary_by = shown.audit.settings, shown.audit.record.vary_by
    reference = {
        c: group
        for c, group in stored.reference.items()
        if shown.has(c, group) or c in stored.probable_group
    }
    prevalence = {
        group: share
        for group, share in stored.prevalence.items()
        if group == OVERALL or shown.has(vary_by, group)
    }
    return stored.model_copy(
        update={"suppress_below": shown.asked, "reference": reference, "prevalence": prevalence}
    )


def provenance(shown: Shown) -> Provenance:
    whole = shown.whole.record
    return Provenance(
        versions=whole.provenance.versions,
        command=command_of(whole.data.name, settings(shown)),
        inputs=whole.provenance.inputs,
    )
