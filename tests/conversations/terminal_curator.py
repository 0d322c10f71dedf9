"""A curator who works from another process than the running bot."""

from dataclasses import replace

from adapters.settings import Settings
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.maintenance import run_maintenance
from bot.review import queue, settling
from corpus.changes.commits import Change
from corpus.faq.entries import Entry
from tests.conversations import curating
from tests.conversations.faq import UNKNOWN

CHESS = Entry("chess", (UNKNOWN,), "Fischer")


class Curator:
    """At a terminal, beside the running bot."""

    def __init__(self, chat, database):
        self.settings = Settings(**curating.settings_for(chat.name))
        self.knowledge = KnowledgeBase(database, self.settings.matcher_options)
        self.config = self.settings.config()
        self._chat = chat

    async def answer(self, entry):
        [group] = (await queue.page(self.knowledge)).groups
        plan = await settling.plan_answer(self.knowledge, settling.Selection(group.id), entry, "me")
        return await settling.settle(self.knowledge, self.config, plan)

    async def edit(self, entry, **fields):
        await self.knowledge.commit(
            Change("me", "Edit", (replace(entry, **fields),), widens={entry.id})
        )

    async def delivered(self, action):
        """All that the bot sends because of `action`, and of a round of upkeep after it."""
        await curating.drained(self._chat, self.knowledge.database)
        before = len(self._chat.fake.sent)
        await action
        await run_maintenance(self.knowledge, self.config)
        await curating.drained(self._chat, self.knowledge.database)
        return self._chat.fake.sent[before:]
