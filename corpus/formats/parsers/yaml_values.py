"""YAML as text, lists and mappings, built straight from the parser's events.

The library's own loader first makes a graph of nodes, at many times the size of the file.
"""

from collections.abc import Iterator
from typing import Any

import yaml

from corpus.formats.parsers import ParseError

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


def load(text: str) -> Any:
    """`No`, `007` and `1:30` are the text that was written."""
    try:
        return _Builder(text).document()
    except yaml.MarkedYAMLError as error:
        if "nesting" in str(error.problem):
            raise too_deep() from error
        raise _invalid(error.problem_mark, str(error.problem)) from error
    except (yaml.YAMLError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise ParseError(f"this is not valid YAML ({reason}). Correct it.") from error


def too_deep() -> ParseError:
    return ParseError(f"it is nested more than {MAX_DEPTH} levels deep. Flatten it.")


def too_many() -> ParseError:
    return ParseError(f"it holds more than {MAX_VALUES:,} values. If it is an FAQ, split it up.")


class _Builder:
    def __init__(self, text: str) -> None:
        self._events: Iterator[Any] = iter(yaml.CBaseLoader(text).get_event, None)
        self._anchors: dict[str, tuple[Any, int] | None] = {}  # None while it is still open
        self._values = self._characters = self._aliased = 0

    def document(self) -> Any:
        found: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                if found:
                    raise _invalid(event.start_mark, "it holds a second document")
                found.append(self._value(next(self._events), depth=0))
        return found[0] if found else None

    def _value(self, event: Any, depth: int) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise too_many()
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag not in _TAGS:
            raise _invalid(event.start_mark, f"the tag {event.tag} is not known")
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
            raise too_deep()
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
                raise _invalid(event.start_mark, "text that starts with a bracket needs quotes")
            key = getattr(event, "value", str(key))
            if key in mapping:
                raise _invalid(event.start_mark, f"“{key}” is given twice")
            value = self._value(next(self._events), depth)
            if key == "<<" and isinstance(event, yaml.ScalarEvent) and event.implicit[0]:
                merged += value if isinstance(value, list) else [value]
            else:
                mapping[key] = value
        for defaults in merged:
            if not isinstance(defaults, dict):
                raise _invalid(start.start_mark, "only mappings can be merged with <<")
            mapping.update({key: defaults[key] for key in defaults if key not in mapping})
        return mapping

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _invalid(event.start_mark, "found undefined alias")
        anchored = self._anchors[event.anchor]
        if anchored is None:
            raise too_deep()  # it would hold itself
        value, size = anchored
        self._characters += size
        self._aliased += size
        if self._aliased > MAX_ALIASED:
            raise ParseError(f"its aliases repeat more than {MAX_ALIASED:,} characters. Use fewer.")
        return value


def _invalid(mark: Any, reason: str) -> ParseError:
    problem = (
        f"this is not valid YAML ({reason}). Check the indentation, and put quotes "
        "around text that holds “: ” or starts with a symbol."
    )
    return ParseError(problem, f"line {mark.line + 1}" if mark else "")
