"""YAML as text, lists and mappings, built straight from the parser's events.

The library's own loader first makes a graph of nodes, at many times the size of the file.
"""

from collections.abc import Iterator
from typing import Any

import yaml

from corpus.formats.source import Source

MAX_DEPTH = 100
MAX_VALUES = 1_000_000
MAX_ALIASED = 10_000_000  # characters that aliases may repeat
_STANDARD = "tag:yaml.org,2002:"
_TAGS = {None, "!", *(_STANDARD + name for name in ("str", "int", "float", "bool", "null"))}
_TAGS |= {_STANDARD + name for name in ("map", "seq", "timestamp")}


class Located(dict[str, Any]):
    """A YAML mapping that knows its line."""

    __slots__ = ("line",)
    line: int


def load(source: Source) -> Any:
    """`No`, `007` and `1:30` are the text that was written."""
    return _Builder(source).document()


def too_deep(source: Source) -> Exception:
    return source.error(f"it is nested more than {MAX_DEPTH} levels deep. Flatten it.")


def too_many(source: Source) -> Exception:
    return source.error(f"it holds more than {MAX_VALUES:,} values. If it is an FAQ, split it up.")


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._events: Iterator[Any] = iter(yaml.CBaseLoader(source.text).get_event, None)
        self._anchors: dict[str, tuple[Any, int] | None] = {}  # None while it is still open
        self._values = self._characters = self._aliased = 0

    def document(self) -> Any:
        found: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                if found:
                    raise _invalid(event, "it holds a second document")
                found.append(self._value(next(self._events), depth=0))
        return found[0] if found else None

    def _value(self, event: Any, depth: int) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise too_many(self._source)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag not in _TAGS:
            raise _invalid(event, f"the tag {event.tag} is not known")
        start = self._characters
        self._characters += 1
        if event.anchor:
            self._anchors[event.anchor] = None
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._characters += len(event.value)
            is_null = event.implicit[0] and event.value in ("", "~", "null")
            value = None if is_null else event.value
        elif depth >= MAX_DEPTH:
            raise too_deep(self._source)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._members()]
        else:
            value = self._mapping(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._characters - start)
        return value

    def _members(self) -> Iterator[Any]:
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield event

    def _mapping(self, start: Any, depth: int) -> Located:
        mapping = Located()
        mapping.line = start.start_mark.line + 1
        merged: list[Any] = []
        for event in self._members():
            key = self._value(event, depth)
            if isinstance(key, list | dict):
                raise _invalid(event, "text that starts with a bracket needs quotes")
            key = getattr(event, "value", str(key))
            if key in mapping:
                raise _invalid(event, f"“{key}” is given twice")
            value = self._value(next(self._events), depth)
            if key == "<<" and isinstance(event, yaml.ScalarEvent) and event.implicit[0]:
                merged += value if isinstance(value, list) else [value]
            else:
                mapping[key] = value
        for defaults in merged:
            if not isinstance(defaults, dict):
                raise _invalid(start, "only mappings can be merged with <<")
            mapping.update({key: defaults[key] for key in defaults if key not in mapping})
        return mapping

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _invalid(event, "found undefined alias")
        anchored = self._anchors[event.anchor]
        if anchored is None:
            raise too_deep(self._source)  # it would hold itself
        value, size = anchored
        self._characters += size
        self._aliased += size
        if self._aliased > MAX_ALIASED:
            raise self._source.error(
                f"its aliases repeat more than {MAX_ALIASED:,} characters. Use fewer."
            )
        return value


def _invalid(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
