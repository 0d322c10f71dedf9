"""The wordings of a group that a curator has left ticked, and settling them."""

from aiohttp import web

from adapters.counting import counted, people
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


async def selection(visit: Visit) -> Selection:
    """All of the group but what was unticked, and what was first asked after the page was made."""
    group_id, keys = visit.number("group"), None
    if left_out := unticked(visit):
        group = await queue.group(visit.library, group_id)
        keys = {asking.key for asking in group.askings} - left_out
    return Selection(group_id, keys, visit.number("newest") or None)


async def settle(visit: Visit, plan: Plan) -> web.Response:
    tell = bool(visit.text("tell"))
    settled = await settling.settle(visit.library, visit.desk.policy, plan, tell=tell)
    told = f" {people(settled.told)} will be told." if settled.told else ""
    notice = f"Settled {counted(settled.questions, 'question')}.{told}"
    return saved(visit, QUEUES.get(plan.review, "/"), settled.change, notice)
