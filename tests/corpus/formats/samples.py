"""Small files, made in memory."""

import io
import json
import zipfile
from textwrap import dedent

import xlsxwriter

from corpus.formats import read_faq
from corpus.formats.tabular.rows import Columns


def read(name, content, **columns):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    if isinstance(content, str):
        content = dedent(content).lstrip("\n").encode()
    return read_faq(name, content=content, columns=Columns(**columns))


def entries(name, content, **columns):
    return read(name, content, **columns).faq.entries


def pairs(name, content, **columns):
    return [(entry.question, entry.answer) for entry in entries(name, content, **columns)]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in files.items():
            archive.writestr(name, value if isinstance(value, str | bytes) else json.dumps(value))
    return content.getvalue()


def workbook(sheets, finish=lambda book: None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "strings_to_urls": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        finish(book)
    return content.getvalue()


def open_document(rows, repeats=1):
    def row(cells, times):
        return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'

    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(row("".join(map(cell.format, texts)), repeats) for texts in rows)
    # LibreOffice writes out the empty rest of a sheet.
    table += row('<table:table-cell table:number-columns-repeated="16384"/>', 1_048_000)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="A">{table}</table:table>',
    }
    return zipped(files)
