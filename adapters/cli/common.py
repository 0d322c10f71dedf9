"""What the commands share: opening the knowledge base, and showing progress and text safely."""

import getpass
import json
import os
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Annotated

import typer

from adapters.presentation import printable
from adapters.settings import Settings, load_settings
from bot.knowledge.knowledge_base import KnowledgeBase
from bot.matching.types import Progress
from bot.platforms import TERMINAL
from corpus.db.database import open_database

MatcherOption = Annotated[str | None, typer.Option(help="Use this matcher in place of MATCHER.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the impact; save nothing.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_WIDEST_PADDING = 40


@asynccontextmanager
async def open_knowledge(
    settings: Settings | None = None, *, create: bool = True
) -> AsyncIterator[KnowledgeBase]:
    settings = settings or load_settings()
    async with open_database(settings.database_url.get_secret_value(), create=create) as database:
        yield KnowledgeBase(database, settings.matcher_options)


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run as a bare number
        return str(os.getuid())


def author() -> str:
    return f"{TERMINAL}:{user()}"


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
def progress_bar(label: str) -> Iterator[Progress]:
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
