"""Review's periodic work, which one process does every few seconds."""

from bot.config import Policy
from bot.library import Library
from bot.review import budget, digest, notices, queue
from bot.review.chat import experts


async def tend(library: Library, policy: Policy) -> None:
    await experts.blank_erased(library, policy)
    await queue.catch_up(library)
    await notices.tell_askers(library, policy)
    await budget.renew(library)
    await digest.send_if_due(library, policy)
