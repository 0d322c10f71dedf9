"""Delimited text and workbooks as rows of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from typing import NamedTuple

from corpus.formats.parsers import ParseError
from corpus.formats.parsers.archives import open_archive
from corpus.formats.parsers.workbook_limits import check_extent

_SAMPLE_CHARACTERS = 200_000  # several times the longest answer
_SEPARATORS = "\t;,|"  # the first wins a tie

# A leading apostrophe keeps a spreadsheet from running a CSV cell as a formula.
FORMULA = re.compile(r"'*\s*[=+\-@]")


class Row(NamedTuple):
    place: str
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str  # blank for delimited text
    rows: list[Row]  # without the empty ones
    hidden: bool = False


def has_links(content: bytes, suffix: str) -> bool:
    if suffix not in (".xlsx", ".xlsm"):
        return False
    with open_archive(content, suffix) as archive:
        relations = (name for name in archive.namelist() if name.endswith(".rels"))
        return any(b'/hyperlink"' in archive.read(name) for name in relations)


def read_delimited(text: str) -> Sheet:
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    sample = text[:_SAMPLE_CHARACTERS]
    # Not the library's `detect`: that also scores cells as numbers or dates, and so splits prose.
    separator = max(_SEPARATORS, key=lambda s: pattern_score(sample, SimpleDialect(s, '"', "")))
    try:
        return Sheet("", list(_rows(text, separator, '"')))
    except ParseError:
        if separator != "\t":
            raise
    # Spreadsheets quote tab-separated cells; the standard, which Azure follows, does not.
    return Sheet("", list(_rows(text, separator, None)))


def _rows(text: str, separator: str, quote: str | None) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)  # the file's own size is limited
    reader = csv.reader(
        io.StringIO(text.rstrip(" \n")),
        delimiter=separator,
        quotechar=quote,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(f"line {line}", [_unguarded(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise ParseError(
            'a quoted cell does not end at its closing quote. Close it, and double ("") '
            "each quote inside it.",
            f"line {line}",
        ) from error


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def read_workbook(content: bytes, suffix: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    merges = suffix != ".ods"
    try:
        if suffix != ".xls":
            check_extent(content, suffix)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=merges)
            grid = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            for (top, left), (bottom, _) in (merges and sheet.merged_cell_ranges) or ():
                # A cell merged downwards, such as one answer beside three questions, is each row's.
                for cells in grid[top + 1 : bottom + 1]:
                    cells[left : left + 1] = grid[top][left : left + 1]
            rows = [
                Row(f"sheet {about.name}, row {number}", cells)
                for number, cells in enumerate(grid, 1)
                if any(map(str.strip, cells))
            ]
            sheets.append(Sheet(about.name, rows, about.visible != SheetVisibleEnum.Visible))
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise ParseError(f"the workbook cannot be read ({error}). Save it again.") from error
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime | time) and not cell.second:
        return str(cell).removesuffix(":00")
    return str(cell).replace("\r\n", "\n")
