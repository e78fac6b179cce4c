"""Build settings from keywords and a TOML file, with errors in plain words."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import AuditError, flag, suggestion
from ..metrics.definitions import SCORE_METRICS
from ..metrics.tolerances import IMPACT_RATIO
from ..words import folded, listed, quoted
from . import unknown
from .model import Settings
from .options import BY_DATE, COMBINING, OPTIONS, PATHS
from .own import name_of
from .roles import named_in

# What other tools call the same thing.
_ELSEWHERE = {
    "threshold": "cutoff",
    "y_true": "outcome",
    "label": "outcome",
    "y_pred": "decision",
    "metrics": "metric",
    "sensitive_features": "group",
}


def make_settings(options: Mapping[str, Any], config: Path | str | None = None) -> Settings:
    """Validate options, which override those of the TOML file."""
    given = {name: value for name, value in options.items() if value is not None}
    merged = {**(read_config(Path(config)) if config else {}), **given}
    for name in merged:
        if name not in Settings.model_fields:
            raise AuditError(
                f'There is no setting "{name}".{suggestion(_ELSEWHERE.get(name, name), OPTIONS)} '
                f"The settings are: {', '.join(OPTIONS)}."
            )
    try:
        return Settings(**merged)
    except ValidationError as error:
        raise AuditError(" ".join(_explain(problem) for problem in error.errors())) from None


def require_columns(settings: Settings) -> None:
    """Refuse settings that do not say enough about the table to audit it."""
    if settings.data and settings.data.suffix == ".toml":
        raise AuditError(f"{settings.data} holds settings, not a table. Give it with --config.")
    if not settings.group_columns:
        raise AuditError(
            'Name at least one demographic column with --group, or as group = ["…"] in the file '
            "of --config, with no # before it."
        )
    if settings.positive and settings.decision_column and not settings.outcome:
        raise AuditError("--positive is for the outcome. For the decision, use --flagged.")
    if not (settings.score or settings.decision_column):
        raise AuditError("Name the column of scores with --score, or of decisions with --decision.")
    if IMPACT_RATIO in settings.tolerance and not settings.flag_means:
        raise AuditError(
            f"A tolerance on {IMPACT_RATIO} needs to know which decision is the favourable one. "
            "Give --flag-means benefit or --flag-means harm."
        )
    for limit in settings.limits_in(settings.tolerance):
        if limit.metric in SCORE_METRICS and not (settings.score and settings.outcome):
            raise AuditError(f"A tolerance on {limit.name} needs --score and --outcome.")
    if settings.primary in SCORE_METRICS and not settings.score:
        raise AuditError(f"--primary {settings.primary} needs a column, named with --score.")
    metrics = settings.definitions
    needs_outcomes = {*SCORE_METRICS, *(name for name in metrics if metrics[name].needs_outcomes)}
    if settings.primary in needs_outcomes and not settings.outcome:
        raise AuditError(f"--primary {settings.primary} needs a column, named with --outcome.")
    for name in map(name_of, settings.added_metrics):
        if name in needs_outcomes and not settings.outcome:
            raise AuditError(f"The metric {name} needs a column, named with --outcome.")
    for name, column in _NEEDS.items():
        has_column = getattr(settings, column) or (
            name == "flagged" and (settings.stage or named_in(dict(settings), column))
        )
        if getattr(settings, name) and not has_column:
            raise AuditError(f"{flag(name)} needs a column, named with {flag(column)}.")
    if settings.aggregate not in COMBINING and not settings.id:
        raise AuditError("--aggregate needs a column, named with --id.")
    if settings.date_column and not (settings.every or settings.aggregate in BY_DATE):
        raise AuditError("--date-column and --every go together, as in --every month.")
    if settings.aggregate in BY_DATE and not settings.date_column:
        raise AuditError(
            f"--aggregate {settings.aggregate} needs a column, named with --date-column."
        )
    if settings.ethnicity and not settings.race_column:
        raise AuditError(
            "--ethnicity stands in place of race, so it needs one --group column of that name. If "
            "yours has another, add --label COLUMN=race."
        )
    unknown.check(dict(settings))
    _check_labels(settings)


def _check_labels(settings: Settings) -> None:
    names = [*settings.columns, *settings.probable_group]
    first_spellings = {folded(name): name for name in reversed(names)}
    columns = list(reversed(first_spellings.values()))
    for option in ("label", "recode"):
        for name in getattr(settings, option):
            if folded(name) not in map(folded, columns):
                raise AuditError(
                    f'{flag(option)} names "{name}", which is not a column that is read.'
                    f"{suggestion(name, columns)} Those are {listed(map(quoted, columns), 12)}."
                )
    labels = list(map(settings.vocabulary.label, columns))
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise AuditError(f'--label would call two columns "{twice[0]}". Tell them apart.')


_NEEDS = {
    "cutoff": "score",
    "capacity": "score",
    "prevalence": "score",
    "calibrate": "outcome",
    "positive": "outcome",
    "outcome_name": "outcome",
    "flagged": "decision",
    "selected": "count",
}


def _explain(problem: Mapping[str, Any]) -> str:
    option = f"{flag(str(problem['loc'][0]))}: " if problem["loc"] else ""
    if problem["type"] == "value_error":
        return f"{option}{problem['ctx']['error']}."
    if inner := ".".join(part for part in problem["loc"][1:] if isinstance(part, str)):
        option += f"{inner}: "
    return f'{option}{problem["msg"].lower()}, but got "{problem["input"]}".'


def read_config(path: Path) -> dict[str, Any]:
    try:
        options = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise AuditError(f"Cannot read {path}: {error.strerror}. Check --config.") from None
    except UnicodeDecodeError:
        raise AuditError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise AuditError(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, and a path with "
            "backslashes in single ones."
        ) from None
    for name in PATHS:
        if isinstance(options.get(name), str):
            options[name] = path.parent / Path(options[name]).expanduser()
    return options
