import pytest

from bot.chat.service import ChatService
from bot.config import BotConfig
from bot.dispatcher import Dispatcher
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from bot.messages import Message
from corpus.backup import copying
from corpus.changes import commits
from corpus.changes.commits import Change
from corpus.db.database import open_database
from corpus.db.server_lock import server_lock
from corpus.delivery import queues, workers
from corpus.delivery.queues import Queue
from corpus.errors import FaqtotumError
from tests.conversations.faq import one_database
from tests.corpus.backup.tables import WAITING, contents
from tests.faqs import FAQ


async def filled(database):
    knowledge = KnowledgeBase(database, MatcherOptions())
    await knowledge.commit(Change("me", "Fill", FAQ.entries))
    dispatcher = Dispatcher(ChatService(knowledge, BotConfig()))
    for text in ("When is payday?", "What are the fees?", "Who won the cup?"):
        await dispatcher.ask(Message("slack", "D1", "U1", text, text))
    return knowledge


@one_database
async def test_a_backup_never_overwrites(database, tmp_path):
    (tmp_path / "precious").write_text("mine")
    with pytest.raises(FaqtotumError, match="exists already"):
        await copying.back_up(database, tmp_path / "precious")
    assert (tmp_path / "precious").read_text() == "mine"


async def test_an_installation_moves_to_postgresql_whole(sqlite_url, postgres_url):
    async with open_database(sqlite_url) as source, open_database(postgres_url) as target:
        await filled(source)
        await source.write(queues.receive, [WAITING])
        with server_lock(source), pytest.raises(FaqtotumError, match="Stop it first"):
            await copying.move(source, target)
        await copying.move(source, target)

        assert await target.read(contents) == await source.read(contents)
        assert await target.write(commits.commit, Change("me", "Next", remove=("payday",))) == 2
        await target.write(queues.push, Queue.INBOX, [WAITING])
        await target.write(workers.join, "new", alone=False)
        assert len(await target.write(queues.claim, Queue.INBOX, "new", "slack", (), 9)) == 2
        with pytest.raises(FaqtotumError, match="already holds"):
            await copying.move(source, target)
