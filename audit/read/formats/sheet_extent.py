"""How far a workbook's sheets reach, found without loading them.

Calamine sets aside memory for every cell up to a sheet's last row and column, so one stray space
in a far corner of a small file can take gigabytes.
"""

import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

MOST_CELLS = 50_000_000

_CHUNK_BYTES = 2**22
# A cell that holds something, unlike one that is only formatted: <c r="B7" s="1"/>.
_FILLED = rb"""["'][^>]*(?<!/)>(?!</)"""
_COLUMN_PAST_Z = re.compile(rb""" r=["']([A-Z]{2,3})\d+""" + _FILLED)
_LAST_ROW = re.compile(rb""".* r=["'][A-Z]{1,3}(\d{1,10})""" + _FILLED, re.DOTALL)
_XLSB_DIMENSIONS = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)


class Extent(NamedTuple):
    rows: int
    columns: int
    sheet: str | None = None  # None where the sheet cannot be told, or cannot be left unloaded


def oversized_sheets(path: Path) -> list[Extent]:
    """An .xls file has no room for so many cells."""
    measure = {".xlsx": _of_xlsx, ".xlsm": _of_xlsx, ".xlsb": _of_xlsb, ".ods": _of_ods}
    if path.suffix.lower() not in measure:
        return []
    with zipfile.ZipFile(path) as archive:
        extents = measure[path.suffix.lower()](archive)
        return [extent for extent in extents if extent.rows * extent.columns > MOST_CELLS]


def _of_xlsx(archive: zipfile.ZipFile) -> Iterator[Extent]:
    """From the cells themselves. The size that a sheet states counts formatting, or is untrue."""
    for member in archive.namelist():
        if "worksheets/" in member.lower() and member.lower().endswith(".xml"):
            rows, columns = 0, 26
            with archive.open(member) as stream:
                for chunk in _overlapping_chunks(stream):
                    letters = set(_COLUMN_PAST_Z.findall(chunk))
                    columns = max([columns, *map(_column_number, letters)])
                    rows = max(rows, int(last[1]) if (last := _LAST_ROW.match(chunk)) else 0)
            if rows * columns > MOST_CELLS:
                yield Extent(rows, columns, _sheet_name(archive, member))


def _overlapping_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    chunk = b""
    while more := stream.read(_CHUNK_BYTES):
        chunk = chunk[-500:] + more  # so that no cell's tag is only seen in halves
        yield chunk


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _sheet_name(archive: zipfile.ZipFile, member: str) -> str | None:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    file_name = PurePosixPath(member).name
    ids = {link.get("Id") for link in links if link.get("Target", "").endswith(f"/{file_name}")}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return next((sheet.get("name") for sheet in sheets if ids & set(sheet.attrib.values())), None)


def _of_xlsb(archive: zipfile.ZipFile) -> Iterator[Extent]:
    """As each sheet states it, in a record near its start."""
    for member in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.bin", member):
            with archive.open(member) as stream:
                if stated := _XLSB_DIMENSIONS.search(stream.read(1024)):
                    _, last_row, _, last_column = struct.unpack("<4I", stated[1])
                    yield Extent(last_row + 1, last_column + 1)


def _of_ods(archive: zipfile.ZipFile) -> Iterator[Extent]:
    """Cells have no address here, so they are counted, with their repeats."""
    extents: list[Extent] = []
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if extents and ("office:value-type" in attributes or "table:formula" in attributes):
                extents[-1] = Extent(row, max(column, extents[-1].columns))
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            row = 0
            extents.append(Extent(0, 0))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open("content.xml") as stream:
        parser.ParseFile(stream)
    yield from extents
