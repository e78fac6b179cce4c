"""The keywords of `audit()` for `help()` and for editors, made from the settings."""

import re
import textwrap
from inspect import Parameter, Signature
from typing import Any, get_args, get_origin

from ..settings import OPTIONS, PATHS, Settings
from .columns import SEVERAL_COLUMNS

_OPENING = """Audit a model's scores or decisions. Nothing is written until `Result.save`.

A column is given by its name in `data`, or as an array or a Series. Several groups go in a
list of names, a dict of arrays or a DataFrame, and several models in a list or a dict.
NAME=VALUE pairs can be a dict. `metric` and `strategy` also take functions, or a dict that
names them, and `standard` takes a `Standard`.

Parameters
----------
data : path or frame, optional
    A file, folder or glob; a pandas, Polars or Spark frame; an Arrow table; a DuckDB relation;
    or a dict of columns. It is not needed where every column is an array.
config : path, optional
    A TOML file of these keywords. Those given here override it."""

_CLOSING = """
Returns
-------
Result

Raises
------
AuditError
    If the audit cannot run. The message names the cause and the fix.

Examples
--------
>>> from fairness_audit import audit
>>> result = audit(
...     score=[0.2, 0.4, 0.6, 0.8] * 50,
...     outcome=[0, 1, 0, 1] * 50,
...     group={"sex": ["F"] * 100 + ["M"] * 100},
...     cutoff=0.5,
... )
>>> result.metric_frame("current", "sex").by_group["accuracy"].to_dict()
{'F': 0.5, 'M': 0.5}
"""
_NAMES = [name for name in OPTIONS if name != "data"]


def accepted(name: str) -> str:
    """The type that a keyword takes, which is wider than the one that `Settings` keeps."""
    metavar, kept = OPTIONS[name].metavar, Settings.model_fields[name].annotation
    if own := {
        "metric": "Functions",
        "strategy": "Functions",
        "standard": "Standards",
        "on": "str",
        "cutoff": "Pairs",
    }.get(name):
        return own
    if "=" in metavar:
        return "Pairs"
    if name in SEVERAL_COLUMNS:
        return "Columns"
    if get_origin(kept) is list:
        return "Texts"
    if re.fullmatch(r"[a-z\d/-]+(\|[a-z\d/-]+)+", metavar):
        return "Literal[{}]".format(", ".join(f'"{choice}"' for choice in metavar.split("|")))
    if by_metavar := {"COLUMN": "Column", "DATA": "object", "RECORD": "Audit"}.get(metavar):
        return by_metavar
    if name in PATHS:
        return "FilePath"
    if metavar in ("NAME", "METRIC", "STRATEGY"):
        return "str"
    first: Any = (*get_args(kept), kept)[0]
    return {bool: "bool", int: "int", float: "float | str"}.get(first, "Text")


def docstring() -> str:
    lines = [_OPENING]
    for name in _NAMES:
        option, default = OPTIONS[name], Settings.model_fields[name].default
        usual = "optional" if default in (None, [], {}) else f"default {default!r}"
        lines.append(f"{name} : {accepted(name)}, {usual}")
        lines.append(textwrap.indent(textwrap.fill(option.help, 92), "    "))
    return "\n".join([*lines, _CLOSING])


def signature() -> Signature:
    """Every default is None, which leaves a setting to `config` or to the audit in `rules`."""
    keywords = (Parameter(n, Parameter.KEYWORD_ONLY, default=None) for n in ["config", *_NAMES])
    return Signature([Parameter("data", Parameter.POSITIONAL_OR_KEYWORD, default=None), *keywords])


def stub() -> str:
    """The text of `entry.pyi`."""
    keywords = "".join(f"    {name}: {accepted(name)} | None = None,\n" for name in _NAMES)
    return f"""# Made from the settings. To renew it, run: python -m tests.api.renew_stub
from typing import Literal

from .result import Result
from .types import Audit, Column, Columns, FilePath, Functions, Pairs, Standards, Text, Texts

def audit(
    data: object = None,
    *,
    config: FilePath | None = None,
{keywords}) -> Result:
    \"""{textwrap.indent(docstring(), "    ").lstrip()}    \"""
"""
