"""An audit in Python: its figures as data frames, its rules, and its files."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..analyses.benefit.tables import NET_BENEFIT
from ..errors import AuditError, suggestion
from ..metrics.cells import WEIGHT
from ..metrics.frames import MetricFrame, metric_frame
from ..pipeline.apply import AuditedRule
from ..record import Lookup, Record
from ..render.pages import Layout, in_frame
from ..render.tables import frame_of, further_frame, sheet_of
from ..render.terminal import summary
from ..settings import Settings, make_settings
from ..settings.keywords import naming_keywords, with_keywords
from ..verdicts import gate_status
from ..verdicts.standard import paper_of
from ..withhold import withhold
from ..words import listed, printable
from .base import BaseResult
from .damage import suspecting_damage

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result(BaseResult[Record]):
    """A finished audit, from `audit` or `load`. `print(result)` gives its summary.

    `record` holds every figure, as `audit.json` does.

    Examples
    --------
    >>> result
    <Result: 1,200 people by race; current, single, varying, quantile>
    >>> wider_than_chance = result.spreads.query("beyond_chance")
    """

    def __init__(
        self, record: Record, settings: Settings | None = None, inputs: Sequence[Path] = ()
    ) -> None:
        super().__init__(record, inputs)
        self._settings = settings or Settings()
        self._loaded = settings is None

    @property
    def rules(self) -> pd.DataFrame:
        """Each strategy's thresholds. The row with no group is for everyone else."""
        return frame_of(self.record, "rules")

    @property
    def quality(self) -> pd.DataFrame:
        """AUC, average precision and calibration of the scores, for everyone and by group."""
        first = frame_of(self.record, "quality").assign(model=self.record.settings.models[0].name)
        others = self.paired.query("metric == 'auc'").rename(columns={"value": "auc"})
        theirs = others[["attribute", "group", "auc", "model"]]
        return pd.concat([first, theirs], ignore_index=True) if len(theirs) else first

    @property
    def net_benefit(self) -> pd.DataFrame:
        """By group and threshold, beside treating all. It needs scores that are chances."""
        return further_frame(self.record, "net_benefit", NET_BENEFIT)

    @property
    def subgroups(self) -> pd.DataFrame:
        """Under `explore`: those that are clearly worse off, the strongest first."""
        return frame_of(self.record, "subgroups").drop(columns="margin")

    @property
    def adjusted(self) -> pd.DataFrame:
        """Under `control`: each group's favourable rate less the reference's, raw and adjusted."""
        return frame_of(self.record, "adjusted")

    @property
    def attributions(self) -> pd.DataFrame:
        """What each control accounts for, and how well it tells the group (`auc`)."""
        return frame_of(self.record, "attributions")

    @property
    def probable(self) -> pd.DataFrame:
        """Under `probable_group`: each group's rate and impact ratio, by both estimates."""
        return frame_of(self.record, "probable")

    @property
    def models(self) -> pd.DataFrame:
        """Each model's performance and disparity, and each challenger's `verdict`."""
        return frame_of(self.record, "models")

    @property
    def paired(self) -> pd.DataFrame:
        """Each challenger less the model in use, on the same people and under their own rules."""
        return frame_of(self.record, "paired")

    @property
    def equal_share(self) -> pd.DataFrame:
        """As `paired`, where both flag the same share of people."""
        return frame_of(self.record, "equal_share")

    @property
    def strata(self) -> pd.DataFrame:
        """Under `within`: each stratum's rates and impact ratios, and how its checks came out."""
        return sheet_of(self.record, "strata")

    @property
    def stages(self) -> pd.DataFrame:
        """Each step's passes and impact ratios. With no stage, a row is from end to end; with no
        stratum, it is of all of them together."""
        return frame_of(self.record, "stages")

    @property
    def tiers(self) -> pd.DataFrame:
        """Under `tiers`: each group's `share` in each tier, and its `rate` at or above it."""
        return frame_of(self.record, "tiers")

    @property
    def classes(self) -> pd.DataFrame:
        """Under `task="multiclass"`: each class's recall and precision, by group."""
        return frame_of(self.record, "classes")

    @property
    def confusions(self) -> pd.DataFrame:
        """The classes that are taken for others, each group's most telling first."""
        return frame_of(self.record, "confusions")

    @property
    def distributions(self) -> pd.DataFrame:
        """Under `task="regression"`: medians and percentiles of the amounts, or of the errors."""
        return frame_of(self.record, "distributions")

    @property
    def amount_gaps(self) -> pd.DataFrame:
        """Each group's mean less the reference's; with outcomes, its over-prediction."""
        return frame_of(self.record, "amount_gaps")

    @property
    def exit_status(self) -> int:
        """Under `gate`: 0 if every check passes, 1 if one fails, 3 if one is undecided."""
        gate = self.record.settings.gate
        return gate_status(self.record.findings, str(gate)) if gate else 0

    @naming_keywords()
    def metric_frame(self, strategy: str, attribute: str) -> MetricFrame:
        """A Fairlearn frame of the known groups; `overall` counts everyone.

        Its `difference()` gives 0 where only one group has a value. `spreads` does not.

        Parameters
        ----------
        strategy : str
            The rule that decides, such as "current" or "varying".
        attribute : str
            A group column, or an intersection as `metrics` names it.

        Examples
        --------
        >>> result.metric_frame("current", "race").by_group.index.tolist()
        ['Asian', 'Black', 'White']
        """
        audit = Lookup(self.record)
        strategies = [*audit.strategies, *audit.challengers]
        is_challenger = strategy in audit.challengers
        attributes = [a for a in audit.attributes if not is_challenger or a in audit.columns]
        for name, valid in ((strategy, strategies), (attribute, attributes)):
            if name not in valid:
                raise AuditError(
                    f'This audit has no "{name}".{suggestion(name, valid)} '
                    f"It has {listed(valid, 12)}."
                )
        labels = [group.group or "" for group in audit.known_groups(attribute)]
        if not labels:
            raise AuditError(f'No group of "{attribute}" is known and shown, so there is no frame.')
        cells = audit.cells([audit.counts[strategy, attribute, label] for label in labels])
        overall = audit.cells([audit.counts[strategy, None, None]])
        metrics = [audit.definitions[name] for name in audit.measured]
        return metric_frame(cells[..., WEIGHT], overall[..., WEIGHT], metrics, attribute, labels)

    @naming_keywords()
    def rule(self, strategy: str) -> AuditedRule:
        """A strategy's rule, to apply to new people.

        Parameters
        ----------
        strategy : str
            One of the audit's, such as "current" or "varying".

        Examples
        --------
        >>> decided = result.rule("varying").apply(frame)
        """
        return AuditedRule(self.record, strategy)

    @naming_keywords(out="folder")
    @suspecting_damage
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

        Parameters
        ----------
        folder : path, optional
            By default the audit's `out`, else reports/<the data's name>.
        format : str or list of str, optional
            From html, pdf, json, xlsx, csv and card. By default the first three.
        force : bool, optional
            Replace an audit that was made from different data.
        suppress_below : int, optional
            Withhold smaller groups from every file. It needs a folder of its own.
        **layout
            `paper`, `pdf_standard` and `templates`, as in `audit`.

        Examples
        --------
        >>> [path.name for path in result.save("reports/first", format="json")]
        ['audit.json']
        """
        from ..render.card.files import CARD_NAME, card_files
        from ..render.card.replacing import present, spent_by_an_update
        from ..render.documents import DEFAULT_FORMATS, Documents
        from .replacing import default_folder, save_audit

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
        earlier, card = None, {}
        if "card" in formats:
            earlier = present(out / CARD_NAME)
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

    @naming_keywords(out="folder")
    @suspecting_damage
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

        Only our marked section and our metrics change.

        Parameters
        ----------
        folder : path, optional
            Where to write a new card. By default where `save` writes.
        into : path, optional
            A Markdown file to update, in place of `folder`.
        strategy : str, optional
            The rule to describe. By default the audit's first.
        suppress_below : int, optional
            Withhold smaller groups. By default the audit's number, else 11.
        templates : path, optional
            A folder whose files replace the built-in templates.

        Examples
        --------
        >>> paths = result.card("reports/card")
        """
        from ..render.card.files import CARD_NAME, card_files
        from ..render.card.replacing import present, write_card
        from .replacing import default_folder

        if into is not None and folder is not None:
            raise AuditError("Name a folder for a new card, or a card to update, but not both.")
        if folder is not None and Path(folder).suffix.lower() == ".md":
            raise AuditError(f"{folder} is a card, not a folder. Name it with --into.")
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
        settings = self.record.settings
        stored = {"paper": paper_of(settings), "pdf_standard": settings.pdf_standard}
        return Layout.of(given, **stored, templates=self._settings.templates)

    @suspecting_damage
    def _plot(self, name: str, by: str | None) -> "Figure":
        from ..render import gallery
        from ..render.outline import Outline
        from ..render.view import View

        return gallery.chosen(Outline(View(self.record)).gallery, name, by).figure()

    def _checked_strategy(self) -> str:
        if gate := self.record.settings.gate:
            return str(gate)
        in_use, over_time = Lookup(self.record).in_use, self.record.over_time
        if in_use is None:
            raise AssertionError(
                "No rule in use was given, so there is no verdict. Give cutoff= or decision=, or "
                "name a hypothetical rule with gate=."
            )
        histories = (over_time.history, over_time.since) if over_time else ()
        if others := [each.strategy for each in histories if each and each.strategy != in_use]:
            raise AssertionError(
                f"The rule in use is {in_use}, but {others[0]} was followed over time. Name the "
                "one to decide on with gate=."
            )
        return in_use

    def __repr__(self) -> str:
        by = listed([attribute.name for attribute in self.record.attributes], 4)
        strategies = ", ".join(strategy.name for strategy in self.record.strategies)
        return printable(f"<Result: {self.record.data.audited} by {by}; {strategies}>")

    @suspecting_damage
    def __str__(self) -> str:
        return with_keywords(summary(self.record), [], {})

    @suspecting_damage
    def _repr_html_(self) -> str:
        from ..render.documents import Documents

        return in_frame(Documents(self.record, self._layout({})).page())
