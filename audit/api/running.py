"""Get a result: by running an audit, or from a saved one."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import AuditError
from ..pipeline.provenance import input_files
from ..pipeline.run import run
from ..pipeline.unused import unused_options
from ..record import read_record, record_file
from ..settings import Settings, make_settings
from ..settings.keywords import naming_keywords, with_keywords
from ..settings.sources import read_config
from .columns import with_arrays
from .result import Result
from .types import Audit


def audit_from(data: object, config: str | Path | None, options: Mapping[str, Any]) -> Result:
    if data is None and config:
        data = read_config(Path(config)).get("data")
        options = {**options, "data": data}
    table, named = with_arrays(data, options)
    result = audit_with(table, settings := make_settings(named, config))
    for note in unused_options(settings, result.record):
        warnings.warn(with_keywords(note, [], {}), stacklevel=4)
    return result


def audit_with(data: object, settings: Settings) -> Result:
    source = settings.data if data is None else data
    if source is None:
        raise AuditError('Name the table to audit, or set "data" in the file of --config.')
    record, inputs = run(source, settings), input_files(source, settings)
    for earlier in (settings.rules, settings.previous):
        if isinstance(earlier, Result):
            inputs += earlier._inputs
    return Result(record, settings, inputs)


@naming_keywords()
def load(path: Audit) -> Result:
    """Open a saved audit.

    Parameters
    ----------
    path : path or Result
        Its `audit.json`, its folder or its PDF. A result is returned as it is.

    Examples
    --------
    >>> paths = result.save("reports/loaded", format="json")
    >>> load("reports/loaded").metrics.equals(result.metrics)
    True
    """
    if isinstance(path, Result):
        return path
    return Result(read_record(Path(path)), inputs=[record_file(Path(path))])
