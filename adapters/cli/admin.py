"""Running the bot and looking after its data."""

import shlex
from collections.abc import Awaitable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters import ids
from adapters.cli import common
from adapters.cli.ask import demo
from adapters.presentation import counted

if TYPE_CHECKING:
    pass

commands = typer.Typer()


@commands.command()
def serve(matcher: common.MatcherOption = None) -> None:
    """Run every platform whose token is set, and the web server."""
    from adapters.server.process import run_service

    run_service(common.settings(matcher=matcher))


@commands.command(hidden=True)
def start() -> Awaitable[None] | None:
    """`serve` if a chat token is set, and otherwise `demo`. This is what `make run` calls."""
    return serve() if common.settings().chats else demo()


@commands.command()
async def login(
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Sign everyone out and cancel every link instead.")
    ] = False,
) -> None:
    """Print a one-time link to the review page."""
    from bot.curators import sign_in
    from corpus import sessions

    async with common.open_knowledge(create=not revoke) as knowledge:
        if revoke:
            await knowledge.database.write(sessions.revoke_all)
            common.say("Everyone is signed out of the review page.")
            return
        address = await sign_in.base_url(knowledge.database, common.settings().public_url)
        common.say(await sign_in.make_link(knowledge.database, address, common.author()))
    typer.echo(f"Open it within {sign_in.LINK_MINUTES} minutes. It works once.", err=True)


@commands.command()
async def doctor() -> None:
    """Check the tokens, scopes, privacy mode, database and model, and say what to fix."""
    from adapters.cli.doctor import diagnose

    results = await diagnose(common.settings())
    for result in results:
        common.say(f"{'ok ' if result.ok else 'FIX'}  {result.text}")
    raise typer.Exit(0 if all(result.ok for result in results) else 1)


@commands.command()
async def forget(person: Annotated[str, typer.Argument(help="Such as slack:U0123ABC.")]) -> None:
    """Erase everything that one person has asked."""
    from corpus import turns

    platform, asker = ids.person_id(person)
    async with common.open_knowledge(create=False) as knowledge:
        erased = await knowledge.database.write(turns.erase_person, platform, asker)
        await knowledge.database.checkpoint()
    common.say(f"Erased {counted(erased, 'question')}.")


@commands.command()
async def backup(file: Path) -> None:
    """Copy the whole database to a new file. Safe while the bot runs."""
    from corpus.backup import copying

    async with common.open_knowledge(create=False) as knowledge:
        await copying.back_up(knowledge.database, file)
    common.say(f"Backed up to {file}.")


@commands.command()
async def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite what is there.")] = False,
    keep: Annotated[
        Path | None, typer.Option(help="A new file for the copy of what is overwritten.")
    ] = None,
) -> None:
    """Put a backup in the database's place. Safe while the bot runs."""
    from corpus.backup import restoring

    async with common.open_knowledge() as knowledge:
        done = await restoring.restore(
            knowledge.database, file, common.author(), replace=replace, keep=keep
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
async def move(
    url: Annotated[str, typer.Argument(help="An empty database: postgresql://…")],
) -> None:
    """Copy this SQLite installation, whole, to PostgreSQL. Stop the bot first."""
    from corpus.backup import copying
    from corpus.db.database import open_database

    async with common.open_knowledge(create=False) as knowledge, open_database(url) as target:
        await copying.move(knowledge.database, target)
    common.say(
        "Moved. Set DATABASE_URL to the new database, start the bot, and delete the old file."
    )
