"""Imports, edits and exports on a real database."""

from dataclasses import replace
from pathlib import Path

from bot.knowledge import importing
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from corpus.changes.commits import Change
from corpus.faq import catalog
from corpus.faq.entries import INSIDERS, Status
from tests.corpus.formats.samples import read

FIRST_SCHEMA = Path(__file__).parents[2] / "corpus/db/schemas/0001.db"


class Importer:
    def __init__(self, database):
        self.knowledge = KnowledgeBase(database, MatcherOptions("fts"))

    async def take(self, content, name="faq.csv", author="ann", **options):
        documents = [read(name, content)]
        imported = await importing.import_documents(self.knowledge, documents, author, **options)
        self.change = imported.change
        return imported.plan

    async def export(self, suffix=".csv"):
        return (await importing.export(self.knowledge, suffix))[1]

    async def entries(self):
        return {entry.id: entry for entry in (await self.knowledge.catalog()).faq.entries}

    async def bases(self):
        return await self.knowledge.database.read(catalog.last_imported)

    async def put(self, entry):
        await self.knowledge.commit(Change("bob", "Edit", (entry,), widens=frozenset({entry.id})))

    async def edit(self, entry_id, **fields):
        await self.put(replace((await self.entries())[entry_id], **fields))

    async def remove(self, entry_id):
        await self.knowledge.commit(Change("bob", "Remove", remove=(entry_id,)))

    async def readable(self, audiences=INSIDERS):
        """The answers that someone in these audiences can get."""
        live = (e for e in (await self.entries()).values() if e.status is Status.LIVE)
        return {t for e in live if e.is_for(audiences) for t in e.texts(e.variant_for(audiences))}
