"""The curves, as sheets of the workbook."""

from collections.abc import Iterator

from ...record import Record


def _calibration(record: Record) -> Iterator[dict[str, object]]:
    for row in record.quality:
        for point in row.curve:
            yield {"attribute": row.attribute, "group": row.group, **vars(point)}


def _histogram(record: Record) -> Iterator[dict[str, object]]:
    if bars := record.histogram:
        for group, heights in bars.people.items():
            for start, end, people in zip(bars.edges, bars.edges[1:], heights, strict=False):
                yield {"group": group, "from": start, "to": end, "people": people}


TABLES = {"calibration": _calibration, "histogram": _histogram}
