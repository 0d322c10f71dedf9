"""What the operator sets for the bot's behaviour."""

from dataclasses import dataclass, field

from bot.wording import Wording


@dataclass(frozen=True, slots=True)
class Spans:
    """How long turns are remembered, in seconds."""

    plain: float = 10 * 60
    in_thread: float = 24 * 3600


@dataclass(frozen=True, slots=True)
class Policy:
    wording: Wording = field(default_factory=Wording)
    memory: Spans = field(default_factory=Spans)
    stale_seconds: float = 3600
    rate_limit: int = 0
    curators: frozenset[str] = frozenset()  # each as platform:person
    experts_chat: str = ""  # platform:chat
    public_url: str = ""
