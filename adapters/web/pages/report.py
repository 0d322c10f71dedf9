"""What became of people's questions."""

from datetime import date

from aiohttp import web

from adapters.web import charts
from adapters.web.views import PageView
from bot.review.usage import DEFAULT_WEEKS, report

routes = web.RouteTableDef()

_SPANS = (4, 12, 26, 52)  # weeks


@routes.view("/report")
class ReportPage(PageView):
    async def get(self) -> web.Response:
        weeks = self.number("weeks") if self.number("weeks") in _SPANS else DEFAULT_WEEKS
        found = await report(self.knowledge, weeks)
        return await self.page(
            "report.html",
            report=found,
            weeks=weeks,
            spans=_SPANS,
            mondays=[date.fromisoformat(line.name) for line in found.weeks],
            charts=charts,
            stored=(await self.knowledge.catalog()).stored,
        )
