"""How long the review page and the API take, with 10,000 entries and a log to match."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from aiohttp import ClientResponse, web
from aiohttp.test_utils import TestClient, TestServer

from adapters.settings import Settings
from adapters.web.app import install
from benchmarks import common, serving
from bot import sign_in
from bot.desk import Desk, Policy
from bot.library import Library
from bot.matching.interface import MatcherOptions
from bot.review import queue
from corpus import log
from corpus.database import open_database
from corpus.entries import Entry, Faq
from corpus.records import Feedback, Outcome, Question, Review, Venue, first_id_at

PHRASINGS, ENTRIES, LOGGED, REPEATS = 15_000, 10_000, 20_000, 7
PAGE_TARGET_MS = 200
_TOKEN = "only-for-this-benchmark"
_DAY = 24 * 3600

METHOD = f"""
clinc150's {PHRASINGS:,} phrasings are dealt into {ENTRIES:,} entries. The log holds {LOGGED:,}
questions from 80 days, a fifth of them unanswered and already grouped. Each request is sent
{REPEATS} times over loopback. Processor time includes the client's."""

Request = Callable[[], Awaitable[ClientResponse]]


def _dealt(faq: Faq) -> Faq:
    pairs = [(text, entry.id) for entry in faq.entries for text in entry.phrasings][:PHRASINGS]
    entries = []
    for n in range(ENTRIES):
        own = pairs[n * len(pairs) // ENTRIES : (n + 1) * len(pairs) // ENTRIES]
        answer = f"See **section {n}** of [the handbook](https://example.com/{n})."
        entries.append(Entry(f"entry-{n}", tuple(text for text, _ in own), answer, own[0][1]))
    return Faq(tuple(entries))


def _log(faq: Faq, gaps: Sequence[str]) -> list[Question]:
    chance, now, rows = random.Random(0), time.time(), []
    for n in range(LOGGED):
        moment, entry = now - 80 * _DAY * (1 - n / LOGGED), chance.choice(faq.entries)
        place = ("slack", f"C{chance.randrange(30)}", f"U{chance.randrange(2000)}")
        row = Question(first_id_at(moment), moment, *place, entry.question, Outcome.ANSWER)
        if n % 5:
            vote = Feedback.HELPFUL if chance.random() < 0.2 else Feedback.NONE
            row = replace(row, entry_id=entry.id, revision=1, feedback=vote, venue=Venue.CHANNEL)
        else:
            row = replace(
                row, text=chance.choice(gaps), outcome=Outcome.UNKNOWN, review=Review.OPEN
            )
        rows.append(row)
    return rows


async def _timed(name: str, request: Request, target: float | None) -> list[object]:
    wall, processor = [], []
    for _ in range(REPEATS):
        started = time.perf_counter(), time.process_time()
        response = await request()
        await response.read()
        wall.append((time.perf_counter() - started[0]) * 1000)
        processor.append((time.process_time() - started[1]) * 1000)
        assert response.status == 200, f"{name}: {response.status}"
    return [name, wall[0], common.against(median(wall), target, most=True), median(processor)]


async def measure(library: Library) -> list[list[object]]:
    await library.snapshot()
    (group,) = (await queue.page(library, limit=1)).groups
    app = web.Application()
    install(app, Settings(public_url="", api_token=_TOKEN), Desk(library, Policy()))
    async with TestClient(TestServer(app), headers={"Authorization": f"Bearer {_TOKEN}"}) as client:
        link = await sign_in.make_link(library.database, "", "terminal:benchmark")
        await client.post("/sign-in", data={"key": link.partition("=")[2]}, allow_redirects=False)
        (csrf, *_) = re.findall(r'"csrf" value="(\w+)"', await (await client.get("/files")).text())

        def get(path: str) -> Request:
            return lambda: client.get(path)

        def post(path: str, **fields: object) -> Request:
            return lambda: client.post(path, data={"csrf": csrf, **fields})

        edit = {"id": "entry-7", "revision": 1, "status": "live", "audience": "members"}
        pages = {
            "Queue": get("/"),
            "Largest group": get(f"/group?group={group.id}"),
            "Entries, last page": get(f"/entries?page={ENTRIES // 50}"),
            "Search": get("/entries?q=credit+card"),
            "Editor": get("/entry?id=entry-7"),
            "Try a question": get("/try?q=how+do+I+freeze+my+account"),
            "Report": get("/report"),
            "History": get("/history"),
            "The import's change": get("/history/change?number=1"),
            "Channels": get("/channels"),
            "Error budget": get("/budget"),
            "Impact of an edit": post("/entry", questions="Is there a gym?", answer="No.", **edit),
            "Impact of attaching": post("/group/attach", group=group.id, to="entry-7"),
        }
        others = {
            "Export as CSV": get("/files/export?format=csv"),
            "API: ask": lambda: client.post("/api/ask", json={"text": "can I freeze my account"}),
            "API: entries": get("/api/entries"),
            "API: queue": get("/api/queue"),
        }
        return [
            await _timed(name, request, PAGE_TARGET_MS if name in pages else None)
            for name, request in (pages | others).items()
        ]


def material(data: Path) -> tuple[Faq, list[Question]]:
    faq = _dealt(common.load(data, "clinc150/faq-full.csv")[0])
    _, gaps = common.load(data, "banking77/faq-1.csv")
    return faq, _log(faq, [trial.text for trial in gaps])


async def main(data: Path) -> None:
    faq, logged = material(data)
    async with serving.sqlite_with(faq) as url, open_database(url) as database:
        await database.write(log.add, logged)
        rows = await measure(Library(database, MatcherOptions()))
    common.print_table("Pages", ("Request", "First, ms", "Median, ms", "Processor, ms"), rows)
    print(METHOD, common.machine(), sep="\n")


if __name__ == "__main__":
    asyncio.run(main(common.parser(__doc__).parse_args().data))
