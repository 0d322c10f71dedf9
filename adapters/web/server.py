"""Starting the web server, on PORT or else on loopback."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from adapters.settings import Settings
from corpus.errors import FaqtotumError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8321
_BACKLOG = 4096  # a burst of events must queue, not be refused


@asynccontextmanager
async def listening(app: web.Application, settings: Settings) -> AsyncIterator[str]:
    """Serve the application, and give its address on loopback."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        await _bind(runner, settings.port)
        yield f"http://{LOOPBACK}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


async def _bind(runner: web.AppRunner, port: int | None) -> None:
    # With no PORT, any free port will do when the usual one is taken.
    places = [(LOOPBACK, DEFAULT_PORT), (LOOPBACK, 0)] if port is None else [("0.0.0.0", port)]
    for host, number in places:
        try:
            return await web.TCPSite(runner, host, number, backlog=_BACKLOG).start()
        except OSError as error:
            reason = error.strerror
    raise FaqtotumError(f"Cannot listen on PORT {port} ({reason}). Choose another.")
