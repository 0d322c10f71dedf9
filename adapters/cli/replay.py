"""Trying the FAQ on an export of a chat's history."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from adapters.chat_archives import read_history
from adapters.cli import common
from adapters.cli.common import say
from adapters.cli.review_output import one_line
from bot.review import replay
from bot.review.replay import Replay
from corpus.text import counted, people


async def replay_command(
    export: Annotated[Path, typer.Argument(help="A Slack export ZIP or a Telegram result.json.")],
    channel: Annotated[
        list[str] | None,
        typer.Option(help="Read only this chat, by name; it may be private. Repeatable."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many to list, and to draft.")] = 20,
    drafts: Annotated[
        bool, typer.Option("--drafts", help="Draft entries for the repeated questions.")
    ] = False,
    as_json: common.JsonOption = False,
) -> None:
    history = read_history(export, channel or ())
    async with common.open_knowledge() as knowledge:
        with common.progress_bar("Replaying") as progress:
            found = await replay.replay(knowledge, history, progress)
        drafted: list[str] = []
        if drafts:
            repeated = [gap for gap in found.gaps if gap.count > 1][:top]
            change = await replay.drafts(knowledge, repeated, common.author())
            await knowledge.commit(change)
            drafted = [entry.id for entry in change.put]
        if as_json:
            common.say_json(asdict(found) | {"drafts": drafted})
            return
        _show(found, top)
        if drafted:
            say(f"\nSaved {counted(len(drafted), 'draft')}: {', '.join(drafted)}")
            say("Read each with `entry show ID`; publish with `entry edit ID --status live`.")
            if change.private_phrasings:
                say("A draft from a private chat has no heading: give it one with --question.")
        elif drafts:
            say("\nNo draft was saved: no repeated question lacks one.")


def _show(found: Replay, top: int) -> None:
    unknown = found.questions - found.answered - found.choices
    say(f"{counted(found.messages, 'message')}, with {counted(found.questions, 'question')}.")
    say(
        f"Put to the bot: {found.answered:,} answered, {found.choices:,} offered choices, "
        f"{unknown:,} unknown. Listening unasked, it would have answered {found.unasked:,}."
    )
    if found.answers:
        say("\nIt would have answered:")
    for topic in found.answers[:top]:
        say(f"{topic.count:5,}×  {topic.entry_id}")
        for text in topic.questions[:3]:
            say(f"{'':10}{one_line(text)}")
    if found.gaps:
        say("\nThe most repeated questions with no entry:")
    for topic in found.gaps[:top]:
        say(f"{topic.count:5,}×  {one_line(topic.questions[0])}  ({people(topic.people)})")
        for text in topic.replies[:1]:
            say(f"{'':10}reply: {one_line(text)}")
