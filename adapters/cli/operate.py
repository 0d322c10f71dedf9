"""Running the bot and looking after its data."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli import shell
from adapters.counting import counted
from adapters.names import chat_id

if TYPE_CHECKING:
    from bot.library import Library

commands = typer.Typer()

_LOCAL = ("terminal:", "api:")


@commands.command()
def serve(matcher: shell.MatcherOption = None) -> None:
    """Run every platform whose token is set, and the web server."""
    from adapters.process import run_service

    run_service(shell.settings(matcher=matcher))


@commands.command(hidden=True)
def start() -> None:
    """`serve` if a chat token is set, and otherwise `demo`. This is what `make run` calls."""
    from adapters.cli.talk import demo

    settings = shell.settings()
    return serve() if settings.slack_bot_token or settings.telegram_bot_token else demo()


@commands.command()
def doctor() -> None:
    """Check the tokens, scopes, privacy mode, database and model, and say what to fix."""
    import asyncio

    from adapters.diagnosis import diagnose

    findings = asyncio.run(diagnose(shell.settings()))
    for finding in findings:
        shell.say(f"{'ok ' if finding.ok else 'FIX'}  {finding.text}")
    raise typer.Exit(0 if all(finding.ok for finding in findings) else 1)


@commands.command()
def forget(person: Annotated[str, typer.Argument(help="Such as slack:U0123ABC.")]) -> None:
    """Erase everything that one person has asked."""
    from corpus import retention

    platform, person_id = person.split(":", 1) if person.startswith(_LOCAL) else chat_id(person)

    async def erase(library: "Library") -> int:
        erased = await library.database.write(retention.erase_person, platform, person_id)
        await library.database.scrub()
        return erased

    shell.say(f"Erased {counted(shell.with_library(erase), 'question')}.")


@commands.command()
def backup(file: Path) -> None:
    """Copy the whole database to a new file. Safe while the bot runs."""
    from corpus import copying

    shell.with_library(lambda library: copying.back_up(library.database, file))
    shell.say(f"Backed up to {file}.")


@commands.command()
def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite what is there.")] = False,
) -> None:
    """Put a backup in the database's place. Safe while the bot runs."""
    from corpus import copying

    shell.with_library(lambda library: copying.restore(library.database, file, replace=replace))
    shell.say(f"Restored {file}.")


@commands.command()
def move(url: Annotated[str, typer.Argument(help="An empty database: postgresql://…")]) -> None:
    """Copy this SQLite installation, whole, to PostgreSQL. Stop the bot first."""
    from corpus import copying
    from corpus.database import open_database

    async def run(library: "Library") -> None:
        async with open_database(url) as target:
            await copying.move(library.database, target)

    shell.with_library(run)
    shell.say(
        "Moved. Set DATABASE_URL to the new database, start the bot, and delete the old file."
    )
