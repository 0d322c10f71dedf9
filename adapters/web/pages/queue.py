"""The review queue, and what can be done with a group other than writing a new entry."""

from aiohttp import web

from adapters.group_json import counted
from adapters.web import confirming, ticking
from adapters.web.paging import Pagination
from adapters.web.problems import status_of
from adapters.web.visit import PageRequest, Routes
from bot.review import queue, settling
from corpus import catalog
from corpus.errors import FaqtotumError
from corpus.groups import page as heads
from corpus.records import ReviewStatus

routes = Routes()

_SAMPLE = 30  # questions of each group in the list
_FOUND_SHOWN = 10


@routes.on("GET", "/")
async def groups(visit: PageRequest) -> web.Response:
    show = (
        visit.choice("show", ReviewStatus)
        if visit.text("show") in ticking.QUEUES
        else ReviewStatus.OPEN
    )
    paging = Pagination.of(visit, 10)
    page = await queue.page(
        visit.library,
        show,
        offset=paging.offset,
        limit=paging.size,
        sample=_SAMPLE,
        nearest=show is ReviewStatus.OPEN,
    )
    return await visit.page(
        "queue.html",
        show=show,
        groups=page.groups,
        totals={kind: (await visit.database.read(heads, kind, 0, 0))[1] for kind in ticking.QUEUES},
        paging=paging.among(page.total),
        stored=(await visit.library.catalog()).stored,
    )


@routes.on("GET", "/group")
@routes.on("POST", "/group")
async def group(visit: PageRequest, status: int = 200, problem: str = "") -> web.Response:
    """One group, with a search for its entry. Searching posts, to keep what is unticked."""
    words = visit.text("q").strip()
    found = (await visit.database.read(catalog.find, words, 0, _FOUND_SHOWN))[0] if words else []
    return await visit.page(
        "group.html",
        status,
        group=await ticking.shown_group(visit, nearest=True),
        unticked=ticking.unticked(visit),
        words=words,
        found=[stored.entry for stored in found],
        stored=(await visit.library.catalog()).stored,
        problem=problem,
    )


@routes.on("POST", "/group/attach")
async def attach(visit: PageRequest) -> web.Response:
    try:
        selection = ticking.selection(visit)
        plan = await settling.plan_link(visit.library, selection, visit.text("to"), visit.curator)
        if confirming.is_confirmed(visit):
            return await ticking.settle(visit, plan)
    except FaqtotumError as error:
        return await group(visit, status_of(error), str(error))
    back = ticking.QUEUES.get(plan.review, "/")
    return await confirming.ask_to_confirm(visit, plan.change, back, "attach.html", plan=plan)


@routes.on("POST", "/group/dismiss")
async def dismiss(visit: PageRequest) -> web.Response:
    done = await settling.dismiss(visit.library, ticking.selection(visit), visit.curator)
    back = (
        ticking.QUEUES[ReviewStatus.SUGGESTED]
        if visit.text("show") == ReviewStatus.SUGGESTED
        else "/"
    )
    notice = f"Dismissed {counted(done.questions, 'question')}."
    return confirming.saved(visit, back, done.change, notice)


@routes.on("POST", "/group/reopen")
async def reopen(visit: PageRequest) -> web.Response:
    number, count = await settling.reopen(visit.library, visit.number("number"), visit.curator)
    notice = f"Put {counted(count, 'question')} back in the queue."
    return confirming.saved(visit, "/", number, notice)
