from dataclasses import replace

from bot.knowledge.importing import import_documents
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from corpus.changes.commits import Change
from tests.corpus.formats.samples import read


async def test_an_edit_made_while_an_import_encodes_is_kept(database, monkeypatch):
    knowledge = KnowledgeBase(database, MatcherOptions("fts"))
    await import_documents(knowledge, [read("a.csv", "id,q,a\npark,Where?,In the garage")], "ann")
    (entry,) = (await knowledge.catalog()).faq.entries
    encode = knowledge.preview

    async def encode_while_a_curator_edits(faq, progress):
        await knowledge.commit(Change("bob", "Edit", (replace(entry, owner="facilities"),)))
        return await encode(faq, progress)

    monkeypatch.setattr(knowledge, "preview", encode_while_a_curator_edits)
    await knowledge.snapshot()
    await import_documents(knowledge, [read("a.csv", "id,q,a\npark,Where?,On the roof")], "ann")
    merged = replace(entry, answer="On the roof", owner="facilities")
    assert (await knowledge.catalog()).faq.entries == (merged,)
    assert (await knowledge.snapshot()).matcher.match("Where?").candidates[0].entry == merged
