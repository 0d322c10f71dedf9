"""Reading and settling the review queue."""

from aiohttp import web

from adapters.group_json import details_json, group_json
from adapters.web.api import calls
from adapters.web.visit import PageRequest, Routes
from bot.review import queue, settling
from bot.review.settling import Selection, SettlementPlan
from corpus import consequences
from corpus.entries import Entry
from corpus.errors import FaqtotumError
from corpus.records import ReviewStatus
from corpus.text import UNSTORABLE

routes = Routes()

_ONE = "/api/queue/{id:[0-9]{1,9}}"
_KINDS = (ReviewStatus.OPEN, ReviewStatus.SUGGESTED, ReviewStatus.DISMISSED)


class WordingsBody(calls.Body):
    keys: list[str] | None = None


class LinkBody(WordingsBody):
    entry: str = ""
    tell: bool = True


class AnswerBody(WordingsBody):
    answer: str
    question: str = ""
    topic: str = ""
    tell: bool = True


@routes.on("GET", "/api/queue")
async def groups(visit: PageRequest) -> web.Response:
    if (kind := visit.text("kind") or ReviewStatus.OPEN) not in _KINDS:
        raise FaqtotumError(f"The kind must be one of {', '.join(_KINDS)}.")
    offset, limit = calls.window(visit, 20, most=100)
    page = await queue.page(visit.library, ReviewStatus(kind), offset=offset, limit=limit)
    shown = (asking for each in page.groups for asking in each.askings)
    await queue.note_seen(visit.library, visit.curator, shown)
    return calls.reply({"groups": list(map(group_json, page.groups)), "total": page.total})


@routes.on("GET", _ONE)
async def group(visit: PageRequest) -> web.Response:
    found = await queue.group(visit.library, _id(visit), nearest=True)
    await queue.note_seen(visit.library, visit.curator, found.askings)
    return calls.reply(details_json(found))


@routes.on("POST", f"{_ONE}/answer")
async def answer(visit: PageRequest) -> web.Response:
    sent = await calls.body(visit, AnswerBody)
    selection, entry = (
        Selection(_id(visit), sent.keys),
        Entry("", (sent.question,), sent.answer, sent.topic),
    )
    plan = await settling.plan_answer(visit.library, selection, entry, visit.curator)
    return await _settle(visit, plan, sent.tell)


@routes.on("POST", f"{_ONE}/link")
async def link(visit: PageRequest) -> web.Response:
    sent = await calls.body(visit, LinkBody)
    selection, entry_id = Selection(_id(visit), sent.keys), UNSTORABLE.sub("", sent.entry)
    plan = await settling.plan_link(visit.library, selection, entry_id, visit.curator)
    return await _settle(visit, plan, sent.tell)


@routes.on("POST", f"{_ONE}/dismiss")
async def dismiss(visit: PageRequest) -> web.Response:
    sent = await calls.body(visit, WordingsBody)
    done = await settling.dismiss(visit.library, Selection(_id(visit), sent.keys), visit.curator)
    figures = {"questions": done.questions, "unseen": done.unseen, "change": done.change}
    return calls.reply({"group": done.group_id} | figures)


@routes.on("POST", f"{_ONE}/reopen")
async def reopen(visit: PageRequest) -> web.Response:
    number, count = await settling.reopen(visit.library, _id(visit), visit.curator)
    return calls.reply({"questions": count, "change": number})


def _id(visit: PageRequest) -> int:
    return int(visit.request.match_info["id"])


async def _settle(visit: PageRequest, plan: SettlementPlan, tell: bool) -> web.Response:
    notes = (await visit.database.read(consequences.of, plan.change)).lines
    done = await settling.settle(visit.library, visit.desk.policy, plan, tell=tell)
    figures = {"questions": done.questions, "unseen": plan.unseen, "told": done.told}
    result = {"entry": done.entry.id, "added": done.added, "change": done.change} | figures
    return calls.reply(result | {"notes": notes} if notes else result)
