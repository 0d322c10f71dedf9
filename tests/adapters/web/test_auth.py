from unittest.mock import Mock

import pytest
from aiohttp import ClientSession, HttpVersion10
from aiohttp.test_utils import make_mocked_request

from adapters.web import pages
from adapters.web.auth import _is_local
from adapters.web.views import PageView
from corpus.changes import commits
from corpus.faq.entries import Entry, FollowUp, Slot, SlotValue, Variant, Vocabulary
from corpus.questions.records import ChatType, Feedback, Outcome, ReviewStatus
from tests.adapters.web.site import endpoints

MARKUP = '"><img src=x onerror=alert(1)></textarea><script>alert(1)</script>'


async def test_every_page_needs_a_session_and_every_form_its_token(site, start):
    stranger = await start()
    assert all(issubclass(route.handler, PageView) for route in pages.ROUTES)
    assert {path for _, path, view in endpoints() if not view.needs_session} == {"/sign-in"}
    for method, path, _ in (each for each in endpoints() if each[1] != "/sign-in"):
        assert (await stranger.client.request(method, path)).status == 403
        if method == "POST":
            assert (await site.client.post(path, data={"csrf": "é"})).status == 403


async def test_only_the_static_files_and_the_sign_in_page_are_open(start):
    client = (await start()).client
    for path in ("/static/page.js", "/sign-in"):
        for response in (await client.get(path), await client.head(path)):
            assert (response.status, response.headers["X-Content-Type-Options"]) == (200, "nosniff")
        assert (await client.get(path, headers={"Via": "1.1 router"})).status == 404
    assert (await client.get("/static/none.css")).status == 404
    assert (await client.head("/history")).status == 403


@pytest.mark.parametrize(
    "headers",
    [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://other.test"}, {"Origin": "null"}],
)
async def test_a_form_from_another_origin_is_refused(site, headers):
    assert (await (await site.open(await site.link())).press("Sign in", headers)).status == 403
    assert (await (await site.open("/history")).press("Sign out", headers)).status == 403
    assert (await site.open("/history")).status == 200


async def test_without_a_public_url_proxies_and_other_names_get_nothing(site):
    for headers in (
        {"Host": "faq.test"},
        {"Host": "127.0.0.1.faq.test"},
        {"Host": "[oops"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=unknown"},
        {"Via": "1.1 router"},
    ):
        assert (await site.open(await site.link(), headers)).status == 404
        elsewhere = await site.client.post("/hook", headers=headers)
        assert elsewhere.status == 200
        assert "Content-Security-Policy" not in elsewhere.headers
    async with ClientSession(version=HttpVersion10) as proxy:
        assert (await proxy.get(site.client.make_url("/sign-in"))).status == 404
    for host in ("localhost:8321", "[::1]:8321"):
        assert (await site.open("/history", {"Host": host})).status == 200


@pytest.mark.parametrize(
    ("peer", "local"), [("192.0.2.7", False), ("::ffff:127.0.0.1", True), ("", False)]
)
def test_only_a_loopback_peer_is_local(peer, local):
    transport = Mock(get_extra_info=lambda name, default=None: {"peername": (peer, 1)}.get(name))
    request = make_mocked_request("GET", "/", {"Host": "localhost"}, transport=transport)
    assert _is_local(request) is local


async def test_with_a_public_url_a_proxy_is_served_and_the_cookie_is_secure(start):
    site = await start(public_url="https://faq.test")
    response = await site.client.post(
        "/sign-in",
        data={"key": (await site.link()).partition("key=")[2]},
        headers={"Origin": "https://faq.test", "X-Forwarded-Proto": "https"},
        allow_redirects=False,
    )
    cookie = response.cookies["__Host-faqtotum"]
    assert (cookie["secure"], cookie["httponly"], cookie["samesite"]) == (True, True, "Lax")


async def test_text_stays_text_on_every_page(site):
    answer = f"{MARKUP} [a](javascript:alert(1)) ![b](http://other.test/b.png)"
    entry = Entry(
        MARKUP,
        (MARKUP,),
        answer,
        MARKUP,
        audiences=("members", MARKUP),
        variants=(Variant(MARKUP, answer),),
        follow_ups=(FollowUp("payday", MARKUP),),
        slot=Slot(MARKUP, (SlotValue(MARKUP, answer, (MARKUP,)),)),
        keywords=(MARKUP,),
        owner=MARKUP,
    )
    words = Vocabulary(((MARKUP, "tag"),), (f"no {MARKUP}",))
    number = await site.service.knowledge.commit(
        commits.Change(MARKUP, MARKUP, (entry,), (), words)
    )
    (before,) = await site.asked(MARKUP, chat=MARKUP, venue=ChatType.CHANNEL)
    wrong = {"outcome": Outcome.ANSWER, "entry_id": MARKUP, "feedback": Feedback.UNHELPFUL}
    await site.asked(f"{MARKUP}?", previous_id=before, **wrong)
    await site.asked(MARKUP, review=ReviewStatus.SUGGESTED, entry_id=MARKUP)

    queue = await site.open("/")
    shown = [
        queue,
        await site.open("/", show="suggested"),
        await queue.press("Find another", q=MARKUP),
        await queue.press("Attach"),
        await (await queue.press("Write an answer")).press("Preview", answer=answer),
        await site.open("/entry", id=MARKUP),
        await site.open("/entry", id=f"{MARKUP}?"[-40:]),
        await site.open("/entries", q=MARKUP),
        await site.open("/try", q=MARKUP, before=MARKUP),
        await site.open("/history", entry=MARKUP),
        await site.open("/history/change", number=number),
        *[await site.open(path) for path in ("/words", "/channels", "/report")],
    ]
    for page in shown:
        assert "<script>" in page.text
        assert not page.soup.select("main img, body script, [onerror], [href^=javascript], [style]")
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]


async def test_a_body_that_is_too_large_or_unreadable_is_refused(site):
    async def endless():
        for _ in range(5):
            yield b"x" * 10**6

    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (await site.client.post("/entry", data=b"\xff=1", headers=form)).status == 400
    broken = {"Content-Type": "multipart/form-data; boundary=b"}
    assert (await site.client.post("/files", data=b"--b\r\nx", headers=broken)).status == 400
    response = await site.client.post("/entry", data=endless(), headers=form)
    assert response.status == 413
    assert "4 MB" in await response.text()
