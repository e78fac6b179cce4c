"""Choose the checks that suit a record's version and its kind of file."""

import re
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from ..errors import AuditError, flag
from ..pipeline.run import run
from ..progress import tell
from ..record import FORMAT_VERSION, Record, read_record, record_file
from ..settings import Settings, make_settings
from ..settings.stored import StoredSettings
from ..withhold import withhold
from .differences import differences
from .document import check_document
from .earlier_figures import check_earlier_figures
from .earlier_verdicts import changed_verdicts
from .outcome import Outcome

_PACKAGE = "fairness-audit"
_NOT_COMPUTED = {
    "provenance": {"versions", "command"},
    "data": {"name"},
    "settings": True,
    "logo": True,
}


def verify(
    path: Path,
    data: Path,
    inputs: Mapping[str, Path | None],
    templates: Path | None,
) -> Outcome:
    record = read_record(path)
    own = [each.name for each in record.settings.own_functions]
    outcome = Outcome(earlier=_earlier_version(record), own_functions=own)
    settings = _settings(record, inputs)
    if outcome.in_part:  # withholding may choose other people today
        settings = settings.model_copy(update={"suppress_below": None})
    today = run(data, settings, as_frame=record.data.name is None)

    if record.settings.join == "DATA":  # a frame, whose hash no file has; the figures still tell
        hashes = today.provenance.inputs | {"join": record.provenance.inputs.get("join", "")}
        today = today.model_copy(
            update={"provenance": today.provenance.model_copy(update={"inputs": hashes})}
        )
    if not outcome.in_part and record.withheld and record.withheld != today.withheld:
        # A copy of a stored record is withheld from its counts, and not from the rows.
        everyone = settings.model_copy(update={"suppress_below": None})
        full = run(data, everyone, as_frame=record.data.name is None)
        copy = withhold(full, record.withheld.below)
        today = copy if copy.withheld == record.withheld else today

    if record.data.sha256 != today.data.sha256:
        outcome.differences.append(
            f"{data.name} is not the table that was audited, or has changed since"
        )
    if record.settings.date != record.date:
        outcome.differences.append(
            f"date: the record says both {record.date} and {record.settings.date}"
        )
    outcome.checked.append("the data, by its SHA-256")
    if outcome.in_part:
        check_earlier_figures(record, today, data, settings, outcome)
        outcome.changed_verdicts = [] if own else list(changed_verdicts(record, today))
    else:
        _check_everything(record, today, outcome)

    with record_file(path).open("rb") as file:
        is_pdf = file.read(4) == b"%PDF"
    if is_pdf:
        tell("Checking the pages")
        same_versions = record.provenance.versions == today.provenance.versions
        check_document(path, record, templates, outcome, same_versions=same_versions)
    else:
        outcome.unchecked.append("any report or other file: to check a PDF's pages, name the PDF")
    outcome.unchecked.append(
        "whether the data is true, and whether the settings and the details in words, such as the "
        "decision, are the ones first given"
    )
    return outcome


def _check_everything(record: Record, today: Record, outcome: Outcome) -> None:
    stored, computed = (r.model_dump(mode="json", exclude=_NOT_COMPUTED) for r in (record, today))  # type: ignore[arg-type]
    # The plainest figures are named first.
    found = list(differences("", dict.fromkeys(("data", "metrics")) | stored, computed))
    outcome.differences += found
    outcome.checked.append("every figure and finding in the record")
    made_by = record.provenance.versions.get(_PACKAGE, "")
    if found and _release(made_by) > _release(version(_PACKAGE)):
        outcome.notes.append(f"Version {made_by} made this record. Upgrade, and verify it again.")


def _earlier_version(record: Record) -> str | None:
    made_by = record.provenance.versions.get(_PACKAGE, "")
    if () < _release(made_by) < _release(version(_PACKAGE)):
        return f"version {made_by}"
    return "an earlier version" if record.made_in_format < FORMAT_VERSION else None


def _release(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", text)[:3]))


def _settings(record: Record, inputs: Mapping[str, Path | None]) -> Settings:
    options: dict[str, object] = {
        **record.settings.model_dump(),
        **_without_own_functions(record.settings),
        "logo": None,
        "templates": None,
        "date": record.date,
    }
    for name in inputs:
        if options.get(name) and not inputs[name]:
            raise AuditError(
                f'This audit also read "{options[name]}". Say where that is with {flag(name)}.'
            )
        options[name] = options.get(name) and inputs[name]
    return make_settings(options)


def _without_own_functions(stored: StoredSettings) -> dict[str, object]:
    """Without them no verdict can be checked, so whatever might name one goes too."""
    if not stored.own_functions:
        return {}
    own = [each.name for each in stored.own_functions]
    return {
        "metric": [each for each in stored.added_metrics if isinstance(each, str)],
        "strategy": [each for each in stored.strategy if isinstance(each, str)],
        "standard": [each for each in stored.standard if isinstance(each, str)],
        "tolerance": {
            t.name: t.bound for t in stored.limits_in(stored.tolerance) if t.metric not in own
        },
        "primary": None,
        "gate": None,
    }
