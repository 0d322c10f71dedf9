"""What the commands share: opening the library, and showing progress and text safely."""

import getpass
import json
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import typer

if TYPE_CHECKING:
    from adapters.settings import Settings
    from bot.library import Library
    from bot.matching.interface import Progress

Result = TypeVar("Result")

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def settings(**overrides: Any) -> "Settings":
    """The settings, with those options that were given on the command line on top."""
    from adapters.settings import load_settings

    return load_settings(**{name: value for name, value in overrides.items() if value is not None})


def with_library(
    action: Callable[["Library"], Awaitable[Result]], chosen: "Settings | None" = None
) -> Result:
    """Open the configured database, run `action`, and close it."""
    import asyncio

    from bot.library import Library
    from corpus.database import open_database

    chosen = chosen or settings()

    async def run() -> Result:
        async with open_database(chosen.database_url.get_secret_value()) as database:
            return await action(Library(database, chosen.matcher_options))

    return asyncio.run(run())


def author() -> str:
    return f"terminal:{getpass.getuser()}"


def printable(text: str) -> str:
    """Text without the control characters by which it could take over a terminal."""
    return _CONTROLS.sub("", text)


def say(text: str = "") -> None:
    typer.echo(printable(text))


def say_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2, default=str))


@contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    """A bar on standard error, which appears once there is progress to show."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    bar = Bar(console=Console(stderr=True))
    task = bar.add_task(label)

    def show(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
