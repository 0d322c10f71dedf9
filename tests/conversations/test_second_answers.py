"""Correcting an answer that was given at the press of a button."""

from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from bot.review import notices
from bot.strings import Strings
from corpus.changes import commits
from corpus.faq.entries import Entry, Slot, SlotValue
from tests.conversations.curating import drained, staffed
from tests.conversations.faq import CANTEEN, GYM, SHARED, one_database, telegram_only

STRINGS = Strings()


@telegram_only
@one_database
async def test_a_direct_pick_is_not_corrected_in_the_group(platform, faq, database, database_url):
    async with staffed(platform, database_url) as chat:
        menu = await chat.ask(SHARED, chat=chat.exposed)
        for entry in (GYM, CANTEEN):
            assert entry.answer in (await chat.press(menu, entry.question)).text
        shown = await chat.ask(f"correct {CANTEEN.id} | The code is 1234.", chat.curator)
        saved = await chat.press(shown, STRINGS.save_label, chat.curator)
        await chat.press(saved, STRINGS.tell_label, chat.curator)
        await drained(chat, database)
    told = [sent.chat for sent in chat.fake.sent if STRINGS.corrected in sent.text]
    assert told == [chat.direct(chat.person)]


@telegram_only
@one_database
async def test_whoever_picked_a_value_gets_its_correction(platform, database, database_url):
    async def put(answer):
        slot = Slot("office", (SlotValue("Paris", answer), SlotValue("Rome", "Via Appia.")))
        entry = Entry("address", ("Where is the {office} office?",), slot=slot)
        await database.write(commits.commit, commits.Change("test", "Put", (entry,)))

    await put("Rue Vide.")
    async with staffed(platform, database_url) as chat:
        await chat.press(await chat.ask("Where is the office?"), "Paris")
    await put("Rue Neuve.")
    [told] = await notices.misinformed(KnowledgeBase(database, MatcherOptions()), "address")
    assert told.slot_value == "Paris"
