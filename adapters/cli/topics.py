"""Showing the topic network."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

from adapters.cli import common
from bot.context.topic_outline import Node, outline
from corpus.errors import FaqtotumError


async def topics_command(
    name: Annotated[str, typer.Argument(help="Show only this topic.", show_default=False)] = "",
    as_json: common.JsonOption = False,
) -> None:
    async with common.open_knowledge() as knowledge:
        faq = (await knowledge.catalog()).faq
    roots = [root for root in outline(faq) if not name or root.name.casefold() == name.casefold()]
    if name and not roots:
        raise FaqtotumError(f"There is no topic {name!r}. `faqtotum topics` shows them all.")
    if as_json:
        common.say_json([asdict(root) for root in roots])
    elif roots:
        common.say("\n\n".join("\n".join(_lines(root)) for root in roots))
    else:
        common.say("The FAQ has no live entries, so there are no topics yet.")


def _lines(node: Node) -> Iterator[str]:
    yield f"{node.name}: {', '.join(node.keywords)}" if node.keywords else node.name or "┐"
    for child in node.children:
        first, later = ("└─", "  ") if child is node.children[-1] else ("├─", "│ ")
        for at, line in enumerate(_lines(child)):
            yield later + line if at else first + " " * bool(child.name) + line
