"""Looking back at changes to the FAQ, and taking them back."""

import sys
from datetime import datetime
from typing import Annotated

import typer

from adapters.cli import common, review_output
from bot.review import undo
from bot.review.undo import UndoPlan
from corpus.changes.history import recent
from corpus.errors import FaqtotumError


async def history_command(
    entry_id: Annotated[str, typer.Argument(metavar="[ID]", help="Only this entry's.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=1_000_000)] = 50,
) -> None:
    async with common.open_knowledge() as knowledge:
        changes = await knowledge.database.read(recent, entry_id, limit)
    rows = [
        (
            str(change.number),
            f"{datetime.fromtimestamp(change.made_at):%Y-%m-%d %H:%M}",
            change.author,
            change.summary + (" (undone)" if change.undone_by else ""),
        )
        for change in changes
    ]
    common.say_rows(rows, "There are no changes yet.")


async def undo_command(
    number: Annotated[int | None, typer.Argument(help="By default, the last thing done.")] = None,
    dry_run: common.DryRunOption = False,
) -> None:
    await _take_back(number, redo=False, dry_run=dry_run)


async def redo_command(
    number: Annotated[int | None, typer.Argument(help="By default, the last one undone.")] = None,
    dry_run: common.DryRunOption = False,
) -> None:
    await _take_back(number, redo=True, dry_run=dry_run)


async def _take_back(number: int | None, *, redo: bool, dry_run: bool) -> None:
    async with common.open_knowledge() as knowledge:
        plan = await undo.plan(knowledge, common.author(), number, redo=redo)
        if dry_run:
            common.say(plan.change.summary)
            await review_output.save(knowledge, plan.change, dry_run=True)
            return
        if number is None and plan.weighty:
            _confirm(plan)
        else:
            common.say_lines(plan.consequences.lines)
        review_output.say_saved(plan.change, await undo.carry_out(knowledge, plan))


def _confirm(plan: UndoPlan) -> None:
    """Nobody has named this change, and much hangs on it."""
    past = plan.past
    made = f"{datetime.fromtimestamp(past.made_at):%Y-%m-%d %H:%M}"
    common.say(f"This takes back change {past.number}, by {past.author} on {made}: {past.summary}")
    common.say_lines(plan.consequences.lines)
    # A script cannot be asked, and means its own last step.
    agreed = typer.confirm("Go ahead?") if sys.stdin.isatty() else plan.just_done
    if not agreed:
        raise FaqtotumError(f"Nothing was changed. `faqtotum undo {past.number}` does it.")
