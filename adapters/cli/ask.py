"""Asking the bot from the terminal."""

from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli import common
from adapters.presentation import response_json

if TYPE_CHECKING:
    pass

commands = typer.Typer()


@commands.command()
async def demo() -> None:
    """Chat with the example FAQ, in a throwaway database."""
    import tempfile

    from adapters.cli.terminal import run_demo

    with tempfile.TemporaryDirectory(prefix="faqtotum-") as folder:
        settings = common.settings(database_url=f"sqlite:///{folder}/demo.db")
        settings = settings.model_copy(update={"port": None, "public_url": "", "api_token": None})
        async with common.open_knowledge(settings) as knowledge:
            await run_demo(knowledge, settings)


@commands.command()
async def chat(matcher: common.MatcherOption = None) -> None:
    """Chat with your FAQ. Reads piped lines too, and ends at the end of input."""
    from adapters.cli.terminal import run_chat, service_for

    settings = common.settings(matcher=matcher)
    async with common.open_knowledge(settings) as knowledge:
        await run_chat(service_for(knowledge, settings))


@commands.command()
async def ask(
    text: str,
    as_json: common.JsonOption = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show how it was decided.")] = False,
    matcher: common.MatcherOption = None,
) -> None:
    """Ask one question."""
    from adapters.cli.explanation import show_explanation
    from adapters.cli.terminal import service_for, show, typed
    from bot.dispatcher import Dispatcher

    settings = common.settings(matcher=matcher, memory_minutes=0)
    async with common.open_knowledge(settings) as knowledge:
        response = await Dispatcher(service_for(knowledge, settings)).ask(typed(text), explain)
    if as_json:
        common.say_json(response_json(response, explain=explain))
        return
    show(response, numbered=False)
    if explain and response.resolution:
        show_explanation(response.resolution)
