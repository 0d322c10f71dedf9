"""What became of people's questions."""

from datetime import date

from aiohttp import web

from adapters.web import charts
from adapters.web.request import PageRequest, Routes
from bot.review.usage import report

routes = Routes()

_SPANS = (4, 12, 26, 52)  # weeks


@routes.on("GET", "/report")
async def figures(request: PageRequest) -> web.Response:
    weeks = request.number("weeks") if request.number("weeks") in _SPANS else 12
    found = await report(request.knowledge, weeks)
    return await request.page(
        "report.html",
        report=found,
        weeks=weeks,
        spans=_SPANS,
        mondays=[date.fromisoformat(line.name) for line in found.weeks],
        charts=charts,
        stored=(await request.knowledge.catalog()).stored,
    )
