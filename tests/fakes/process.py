"""The real `faqtotum serve` as a process of its own, talking to stand-in platforms."""

import asyncio
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp

# .ci/wheel names another installation.
SCRIPT = os.environ.get("FAQTOTUM_SCRIPT") or Path(sys.executable).with_name("faqtotum")


class ServeProcess:
    """Use as `async with`. Whatever no stand-in replaces points at a closed loopback port."""

    def __init__(self, database_url, *fakes, command=(SCRIPT, "serve"), **variables):
        self._command = command
        self._fakes = fakes
        self._variables = {
            "DATABASE_URL": database_url,
            "SLACK_API_URL": "http://127.0.0.1:1/api/",
            "TELEGRAM_API_URL": "http://127.0.0.1:1",
            "PACING": "false",
            "RATE_LIMIT": "0",
            **{name: value for fake in fakes for name, value in fake.env.items()},
            **variables,
        }
        self.log = []
        self.url = ""

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def pid(self):
        return self._process.pid

    async def start(self):
        self.url = ""
        self._process = await asyncio.create_subprocess_exec(
            *self._command, env=os.environ | self._variables, stderr=asyncio.subprocess.PIPE
        )
        self._reader = asyncio.create_task(self._read_log())

    async def health(self):
        async with aiohttp.request("GET", f"{self.url}/healthz") as response:
            return await response.json()

    async def ready(self, seconds=60):
        async with asyncio.timeout(seconds):
            while not (self.url and (await self.health())["ok"]):
                assert self._process.returncode is None, "".join(self.log)
                await asyncio.sleep(0.05)

    async def kill(self):
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._ended()

    async def terminate(self):
        """Send SIGTERM, and return the exit code."""
        self._process.terminate()
        return await self._ended()

    async def _ended(self):
        await self._reader
        return await self._process.wait()

    async def _read_log(self):
        async for line in self._process.stderr:
            self.log.append(line.decode())
            if found := re.search(r"Listening on (http://[\d.]+:\d+)", self.log[-1]):
                self.url = found[1]
                for fake in self._fakes:
                    fake.point_at(self.url)
