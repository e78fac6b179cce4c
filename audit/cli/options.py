"""Flags, made from the settings."""

import argparse
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn, get_origin

from ..errors import AuditError, flag, suggestion
from ..settings import OPTIONS, Settings
from ..settings.models import MODEL_OPTIONS

LAYOUT = ("paper", "pdf_standard", "templates")  # the options that change no figure


class _Once(argparse.Action):
    """Stores a value. argparse's own action lets a second one replace it without a word."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, value: Any, typed: str | None = None
    ) -> None:
        first = vars(namespace).setdefault("first_values", {}).setdefault(self.dest, value)
        if first != value:
            parser.error(f'{typed} takes one value, but got "{first}" and "{value}". Give one')
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        def formatter(prog: str) -> argparse.HelpFormatter:
            return argparse.HelpFormatter(prog, max_help_position=32)

        super().__init__(**options, allow_abbrev=False, formatter_class=formatter)
        for default_action in (None, "store"):
            self.register("action", default_action, _Once)

    def add_version(self) -> None:
        class Version(argparse.Action):
            def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
                from importlib.metadata import version

                print(parser.prog, version(parser.prog))
                parser.exit()

        self.add_argument("--version", action=Version, nargs=0, help="show the version and exit")

    def parse_known_args(self, args: Sequence[str] | None = None, namespace: Any = None) -> Any:  # type: ignore[override]
        """Refuse a stray word in the command that it was given to, where its fix is known."""
        parsed, strays = super().parse_known_args(args, namespace)
        if strays:
            typed = strays[0].partition("=")[0]
            hint = " Repeat a flag for each value, and quote a value that has spaces or a *."
            if typed.startswith("-"):
                hint = suggestion(typed, re.findall(r"--[\w-]+", self.format_help()))
            self.error(f'"{typed}" was not expected.{hint}')
        return parsed, strays

    def error(self, message: str) -> NoReturn:
        ending = "" if message.endswith((".", "?")) else "."
        raise AuditError(f"{message}{ending} See {self.prog} --help.")


def add_options(
    parser: argparse.ArgumentParser, names: Iterable[str], *, grouped: bool = False
) -> None:
    """Add these settings as flags. One that is not given is None, and so overrides nothing."""
    sections: dict[str, Any] = {}
    for name in names:
        option = OPTIONS[name]
        if grouped and option.section not in sections:
            sections[option.section] = parser.add_argument_group(option.section)
        section = sections.get(option.section, parser)
        text = describe(name).replace("%", "%%")
        if not option.metavar:
            section.add_argument(flag(name), action="store_true", default=None, help=text)
        else:
            action = "append" if is_repeatable(name) else "store"
            section.add_argument(flag(name), action=action, metavar=option.metavar, help=text)


def add_record(parser: argparse.ArgumentParser, name: str = "record") -> None:
    text = "an audit.json, its folder or its PDF"
    parser.add_argument(name, type=Path, metavar=name.upper(), help=text)


def is_repeatable(name: str) -> bool:
    container = get_origin(Settings.model_fields[name].annotation)
    return name in MODEL_OPTIONS or container in (list, dict)


def describe(name: str) -> str:
    text, default = OPTIONS[name].help, Settings.model_fields[name].default
    if is_repeatable(name):
        return f"{text}; repeatable"
    return text if default is None or default is False else f"{text} (default: {default})"


def given(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings among the parsed flags."""
    return {
        name: value
        for name, value in vars(arguments).items()
        if name in OPTIONS and value is not None
    }
