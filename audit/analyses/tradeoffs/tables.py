"""The curves, as sheets of the workbook."""

from .rows import Path

_FIGURES = {"setting", "performance", "spread", "lowest_ratio"}


def _steps(path: Path | None) -> list[dict[str, object]]:
    return [step.model_dump(include=_FIGURES) for step in path.steps] if path else []


TABLES = {
    "sweep": lambda record: _steps(record.sweep),
    "shrinkage": lambda record: _steps(record.shrinkage_path),
}
