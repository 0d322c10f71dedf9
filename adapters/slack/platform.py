"""Slack, by Socket Mode or by signed HTTP requests."""

import asyncio
import logging
import time

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp

from adapters.http import CHECK_SECONDS
from adapters.platform import CheckResult, EventSink, Payload, PermanentError, Rate, TransientError
from adapters.settings import Settings
from adapters.slack import incoming, outgoing
from adapters.slack.api import SDK_LOG, Identity, SlackApi, TokenError
from adapters.slack.manifest import EVENTS_PATH, SCOPES
from adapters.slack.middleware import StoreFirstMiddleware
from adapters.slack.socket_mode import SocketMode
from adapters.slack.uptime import UptimeRecorder
from bot.messages import Membership, Message, OutgoingMessage, SenderInfo
from corpus.db.database import Database
from corpus.errors import FaqtotumError

_CHANNEL_PACE = Rate(per_second=1, burst=3)
_LONGEST_THREAD = 1000

log = logging.getLogger(__name__)


class Slack:
    name = incoming.NAME
    account = ""
    exclusive = False
    overall_rate: Rate | None = None

    def __init__(
        self, settings: Settings, sink: EventSink, database: Database | None = None
    ) -> None:
        """Without a database, it can only `diagnose`."""
        token, app_token = settings.slack_bot_token, settings.slack_app_token
        secret = settings.slack_signing_secret
        if not token:
            raise FaqtotumError("SLACK_BOT_TOKEN is not set: copy it from your Slack app.")
        if not app_token and not secret:
            raise FaqtotumError(
                "SLACK_BOT_TOKEN is not enough: also set SLACK_APP_TOKEN for Socket Mode, "
                "or SLACK_SIGNING_SECRET for HTTP."
            )
        self._sink = sink
        self._api = SlackApi(settings.slack_api_url, token.get_secret_value())
        self._socket = SocketMode(self._api, app_token.get_secret_value()) if app_token else None
        self._secret = secret.get_secret_value() if secret else ""
        self._public_url = settings.public_url.rstrip("/")
        self._bot = ""
        self._settings = settings
        self._database = database
        self._created_at = time.time()
        self._reachable = True
        self._receiver: StoreFirstMiddleware | None = None
        self._app: AsyncApp | None = None

    async def start(self) -> None:
        assert self._database
        me = await self._check_tokens()
        for finding in _scope_findings(me):
            if not finding.ok:
                log.warning("%s", finding.text)
        self._bot = me.user
        apology = {"text": self._settings.config().strings.not_stored, "replace_original": False}
        self._receiver = StoreFirstMiddleware(
            self._api, me, self._database, self._sink, started_at=self._created_at, apology=apology
        )
        self._receiver.directory.warm_up()
        self._app = AsyncApp(
            name="faqtotum",
            client=self._api.client,
            signing_secret=self._secret,
            request_verification_enabled=bool(self._secret),  # without one there is no route
            before_authorize=self._receiver,
            logger=SDK_LOG,
        )

    async def listen(self) -> None:
        assert self._receiver
        attendance = self._receiver.attendance
        async with asyncio.TaskGroup() as tasks:
            if self._socket and self._app:
                tasks.create_task(self._socket.listen(self._app, attendance.missed))
            tasks.create_task(attendance.keep(self._is_listening))
            await self._watch_api(attendance)

    async def catch_up(self) -> None:
        if self._receiver:
            await self._receiver.catch_up.read_all()

    def routes(self) -> list[web.RouteDef]:
        return [web.post(EVENTS_PATH, self._receive)] if self._secret else []

    async def close(self) -> None:
        if self._receiver:
            await self._receiver.close()
        await self._api.close()

    async def sender_info(self, message: Message) -> SenderInfo:
        if not self._receiver:
            return SenderInfo(Membership.OUTSIDER, outsiders_read=True, closed=True, complete=False)
        return await self._receiver.directory.sender_info(message)

    async def read_thread(self, chat: str, thread: str) -> list[Message]:
        """What people wrote there, oldest first. Raises `RetryError` or `RefusedError`."""
        if not self._receiver:
            raise TransientError("Slack is not connected yet.")
        messages: list[Message] = []
        async for item in self._api.pages(
            "conversations.replies", "messages", channel=chat, ts=thread, limit=200
        ):
            await self._receiver.directory.name_cache.look_up(item.get("text") or "")
            if message := incoming.to_message(
                item, chat, self._bot, self._receiver.directory.names
            ):
                messages.append(message)
            if len(messages) == _LONGEST_THREAD:
                break
        return messages

    def moved(self, chat: str, new_chat: str) -> None:
        """Slack reports no moves."""

    def render(self, message: OutgoingMessage) -> list[Payload]:
        return outgoing.render(message)

    def rate(self, message: OutgoingMessage) -> Rate:
        return _CHANNEL_PACE

    async def send(self, part: Payload) -> str:
        return await outgoing.send(self._api, part)

    def trouble(self) -> str:
        if self._api.token_trouble:
            return self._api.token_trouble
        if not self._app:
            return "Slack is not connected yet."
        return self._socket.trouble if self._socket else ""

    async def diagnose(self) -> list[CheckResult]:
        try:
            me = await self._check_tokens()
        except FaqtotumError as error:
            return [CheckResult(False, str(error))]
        except TransientError as error:
            return [CheckResult(False, f"{error} Check the network and SLACK_API_URL.")]
        address = (self._public_url or "your public address") + EVENTS_PATH
        transport = "by Socket Mode" if self._socket else f"by HTTP at {address}"
        signed_in = f"Slack: signed in to {me.team_name} as @{me.name}; events come {transport}."
        return [CheckResult(True, signed_in), *_scope_findings(me)]

    def _is_listening(self) -> bool:
        return self._reachable and (not self._socket or self._socket.is_open)

    async def _watch_api(self, attendance: UptimeRecorder) -> None:
        """A revoked token or a lost network just stops the events; this makes either show."""
        reached_at = time.time()
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            try:
                await self._api.identify()
            except (TransientError, PermanentError):
                self._reachable = False
            else:
                if not self._reachable:
                    attendance.missed(reached_at)
                self._reachable, reached_at = True, time.time()

    async def _check_tokens(self) -> Identity:
        try:
            me = await self._api.identify()
            if self._socket:
                await self._socket.check_token()
        except TokenError as error:
            raise FaqtotumError(str(error)) from None
        except PermanentError as error:
            raise FaqtotumError(
                f"Slack would not sign the bot in ({error}): check SLACK_BOT_TOKEN."
            ) from None
        return me

    async def _receive(self, request: web.Request) -> web.Response:
        if not self._app:
            raise web.HTTPServiceUnavailable
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # Bolt parses the body before it checks the signature.
            raise web.HTTPBadRequest from None
        return await to_aiohttp_response(await self._app.async_dispatch(parsed))


def _scope_findings(me: Identity) -> list[CheckResult]:
    if not me.scopes:  # a proxy may have dropped the header that lists them
        return []
    return [
        CheckResult(
            False,
            f"The Slack app cannot {purpose}: add the {scope} scope and reinstall the app.",
        )
        for scope, purpose in SCOPES.items()
        if scope not in me.scopes
    ] or [CheckResult(True, "Slack: the app has every scope that it needs.")]
