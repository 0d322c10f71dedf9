"""The wordings of a group that a curator has left ticked, and settling them."""

from aiohttp import web

from adapters.presentation import counted, people
from adapters.web.confirm import saved
from adapters.web.request import PageRequest
from bot.review import queue, settling
from bot.review.queue import Group
from bot.review.settling import Selection, SettlementPlan
from corpus.questions.records import ReviewStatus

_SAMPLE = 300  # questions, on a page that has only one group

QUEUES = {
    ReviewStatus.OPEN: "/",
    ReviewStatus.SUGGESTED: "/?show=suggested",
    ReviewStatus.DISMISSED: "/?show=dismissed",
}


def unticked(request: PageRequest) -> set[str]:
    return set(request.text("shown").split()) - set(request.texts("ticked"))


async def shown_group(request: PageRequest, *, nearest: bool = False) -> Group:
    return await queue.group(
        request.knowledge, request.number("group"), sample=_SAMPLE, nearest=nearest
    )


def selection(request: PageRequest) -> Selection:
    """Only what the page showed, and the curator left ticked."""
    return Selection(request.number("group"), request.texts("ticked"))


async def settle(request: PageRequest, plan: SettlementPlan) -> web.Response:
    tell = bool(request.text("tell"))
    settled = await settling.settle(request.knowledge, request.service.config, plan, tell=tell)
    told = f" {people(settled.told)} will be told." if settled.told else ""
    notice = f"Settled {counted(settled.questions, 'question')}.{told}"
    return saved(request, QUEUES.get(plan.review, "/"), settled.change, notice)
