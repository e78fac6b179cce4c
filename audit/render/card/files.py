"""The model card: a section of Markdown, its figures, and its metadata."""

import html
import re
from pathlib import Path

from ...files import sealed
from ...record import Record
from ...withhold import withhold
from ...words import printable
from ..pages import Layout, fill
from .edit import END, START, with_section
from .index import index_result
from .view import CardView

CARD_NAME = "model-card.md"
DEFAULT_BELOW = 11

# An underscore within a word does nothing, and column names are full of them.
_ACTIVE = re.compile(r"[\\`*\[\]|$~#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


def card_files(
    record: Record,
    layout: Layout,
    *,
    strategy: str | None = None,
    suppress_below: int | None = None,
    path: Path = Path(CARD_NAME),
    existing: bytes | None = None,
) -> dict[str, bytes]:
    """The figures, then the card. `existing` is what `path` holds now, and is kept."""
    stated = (suppress_below, record.settings.suppress_below, DEFAULT_BELOW)
    below = next(number for number in stated if isinstance(number, int))
    view = CardView(withhold(record, below, keep=strategy), strategy)
    # Two cards in one folder must not share figures, as they can differ in what they show.
    own = "" if path.name == CARD_NAME else re.sub(r"[^a-z0-9]+", "-", path.stem.lower()) + "-"
    names = {key: f"model-card-{own}{key}.svg" for key in view.figures}
    context = {"view": view, "record": view.record, "settings": view.settings}
    text = fill("card.md", layout, figure_names=names, md=as_text, **context)
    section = "\n\n".join([START, re.sub(r"\n{3,}", "\n\n", text).strip(), END])
    content = with_section(existing, section, view.model_name, index_result(view), path)
    return {
        **{names[key]: sealed(plot.svg) for key, plot in view.figures.items()},
        path.name: content,
    }


def as_text(text: object) -> str:
    """On one line, with nothing in it that Markdown, HTML or mathematics would act on."""
    line = printable(" ".join(str(text).split()))
    return html.escape(_ACTIVE.sub(r"\\\g<0>", line), quote=False)
