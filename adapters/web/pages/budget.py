"""The error budget."""

from aiohttp import web

from adapters.web.request import PageRequest, Routes
from bot.review import budget
from corpus.errors import FaqtotumError

routes = Routes()


@routes.on("GET", "/budget")
async def current(request: PageRequest, status: int = 200, problem: str = "") -> web.Response:
    found = await budget.current(request.knowledge)
    return await request.page("budget.html", status, budget=found, problem=problem)


@routes.on("POST", "/budget")
async def set_budget(request: PageRequest) -> web.Response:
    try:
        share = None if request.text("remove") else float(request.text("percent")) / 100
        await budget.set_budget(request.knowledge, share, request.curator)
    except ValueError:
        return await current(request, 400, "Write the percentage as a number, such as 5.")
    except FaqtotumError as error:
        return await current(request, 400, str(error))
    return request.redirect("/budget", f"The budget is {'removed' if share is None else 'set'}.")
