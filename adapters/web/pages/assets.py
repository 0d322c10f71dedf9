"""The style sheets, the script and the icon."""

from functools import cache
from hashlib import sha256
from importlib.resources import files

from aiohttp import web

from adapters.web.request import PageRequest, Routes
from corpus.errors import NotFoundError

routes = Routes()

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@cache
def _assets() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (files("adapters.web") / "static").iterdir()}


@routes.on("GET", "/static/{name}", open=True)
async def asset(request: PageRequest) -> web.Response:
    name = request.http.match_info["name"]
    if name not in _assets():
        raise NotFoundError("There is no such file.")
    body = _assets()[name]
    headers = {"ETag": f'"{sha256(body).hexdigest()[:16]}"'}
    if request.http.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    return web.Response(body=body, content_type=_TYPES[name.rpartition(".")[2]], headers=headers)
