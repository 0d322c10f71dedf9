"""Who reaches the review page: from where, signed in as whom, and with which safeguards."""

import hmac
from ipaddress import IPv6Address, ip_address
from urllib.parse import urlsplit

from aiohttp import HttpVersion11, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from multidict import MultiDict

from adapters.settings import Settings
from adapters.web.errors import HttpError, status_of, too_large
from adapters.web.request import PageRequest, Route
from bot.chat.service import ChatService
from bot.curators import sign_in
from corpus.errors import FaqtotumError
from corpus.sessions import TokenKind

_HEADERS = {
    # Not no-store, with which the Back button would lose a form that was sent.
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_MAX_FIELDS = 20_000  # the editor sends four for each slot value
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")


class AuthGuard:
    def __init__(self, settings: Settings, service: ChatService) -> None:
        self._settings = settings
        self._service = service

    def guarding(self, route: Route) -> Handler:
        async def handle(http: web.Request) -> web.Response:
            if self._settings.public_url or _is_local(http):
                sized = http.clone(client_max_size=route.max_body, client_max_fields=_MAX_FIELDS)
                response = await self._serve(
                    route, PageRequest(sized, self._settings, self._service)
                )
            else:
                text = "The review page is only on the machine that runs it. Set PUBLIC_URL."
                response = web.Response(status=404, text=text)
            response.headers.update(_HEADERS)
            return response

        return handle

    async def _serve(self, route: Route, request: PageRequest) -> web.Response:
        try:
            if not (route.open or await self._recognise(request)):
                return await request.page("signed_out.html", 403)
            if route.method == "POST":
                await _read_form(route, request)
            else:
                request.fields = MultiDict(request.http.query)
            return await route.handler(request)
        except FaqtotumError as error:
            return await request.page("problem.html", status_of(error), problem=str(error))

    async def _recognise(self, request: PageRequest) -> bool:
        curators = self._service.config.curators
        curator = await sign_in.curator_of(
            request.database, TokenKind.SESSION, request.session, curators
        )
        request.curator = curator or ""
        return curator is not None


async def _read_form(route: Route, request: PageRequest) -> None:
    http = request.http
    if not _is_same_origin(http, request.settings.public_url):
        raise HttpError(403, "That form came from another site, so nothing was changed.")
    if (http.content_length or 0) > route.max_body:
        raise too_large(route.max_body)
    try:
        request.fields = MultiDict(await http.post())
    except web.HTTPRequestEntityTooLarge:
        raise too_large(route.max_body) from None
    except (ValueError, LookupError, HttpProcessingError, web.HTTPClientError):
        raise FaqtotumError("That form could not be read. Reload the page and retry.") from None
    sent = request.text("csrf").encode()
    if not (route.open or hmac.compare_digest(sent, request.csrf_token.encode())):
        raise HttpError(403, "That form is from an earlier sign-in. Reload the page and retry.")


def _is_same_origin(http: web.Request, public_url: str) -> bool:
    """By what the browser says. It also guards the sign-in form, which has no token yet."""
    if site := http.headers.get("Sec-Fetch-Site"):
        return site in ("same-origin", "none")
    origin = http.headers.get("Origin")
    return origin in (None, public_url.rstrip("/").lower(), f"{http.scheme}://{http.host}")


def _is_local(http: web.Request) -> bool:
    """Whether the browser is on this machine.

    The peer alone does not tell: a reverse proxy connects from loopback too, and so does a
    browser that some site has pointed here by rebinding its own name.
    """
    if any(name.lower().startswith(_PROXY_HEADERS) for name in http.headers):
        return False
    if http.version < HttpVersion11:  # no browser, but an nginx that adds no header
        return False
    try:
        host = urlsplit(f"//{http.headers.get('Host', '')}").hostname or ""
        return _is_loopback(http.remote or "") and (host == "localhost" or _is_loopback(host))
    except ValueError:
        return False


def _is_loopback(text: str) -> bool:
    address = ip_address(text)
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback
