"""What awkward messages and large chat exports cost, each at two sizes under a memory cap."""

import argparse
import asyncio
import json
import sys
import tempfile
import time
import zipfile
from collections.abc import Awaitable, Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from benchmarks.capped import Cost, run_capped
from benchmarks.common import machine, print_table
from bot.chat.service import ChatService
from bot.config import BotConfig
from bot.dispatcher import Dispatcher
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import MatcherOptions
from bot.messages import Message
from bot.review import queue
from corpus.db.database import open_database

CAP_MB = 500
MESSAGE_SIZES = (4_000, 40_000)
EXPORT_MB = (9, 90)
UNITS = {
    "words": "and then some ",
    "combining marks": "\u0301\u0316",
    "a ligature of 18 letters": "\ufdfa",
    "names of secrets": "pw:",
    "near misses of an IBAN": "AB12 ",
}
_FAQTOTUM = [sys.executable, "-c", "from adapters.cli.main import main; main()"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="unused: the inputs are made up")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    child = parser.parse_args().child
    if child:
        print(json.dumps(asyncio.run(_time_message(child[0], UNITS[child[1]], int(child[2])))))
        return
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            f"One message, in ms of CPU (cap {CAP_MB} MB)",
            ["Made of", "Characters", "Reply", "Each listing of the queue", "Peak MB"],
            _message_rows(Path(folder)),
        )
        print_table(
            f"`faqtotum replay` (cap {CAP_MB} MB)",
            ["Export", "MB", "CPU s", "Peak MB", "Says"],
            _export_rows(Path(folder)),
        )


def _new_database(file: Path) -> str:
    url = f"sqlite:///{file}"
    example = str(files("corpus") / "example.yaml")
    _checked(run_capped([*_FAQTOTUM, "import", example], CAP_MB, {"DATABASE_URL": url}))
    return url


def _checked(cost: Cost) -> Cost:
    if cost.exit_code:
        sys.exit(cost.output)
    return cost


def _message_rows(folder: Path) -> Iterator[list[object]]:
    url = _new_database(folder / "messages.db")
    for kind in UNITS:
        for size in MESSAGE_SIZES:
            command = [sys.executable, "-m", "benchmarks.message_costs", "--child", url, kind]
            cost = _checked(run_capped([*command, str(size)], CAP_MB))
            yield [kind, size, *json.loads(cost.output.splitlines()[-1]), cost.peak_mb]


async def _time_message(url: str, unit: str, size: int) -> list[float]:
    async with open_database(url) as database:
        knowledge = KnowledgeBase(database, MatcherOptions())
        service = ChatService(knowledge, BotConfig())
        await Dispatcher(service).ask(Message("terminal", "chat", "first", "1", "When is payday?"))
        text = f"Why x{(unit * size)[: size - 6]}?"
        reply = await _cpu_ms(
            Dispatcher(service).ask(Message("terminal", "chat", "second", "2", text))
        )
        await queue.page(knowledge)
        listing = await _cpu_ms(queue.page(knowledge))
        await Dispatcher(service).ask(Message("terminal", "chat", "second", "3", "forget me"))
        return [reply, listing]


async def _cpu_ms(work: Awaitable[object]) -> float:
    start = time.process_time()
    await work
    return (time.process_time() - start) * 1000


def _export_rows(folder: Path) -> Iterator[list[object]]:
    environment = {"DATABASE_URL": _new_database(folder / "exports.db")}
    for name, write in (("Telegram", _write_telegram), ("Slack, in one day's file", _write_slack)):
        for megabytes in EXPORT_MB:
            export = write(folder, megabytes * 10**6)
            cost = run_capped([*_FAQTOTUM, "replay", str(export)], CAP_MB, environment)
            lines = cost.output.splitlines()
            said = next((line for line in lines if "messages, with" in line), lines[-1])
            yield [name, megabytes, cost.cpu_seconds, cost.peak_mb, said]


def _talk(number: int) -> str:
    """Every tenth message is one of 200 questions."""
    if number % 10 == 0:
        return f"Who has the key to room {number % 2_000}?"
    return f"I left number {number} on the desk by the window."


def _json_list(items: Iterable[object], size: int) -> Iterator[bytes]:
    separator = b"["
    for item in items:
        piece = separator + json.dumps(item).encode()
        yield piece
        separator, size = b",\n", size - len(piece)
        if size <= 0:
            break
    yield b"]"


def _write_telegram(folder: Path, size: int) -> Path:
    messages = (
        {"id": n, "type": "message", "date_unixtime": str(n * 60), "from_id": f"user{n % 97}"}
        | {"text": _talk(n), "text_entities": [{"type": "plain", "text": _talk(n)}]}
        for n in range(1, size)
    )
    with (folder / "result.json").open("wb") as file:
        file.write(b'{"name": "Office", "type": "private_supergroup", "id": 1, "messages": ')
        file.writelines(_json_list(messages, size))
        file.write(b"}")
    return folder / "result.json"


def _write_slack(folder: Path, size: int) -> Path:
    messages = (
        {"type": "message", "ts": f"{n * 60}.000100", "user": f"U{n % 97}", "text": _talk(n)}
        | {"client_msg_id": f"{n:036}", "user_profile": {"real_name": f"Person {n % 97}"}}
        for n in range(1, size)
    )
    with zipfile.ZipFile(folder / "slack.zip", "w") as archive:
        archive.writestr("channels.json", '[{"id": "C1", "name": "general"}]')
        with archive.open("general/2024-01-01.json", "w") as file:
            file.writelines(_json_list(messages, size))
    return folder / "slack.zip"


if __name__ == "__main__":
    main()
