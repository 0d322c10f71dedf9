"""What TELEGRAM_API_URL may lead to, other than Telegram itself."""

import pytest
from aiohttp import web

from adapters.telegram.platform import Telegram
from corpus.errors import FaqtotumError
from tests.adapters.wired import wired
from tests.fakes.telegram import TOKEN, FakeTelegram


def replying(respond, unless=()):
    class Server(FakeTelegram):
        async def _api(self, request):
            if request.match_info["method"] in unless:
                return await super()._api(request)
            return respond(request)

    return Server()


@pytest.mark.parametrize(
    ("status", "body"), [(404, {"ok": False}), (200, {"ok": True, "result": True})]
)
async def test_a_server_with_only_the_essential_methods_will_do(status, body):
    server = replying(lambda _: web.json_response(body, status=status), ("getMe", "getUpdates"))
    async with wired(Telegram, server) as wire:
        server.say("Why?")
        assert [message.text for message in await wire.heard()] == ["Why?"]
        assert all(result.ok for result in await wire.platform.diagnose())
        assert wire.platform.trouble() == ""


@pytest.mark.parametrize("page", ["Denied: {}", '{{"description": "No route to {}"}}'])
async def test_a_refusal_that_quotes_the_address_shows_no_token(page):
    server = replying(lambda request: web.Response(status=403, text=page.format(request.url)))
    with pytest.raises(FaqtotumError, match="TELEGRAM_API_URL") as refusal:
        async with wired(Telegram, server):
            pytest.fail("it started")
    assert TOKEN.partition(":")[2].lower() not in str(refusal.value).lower()
