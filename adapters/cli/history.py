"""Looking back at changes to the FAQ, and taking them back."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli import shell

if TYPE_CHECKING:
    from bot.library import Library

commands = typer.Typer()


@commands.command()
def history(
    entry_id: Annotated[str, typer.Argument(metavar="[ID]", help="Only this entry's.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=1_000_000)] = 50,
) -> None:
    """List who changed the FAQ, and when."""
    from corpus.history import recent

    changes = shell.with_library(lambda library: library.database.read(recent, entry_id, limit))
    rows = [
        (
            str(change.number),
            f"{datetime.fromtimestamp(change.made_at):%Y-%m-%d %H:%M}",
            change.author,
            change.summary + (" (undone)" if change.undone else ""),
        )
        for change in changes
    ]
    shell.say_rows(rows, "There are no changes yet.")


@commands.command()
def undo(
    number: Annotated[int | None, typer.Argument(help="By default, the latest change.")] = None,
    dry_run: shell.DryRunOption = False,
) -> None:
    """Take back a change as a whole: an edit, an import or a review action."""
    from corpus.history import reversal

    async def run(library: "Library") -> None:
        change = await library.database.read(reversal, shell.author(), number)
        await shell.save(library, change, dry_run=dry_run)

    shell.with_library(run)
