"""Splice our result into a card's front matter.

Loading YAML and writing it again changes quotes, indentation and line breaks. So the parser
only says where things are, and the text is edited in place.
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...errors import AuditError
from ..lock import DRAWING
from .index import OURS
from .yaml import block, flow

_INDEX = "model-index"
# Our own metrics are about to be replaced, and parsing thousands of them is slow.
_OUR_METRICS = re.compile(
    rf'(config: "{OURS}"\r?\n +metrics:\r?\n)( +- \{{type: "\w+", name: ".*\}}\}}\r?\n)'
    r'(?: +- \{type: "\w+", name: ".*\}\}\r?\n)+'
)


@dataclass
class _Node:
    """Where a value stands in the text. A mapping's children are its keys and values in turn."""

    start: int
    end: int
    column: int
    text: str | None = None
    is_flow: bool = False
    children: list["_Node"] = field(default_factory=list)

    def pair(self, key: str) -> tuple["_Node", "_Node"] | None:
        pairs = zip(self.children[::2], self.children[1::2], strict=False)
        return next((pair for pair in pairs if pair[0].text == key), None)


def with_result(front: str, model: str, result: dict[str, Any], newline: str) -> str:
    front = _OUR_METRICS.sub(r"\1\2", front)
    before = _loaded(front)
    if isinstance(task := before.get("pipeline_tag"), str):
        result = result | {"task": {"type": task}}
    path = _place(before.get(_INDEX), model)

    def edited(result: dict[str, Any]) -> str:
        value: Any = result
        if len(path) == 1:
            value = [{"name": model, "results": [result]}]
        elif len(path) == 3:
            value = [result]
        return _spliced(front, path, value, newline)

    # Anchors and merge keys can make an edit in one place act in another.
    trial = result | {"metrics": [{"type": "trial", "value": 1}]}
    expected = _loaded(front)
    models = expected[_INDEX] = expected.get(_INDEX) or [{"name": model}]
    entry = models[path[1] if path[1:] else 0]
    results = entry["results"] = entry.get("results") or []
    position = path[3] if path[3:] else 0
    results[position : position + 1] = [_loaded(flow(trial))]
    try:
        if repr(_loaded(edited(trial))) == repr(expected):
            return edited(result)
    except (AuditError, LookupError):
        pass
    raise AuditError(
        f"its {_INDEX} cannot be edited in place. Write it out without anchors, aliases or "
        "merge keys."
    )


def _loaded(front: str) -> dict[str, Any]:
    """Each alias becomes a copy of its own."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    def copied(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: copied(item) for key, item in value.items()}
        return list(map(copied, value)) if isinstance(value, list) else value

    try:
        with DRAWING, warnings.catch_warnings(action="ignore"):  # they are about the user's style
            fields = YAML(typ="safe", pure=True).load(front)
        fields = copied(fields)
    except (YAMLError, ValueError, RecursionError) as error:
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise AuditError(f"its front matter is not valid YAML ({problem}). Mend it.") from None
    if not isinstance(fields, dict | None):
        raise AuditError('its front matter is not made of "key: value" lines. Mend or remove it.')
    return fields or {}


def _place(models: Any, name: str) -> list[Any]:
    """The keys and positions that lead to our result, or to the first level that is missing."""

    def entries(value: Any) -> bool:
        return isinstance(value, list) and all(isinstance(item, dict) for item in value)

    if models in (None, []):
        return [_INDEX]
    if not (entries(models) and all(entries(model.get("results") or []) for model in models)):
        raise AuditError(
            f"its {_INDEX} is not a list of models, each with a name and a list of results. "
            "Mend or remove it."
        )
    ours = [
        [_INDEX, number, "results", position]
        for number, model in enumerate(models)
        for position, result in enumerate(model.get("results") or [])
        if isinstance(data := result.get("dataset"), dict) and data.get("config") == OURS
    ]
    if ours[1:]:
        raise AuditError(f'its {_INDEX} has several results of config "{OURS}". Keep one.')
    if ours:
        return ours[0]
    number = next((i for i, model in enumerate(models) if model.get("name") == name), 0)
    results = models[number].get("results")
    return [_INDEX, number, "results", *([len(results)] if results else [])]


def _spliced(text: str, path: list[Any], value: Any, newline: str) -> str:
    """Set the value at the end of the path, or add it there."""
    *steps, last = path
    parent = _tree(text)
    for step in steps:
        parent = parent.children[step] if isinstance(step, int) else (parent.pair(step) or [])[1]

    def indented(lines: list[str], column: int) -> str:
        return (newline + " " * column).join(lines)

    if isinstance(last, int):
        old = (parent.children[last],) * 2 if last < len(parent.children) else None
        inline, lines = flow(value), block(value if old else [value])
    else:
        old = parent.pair(last)
        inline, lines = f"{last}: {flow(value)}", block({last: value})
    if old:
        end = old[1].end if old[1].end > old[1].start else text.index(":", old[0].end) + 1
        new = inline if parent.is_flow else indented(lines, old[0].column)
        return text[: old[0].start] + new + text[end:]
    if parent.is_flow:
        at = parent.children[-1].end if parent.children else parent.end - 1
        return text[:at] + ", " * bool(parent.children) + inline + text[at:]
    column = parent.children[0].column if parent.children else 0
    if isinstance(last, int):
        dash = text.rindex("-", 0, parent.children[0].start)
        column = dash - text.rfind("\n", 0, dash) - 1
    at = text.index("\n", parent.end - 1) + 1 if steps else len(text)
    return text[:at] + " " * column + indented(lines, column) + newline + text[at:]


def _tree(text: str) -> _Node:
    from ruamel.yaml import YAML, events

    def nodes(stream: Iterator[Any]) -> Iterator[_Node]:
        """Each value up to the end of a collection, and then that end."""
        for event in stream:
            node = _Node(event.start_mark.index, event.end_mark.index, event.start_mark.column)
            if isinstance(event, events.CollectionEndEvent):
                yield node
                return
            if isinstance(event, events.CollectionStartEvent):
                *node.children, closing = nodes(stream)
                node.is_flow = bool(event.flow_style)
                # A block's closing comes after any comments, which are not ours to pass.
                written = [child.end for child in node.children if child.end > child.start]
                node.end = closing.end if node.is_flow else max(written, default=node.end)
            elif isinstance(event, events.ScalarEvent):
                node.text = event.value
            if isinstance(event, events.NodeEvent):
                yield node

    with DRAWING, warnings.catch_warnings(action="ignore"):
        return next(nodes(iter(YAML(typ="safe", pure=True).parse(text))), _Node(0, 0, 0))
