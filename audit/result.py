"""An audit in Python: its figures as data frames, its rules, and its files."""

from collections.abc import Callable, Sequence
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

import pandas as pd
from jinja2 import UndefinedError

from .errors import AuditError, suggestion
from .measure.frames import MetricFrame, metric_frame
from .measure.groups import cells_of
from .metrics import METRICS
from .pipeline.apply import AuditedRule
from .record import Lookup, Record
from .render.pages import Layout, in_frame
from .render.tables import frame_of
from .render.terminal import summary
from .settings import Settings, make_settings
from .tally import WEIGHT
from .verdicts import gate_status
from .withhold import withhold
from .words import listed

_SIGNS_OF_DAMAGE = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    UndefinedError,
)
_Method = TypeVar("_Method", bound=Callable[..., Any])


def _suspecting_damage(method: _Method) -> _Method:
    """A loaded record can be edited in ways that show only when a row is looked for."""

    @wraps(method)
    def guarded(self: "Result", *arguments: Any, **options: Any) -> Any:
        try:
            return method(self, *arguments, **options)
        except _SIGNS_OF_DAMAGE as error:
            if not self._loaded:
                raise
            raise AuditError(
                f"The record seems damaged, as its parts do not fit together ({error!r}). Restore "
                "it from a copy or from its PDF, or check it with fairness-audit verify."
            ) from error

    return cast(_Method, guarded)


class Result:
    """A finished audit. `record` holds every figure, as `audit.json` does."""

    def __init__(
        self, record: Record, settings: Settings | None = None, inputs: Sequence[Path] = ()
    ) -> None:
        self.record = record
        self._inputs = [path.absolute() for path in inputs]  # never to be written over
        self._settings = settings or Settings()
        self._loaded = settings is None

    @property
    def metrics(self) -> pd.DataFrame:
        """A row for each strategy, group and metric. An undefined value is NaN, with a reason."""
        return frame_of(self.record, "metrics")

    @property
    def spreads(self) -> pd.DataFrame:
        """Highest group less lowest. Read `beyond_chance` before you act on `value`."""
        return frame_of(self.record, "spreads")

    @property
    def impact(self) -> pd.DataFrame:
        return frame_of(self.record, "impact")

    @property
    def rules(self) -> pd.DataFrame:
        return frame_of(self.record, "rules")

    @property
    def findings(self) -> pd.DataFrame:
        return frame_of(self.record, "findings")

    @property
    def exit_status(self) -> int:
        """Under `gate`: 0 if every check passes, 1 if one fails, 3 if one is undecided."""
        gate = self.record.settings.get("gate")
        return gate_status(self.record.findings, str(gate)) if gate else 0

    def metric_frame(self, strategy: str, attribute: str) -> MetricFrame:
        """A Fairlearn frame of the known groups; `overall` counts everyone.

        Its `difference()` gives 0 where only one group has a value. `spreads` does not.
        """
        look = Lookup(self.record)
        for name, valid in ((strategy, list(look.strategies)), (attribute, look.attributes)):
            if name not in valid:
                raise AuditError(
                    f'This audit has no "{name}".{suggestion(name, valid)} '
                    f"It has {listed(valid, 12)}."
                )
        labels = [group.group or "" for group in look.known_groups(attribute)]
        if not labels:
            raise AuditError(f'No group of "{attribute}" is known and shown, so there is no frame.')
        cells = cells_of([look.counts[strategy, attribute, label] for label in labels])
        overall = cells_of([look.counts[strategy, None, None]])
        metrics = [name for name in METRICS if (strategy, attribute, name) in look.spread]
        return metric_frame(cells[..., WEIGHT], overall[..., WEIGHT], metrics, attribute, labels)

    def rule(self, strategy: str) -> AuditedRule:
        """A strategy's rule, to apply to new people."""
        return AuditedRule(self.record, strategy)

    @_suspecting_damage
    def save(
        self,
        folder: str | Path | None = None,
        *,
        format: str | Sequence[str] | None = None,
        force: bool | None = None,
        suppress_below: int | None = None,
        **layout: Any,
    ) -> list[Path]:
        """Write the files, all or none, and return their paths.

        `suppress_below` withholds smaller groups from every file, and needs a folder of its own.
        `layout` can set `paper`, `pdf_standard` and `templates` anew.
        """
        from .render.card.files import CARD_NAME, card_files
        from .render.card.saving import present, spent_by_an_update
        from .render.documents import DEFAULT_FORMATS, Documents
        from .saving import default_folder, save_audit

        own = self._settings.model_dump(include={"out", "format", "force"})
        given = {"out": folder, "format": format, "force": force, "suppress_below": suppress_below}
        chosen = make_settings(
            own | {name: value for name, value in given.items() if value is not None}
        )
        record = withhold(self.record, chosen.suppress_below or 0)
        copy = record is not self.record
        if copy and folder is None:
            raise AuditError(
                "--suppress-below writes a copy to publish, which must not be mixed with the full "
                "audit. Name another folder with --out."
            )
        out = chosen.out or default_folder(record)
        formats, style = set(chosen.format or DEFAULT_FORMATS), self._layout(layout)
        earlier = present(out / CARD_NAME) if "card" in formats else None
        card = {}
        if "card" in formats:
            card = card_files(record, style, suppress_below=chosen.suppress_below, existing=earlier)
        files = chain(card.items(), Documents(record, style).files(formats))
        templates = list(style.templates.glob("*")) if style.templates else []
        return save_audit(
            record,
            files,
            out,
            force=chosen.force,
            inputs=[*self._inputs, *templates],
            spent=spent_by_an_update(CARD_NAME, earlier),
            stored=self._loaded,
            copy=copy,
        )

    @_suspecting_damage
    def card(
        self,
        folder: str | Path | None = None,
        *,
        into: str | Path | None = None,
        strategy: str | None = None,
        suppress_below: int | None = None,
        templates: str | Path | None = None,
    ) -> list[Path]:
        """Write `model-card.md` in a folder, or update the card `into`. Figures go beside it.

        Only our marked section and our metrics change. Groups under 11 people are withheld,
        unless the audit or `suppress_below` sets another number.
        """
        from .render.card.files import CARD_NAME, card_files
        from .render.card.saving import present, write_card
        from .saving import default_folder

        if into is not None and folder is not None:
            raise AuditError("Name a folder for a new card, or a card to update, but not both.")
        if folder is not None and Path(folder).suffix.lower() == ".md":
            raise AuditError(f"{folder} is a card, not a folder. Name it with into= or --into.")
        chosen = make_settings({"out": folder, "suppress_below": suppress_below})
        out = chosen.out or self._settings.out or default_folder(self.record)
        path = out / CARD_NAME if into is None else Path(into)
        if path.suffix.lower() not in (".md", ".markdown", ".mdx"):
            raise AuditError(f"--into takes a Markdown file, such as README.md, but got {path}.")
        path = path.resolve() if path.is_symlink() else path
        earlier = present(path)
        files = card_files(
            self.record,
            self._layout({"templates": templates}),
            strategy=strategy,
            suppress_below=chosen.suppress_below,
            path=path,
            existing=earlier,
        )
        withholding = bool(chosen.suppress_below or self.record.withheld)
        return write_card(path, files, earlier, withholding=withholding)

    def _layout(self, given: dict[str, Any]) -> Layout:
        stored = {name: self.record.settings.get(name) for name in ("paper", "pdf_standard")}
        return Layout.of(given, **stored, templates=self._settings.templates)

    @_suspecting_damage
    def __repr__(self) -> str:
        return summary(self.record)

    @_suspecting_damage
    def _repr_html_(self) -> str:
        from .render.documents import Documents

        return in_frame(Documents(self.record, self._layout({})).page())
