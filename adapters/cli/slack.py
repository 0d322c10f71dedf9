"""`faqtotum slack`: setting up the Slack app."""

import json
import re
from typing import Annotated

import typer

from adapters.settings import load_settings
from adapters.slack.manifest import manifest
from corpus.errors import FaqtotumError

slack_group = typer.Typer()


@slack_group.command("manifest")
def print_manifest(
    name: Annotated[str, typer.Option(help="The bot's name in Slack.")] = "faqtotum",
    command: Annotated[str, typer.Option(help="Its slash command.")] = "/faq",
) -> None:
    """Print an app manifest to paste at api.slack.com/apps.

    It is for Socket Mode, or for HTTP if PUBLIC_URL is set and SLACK_APP_TOKEN is not.
    """
    if not 0 < len(name.strip()) <= 35:
        raise FaqtotumError("--name is not valid: Slack takes 1 to 35 characters.")
    if not re.fullmatch(r"/?[a-z0-9_-]{1,31}", command):
        raise FaqtotumError("--command is not valid: use up to 31 of a-z, 0-9, _ and -, as /faq.")
    settings = load_settings()
    public_url = "" if settings.slack_app_token else settings.public_url
    app = manifest(name.strip(), "/" + command.removeprefix("/"), public_url)
    typer.echo(json.dumps(app, indent=2))
