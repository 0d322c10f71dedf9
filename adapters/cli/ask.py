"""Asking the bot from the terminal."""

from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli import common

if TYPE_CHECKING:
    from bot.knowledge.knowledge_base import KnowledgeBase
    from bot.responder.request import Response

commands = typer.Typer()


@commands.command()
def demo() -> None:
    """Chat with the example FAQ, in a throwaway database."""
    import tempfile

    from adapters.cli.terminal import run_demo

    with tempfile.TemporaryDirectory(prefix="faqtotum-") as folder:
        settings = common.settings(database_url=f"sqlite:///{folder}/demo.db")
        settings = settings.model_copy(update={"port": None, "public_url": "", "api_token": None})
        common.with_knowledge(lambda knowledge: run_demo(knowledge, settings), settings)


@commands.command()
def chat(matcher: common.MatcherOption = None) -> None:
    """Chat with your FAQ. Reads piped lines too, and ends at the end of input."""
    from adapters.cli.terminal import run_chat, service_for

    settings = common.settings(matcher=matcher)
    common.with_knowledge(lambda knowledge: run_chat(service_for(knowledge, settings)), settings)


@commands.command()
def ask(
    text: str,
    as_json: common.JsonOption = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show how it was decided.")] = False,
    matcher: common.MatcherOption = None,
) -> None:
    """Ask one question."""
    from adapters.cli.explanation import explanation_json, show_explanation
    from adapters.cli.terminal import service_for, show, typed
    from bot.dispatcher import Dispatcher

    settings = common.settings(matcher=matcher, memory_minutes=0)

    async def respond(knowledge: "KnowledgeBase") -> "Response":
        return await Dispatcher(service_for(knowledge, settings)).ask(typed(text), explain)

    response = common.with_knowledge(respond, settings)
    resolution = response.resolution if explain else None
    if as_json:
        common.say_json(
            response.summary()
            | ({"explanation": explanation_json(resolution)} if resolution else {})
        )
        return
    show(response, numbered=False)
    if resolution:
        show_explanation(resolution)
