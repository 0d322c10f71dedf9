"""How many messages one person may send in a minute."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

from cachetools import TTLCache

WINDOW_SECONDS = 60
MAX_PEOPLE = 50_000


class RateLimitResult(Enum):
    WITHIN = auto()
    JUST_OVER = auto()  # time for the one notice
    OVER = auto()


@dataclass(slots=True)
class _Recent:
    times: deque[float] = field(default_factory=deque)
    warned_at: float = float("-inf")
    last: tuple[str, RateLimitResult] | None = None  # a message's id, and what it was told


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        """Zero lifts the limit."""
        self._per_minute = per_minute
        self._people: TTLCache[str, _Recent] = TTLCache(MAX_PEOPLE, WINDOW_SECONDS)

    def count(self, person: str, message_id: str, sent_at: float) -> RateLimitResult:
        """Goes by when messages were sent, so that a backlog is not taken for a flood.

        A message that is tried again and again during an outage counts once.
        """
        if not self._per_minute:
            return RateLimitResult.WITHIN
        recent = self._people[person] = self._people.get(person) or _Recent()
        if recent.last is None or recent.last[0] != message_id:
            recent.last = message_id, self._allow(recent, sent_at)
        return recent.last[1]

    def _allow(self, recent: _Recent, sent_at: float) -> RateLimitResult:
        while recent.times and recent.times[0] <= sent_at - WINDOW_SECONDS:
            recent.times.popleft()
        if len(recent.times) < self._per_minute:
            recent.times.append(sent_at)
            return RateLimitResult.WITHIN
        if sent_at - recent.warned_at < WINDOW_SECONDS:
            return RateLimitResult.OVER
        recent.warned_at = sent_at
        return RateLimitResult.JUST_OVER
