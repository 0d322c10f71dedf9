"""The review queue, and what can be done with a group other than writing a new entry."""

from aiohttp import web

from adapters.presentation import counted
from adapters.web import confirm, group_form
from adapters.web.errors import status_of
from adapters.web.pagination import Pagination
from adapters.web.request import PageRequest, Routes
from bot.review import queue, settling
from corpus.errors import FaqtotumError
from corpus.faq import catalog
from corpus.questions.records import ReviewStatus
from corpus.review.groups import page as heads

routes = Routes()

_SAMPLE = 30  # questions of each group in the list
_FOUND_SHOWN = 10


@routes.on("GET", "/")
async def groups(request: PageRequest) -> web.Response:
    show = (
        request.choice("show", ReviewStatus)
        if request.text("show") in group_form.QUEUES
        else ReviewStatus.OPEN
    )
    pagination = Pagination.of(request, 10)
    page = await queue.page(
        request.knowledge,
        show,
        offset=pagination.offset,
        limit=pagination.size,
        sample=_SAMPLE,
        nearest=show is ReviewStatus.OPEN,
    )
    return await request.page(
        "queue.html",
        show=show,
        groups=page.groups,
        totals={
            kind: (await request.database.read(heads, kind, 0, 0))[1] for kind in group_form.QUEUES
        },
        pagination=pagination.among(page.total),
        stored=(await request.knowledge.catalog()).stored,
    )


@routes.on("GET", "/group")
@routes.on("POST", "/group")
async def group(request: PageRequest, status: int = 200, problem: str = "") -> web.Response:
    """One group, with a search for its entry. Searching posts, to keep what is unticked."""
    words = request.text("q").strip()
    found = (await request.database.read(catalog.find, words, 0, _FOUND_SHOWN))[0] if words else []
    return await request.page(
        "group.html",
        status,
        group=await group_form.shown_group(request, nearest=True),
        unticked=group_form.unticked(request),
        words=words,
        found=[stored.entry for stored in found],
        stored=(await request.knowledge.catalog()).stored,
        problem=problem,
    )


@routes.on("POST", "/group/attach")
async def attach(request: PageRequest) -> web.Response:
    try:
        selection = group_form.selection(request)
        plan = await settling.plan_link(
            request.knowledge, selection, request.text("to"), request.curator
        )
        if confirm.is_confirmed(request):
            return await group_form.settle(request, plan)
    except FaqtotumError as error:
        return await group(request, status_of(error), str(error))
    back = group_form.QUEUES.get(plan.review, "/")
    return await confirm.ask_to_confirm(request, plan.change, back, "attach.html", plan=plan)


@routes.on("POST", "/group/dismiss")
async def dismiss(request: PageRequest) -> web.Response:
    done = await settling.dismiss(request.knowledge, group_form.selection(request), request.curator)
    back = (
        group_form.QUEUES[ReviewStatus.SUGGESTED]
        if request.text("show") == ReviewStatus.SUGGESTED
        else "/"
    )
    notice = f"Dismissed {counted(done.questions, 'question')}."
    return confirm.saved(request, back, done.change, notice)


@routes.on("POST", "/group/reopen")
async def reopen(request: PageRequest) -> web.Response:
    number, count = await settling.reopen(
        request.knowledge, request.number("number"), request.curator
    )
    notice = f"Put {counted(count, 'question')} back in the queue."
    return confirm.saved(request, "/", number, notice)
