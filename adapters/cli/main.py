"""The `faqtotum` command. Command modules import anything heavy only when they run."""

import os
import sys
from importlib import import_module

import typer

from corpus.errors import FaqtotumError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """An FAQ bot for Slack and Telegram that gives approved answers or none."""


for _name in (
    "talk",
    "evaluate",
    "files",
    "entry",
    "history",
    "vocabulary",
    "channels",
    "review",
    "topics",
    "slack",
    "operate",
    "web",
):
    try:
        app.add_typer(import_module(f"adapters.cli.{_name}").commands)
    except ModuleNotFoundError:
        continue


def main() -> None:
    # The matrices are small: a pool of BLAS threads would only spin and take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except FaqtotumError as error:
        print(f"faqtotum: {error}", file=sys.stderr)
        sys.exit(1)
