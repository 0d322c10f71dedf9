"""What the benchmarks of a running `serve` share."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from benchmarks import common
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from corpus.changes.commits import Change
from corpus.db.database import open_database
from corpus.faq.entries import Faq
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


def single_questions(data: Path) -> tuple[Faq, list[str]]:
    """banking77's FAQ, and those of its test questions that can draw only one reply."""
    faq, questions = common.load(data, "banking77/faq-10.csv")
    texts = [question.text for question in common.spread(questions, len(questions))]
    return faq, [text for text in texts if not re.search(r"[.?]", text[:-1])]


async def install(url: str, faq: Faq) -> None:
    async with open_database(url) as database:
        knowledge = KnowledgeBase(database, MatcherOptions())
        await knowledge.preview(faq)
        await knowledge.commit(Change("benchmark", "Load the FAQ", faq.entries))


@asynccontextmanager
async def sqlite_with(faq: Faq) -> AsyncIterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/faqtotum.db"
        await install(url, faq)
        yield url


@asynccontextmanager
async def both_platforms() -> AsyncIterator[tuple[FakeSlack, FakeTelegram]]:
    async with FakeSlack() as slack, FakeTelegram() as telegram:
        yield slack, telegram


class Postgres:
    """A throwaway server on loopback, with its default durability."""

    def __init__(self, folder: Path) -> None:
        self._data = folder / "data"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=postgres", "--no-sync")

    def control(self, action: str) -> None:
        options = f"-p {self._port} -h 127.0.0.1 -k {self._data}"
        self._run("pg_ctl", action, "--mode=immediate", "-o", options, "-l", f"{self._data}/log")

    def _run(self, program: str, *arguments: str) -> None:
        found = max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=program)
        command = [found, "-D", self._data, *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)


@contextmanager
def postgres() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.control("start")
        try:
            yield server
        finally:
            server.control("stop")
