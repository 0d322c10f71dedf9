"""Signing in and out."""

from aiohttp import web

from adapters.web.request import PageRequest, Routes
from bot.curators import sign_in
from corpus import sessions

routes = Routes()


@routes.on("GET", sign_in.PATH, open=True)
async def offer(request: PageRequest) -> web.Response:
    """Only shows a button: chat apps and mail scanners fetch links before people do."""
    if not request.text("key"):
        return await request.page("signed_out.html")
    if curator := await _invited(request):
        return await request.page("sign_in.html", invited=curator, key=request.text("key"))
    return await _spent(request)


@routes.on("POST", sign_in.PATH, open=True)
async def enter(request: PageRequest) -> web.Response:
    key = request.text("key")
    session = await _invited(request) and await sign_in.open_session(request.database, key)
    if not session:
        return await _spent(request)
    response = request.redirect("/")
    request.set_cookie(response, request.session_cookie, session, sign_in.SESSION_SECONDS)
    return response


@routes.on("POST", "/sign-out")
async def leave(request: PageRequest) -> web.Response:
    await request.database.write(sessions.revoke, request.session)
    response = request.redirect(sign_in.PATH, "You are signed out.")
    request.set_cookie(response, request.session_cookie, "", seconds=0)
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


async def _invited(request: PageRequest) -> str | None:
    curators = request.service.config.curators
    return await sign_in.curator_of(
        request.database, sessions.TokenKind.LINK, request.text("key"), curators
    )


async def _spent(request: PageRequest) -> web.Response:
    return await request.page("signed_out.html", 403, spent_after=sign_in.LINK_MINUTES)
