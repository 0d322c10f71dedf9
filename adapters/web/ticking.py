"""The wordings of a group that a curator has left ticked, and settling them."""

from aiohttp import web

from adapters.group_json import counted, people
from adapters.web.confirming import saved
from adapters.web.visit import Visit
from bot.review import queue, settling
from bot.review.queue import Group
from bot.review.settling import Plan, Selection
from corpus.records import Review

_SAMPLE = 300  # questions, on a page that has only one group

QUEUES = {
    Review.OPEN: "/",
    Review.SUGGESTED: "/?show=suggested",
    Review.DISMISSED: "/?show=dismissed",
}


def unticked(visit: Visit) -> set[str]:
    return set(visit.text("shown").split()) - set(visit.texts("ticked"))


async def shown_group(visit: Visit, *, nearest: bool = False) -> Group:
    return await queue.group(visit.library, visit.number("group"), sample=_SAMPLE, nearest=nearest)


def selection(visit: Visit) -> Selection:
    """Only what the page showed, and the curator left ticked."""
    return Selection(visit.number("group"), visit.texts("ticked"))


async def settle(visit: Visit, plan: Plan) -> web.Response:
    tell = bool(visit.text("tell"))
    settled = await settling.settle(visit.library, visit.desk.policy, plan, tell=tell)
    told = f" {people(settled.told)} will be told." if settled.told else ""
    notice = f"Settled {counted(settled.questions, 'question')}.{told}"
    return saved(visit, QUEUES.get(plan.review, "/"), settled.change, notice)
