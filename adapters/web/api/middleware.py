"""What all API calls share: the token, the size limit, and errors as JSON."""

import hmac
import json
from functools import partial
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from multidict import MultiDict
from pydantic import BaseModel, ConfigDict, SecretStr, ValidationError

from adapters.settings import Settings
from adapters.web.errors import HttpError, status_of, too_large
from adapters.web.request import PageRequest, Route
from bot.chat.service import ChatService
from bot.platforms import API
from corpus.errors import FaqtotumError

MAX_LIMIT = 1_000
_MAX_OFFSET = 10**9


class Body(BaseModel):
    # A misspelt field must not pass: "audience" decides who may see an answer.
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


Parsed = TypeVar("Parsed", bound=BaseModel)


def guarding(route: Route, settings: Settings, service: ChatService) -> Handler:
    async def handle(http: web.Request) -> web.Response:
        try:
            _check_token(http, settings.api_token)
            if (http.content_length or 0) > route.max_body:
                raise too_large(route.max_body)
            sized = http.clone(client_max_size=route.max_body)
            return await route.handler(
                PageRequest(sized, settings, service, API, MultiDict(sized.query))
            )
        except web.HTTPRequestEntityTooLarge:
            return _failure(too_large(route.max_body))
        except FaqtotumError as error:
            return _failure(error)

    return handle


def reply(value: object, status: int = 200) -> web.Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    dumps = partial(json.dumps, default=str)
    return web.json_response(value, status=status, headers=headers, dumps=dumps)


async def body(request: PageRequest, model: type[Parsed]) -> Parsed:
    try:
        return model.model_validate_json(await request.http.read() or b"{}")
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))[:100] or "The body"
        raise FaqtotumError(f"{place}: {problem['msg']}.") from None


def window(request: PageRequest, default: int, most: int = MAX_LIMIT) -> tuple[int, int]:
    """The offset and limit that were asked for."""
    if not 1 <= (limit := request.number("limit", default)) <= most:
        raise FaqtotumError(f"The limit must be from 1 to {most:,}. Page on with offset.")
    return min(request.number("offset"), _MAX_OFFSET), limit


def _check_token(http: web.Request, token: SecretStr | None) -> None:
    if token is None:
        raise HttpError(404, "The API is off. Set API_TOKEN to turn it on.")
    scheme, _, given = http.headers.get("Authorization", "").partition(" ")
    matches = hmac.compare_digest(
        given.strip().encode(errors="replace"), token.get_secret_value().encode()
    )
    if not (matches and scheme.lower() == "bearer"):
        raise HttpError(401, "Send the header `Authorization: Bearer` with API_TOKEN's value.")


def _failure(error: FaqtotumError) -> web.Response:
    response = reply({"error": str(error)}, status_of(error))
    if response.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
