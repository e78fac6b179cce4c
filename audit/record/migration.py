"""Bring a stored record of an earlier format to today's. Its figures and findings stay."""

from typing import Any


def migrated(fields: dict[str, Any]) -> dict[str, Any]:
    """Format 1 as format 2. A damaged part is passed on as it is, for the validation to name."""
    if fields.get("format_version") != 1:
        return fields
    new = fields | {"format_version": 2, "made_in_format": 1}
    if isinstance(settings := fields.get("settings"), dict):
        within = settings.get("within")
        within = [within] if isinstance(within, str) else within or []
        new["settings"] = {"primary": None} | settings | {"within": within}
    if isinstance(over_time := fields.get("over_time"), dict):
        new["over_time"] = {name: migrated_history(history) for name, history in over_time.items()}
    return new


def migrated_history(history: Any) -> Any:
    if not (isinstance(history, dict) and isinstance(history.get("changes"), list)):
        return history
    if history.get("format_version") != 1:
        return history
    latest = (history.get("periods") or [{}])[-1]
    changes = [_change(change, latest) for change in history["changes"]]
    return history | {"format_version": 2, "changes": changes}


def _change(change: Any, latest: Any) -> Any:
    """Format 1 set one period against earlier ones, and its gate looked at the latest alone."""
    if not (isinstance(change, dict) and isinstance(latest, dict)):
        return change
    period = change.get("period")
    standing = change.get("verdict") == "worse" and period == latest.get("label")
    return change | {"later": period, "standing": standing}
