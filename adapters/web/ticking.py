"""The wordings of a group that a curator has left ticked, and settling them."""

from aiohttp import web

from adapters.group_json import counted, people
from adapters.web.confirming import saved
from adapters.web.visit import PageRequest
from bot.review import queue, settling
from bot.review.queue import Group
from bot.review.settling import Selection, SettlementPlan
from corpus.records import ReviewStatus

_SAMPLE = 300  # questions, on a page that has only one group

QUEUES = {
    ReviewStatus.OPEN: "/",
    ReviewStatus.SUGGESTED: "/?show=suggested",
    ReviewStatus.DISMISSED: "/?show=dismissed",
}


def unticked(visit: PageRequest) -> set[str]:
    return set(visit.text("shown").split()) - set(visit.texts("ticked"))


async def shown_group(visit: PageRequest, *, nearest: bool = False) -> Group:
    return await queue.group(visit.library, visit.number("group"), sample=_SAMPLE, nearest=nearest)


def selection(visit: PageRequest) -> Selection:
    """Only what the page showed, and the curator left ticked."""
    return Selection(visit.number("group"), visit.texts("ticked"))


async def settle(visit: PageRequest, plan: SettlementPlan) -> web.Response:
    tell = bool(visit.text("tell"))
    settled = await settling.settle(visit.library, visit.desk.policy, plan, tell=tell)
    told = f" {people(settled.told)} will be told." if settled.told else ""
    notice = f"Settled {counted(settled.questions, 'question')}.{told}"
    return saved(visit, QUEUES.get(plan.review, "/"), settled.change, notice)
