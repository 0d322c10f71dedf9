"""Review's periodic work, which one process does every few seconds."""

from bot.config import BotConfig
from bot.curators import experts
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.review import budget, digest, notices, queue


async def run_maintenance(knowledge: KnowledgeBase, config: BotConfig) -> None:
    await experts.blank_erased(knowledge, config)
    await queue.update_groups(knowledge)
    await notices.tell_askers(knowledge, config)
    await budget.renew(knowledge)
    await digest.send_if_due(knowledge, config)
