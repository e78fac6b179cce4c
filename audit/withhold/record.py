"""From a record to one that can be published. What no one declares safe is left out."""

from collections.abc import Callable
from typing import Any

from .. import catalogue
from ..errors import AuditError
from ..record import Lookup, Record
from ..record.withheld import Withheld
from . import ledger, thresholds
from .findings import judged_again
from .handful import handful
from .recount import recounted
from .shown import Shown


def _unchanged(name: str) -> Callable[[Shown], Any]:
    return lambda shown: getattr(shown.source.record, name)


def _of_rows_shown(name: str) -> Callable[[Shown], Any]:
    return lambda shown: shown.kept(getattr(shown.audit.record, name))


_ABOUT_NO_ONE = (
    "format_version", "made_in_format", "date", "words", "logo", "scale", "attributes", "vary_by",
    "foremost_metric", "not_run",
)  # fmt: skip
_ROW_BY_ROW = ("groups", "counts", "row_counts")
_DECLARED: dict[str, Callable[[Shown], Any]] = {
    **{name: _unchanged(name) for name in _ABOUT_NO_ONE},
    **{name: _of_rows_shown(name) for name in _ROW_BY_ROW},
    "strategies": lambda shown: shown.audit.record.strategies,
    "settings": ledger.settings,
    "provenance": ledger.provenance,
    "data": ledger.data,
    "rules": thresholds.published,
}


def withhold(
    record: Record, below: int, *, rest: Record | None = None, keep: str | None = None
) -> Record:
    """The record without any group of fewer than `below` people, or a way back to one.

    Every sum or difference of the rows that are left involves no one, or at least `below`
    people. Checks keep the verdicts that all the groups gave them.

    `rest` is the audit of the people to publish, which may be all of them. Without it, a few may
    be taken out of the stored counts, unless that would cost the strategy to `keep`.
    """
    earlier = record.withheld
    if below <= (earlier.below if earlier else 0):
        return record
    if earlier and (
        earlier.people or earlier.probable or earlier.thresholds or earlier.left_out_under
    ):
        raise AuditError(
            f"This record already withholds groups under {earlier.below:,}, and lacks what it "
            f"takes to protect those under {below:,}. Start from the full record, or run the "
            f"audit again with --suppress-below {below}."
        )
    if (record.data.persons or record.data.people) < below:
        raise AuditError(
            f"The whole table has {record.data.audited}, and figures of fewer than "
            f"{below:,} are withheld. Audit more people, or lower --suppress-below "
            "(0 turns it off)."
        )
    whole = Lookup(record)
    if rest:
        shown = Shown(whole, Lookup(rest), below, recounted=False)
    elif rest := _recounted_without_few(whole, below, keep):
        shown = Shown(whole, Lookup(rest), below, recounted=True)
    else:
        shown = Shown(whole, whole, below, recounted=False)
    parts = {name: part(shown) for name, part in _DECLARED.items()}
    for analysis in catalogue.analyses("publish").values():
        parts |= dict(analysis.published(shown))
    left = Record.model_construct(**parts)
    return judged_again(shown, left.model_copy(update={"withheld": _account(shown, left)}))


def _recounted_without_few(whole: Lookup, below: int, keep: str | None) -> Record | None:
    """A rule that fills a share of everyone would tell how the few were decided, so it goes."""
    kept = [name for name in whole.strategies if not thresholds.fills_a_share(whole, name)]
    needed = {whole.lead, whole.settings.gate, keep}
    needed |= {row.strategy for row in whole.record.categories}
    # A record lacks the amounts of tiny groups, so those cannot be taken out of it.
    if whole.settings.task == "regression" or not needed & whole.strategies.keys() <= set(kept):
        return None
    few = handful(whole, whole.record.data.rows_for(below))
    return recounted(whole, few, kept) if few else None


def _account(shown: Shown, left: Record) -> Withheld:
    whole, rules = shown.whole.record, Lookup(left).rules
    # A field's title is how a sentence names it, where a reader would miss it.
    titles = {name: field.title for name, field in Record.model_fields.items() if field.title}
    gone: dict[str, object] = {
        title: True
        for name, title in titles.items()
        if getattr(whole, name) and not getattr(left, name)
    }
    for what in ("scores", "decisions"):
        before, after = (getattr(record.data, f"missing_{what}") for record in (whole, left))
        gone[f"missing {what} by group"] = before != after
    gone |= {
        shown.whole.under(name): name not in shown.audit.strategies
        for name in shown.whole.strategies
    }
    earlier = whole.withheld.parts if whole.withheld else []
    return Withheld(
        below=shown.asked,
        left_out_under=(shown.left_out // shown.below + 1) * shown.below * bool(shown.left_out),
        people=shown.partial,
        probable=sorted(shown.unshown_probable),
        thresholds=[
            name
            for name in shown.audit.strategies
            if [r.threshold for r in rules[name]] != [r.threshold for r in shown.source.rules[name]]
        ],
        parts=list(dict.fromkeys([*earlier, *(text for text, is_gone in gone.items() if is_gone)])),
    )


def require_whole_rule(record: Record, strategy: str) -> None:
    """Refuse a rule whose withheld groups would silently get the overall threshold."""
    if record.withheld and strategy in record.withheld.thresholds:
        raise AuditError(
            f"Some thresholds of strategy {strategy} are withheld from this record, so its rule "
            "is not the one that was audited. Use a record made without --suppress-below."
        )
