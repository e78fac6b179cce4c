"""Fill templates. They format figures and never compute them."""

import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from .. import words
from ..errors import AuditError, flag
from ..metrics.definitions import METRICS, in_prose, label_of
from ..settings import make_settings
from ..verdicts.phrases import place_of
from .references import with_references


@dataclass(frozen=True)
class Layout:
    """How documents look. None of it changes a figure."""

    paper: str = "a4"
    pdf_standard: str = "pdf/a"
    templates: Path | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any], **defaults: Any) -> "Layout":
        names = list(vars(cls()))
        if strays := set(given) - set(names):
            raise AuditError(f"save() takes {words.listed(names)}, but not {words.listed(strays)}.")
        stated = {name: value for name, value in given.items() if value is not None}
        chosen = make_settings(defaults | stated)
        return cls(**chosen.model_dump(include=set(names), exclude_none=True))


def in_frame(page: str) -> str:
    """A page for a notebook. The frame keeps its styles and the notebook's apart."""
    return (
        '<iframe title="Fairness audit" sandbox="allow-scripts" '
        f'style="width:100%;height:48rem;border:0" srcdoc="{escape(page)}"></iframe>'
    )


def fill(template: str, layout: Layout, **context: Any) -> str:
    # A user's templates may change between calls; the built-in ones are compiled once.
    environment = _environment if layout.templates else _shared_environment
    try:
        own = environment(layout.templates, trim=not template.endswith(".html"))
        view = context["view"]
        shared = {"layout": layout, "METRICS": view.definitions, "words": view.words, **context}
        page = with_references(own.get_template(template).render(shared))
        # WeasyPrint breaks a full line after its first word, if a space ends its paragraph.
        return page.replace("\n</p>", "</p>").replace(" </li>", "</li>")
    except (jinja2.TemplateError, UnicodeDecodeError, TypeError, ArithmeticError) as error:
        if layout.templates is None:
            raise
        where = ""
        if isinstance(error, jinja2.TemplateSyntaxError):
            where = f" ({error.name}, line {error.lineno})"
        raise AuditError(
            f"A template in {layout.templates} fails{where}: {error}. Mend it, or start again "
            "from the built-in one of this release."
        ) from None


def _environment(overrides: Path | None, *, trim: bool) -> jinja2.Environment:
    loader: jinja2.BaseLoader = jinja2.PackageLoader("fairness_audit.templates", ".")
    if overrides is not None:
        if not overrides.is_dir():
            raise AuditError(f"--templates takes a folder, and {overrides} is not one.")
        _warn_of_unused(overrides, loader.list_templates())
        built_in = jinja2.PrefixLoader({"built-in": loader})
        loader = jinja2.ChoiceLoader([jinja2.FileSystemLoader(overrides), built_in, loader])
    environment = jinja2.Environment(
        loader=loader,
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: words.printable(value) if type(value) is str else value,
        trim_blocks=trim,  # in HTML, the line break after a tag is the space between sentences
        lstrip_blocks=True,
    )
    formats = (
        words.points, words.signed_points, words.percent, words.level, words.ratio,
        words.p_value, words.whole, words.counted, words.listed, words.quoted, words.number,
        words.score, words.amount, words.upper_first, words.lower_first, in_prose, label_of, flag,
        words.day, words.a_year_from,
    )  # fmt: skip
    environment.filters |= {function.__name__: function for function in formats}
    environment.filters |= {"name": isolated, "prose": prose}
    environment.globals |= {
        "UNKNOWN": words.UNKNOWN,
        "SHARE": METRICS["accuracy"],  # how any share is printed
        "place_of": place_of,
    }
    return environment


def _warn_of_unused(folder: Path, built_in: Collection[str]) -> None:
    files = [path for path in folder.iterdir() if path.suffix in (".html", ".md", ".css", ".js")]
    texts = b" ".join(path.read_bytes() for path in files if path.is_file())
    for name in sorted({path.name for path in files} - {*built_in, "custom.css"}):
        if name.encode() not in texts and name.lower() != "readme.md":
            warnings.warn(
                f"{name} in {folder} replaces no template, and is not used.", stacklevel=1
            )


_shared_environment = cache(_environment)


def isolated(name: str) -> Markup:
    """A name from the data. One that runs right to left must not reorder what stands beside it."""
    name = words.printable(name)
    return (
        Markup("<bdi>{}</bdi>").format(name) if words.RIGHT_TO_LEFT.search(name) else escape(name)
    )


def prose(sentence: str) -> Markup:
    """A sentence whose quoted names are isolated, and whose flags are set as code."""

    def marked(part: str) -> Markup:
        if re.fullmatch(r"--[a-z][a-z0-9-]+", part):
            return Markup("<code>{}</code>").format(part)
        return isolated(part)

    return Markup().join(
        map(marked, re.split(r"((?<=“)[^”]*(?=”)|(?<!\S)--[a-z][a-z0-9-]+)", sentence))
    )
