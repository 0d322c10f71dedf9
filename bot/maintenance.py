"""The periodic work, which one process does every few seconds."""

import time

from bot.config import BotConfig
from bot.curators import experts
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.review import budget, digest, notices, queue
from corpus import retention


async def run_maintenance(knowledge: KnowledgeBase, config: BotConfig) -> None:
    while await knowledge.database.write(retention.expire, time.time() - config.retention_seconds):
        pass
    await knowledge.database.checkpoint()
    await experts.blank_erased(knowledge, config)
    await queue.update_groups(knowledge)
    await notices.tell_askers(knowledge, config)
    await budget.renew(knowledge)
    await digest.send_if_due(knowledge, config)
