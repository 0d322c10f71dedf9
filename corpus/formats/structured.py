"""JSON and YAML as plain values, within limits, and tolerant ways to look inside them."""

import json
import re
from typing import Any

import yaml

from corpus.formats.source import Source

MAX_DEPTH = 100
MAX_ALIASED = 10_000_000  # characters that YAML aliases may repeat
_VISIBLE = re.compile(r"\S")


class Located(dict[str, Any]):
    """A YAML mapping that knows its line."""

    line = 0


class _Loader(yaml.CSafeLoader):
    """Reads `No`, `007` and `1:30` as the text that was written."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


def _mapping(loader: _Loader, node: yaml.MappingNode) -> Located:
    seen = set()
    for key, _ in node.value:
        if not isinstance(key, yaml.ScalarNode):
            problem = "text that starts with a bracket needs quotes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        if key.value in seen:
            problem = f"“{key.value}” is given twice"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        seen.add(key.value)
    mapping = Located({str(k): v for k, v in loader.construct_mapping(node, deep=True).items()})
    mapping.line = node.start_mark.line + 1
    return mapping


_Loader.add_constructor("tag:yaml.org,2002:map", _mapping)
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("^<<$"), ["<"])
_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("^(~|null|)$"), [*"~n", ""])


def parse(source: Source) -> Any:
    return _parse_yaml(source) if source.suffix in (".yaml", ".yml") else _parse_json(source)


def _parse_json(source: Source) -> Any:
    """One value, or a list of them from JSON Lines, which is often named .json too."""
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
        raise _too_deep(source) from error
    level = values
    for _ in range(MAX_DEPTH + 1):
        inner = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [value for children in inner for value in children]
    if level:
        raise _too_deep(source)
    return values[0] if len(values) == 1 and source.suffix != ".jsonl" else values


def _parse_yaml(source: Source) -> Any:
    try:
        _check_yaml(source)
        return yaml.load(source.text, _Loader)
    except yaml.MarkedYAMLError as error:
        if "nesting" in str(error.problem):
            raise _too_deep(source) from error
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
        raise _too_deep(source) from error


def _check_yaml(source: Source) -> None:
    """Measure the nesting, and what aliases would expand to, before anything is built."""
    size = aliased = 0
    anchors: dict[str | None, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    for event in yaml.parse(source.text, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = len(event.value) + 1
            size += anchors[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, size))
            size += 1
            if len(open_nodes) > MAX_DEPTH:
                raise _too_deep(source)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            anchors[anchor] = size - start
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in open_nodes):
                raise _too_deep(source)  # it would hold itself
            size += anchors.get(event.anchor, 0)
            aliased += anchors.get(event.anchor, 0)
            if aliased > MAX_ALIASED:
                raise source.error(
                    f"its aliases repeat more than {MAX_ALIASED:,} characters. Use fewer."
                )


def _too_deep(source: Source) -> Exception:
    return source.error(f"it is nested more than {MAX_DEPTH} levels deep. Flatten it.")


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
