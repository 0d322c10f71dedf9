"""Reading and settling the review queue."""

from aiohttp import web

from adapters.presentation import details_json, group_json
from adapters.web.api import middleware
from adapters.web.request import PageRequest, Routes
from bot.review import queue, settling
from bot.review.settling import Selection, SettlementPlan
from corpus.changes import consequences
from corpus.errors import FaqtotumError
from corpus.faq.entries import Entry
from corpus.questions.records import ReviewStatus
from corpus.text import UNSTORABLE

routes = Routes()

_ONE = "/api/queue/{id:[0-9]{1,9}}"
_KINDS = (ReviewStatus.OPEN, ReviewStatus.SUGGESTED, ReviewStatus.DISMISSED)


class WordingsBody(middleware.Body):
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
async def groups(request: PageRequest) -> web.Response:
    if (kind := request.text("kind") or ReviewStatus.OPEN) not in _KINDS:
        raise FaqtotumError(f"The kind must be one of {', '.join(_KINDS)}.")
    offset, limit = middleware.window(request, 20, most=100)
    page = await queue.page(request.knowledge, ReviewStatus(kind), offset=offset, limit=limit)
    shown = (wording for each in page.groups for wording in each.wordings)
    await queue.note_seen(request.knowledge, request.curator, shown)
    return middleware.reply({"groups": list(map(group_json, page.groups)), "total": page.total})


@routes.on("GET", _ONE)
async def group(request: PageRequest) -> web.Response:
    found = await queue.group(request.knowledge, _id(request), nearest=True)
    await queue.note_seen(request.knowledge, request.curator, found.wordings)
    return middleware.reply(details_json(found))


@routes.on("POST", f"{_ONE}/answer")
async def answer(request: PageRequest) -> web.Response:
    sent = await middleware.body(request, AnswerBody)
    selection, entry = (
        Selection(_id(request), sent.keys),
        Entry("", (sent.question,), sent.answer, sent.topic),
    )
    plan = await settling.plan_answer(request.knowledge, selection, entry, request.curator)
    return await _settle(request, plan, sent.tell)


@routes.on("POST", f"{_ONE}/link")
async def link(request: PageRequest) -> web.Response:
    sent = await middleware.body(request, LinkBody)
    selection, entry_id = Selection(_id(request), sent.keys), UNSTORABLE.sub("", sent.entry)
    plan = await settling.plan_link(request.knowledge, selection, entry_id, request.curator)
    return await _settle(request, plan, sent.tell)


@routes.on("POST", f"{_ONE}/dismiss")
async def dismiss(request: PageRequest) -> web.Response:
    sent = await middleware.body(request, WordingsBody)
    done = await settling.dismiss(
        request.knowledge, Selection(_id(request), sent.keys), request.curator
    )
    figures = {"questions": done.questions, "unseen": done.unseen, "change": done.change}
    return middleware.reply({"group": done.group_id} | figures)


@routes.on("POST", f"{_ONE}/reopen")
async def reopen(request: PageRequest) -> web.Response:
    number, count = await settling.reopen(request.knowledge, _id(request), request.curator)
    return middleware.reply({"questions": count, "change": number})


def _id(request: PageRequest) -> int:
    return int(request.http.match_info["id"])


async def _settle(request: PageRequest, plan: SettlementPlan, tell: bool) -> web.Response:
    notes = (await request.database.read(consequences.of, plan.change)).lines
    done = await settling.settle(request.knowledge, request.service.config, plan, tell=tell)
    figures = {"questions": done.questions, "unseen": plan.unseen, "told": done.told}
    result = {"entry": done.entry.id, "added": done.added, "change": done.change} | figures
    return middleware.reply(result | {"notes": notes} if notes else result)
