"""Any other JSON or YAML list of objects with a question and an answer, read as a table."""

from typing import Any

from corpus.formats import corpus_table
from corpus.formats.document import Reading
from corpus.formats.headers import role_of
from corpus.formats.sheets import Row, Sheet
from corpus.formats.source import Source
from corpus.formats.structured import as_dict, as_list, as_texts, place_of
from corpus.formats.tables import column_key


def claims(source: Source) -> bool:
    return bool(_objects(source.data))


def read(source: Source, into: Reading) -> None:
    items = _objects(source.data)
    widths: dict[str, int] = {}
    for item in items:
        for key, value in item.items():
            widths[key] = max(widths.get(key, 1), len(_cells(key, value)))
    rows = [Row("", [key for key, width in widths.items() for _ in range(width)])]
    for number, item in enumerate(items, 1):
        cells = []
        for key, width in widths.items():
            cells += (_cells(key, item.get(key)) + [""] * width)[:width]
        rows.append(Row(place_of(item, number), cells))
    corpus_table.read_sheets(source, [Sheet("", rows)], into)


def _objects(data: Any) -> list[dict[str, Any]]:
    lists = [data] if isinstance(data, list) else map(as_list, as_dict(data).values())
    found = ([item for item in items if isinstance(item, dict)] for items in lists)
    return max(found, key=len, default=[])


def _cells(key: str, value: Any) -> list[str]:
    """A list of questions takes a column each; any other list takes a line each."""
    texts = [str(value)] if isinstance(value, bool) else list(as_texts(value))
    return texts if role_of(column_key(key)) == "question" else ["\n".join(texts)]
