"""`/health` and `/metrics`."""

from collections.abc import Callable
from contextlib import suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from adapters.delivery.metrics import Metrics
from corpus.db.database import Database
from corpus.delivery import queues
from corpus.delivery.queues import Queue
from corpus.errors import StoreError


def health_routes(
    troubles: Callable[[], dict[str, str]], metrics: Metrics, database: Database
) -> list[web.RouteDef]:
    """`troubles` gives each part's fault, or a blank where it is well."""

    async def health(_: web.Request) -> web.Response:
        parts = troubles()
        well = not any(parts.values())
        body = {"ok": well} | {name: trouble or "ok" for name, trouble in parts.items()}
        return web.json_response(body, status=200 if well else 503)

    async def report(_: web.Request) -> web.Response:
        parts = troubles()
        for name, trouble in parts.items():
            metrics.up.labels(name).set(not trouble)
        with suppress(StoreError):  # `faqtotum_up` says so
            for queue in Queue:
                metrics.waiting.labels(queue.value).set(await database.read(queues.length, queue))
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(metrics.registry), headers=headers)

    # Cloud Run keeps `/healthz` for itself.
    return [web.get("/health", health), web.get("/healthz", health), web.get("/metrics", report)]
