"""JSON and YAML as plain values, within limits, and tolerant ways to look inside them."""

import json
import re
from itertools import islice
from typing import Any

import yaml

from corpus.formats import yaml_values
from corpus.formats.source import Source
from corpus.formats.yaml_values import MAX_DEPTH, MAX_VALUES, Located, too_deep, too_many

_VISIBLE = re.compile(r"\S")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|([,:\[{])', re.DOTALL)


def parse(source: Source) -> Any:
    return _parse_yaml(source) if source.suffix in (".yaml", ".yml") else _parse_json(source)


def _parse_json(source: Source) -> Any:
    """One value, or a list of them from JSON Lines, which is often named .json too."""
    _check_json(source)
    decode = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode
    values, end = [], 0
    try:
        while start := _VISIBLE.search(source.text, end):
            value, end = decode(source.text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg}). Correct it or export it again."
        raise source.error(problem, f"line {error.lineno}") from error
    except RecursionError as error:
        raise too_deep(source) from error
    level = values
    for _ in range(MAX_DEPTH + 1):
        inner = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [value for children in inner for value in children]
    if level:
        raise too_deep(source)
    return values[0] if len(values) == 1 and source.suffix != ".jsonl" else values


def _parse_yaml(source: Source) -> Any:
    try:
        return yaml_values.load(source)
    except yaml.MarkedYAMLError as error:
        if "nesting" in str(error.problem):
            raise too_deep(source) from error
        line = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = (
            f"this is not valid YAML ({error.problem}). Check the indentation, and put quotes "
            "around text that holds “: ” or starts with a symbol."
        )
        raise source.error(problem, line) from error
    except (yaml.YAMLError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise source.error(f"this is not valid YAML ({reason}). Correct it.") from error
    except RecursionError as error:
        raise too_deep(source) from error


def _check_json(source: Source) -> None:
    """Count the values before any is built: each takes far more memory than text."""
    if sum(map(source.text.count, ",:[{")) > MAX_VALUES:
        signs = (token for token in _JSON_TOKEN.finditer(source.text) if token[1])
        if next(islice(signs, MAX_VALUES, None), None):
            raise too_many(source)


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
