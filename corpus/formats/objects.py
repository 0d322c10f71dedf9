"""Any other JSON or YAML list of objects with a question and an answer, read as a table."""

from collections.abc import Iterator
from typing import Any

from corpus.formats import corpus_table
from corpus.formats.document import Reading
from corpus.formats.headers import role_of
from corpus.formats.sheets import Row, Sheet
from corpus.formats.source import Source
from corpus.formats.structured import as_dict, as_list, as_text, as_texts, get, place_of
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
    """Those of every list that holds questions, under its name where there are several."""
    lists = list(_lists(data, ""))
    asking = [(name, items) for name, items in lists if any(map(_asks, items))]
    if len(asking) > 1:
        return [
            item if "topic" in _roles(item) else item | {"topic": name}
            for name, items in asking
            for item in items
        ]
    return max((items for _, items in asking or lists), key=len, default=[])


def _lists(data: Any, name: str) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    if isinstance(data, list):
        yield name, [item for item in data if isinstance(item, dict)]
    for group in filter(as_dict, as_list(data)):
        if not (isinstance(data, list) and _asks(group)):
            titles = (as_text(get(group, key)) for key in ("category", "topic", "name", "title"))
            title = next(filter(None, titles), "")
            for key, value in group.items():
                yield from _lists(value, title or key)


def _asks(item: dict[str, Any]) -> bool:
    return not {"question", "answer"}.isdisjoint(_roles(item))


def _roles(item: dict[str, Any]) -> set[str]:
    return {role_of(column_key(key)) for key, value in item.items() if as_texts(value)}


def _cells(key: str, value: Any) -> list[str]:
    """A list of questions takes a column each; any other list takes a line each."""
    texts = [str(value)] if isinstance(value, bool) else list(as_texts(value))
    return texts if role_of(column_key(key)) == "question" else ["\n".join(texts)]
