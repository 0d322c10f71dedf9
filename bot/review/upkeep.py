"""Review's periodic work, which one process does every few seconds."""

from bot.config import BotConfig
from bot.library import KnowledgeBase
from bot.review import budget, digest, notices, queue
from bot.review.chat import experts


async def run_maintenance(library: KnowledgeBase, policy: BotConfig) -> None:
    await experts.blank_erased(library, policy)
    await queue.update_groups(library)
    await notices.tell_askers(library, policy)
    await budget.renew(library)
    await digest.send_if_due(library, policy)
