"""Asking the bot from the terminal."""

from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli import shell

if TYPE_CHECKING:
    from bot.cases import Response
    from bot.library import KnowledgeBase

commands = typer.Typer()


@commands.command()
def demo() -> None:
    """Chat with the example FAQ, in a throwaway database."""
    import tempfile

    from adapters.terminal import run_demo

    with tempfile.TemporaryDirectory(prefix="faqtotum-") as folder:
        settings = shell.settings(database_url=f"sqlite:///{folder}/demo.db")
        settings = settings.model_copy(update={"port": None, "public_url": "", "api_token": None})
        shell.with_knowledge(lambda library: run_demo(library, settings), settings)


@commands.command()
def chat(matcher: shell.MatcherOption = None) -> None:
    """Chat with your FAQ. Reads piped lines too, and ends at the end of input."""
    from adapters.terminal import run_chat, service_for

    settings = shell.settings(matcher=matcher)
    shell.with_knowledge(lambda library: run_chat(service_for(library, settings)), settings)


@commands.command()
def ask(
    text: str,
    as_json: shell.JsonOption = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show how it was decided.")] = False,
    matcher: shell.MatcherOption = None,
) -> None:
    """Ask one question."""
    from adapters.cli.explanation import explanation_json, show_explanation
    from adapters.terminal import service_for, show, typed

    settings = shell.settings(matcher=matcher, memory_minutes=0)

    async def respond(library: "KnowledgeBase") -> "Response":
        return await service_for(library, settings).converse(typed(text), explain)

    response = shell.with_knowledge(respond, settings)
    reading = response.reading if explain else None
    if as_json:
        shell.say_json(
            response.summary() | ({"explanation": explanation_json(reading)} if reading else {})
        )
        return
    show(response, numbered=False)
    if reading:
        show_explanation(reading)
