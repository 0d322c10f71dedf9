import pytest

from adapters.telegram.platform import Telegram
from tests.adapters.wired import wired
from tests.fakes.telegram import FakeTelegram

WEBHOOK = {"telegram_webhook_secret": "loopback-secret", "public_url": "https://faq.example"}


@pytest.fixture
async def wire(request):
    settings = WEBHOOK if getattr(request, "param", "") == "webhook" else {}
    async with wired(Telegram, FakeTelegram(allow="1, -100"), **settings) as wire:
        yield wire


@pytest.fixture
def telegram(wire):
    return wire.fake
