"""Reading from Slack's Web API, waiting out throttling and brief outages."""

import asyncio
from collections.abc import AsyncIterator

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.http import pause_after
from adapters.platform import TransientError
from adapters.slack.api import Json, SlackApi, TokenError, UnknownMethodError

_ATTEMPTS = 5


async def read(api: SlackApi, method: str, **params: str | int) -> AsyncSlackResponse:
    for attempt in range(1, _ATTEMPTS):
        try:
            return await api.read(method, **params)
        except TokenError:
            raise
        except TransientError as error:
            await asyncio.sleep(error.after or pause_after(attempt))
    return await api.read(method, **params)


async def pages(api: SlackApi, method: str, field: str, **params: str | int) -> AsyncIterator[Json]:
    """Every item of a paged list."""
    while True:
        page = await read(api, method, **params)
        if page[field] is None:
            raise UnknownMethodError(f"{method} lists nothing")
        for item in page[field]:
            yield item
        cursor = (page["response_metadata"] or {}).get("next_cursor")
        if not cursor:
            return
        params["cursor"] = cursor
