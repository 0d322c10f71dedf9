"""What all API calls share: the token, the size limit, and JSON in and out."""

import hmac
import json
from functools import partial
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, SecretStr, ValidationError

from adapters.web.errors import HttpError, status_of, too_large
from adapters.web.views import CURATOR, SETTINGS, BaseView
from bot.platforms import API
from corpus.errors import FaqtotumError

Parsed = TypeVar("Parsed", bound=BaseModel)

_MAX_OFFSET = 10**9


class Body(BaseModel):
    # A misspelt field must not pass: "audience" decides who may see an answer.
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class ApiView(BaseView):
    async def body(self, model: type[Parsed]) -> Parsed:
        try:
            return model.model_validate_json(await self.request.read() or b"{}")
        except web.HTTPRequestEntityTooLarge:
            raise too_large(self.max_body) from None
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"]))[:100] or "The body"
            raise FaqtotumError(f"{place}: {problem['msg']}.") from None

    def window(self, default: int, most: int = 1_000) -> tuple[int, int]:
        """The offset and limit that were asked for."""
        limit = self.number("limit", default)
        if not 1 <= limit <= most:
            raise FaqtotumError(f"The limit must be from 1 to {most:,}. Page on with offset.")
        return min(self.number("offset"), _MAX_OFFSET), limit


def reply(value: object, status: int = 200) -> web.Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    dumps = partial(json.dumps, default=str)
    return web.json_response(value, status=status, headers=headers, dumps=dumps)


@web.middleware
async def guard_api(request: web.Request, handler: Handler) -> web.StreamResponse:
    limit = getattr(request.match_info.handler, "max_body", ApiView.max_body)
    try:
        _check_token(request, request.config_dict[SETTINGS].api_token)
        if (request.content_length or 0) > limit:
            raise too_large(limit)
        request[CURATOR] = API
        return await handler(request.clone(client_max_size=limit))
    except (web.HTTPNotFound, web.HTTPMethodNotAllowed):
        return reply({"error": "There is no such call. Check the path and the method."}, 404)
    except FaqtotumError as error:
        return reply({"error": str(error)}, status_of(error))


def _check_token(request: web.Request, token: SecretStr | None) -> None:
    if token is None:
        raise HttpError(404, "The API is off. Set API_TOKEN to turn it on.")
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    matches = hmac.compare_digest(
        given.strip().encode(errors="replace"), token.get_secret_value().encode()
    )
    if not (matches and scheme.lower() == "bearer"):
        raise HttpError(401, "Send the header `Authorization: Bearer` with API_TOKEN's value.")
