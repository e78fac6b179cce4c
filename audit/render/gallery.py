"""Every figure that a record has, by its name and the attribute that it is drawn by."""

from ..errors import AuditError, suggestion
from ..record import Record
from ..record.over_time import History
from ..words import listed, quoted
from .history.view import HistoryView
from .plots import scores
from .plots.style import Plot
from .view import View

Gallery = dict[str, dict[str | None, Plot]]  # the first attribute is the default

# The record holds their numbers only for the attribute that thresholds vary by.
_OF_ONE_ATTRIBUTE = ("histogram", "sweep", "shrinkage", "frontier")


def of_audit(record: Record) -> Gallery:
    view = View(record)
    gallery: Gallery = {
        name: {record.vary_by: view.plots[name]} for name in _OF_ONE_ATTRIBUTE if name in view.plots
    }
    gallery["groups"] = {by: dots.whole() for by, dots in view.dot_plots.items()}
    gallery["calibration"] = {
        by: scores.calibration(view, by, curves)
        for by in view.attributes
        if record.histogram and (curves := view.curves_by(by))
    }
    if record.over_time and record.over_time.history:
        gallery |= of_history(record.over_time.history)
    return gallery


def of_history(history: History) -> Gallery:
    view = HistoryView(history)
    gallery: Gallery = {"results": {by: view.plot("results", by) for by in view.groups}}
    if history.kind == "history":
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
