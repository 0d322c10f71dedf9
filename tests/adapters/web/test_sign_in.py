import asyncio

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from adapters.cli.main import app
from bot.curators import sign_in
from corpus import configuration
from corpus.db.schema.sessions import passes
from corpus.sessions import TokenKind
from tests.adapters.databases import both_databases


async def test_a_link_survives_previews_and_then_works_once(start):
    site = await start()
    link = await site.link()
    await site.client.head(link)
    await site.open(link)
    offer = await site.open(link)
    assert (await site.open("/")).status == 403

    assert (await offer.press("Sign in")).all("h1") == ["Queue"]
    site.client.session.cookie_jar.clear()
    assert "no longer works" in (await offer.press("Sign in")).text
    assert (await site.open("/")).status == 403


@both_databases
async def test_of_simultaneous_uses_one_wins_and_no_secret_is_stored(database):
    key = (await sign_in.make_link(database, "", "slack:U1")).partition("key=")[2]
    stored = await database.read(lambda connection: connection.execute(select(passes)).all())
    opened = await asyncio.gather(*(sign_in.open_session(database, key) for _ in range(5)))
    stored += await database.read(lambda connection: connection.execute(select(passes)).all())

    (session,) = filter(None, opened)
    assert len(stored) == 2
    assert key not in str(stored)
    assert session not in str(stored)


@pytest.mark.parametrize("lifetime", ["LINK_MINUTES", "SESSION_SECONDS"])
async def test_links_and_sessions_expire(database, monkeypatch, lifetime):
    monkeypatch.setattr(sign_in, lifetime, -1)
    key = (await sign_in.make_link(database, "", "slack:U1")).partition("key=")[2]
    session = await sign_in.open_session(database, key) or ""
    assert not await sign_in.curator_of(database, TokenKind.SESSION, session, ["slack:U1"])


@both_databases
async def test_a_session_holds_in_another_process_while_its_curator_is_listed(site, start):
    (cookie,) = site.client.session.cookie_jar
    sent = {"Cookie": f"{cookie.key}={cookie.value}"}
    assert (await (await start()).open("/history", sent)).status == 200

    without = await start(curators="slack:U2")
    assert (await without.open("/history", sent)).status == 403
    assert (await without.open(await without.link())).status == 403
    assert (await without.sign_in("terminal:root")).status == 200

    await (await site.open("/history")).press("Sign out")
    assert (await site.open("/history", sent)).status == 403


async def test_a_key_is_no_session(start):
    site = await start()
    key = (await site.link()).partition("key=")[2]
    assert (await site.open("/", {"Cookie": f"faqtotum={key}"})).status == 403


async def test_the_login_command_prints_a_link_and_can_revoke_all(start):
    site = await start()

    def login(*options):
        return asyncio.to_thread(CliRunner().invoke, app, ["login", *options])

    assert "faqtotum serve" in str((await login()).exception)
    address = str(site.client.make_url(""))
    await site.database.write(configuration.set_option, sign_in.ADDRESS_OPTION, address)
    link = (await login()).stdout.strip()
    assert link.startswith(address)
    assert (await (await site.open(link.removeprefix(address))).press("Sign in")).status == 200

    await login("--revoke")
    assert (await site.open("/")).status == 403
