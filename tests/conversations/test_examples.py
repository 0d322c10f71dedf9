"""Numbers and keys in the FAQ's own questions are matched, and masked all the same."""

import pytest
from sqlalchemy import select

from bot.chat.service import ChatService
from bot.config import BotConfig
from bot.dispatcher import Dispatcher
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from bot.messages import Message
from bot.responder.simulator import Simulator
from bot.text.masking import MASK
from corpus.changes import commits
from corpus.db.schema import metadata
from corpus.delivery import queues
from corpus.faq.entries import Entry
from tests.conversations.faq import for_review, logged, one_database

pytestmark = one_database

PAYS = Entry("pays", ("What does card 4242 4242 4242 4242 do?",), "It always pays.")
FAILS = Entry("fails", ("What does card 4000 0000 0000 0002 do?",), "It is declined.")
REAL = "What does card 4539 1488 0343 6467 do?"


@pytest.fixture
async def faq(database):
    await database.write(commits.commit, commits.Change("test", "Load", (PAYS, FAILS)))


async def test_through_the_inbox(chat, database, monkeypatch):
    queued, receive = [], queues.receive

    def noting(connection, items):
        queued.extend(item.body for item in items)
        receive(connection, items)

    monkeypatch.setattr(queues, "receive", noting)
    assert PAYS.answer in (await chat.ask(PAYS.question)).text
    assert FAILS.answer in (await chat.ask("what does card 4000000000000002 do", chat.other)).text
    answer = await chat.ask(f"{FAILS.question}", chat=chat.channel)
    await chat.press(answer, "👍 Helpful")
    assert "It " not in (await chat.ask(REAL, chat.new_person())).text

    rows = await database.read(
        lambda c: c.execute(select(metadata.tables["questions"].c["text", "understood"])).all()
    )
    assert len(queued) >= 5
    assert not any(
        digits in repr((queued, rows)) for digits in ("4242 4", "0000000", "0000 0", "1488 0")
    )
    assert [bool(question.review) for question in await logged(database)] == [
        False,
        False,
        False,
        True,
    ]
    assert await for_review(database) == [f"What does card {MASK} do?"]


async def test_at_the_terminal_and_in_a_trial(faq, database):
    service = ChatService(KnowledgeBase(database, MatcherOptions()), BotConfig())
    text = f"My password is hunter22! {FAILS.question}"
    for asked in (FAILS.question, text):
        typed = await Dispatcher(service).ask(Message("terminal", asked, "me", "1", asked))
        tried = Simulator(await service.responder()).ask(asked)
        for response in (typed, tried):
            assert response.logged[-1].best_id == FAILS.id
            assert not any(word in q.text for q in response.logged for word in ("0002", "hunter"))
    assert (await logged(database))[0].entry_id == FAILS.id
