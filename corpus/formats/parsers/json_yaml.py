"""JSON and YAML as plain values, within limits, and tolerant ways to look inside them."""

import json
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from corpus.formats.parsers import ParseError, yaml_values
from corpus.formats.parsers.yaml_values import MAX_DEPTH, MAX_VALUES, Located, too_deep, too_many

_VISIBLE = re.compile(r"\S")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|([,:\[{])', re.DOTALL)


def parse(text: str, suffix: str) -> Any:
    try:
        if suffix in (".yaml", ".yml"):
            return yaml_values.load(text)
        values = _json_values(text)
    except RecursionError as error:
        raise too_deep() from error
    return values[0] if len(values) == 1 and suffix != ".jsonl" else values


def _json_values(text: str) -> list[Any]:
    """One value, or several from JSON Lines, which is often named .json too."""
    _check_count(text)
    decode = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode
    values, end = [], 0
    try:
        while start := _VISIBLE.search(text, end):
            value, end = decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg}). Correct it or export it again."
        raise ParseError(problem, f"line {error.lineno}") from error
    level = values
    for _ in range(MAX_DEPTH + 1):
        level = [child for value in level for child in _children(value)]
    if level:
        raise too_deep()
    return values


def _children(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _check_count(text: str) -> None:
    """Count the values before any is built: each takes far more memory than text."""
    if sum(map(text.count, ",:[{")) > MAX_VALUES:
        signs = (token for token in _JSON_TOKEN.finditer(text) if token[1])
        if next(islice(signs, MAX_VALUES, None), None):
            raise too_many()


def get(value: Any, *path: str) -> Any:
    """The value down a path of keys in any letter case, or None."""
    for key in path:
        if not isinstance(value, dict):
            return None
        wanted = key.lower()
        value = next((v for k, v in value.items() if k.lower() == wanted), None)
    return value


def as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def as_texts(value: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(as_text, as_list(value))))


def is_true(value: Any) -> bool:
    return str(value).strip().lower() in ("true", "yes", "1")


def place_of(item: Any, number: int) -> str:
    return f"line {item.line}" if isinstance(item, Located) else f"item {number}"
