"""Refuse a small workbook that would open into a huge one.

The reader fills the whole rectangle up to a sheet's farthest cell, however few there are.
"""

import re

from corpus.formats.parsers import ParseError
from corpus.formats.parsers.archives import open_archive

MAX_CELLS = 10_000_000

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,4})(\d{1,9})[^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,18})""")


def check_extent(content: bytes, suffix: str) -> None:
    measure = _ods_cells if suffix == ".ods" else _xlsx_cells
    with open_archive(content, suffix) as archive:
        parts = (name for name in archive.namelist() if name.endswith(".xml"))
        cells = sum(measure(archive.read(name)) for name in parts)
    if cells > MAX_CELLS:
        problem = f"it spans more than {MAX_CELLS:,} cells."
        raise ParseError(f"{problem} Delete those far from the table.")


def _xlsx_cells(xml: bytes) -> int:
    rows = columns = 0
    for letters, row in _XLSX_CELL.findall(xml):
        column = sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1]))
        rows, columns = max(rows, int(row)), max(columns, column)
    return rows * columns


def _ods_cells(xml: bytes) -> int:
    earlier = row = column = rows = columns = 0
    for tag, attributes in _ODS_TAG.findall(xml):
        repeat = _ODS_REPEAT.search(attributes)
        times = int(repeat[1]) if repeat else 1
        if tag == b"table":
            earlier, row, rows, columns = earlier + rows * columns, 0, 0, 0
        elif tag == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in attributes:
                rows, columns = row, max(columns, column)
    return earlier + rows * columns
