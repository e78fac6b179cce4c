"""The options as a record keeps them: typed, but never parsed again, so that old records open."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field

from .options import PATHS, Options


class StoredSettings(Options):
    # These change no figure.
    data: None = Field(None, exclude=True)
    out: None = Field(None, exclude=True)
    force: bool = Field(False, exclude=True)
    format: list[str] = Field([], exclude=True)
    # A file's name alone, as its path is private.
    join: str | None = None
    fit_on: str | None = None
    rules: str | None = None
    previous: str | None = None

    @classmethod
    def of(cls, settings: Options) -> Self:
        kept = [name for name, field in cls.model_fields.items() if not field.exclude]
        stored = {name: getattr(settings, name) for name in kept}
        for name in (name for name in PATHS if stored.get(name) is not None):
            named = Path(stored[name]).name if isinstance(stored[name], str | Path) else None
            stored[name] = named or ("RECORD" if name in ("rules", "previous") else "DATA")
        return cls(**stored)

    def __getitem__(self, name: str) -> Any:
        """A setting as `audit.json` has it."""
        return self.model_dump(mode="json", include={name})[name]
