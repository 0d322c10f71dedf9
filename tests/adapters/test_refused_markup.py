"""A platform that refuses a message's markup gets the words without it."""

import pytest

from adapters.platform import PermanentError
from adapters.slack.platform import Slack
from adapters.telegram.platform import Telegram
from bot.messages import OutgoingMessage, Reply
from corpus.questions.records import ChatType
from tests.adapters.wired import wired
from tests.fakes.server import require
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram

REPLY = Reply("Use **the** [portal](https://it.example/a) & 1 < 2", quote="<!channel> @everyone")


class PickySlack(FakeSlack):
    always = False

    def _read(self, body, chat, only_for):
        require("blocks" not in body and not self.always, "invalid_blocks")
        return super()._read(body, chat, only_for)


class PickyTelegram(FakeTelegram):
    always = False

    def _send(self, body, request):
        require("parse_mode" not in body and not self.always, "can't parse entities")
        return super()._send(body, request)


@pytest.mark.parametrize(
    ("adapter", "picky", "chat", "method"),
    [(Slack, PickySlack, "C1", "chat.postMessage"), (Telegram, PickyTelegram, "-1", "sendMessage")],
)
async def test_it_is_resent_once_as_plain_text(adapter, picky, chat, method):
    async with wired(adapter, picky()) as wire:
        outgoing = OutgoingMessage(adapter.name, chat, "", REPLY, ChatType.CHANNEL)
        [sent] = await wire.deliver(outgoing)
        assert sent.text.startswith("Use the portal (https://it.example/a) & 1 < 2")
        assert "everyone" in sent.text
        assert sent.mentions == []

        wire.fake.always = True
        with pytest.raises(PermanentError):
            await wire.deliver(outgoing)
        assert wire.fake.calls[method] == 4
        wire.fake.violations.clear()
