"""Running the bot. Little is imported here, so that signals are handled from the start."""

from collections.abc import Awaitable
from typing import Annotated

import typer

from adapters.server.process import run_service
from adapters.settings import load_settings


def serve_command(
    matcher: Annotated[
        str | None, typer.Option(help="Use this matcher in place of MATCHER.")
    ] = None,
) -> None:
    run_service(load_settings(matcher=matcher))


def start_command() -> Awaitable[None] | None:
    if load_settings().chats:
        serve_command()
        return None
    from adapters.cli.ask import demo_command

    return demo_command()
