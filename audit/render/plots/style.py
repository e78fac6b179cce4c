"""The look that all figures share, and their way into a page."""

import base64
import contextlib
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import matplotlib
import matplotlib.style
from matplotlib import font_manager, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from ...record import Lookup
from ...words import RIGHT_TO_LEFT, printable
from ..fonts import FONT_FILES
from ..lock import DRAWING

WIDTH, PHONE = 6.85, 3.7  # inches between the margins of a page, and of a phone's screen
_width = ContextVar("width", default=WIDTH)
INK, MUTED, FAINT, ACCENT = "#1c2530", "#566270", "#dde2e8", "#17456e"
# Okabe and Ito's colour-blind-safe set, without the yellow that white paper swallows, then
# six more for long lists of groups.
PALETTE = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#b3589a",
    "#c98a00",
    "#4ba3d8",
    "#7a5c3e",
    "#5b4bb7",
    "#8a9a1b",
    "#c23b4b",
    "#00727a",
    "#333f4d",
)
DASHES: tuple[Any, ...] = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))
MARKERS = "osD^vPX<>*hp"
MOST_OVERLAID = 5

_STYLE = {
    "font.family": "sans-serif",
    "font.sans-serif": ["Source Sans Pro", "DejaVu Sans"],
    "font.size": 8.5,
    "text.parse_math": False,
    "text.color": INK,
    "svg.hashsalt": "fairness-audit",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 5,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "xtick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.color": MUTED,
    "ytick.major.size": 0,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 2.2,
}
_FONT_STACK = (
    "'Source Sans Pro', 'Segoe UI', 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif"
)

Arguments = ParamSpec("Arguments")


class Plot:
    """A figure that is drawn when it is first needed. `draw` also gives the alt text."""

    def __init__(self, draw: Callable[[], tuple[Figure, str]]) -> None:
        self._draw = draw
        self._saved: dict[float, _Saved] = {}

    @property
    def svg(self) -> bytes:
        return self._save(WIDTH).svg

    @property
    def alt(self) -> str:
        return self._save(WIDTH).alt

    def uri(self, *, for_print: bool = False, on_a_phone: bool = False) -> str:
        saved = self._save(PHONE if on_a_phone else WIDTH)
        content = saved.for_print if for_print else saved.svg
        return "data:image/svg+xml;base64," + base64.b64encode(content).decode()

    def figure(self) -> Figure:
        """A new figure, which keeps its look when it is shown under the caller's settings."""
        with _house_style():
            figure, _ = self._draw()
            figure.draw_without_rendering()  # ticks are made on demand, in the style of the moment
            letters = font_manager.get_font(FONT_FILES["regular"]).get_charmap()
            for text in figure.findobj(Text):
                if all(ord(letter) in letters for letter in text.get_text().replace("\n", "")):
                    text.get_fontproperties().set_file(FONT_FILES["regular"])
            return figure

    def _save(self, width: float) -> "_Saved":
        if width not in self._saved:
            with _house_style(width):
                figure, alt = self._draw()
                svg = _svg(figure)
                self._saved[width] = _Saved(svg, _for_print(figure, svg), alt)
        return self._saved[width]


class _Saved(NamedTuple):
    svg: bytes
    for_print: bytes
    alt: str


class _NotebookFigure(Figure):
    """A notebook shows a plain figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format="png", dpi=130)
        return content.getvalue()


def plotted(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Plot]:
    @wraps(draw)
    def plot(*args: Arguments.args, **options: Arguments.kwargs) -> Plot:
        return Plot(lambda: draw(*args, **options))

    return plot


@contextlib.contextmanager
def _house_style(width: float = WIDTH) -> Iterator[None]:
    """Whatever the caller's own style is, which is put back afterwards."""
    with (
        DRAWING,
        _own_fonts(),
        matplotlib.style.context(["default", _STYLE]),
        warnings.catch_warnings(),
    ):
        # Text stays text, so the viewer's fonts supply what Matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        before = _width.set(width)
        try:
            yield
        finally:
            _width.reset(before)


@contextlib.contextmanager
def _own_fonts() -> Iterator[None]:
    """Measure text in our typeface, not in an installed namesake, then put the fonts back."""
    manager = font_manager.fontManager
    theirs = manager.ttflist
    manager.ttflist = [font for font in theirs if font.name == "DejaVu Sans"]
    try:
        for file in FONT_FILES.values():
            manager.addfont(file)
        yield
    finally:
        manager.addfont(FONT_FILES["regular"])  # the public way to make it forget its matches
        manager.ttflist = theirs


def _svg(figure: Figure) -> bytes:
    content = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        undated = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(content, format="svg", metadata=undated)
    svg = content.getvalue().decode()
    svg = svg.replace("'Source Sans Pro', 'DejaVu Sans', sans-serif", _FONT_STACK)
    # A browser that lacks the typeface scales its stand-in to the same width.
    return svg.replace("</style>", "text{font-size-adjust: ch-width 0.497}</style>", 1).encode()


def _for_print(figure: Figure, svg: bytes) -> bytes:
    """The PDF would reverse text that runs right to left, so that alone is drawn as outlines."""
    if not RIGHT_TO_LEFT.search(svg.decode()):
        return svg
    for text in figure.findobj(Text):
        if RIGHT_TO_LEFT.search(text.get_text()):
            text.set(fontfamily=["Source Sans Pro", "DejaVu Sans"], path_effects=[Normal()])
    return _svg(figure)


def on_a_phone() -> bool:
    """Each figure is drawn a second time at that width, where its panels are stacked."""
    return _width.get() == PHONE


def grid(
    count: int,
    columns: int,
    height: float,
    *,
    left: float = 0.5,
    right: float = 0.16,
    top: float = 0.25,
    bottom: float = 0.42,
    gap: tuple[float, float] = (0.3, 0.5),
) -> tuple[Figure, list[Axes]]:
    """Panels of a height, with margins in inches. Automatic layout would draw everything twice."""
    rows, width = math.ceil(count / columns), _width.get()
    whole = top + rows * height + (rows - 1) * gap[1] + bottom
    panel = (width - left - right - (columns - 1) * gap[0]) / columns
    figure = _NotebookFigure((width, whole))
    panels = [
        figure.add_axes(
            (
                (left + column * (panel + gap[0])) / width,
                (bottom + (rows - 1 - row) * (height + gap[1])) / whole,
                panel / width,
                height / whole,
            )
        )
        for row, column in (divmod(place, columns) for place in range(count))
    ]
    return figure, panels


def legend_rows(labels: Sequence[str]) -> tuple[int, float]:
    """The columns that a legend fits in, and the inches that it then needs."""
    width = _width.get()
    lines = [line for label in labels for line in label.splitlines()]
    columns = max(1, min(len(labels), int(width / (0.6 + 0.058 * max(map(len, lines))))))
    if sum(0.58 + 0.052 * len(label) for label in labels) < width:
        columns = len(labels)
    tallest = max(label.count("\n") + 1 for label in labels)
    return columns, math.ceil(len(labels) / columns) * (0.05 + 0.14 * tallest) + 0.06


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    handles, labels = zip(*entries, strict=True)
    columns, _ = legend_rows(labels)
    legend = figure.legend(handles, [" "] * len(labels), loc="upper left", ncols=columns)
    # Set afterwards, as Matplotlib drops a label that starts with an underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def as_percent(axis: Any, ticks: int = 4, sign: str = "%") -> None:
    axis.set_major_locator(ticker.MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{round(value * 100, 8) + 0:g}{sign}")


def as_number(axis: Any, ticks: int = 6, *, integer: bool = False) -> None:
    if axis.get_scale() == "log":
        axis.set_major_locator(ticker.LogLocator(numticks=ticks + 1))
        axis.set_minor_locator(ticker.NullLocator())
    else:
        axis.set_major_locator(ticker.MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=integer))
    axis.set_major_formatter(lambda value, _: f"{value + 0:,.10g}".replace("-", "−"))


def wrapped(name: str, width: int = 30, lines: int = 3) -> str:
    return "\n".join(textwrap.wrap(printable(name), width, max_lines=lines, placeholder="…")) or " "


def told_apart(names: Sequence[str], width: int = 30, lines: int = 3) -> list[str]:
    """Wrapped names. Those that are cut lose what they share, and keep what is their own."""
    shown = [wrapped(name, width, lines) for name in names]
    cut = [place for place, text in enumerate(shown) if text.endswith("…")]
    for place in cut:
        name = names[place]
        others = (other for other in names if other != name)
        shared = max((_shared(name, other) for other in others), default=0)
        if shared >= len(shown[place]) - width // 2:
            opening = textwrap.shorten(name, width // 2, placeholder="")
            start = min(shared - width // 3, len(name) - (width - 5) * lines + len(opening))
            own = name[name.rfind(" ", max(start - 8, 0), max(start, 0)) + 1 or max(start, 0) :]
            shown[place] = wrapped(f"{opening}… {own}", width, lines)
    return [
        text if shown.count(text) == 1 else f"{text} ({shown[: place + 1].count(text)})"
        for place, text in enumerate(shown)
    ]


def _shared(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def margin_for(names: Sequence[str]) -> float:
    return 0.2 + 0.062 * max(len(line) for name in names for line in name.splitlines())


def group_colours(audit: Lookup, attribute: str) -> dict[str | None, str]:
    """A group keeps its colour in every figure. Too many to tell apart share one."""
    groups = [group.group for group in audit.known_groups(attribute)]
    colours = PALETTE if len(groups) <= len(PALETTE) else [ACCENT] * len(groups)
    everyone = dict.fromkeys((group.group for group in audit.groups[attribute]), MUTED)
    return {None: INK} | everyone | dict(zip(groups, colours, strict=False))


def strategy_marker(audit: Lookup, strategy: str) -> dict[str, Any]:
    """Shapes tell strategies apart; only the lead one's is filled."""
    index = list(audit.strategies).index(strategy)
    hollow = {"markerfacecolor": "white"} if index else {}
    return {"marker": MARKERS[index % len(MARKERS)], "linestyle": "none", **hollow}
