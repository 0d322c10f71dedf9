"""A bounded cache that threads may share."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class LockedLruCache(Generic[Key, Value]):
    """Unlike a caching decorator it does not refer to its owner, who is thus freed at once."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Key, Value] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: Key, compute: Callable[[Key], Value]) -> Value:
        with self._lock:
            value = self._values.get(key)
        if value is None:
            value = compute(key)
            with self._lock:
                self._values[key] = value
        return value
