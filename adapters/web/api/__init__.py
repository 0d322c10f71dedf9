"""The JSON API. Each module lists its handlers in `routes`."""

from aiohttp import web

from adapters.web.api import ask, entries, groups
from adapters.web.request import PageRequest, Route
from corpus.errors import NotFoundError


async def _unknown(request: PageRequest) -> web.Response:
    raise NotFoundError("There is no such call. Check the path and the method.")


ROUTES = [*ask.routes, *entries.routes, *groups.routes, Route("*", "/api/{rest:.*}", _unknown)]
