"""Looking after the bot's data, and signing in to the review page."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from adapters import ids
from adapters.cli import common
from adapters.settings import load_settings
from bot.curators import sign_in
from corpus import sessions, turns
from corpus.backup import copying, restoring
from corpus.db.database import open_database
from corpus.errors import FaqtotumError
from corpus.text import counted


async def login_command(
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Sign everyone out and cancel every link instead.")
    ] = False,
) -> None:
    async with common.open_knowledge(create=not revoke) as knowledge:
        if revoke:
            await knowledge.database.write(sessions.revoke_all)
            common.say("Everyone is signed out of the review page.")
            return
        address = await sign_in.base_url(knowledge.database, load_settings().public_url)
        common.say(await sign_in.make_link(knowledge.database, address, common.author()))
    typer.echo(f"Open it within {sign_in.LINK_MINUTES} minutes. It works once.", err=True)


async def forget_command(
    person: Annotated[str, typer.Argument(help="Such as slack:U0123ABC.")],
) -> None:
    platform, asker = ids.person_id(person)
    async with common.open_knowledge(create=False) as knowledge:
        erased = await knowledge.database.write(turns.erase_person, platform, asker)
        await knowledge.database.checkpoint()
    common.say(f"Erased {counted(erased, 'question')}.")


async def backup_command(file: Path) -> None:
    async with common.open_knowledge(create=False) as knowledge:
        await copying.back_up(knowledge.database, file)
    common.say(f"Backed up to {file}.")


async def restore_command(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite what is there.")] = False,
    keep: Annotated[
        Path | None, typer.Option(help="A new file for the copy of what is overwritten.")
    ] = None,
) -> None:
    async with common.open_knowledge() as knowledge:
        done = await restoring.restore(
            knowledge.database, file, common.author(), replace=replace, keep=keep
        )
    common.say(f"Restored {file}.")
    if done.erased:
        common.say(f"Left out {counted(done.erased, 'question')} erased since the backup.")
    if done.carried:
        carried = counted(done.carried, "question")
        common.say(f"Kept {carried} asked since the backup in the review queue.")
    if done.access:
        common.say("\nThis changes who can read what:")
    common.say_lines(f"  {sentence}" for sentence in done.access)
    if done.held_back:
        common.say(
            "\nThese entries were restricted or unpublished after the backup, so they are not "
            "live.\nCheck each one's audience with `faqtotum entry show`, then publish it:"
        )
    for entry_id in done.held_back:
        common.say(f"  faqtotum entry edit {shlex.quote(entry_id)} --status live")
    if done.kept:
        common.say(f"\nWhat was there is kept in {done.kept}. Restore that to go back.")


async def move_command(
    url: Annotated[str, typer.Argument(help="An empty database: postgresql://…")],
) -> None:
    if not url.startswith(("postgres://", "postgresql://")):
        raise FaqtotumError("That is no PostgreSQL address. Use postgresql://user@host/name.")
    async with common.open_knowledge(create=False) as knowledge, open_database(url) as target:
        await copying.move(knowledge.database, target)
    common.say(
        "Moved. Set DATABASE_URL to the new database, start the bot, and delete the old file."
    )
