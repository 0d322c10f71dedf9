"""Finding entries."""

from collections.abc import Callable
from datetime import date

from aiohttp import web

from adapters.web.pagination import Pagination
from adapters.web.request import PageRequest, Routes
from corpus.faq import catalog
from corpus.faq.entries import Entry, Status

routes = Routes()


@routes.on("GET", "/entries")
async def entries(request: PageRequest) -> web.Response:
    today = date.today()
    tests: dict[str, Callable[[Entry], bool]] = {
        "": lambda entry: True,
        "draft": lambda entry: entry.status is Status.DRAFT,
        "off": lambda entry: entry.status is Status.OFF,
        "due": lambda entry: entry.review_by is not None and entry.review_by <= today,
    }
    every = (await request.knowledge.catalog()).faq.entries
    lists = {name: list(filter(test, every)) for name, test in tests.items()}
    pagination, words = Pagination.of(request), request.text("q").strip()
    show = request.text("show") if request.text("show") in lists and not words else ""
    if words:
        found, total = await request.database.read(
            catalog.find, words, pagination.offset, pagination.size
        )
        shown = [stored.entry for stored in found]
    else:
        shown, total = list(pagination.cut(lists[show])), len(lists[show])
    return await request.page(
        "entries.html",
        entries=shown,
        pagination=pagination.among(total),
        words=words,
        show=show,
        counts={name: len(members) for name, members in lists.items()},
        is_due=tests["due"],
    )
