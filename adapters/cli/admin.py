"""Running the bot and looking after its data."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters import ids
from adapters.cli import common
from adapters.presentation import counted

if TYPE_CHECKING:
    from bot.knowledge.knowledge_base import KnowledgeBase

commands = typer.Typer()


@commands.command()
def serve(matcher: common.MatcherOption = None) -> None:
    """Run every platform whose token is set, and the web server."""
    from adapters.server.process import run_service

    run_service(common.settings(matcher=matcher))


@commands.command(hidden=True)
def start() -> None:
    """`serve` if a chat token is set, and otherwise `demo`. This is what `make run` calls."""
    from adapters.cli.ask import demo

    settings = common.settings()
    return serve() if settings.chats else demo()


@commands.command()
def doctor() -> None:
    """Check the tokens, scopes, privacy mode, database and model, and say what to fix."""
    import asyncio

    from adapters.cli.doctor import diagnose

    findings = asyncio.run(diagnose(common.settings()))
    for finding in findings:
        common.say(f"{'ok ' if finding.ok else 'FIX'}  {finding.text}")
    raise typer.Exit(0 if all(finding.ok for finding in findings) else 1)


@commands.command()
def forget(person: Annotated[str, typer.Argument(help="Such as slack:U0123ABC.")]) -> None:
    """Erase everything that one person has asked."""
    from corpus import turns

    platform, asker = ids.person_id(person)

    async def erase(knowledge: "KnowledgeBase") -> int:
        erased = await knowledge.database.write(turns.erase_person, platform, asker)
        await knowledge.database.checkpoint()
        return erased

    common.say(f"Erased {counted(common.with_knowledge(erase, create=False), 'question')}.")


@commands.command()
def backup(file: Path) -> None:
    """Copy the whole database to a new file. Safe while the bot runs."""
    from corpus.backup import copying

    common.with_knowledge(lambda knowledge: copying.back_up(knowledge.database, file), create=False)
    common.say(f"Backed up to {file}.")


@commands.command()
def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite what is there.")] = False,
    keep: Annotated[
        Path | None, typer.Option(help="A new file for the copy of what is overwritten.")
    ] = None,
) -> None:
    """Put a backup in the database's place. Safe while the bot runs."""
    from corpus.backup import restoring

    done = common.with_knowledge(
        lambda knowledge: restoring.restore(
            knowledge.database, file, common.author(), replace=replace, keep=keep
        )
    )
    common.say(f"Restored {file}.")
    if done.erased:
        common.say(f"Left out {counted(done.erased, 'question')} erased since the backup.")
    if done.access:
        common.say("\nThis changes who can read what:")
    for sentence in done.access:
        common.say(f"  {sentence}")
    if done.held_back:
        common.say(
            "\nThese entries were restricted or unpublished after the backup, so they are not "
            "live.\nCheck each one's audience with `faqtotum entry show`, then publish it:"
        )
    for entry_id in done.held_back:
        common.say(f"  faqtotum entry edit {shlex.quote(entry_id)} --status live")
    if done.kept:
        common.say(f"\nWhat was there is kept in {done.kept}. Restore that to go back.")


@commands.command()
def move(url: Annotated[str, typer.Argument(help="An empty database: postgresql://…")]) -> None:
    """Copy this SQLite installation, whole, to PostgreSQL. Stop the bot first."""
    from corpus.backup import copying
    from corpus.db.database import open_database

    async def run(knowledge: "KnowledgeBase") -> None:
        async with open_database(url) as target:
            await copying.move(knowledge.database, target)

    common.with_knowledge(run, create=False)
    common.say(
        "Moved. Set DATABASE_URL to the new database, start the bot, and delete the old file."
    )
