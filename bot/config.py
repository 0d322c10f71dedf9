"""What the operator sets for the bot's behaviour."""

from dataclasses import dataclass, field

from bot.strings import Strings


@dataclass(frozen=True, slots=True)
class HistoryTtl:
    """How long turns are remembered, in seconds."""

    plain: float = 10 * 60
    in_thread: float = 24 * 3600


@dataclass(frozen=True, slots=True)
class BotConfig:
    strings: Strings = field(default_factory=Strings)
    memory: HistoryTtl = field(default_factory=HistoryTtl)
    stale_seconds: float = 3600
    rate_limit: int = 0
    curators: frozenset[str] = frozenset()  # each as platform:person
    experts_chat: str = ""  # platform:chat
    public_url: str = ""
    retention_seconds: float = 90 * 24 * 3600
