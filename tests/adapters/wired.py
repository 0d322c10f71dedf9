"""An adapter connected to its stand-in platform, with an inlet that only collects."""

import asyncio
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.settings import Settings


class Wired:
    def __init__(self, adapter, fake, **settings):
        self.fake = fake
        self.events = []
        self.failures = 0  # refuse to store this many times
        self.storing = asyncio.Event()  # clear it to hold up the inlet
        self.storing.set()
        self.offered = 0
        self.platform = adapter(Settings(**fake.settings | settings), self._inlet)

    async def _inlet(self, events):
        self.offered += len(events)
        await self.storing.wait()
        if self.failures:
            self.failures -= 1
            raise OSError("disk full while storing something secret")
        self.events += events

    async def heard(self):
        """The events since the last call, once the platform has had all its acknowledgements."""
        await self.fake.settled()
        events, self.events = self.events, []
        return events

    async def deliver(self, letter):
        """Send a letter, and return the messages that arrived."""
        before = len(self.fake.sent)
        for part in self.platform.render(letter):
            await self.platform.send(part)
        return self.fake.sent[before:]


@asynccontextmanager
async def wired(adapter, fake, **settings):
    async with fake:
        wire = Wired(adapter, fake, **settings)
        app = web.Application()
        app.add_routes(wire.platform.routes())
        async with TestServer(app) as server:
            fake.point_at(str(server.make_url("")))
            try:
                await wire.platform.start()
                listening = asyncio.create_task(wire.platform.listen())
                try:
                    await fake.until(lambda: not wire.platform.trouble())
                    yield wire
                finally:
                    listening.cancel()
                    with suppress(asyncio.CancelledError):
                        await listening
            finally:
                await wire.platform.close()
    assert fake.violations == []
