"""The `faqtotum` command. Command modules import anything heavy only when they run."""

import atexit
import gc
import inspect
import os
import sys
from typing import NoReturn

import typer

from adapters.cli import (
    admin,
    ask,
    channels,
    common,
    entry,
    evaluate,
    history,
    import_export,
    review,
    slack,
    topics,
    vocabulary,
)
from corpus.errors import NO_MEMORY, FaqtotumError, lacks_memory


def _run_if_async(result: object) -> None:
    """Typer calls a command but does not await it."""
    if inspect.iscoroutine(result):
        import asyncio

        asyncio.run(result)


app = typer.Typer(
    result_callback=_run_if_async,
    help="An FAQ bot for Slack and Telegram that gives approved answers or none.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120, "help_option_names": ["-h", "--help"]},
)
_CURATING = (import_export, entry, vocabulary, history, review, evaluate, topics)
for module in (ask, *_CURATING, admin, slack, channels):
    app.add_typer(module.commands)


def main() -> None:
    # The matrices are small: a pool of BLAS threads would only spin and take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading makes many lasting objects, which are not worth scanning often, or again at exit.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    try:
        app()
    except FaqtotumError as error:
        _fail(str(error))
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        _fail(f"{subject}{error.strerror or error}. Mend that, and try again.")
    except Exception as error:
        if not lacks_memory(error):
            raise
        _fail(NO_MEMORY)


def _fail(reason: str) -> NoReturn:
    print(f"faqtotum: {common.printable(reason)}", file=sys.stderr)
    sys.exit(1)
