"""Find a figure by its name and the attribute that it is drawn by."""

from ..errors import AuditError, suggestion
from ..words import listed, quoted
from .history.view import HistoryView
from .plots.style import Plot
from .section import Gallery

# The record holds their numbers only for the attribute that thresholds vary by.
_OF_ONE_ATTRIBUTE = ("histogram", "sweep", "shrinkage", "frontier")


def of_history(view: HistoryView) -> Gallery:
    gallery: Gallery = {"results": {by: view.plot("results", by) for by in view.groups}}
    if view.history.kind == "history":
        gallery["population"] = {by: view.plot("population", by) for by in view.groups}
        gallery["overall"] = {None: view.plot("overall")}
        if view.spreads:
            gallery["spreads"] = {None: view.plot("spreads")}
    return gallery


def chosen(gallery: Gallery, name: str, by: str | None) -> Plot:
    plots = gallery.get(name, {})
    if plots and (by is None or by in plots):
        return next(iter(plots.values())) if by is None else plots[by]
    present = {name: [*filter(None, plots)] for name, plots in gallery.items() if plots}
    hint = "" if plots else suggestion(name, present)
    if plots and name in _OF_ONE_ATTRIBUTE:
        hint = " It is drawn by the attribute that thresholds vary by: audit again with --vary-by."
    all_there = "; ".join(
        quoted(name) + (f" by {listed(map(quoted, attributes), 12)}" if attributes else "")
        for name, attributes in present.items()
    )
    raise AuditError(
        f"There is no figure {quoted(name)}{f' by {quoted(by)}' if by else ''} here.{hint} "
        f"There are: {all_there or 'none'}."
    )
