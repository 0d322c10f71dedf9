"""A second answer, picked in a direct chat, to a question that was asked where strangers read."""

from bot.wording import Wording
from tests.conversations.curating import drained, staffed
from tests.conversations.faq import CANTEEN, GYM, SHARED, one_database, telegram_only

WORDING = Wording()


@telegram_only
@one_database
async def test_its_correction_does_not_go_to_the_group(platform, faq, database, database_url):
    async with staffed(platform, database_url) as chat:
        menu = await chat.ask(SHARED, chat=chat.exposed)
        for entry in (GYM, CANTEEN):
            assert entry.answer in (await chat.press(menu, entry.question)).text
        shown = await chat.ask(f"correct {CANTEEN.id} | The code is 1234.", chat.curator)
        saved = await chat.press(shown, WORDING.save_label, chat.curator)
        await chat.press(saved, WORDING.tell_label, chat.curator)
        await drained(chat, database)
    told = [sent.chat for sent in chat.fake.sent if WORDING.corrected in sent.text]
    assert told == [chat.direct(chat.person)]
