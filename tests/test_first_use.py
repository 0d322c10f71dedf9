"""A new user's first week, through the installed command alone. .ci/wheel runs it on the wheel."""

import asyncio
import json
import re
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import aiohttp

from tests.conversations.driver import SlackChat, TelegramChat
from tests.fakes.process import SCRIPT, ServeProcess
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram

SPREADSHEET = """Our FAQ;
Question;Answer
When is payday?;On the 25th.
How do I reset my password?;Use the reset link.
"""


async def faqtotum(*arguments, typed=""):
    options = {"input": typed, "capture_output": True, "text": True}
    done = await asyncio.to_thread(subprocess.run, [SCRIPT, *arguments], **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def review_page(link):
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser:
        form = await (await browser.get(link)).text()
        fields = dict(re.findall(r'name="(\w+)" value="(.*?)"', form))
        page = await browser.post(link.partition("?")[0], data=fields)
        style = re.search(r'href="(/static/.+?\.css.*?)"', await page.text())[1]
        assert (await browser.get(urljoin(link, style))).status == 200
        return await page.text()


async def test_from_a_spreadsheet_to_a_reviewed_question(sqlite_url):
    assert "equipment shop" in await faqtotum("demo", typed="How can I get a monitor?\n")
    await asyncio.to_thread(Path("faq.csv").write_text, SPREADSHEET, "utf-8-sig")
    assert "`faqtotum undo 1`" in await faqtotum("import", "faq.csv")  # the demo changed nothing
    assert "25th" in await faqtotum("ask", "When is payday?", "--matcher", "caesar")

    async with (
        FakeSlack() as slack,
        FakeTelegram() as telegram,
        ServeProcess(sqlite_url, slack, telegram) as bot,
    ):
        chats = SlackChat(slack), TelegramChat(telegram)
        for chat in chats:
            assert "reset link" in (await chat.ask("i forgot my pasword")).text
            assert "don't know" in (await chat.ask("Are dogs allowed in the office?")).text
        assert "Are dogs allowed" in await review_page((await faqtotum("login")).strip())

        (group,) = json.loads(await faqtotum("review", "list", "--json"))
        await faqtotum("review", "answer", str(group["id"]), "Yes, on Fridays.")
        for chat in chats:
            assert "on Fridays" in (await chat.reply()).text
        await faqtotum("backup", "week.db")
        await faqtotum("restore", "week.db", "--replace")
        assert "on Fridays" in (await chats[0].ask("Can I bring my dog to the office?")).text
        assert await bot.terminate() == 0
