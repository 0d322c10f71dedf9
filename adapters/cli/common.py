"""What the commands share: opening the knowledge base, and showing progress and text safely."""

import getpass
import json
import os
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.platforms import TERMINAL

if TYPE_CHECKING:
    from adapters.settings import Settings
    from bot.knowledge.knowledge_base import KnowledgeBase
    from bot.matching.types import Progress

MatcherOption = Annotated[str | None, typer.Option(help="Use this matcher in place of MATCHER.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the impact; save nothing.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_WIDEST_PADDING = 40
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def settings(**overrides: Any) -> "Settings":
    """The settings, with those options that were given on the command line on top."""
    from adapters.settings import load_settings

    return load_settings(**{name: value for name, value in overrides.items() if value is not None})


@asynccontextmanager
async def open_knowledge(
    chosen: "Settings | None" = None, *, create: bool = True
) -> AsyncIterator["KnowledgeBase"]:
    from bot.knowledge.knowledge_base import KnowledgeBase
    from corpus.db.database import open_database

    chosen = chosen or settings()
    async with open_database(chosen.database_url.get_secret_value(), create=create) as database:
        yield KnowledgeBase(database, chosen.matcher_options)


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run as a bare number
        return str(os.getuid())


def author() -> str:
    return f"{TERMINAL}:{user()}"


def printable(text: str) -> str:
    """Text without the control characters by which it could take over a terminal."""
    return _CONTROLS.sub("", text)


def say(text: str = "") -> None:
    typer.echo(printable(text))


def say_lines(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def say_rows(rows: Sequence[Sequence[str]], if_none: str = "") -> None:
    """Aligned columns, one row a line, so that the output suits `grep` too."""
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*rows, strict=True)]
    say("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows) or if_none)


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
