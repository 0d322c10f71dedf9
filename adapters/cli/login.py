"""Signing in to the review page."""

from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli import common

if TYPE_CHECKING:
    from bot.knowledge.knowledge_base import KnowledgeBase

commands = typer.Typer()


@commands.command()
def login(
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Sign everyone out and cancel every link instead.")
    ] = False,
) -> None:
    """Print a one-time link to the review page."""
    from bot.curators import sign_in
    from corpus import sessions

    if revoke:
        common.with_knowledge(
            lambda knowledge: knowledge.database.write(sessions.revoke_all), create=False
        )
        common.say("Everyone is signed out of the review page.")
        return
    settings = common.settings()

    async def make(knowledge: "KnowledgeBase") -> str:
        address = await sign_in.base_url(knowledge.database, settings.public_url)
        return await sign_in.make_link(knowledge.database, address, common.author())

    common.say(common.with_knowledge(make, settings))
    typer.echo(f"Open it within {sign_in.LINK_MINUTES} minutes. It works once.", err=True)
