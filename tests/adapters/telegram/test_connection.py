import logging
import traceback

import aiohttp
import pytest

from adapters.platform import TransientError
from adapters.settings import Settings
from adapters.telegram.platform import Telegram
from corpus.errors import FaqtotumError
from tests.adapters.telegram.conftest import WEBHOOK
from tests.adapters.wired import Wired, wired
from tests.fakes.telegram import TOKEN, FakeTelegram

both_transports = pytest.mark.parametrize("wire", ["polling", "webhook"], indirect=True)


@both_transports
async def test_updates_are_confirmed_only_once_stored(wire, telegram):
    wire.storing.clear()
    for number in range(150):
        telegram.say(f"question {number}")
    await telegram.until(lambda: wire.offered >= 100)
    assert telegram.unacked == 150
    wire.storing.set()
    assert len(await wire.heard()) == 150


@both_transports
async def test_an_update_that_cannot_be_stored_comes_again(wire, telegram, caplog):
    caplog.set_level(logging.DEBUG, "adapters")
    wire.failures = 1
    telegram.say("something secret")
    assert [message.text for message in await wire.heard()] == ["something secret"]
    assert "OSError" in caplog.text
    assert "secret" not in caplog.text


async def test_polling_removes_a_webhook_and_keeps_what_was_waiting():
    telegram = FakeTelegram()
    telegram.say("asked while the bot was away")
    telegram.webhook = {"url": "https://old.example/hook"}
    async with wired(Telegram, telegram) as wire:
        assert len(await wire.heard()) == 1
        assert wire.platform.exclusive


async def test_a_second_poller_is_reported_and_outlasted(wire, telegram):
    await telegram.until(lambda: telegram.calls["getUpdates"] == 2)
    async with aiohttp.ClientSession() as client:
        await client.post(f"{telegram.url}/bot{TOKEN}/getUpdates")
    assert "other copy" in await telegram.until(wire.platform.trouble)
    telegram.say("still there?")
    assert len(await wire.heard()) == 1
    assert wire.platform.trouble() == ""


async def test_a_revoked_token_is_trouble_until_it_works_again(wire, telegram):
    telegram.revoked = True
    telegram.say("one")
    assert "TELEGRAM_BOT_TOKEN" in await telegram.until(wire.platform.trouble)
    telegram.revoked = False
    await telegram.until(lambda: not wire.platform.trouble())


@pytest.mark.parametrize("wire", ["webhook"], indirect=True)
async def test_the_webhook_wants_its_secret(wire, telegram):
    assert telegram.webhook["url"] == "https://faq.example/telegram/webhook"
    assert not wire.platform.exclusive
    update = {"update_id": 1, "message": telegram.message("forged")}
    async with aiohttp.ClientSession() as client:

        async def post(secret, **body):
            headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
            url = f"{telegram.bot_url}/telegram/webhook"
            async with client.post(url, headers=headers, **body) as sent:
                return sent.status

        for secret in ("", "wrong", "é"):
            assert await post(secret, json=update) == 403
        assert await post("loopback-secret", data="{") == 400
        assert await post("loopback-secret", json=[1]) == 200
    assert wire.events == []


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({}, "TELEGRAM_ALLOW"),
        ({"telegram_allow": "1", "telegram_webhook_secret": "abc"}, "PUBLIC_URL"),
    ],
)
def test_incomplete_settings_are_refused(settings, named):
    with pytest.raises(FaqtotumError, match=named):
        Telegram(Settings(telegram_bot_token=TOKEN, **settings), None)


@pytest.mark.parametrize(
    ("settings", "error", "named"),
    [
        ({"telegram_bot_token": TOKEN + "wrong"}, FaqtotumError, "TELEGRAM_BOT_TOKEN"),
        (WEBHOOK | {"public_url": "http://faq.example"}, FaqtotumError, "PUBLIC_URL"),
        ({"down": True}, TransientError, "cannot be reached"),
    ],
)
async def test_a_failed_start_names_the_cause_but_not_the_token(settings, error, named, caplog):
    caplog.set_level(logging.DEBUG)
    async with FakeTelegram() as telegram:
        telegram.down = "down" in settings
        adapter = Wired(Telegram, telegram, **settings).platform
        with pytest.raises(error, match=named) as caught:
            await adapter.start()
        await adapter.close()
    assert caught.type is error
    assert TOKEN not in "".join(traceback.format_exception(caught.value)) + caplog.text


async def test_the_doctor_explains_privacy_mode_and_a_bad_token(wire, telegram):
    telegram.privacy_mode = True
    results = await wire.platform.diagnose()
    assert all(result.ok for result in results)
    assert "/setprivacy" in results[1].text
    telegram.revoked = True
    (result,) = await wire.platform.diagnose()
    assert not result.ok


async def test_the_command_menu_is_filled_in_only_when_empty(telegram):
    assert [line["command"] for line in telegram.commands] == ["ask", "help", "forget"]
    written = FakeTelegram()
    written.commands = [{"command": "ask", "description": "Frag mich"}]
    async with wired(Telegram, written):
        assert written.calls["setMyCommands"] == 0
