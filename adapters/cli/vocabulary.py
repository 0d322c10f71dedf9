"""Teaching the bot in-house names, and what is no question."""

from collections.abc import Callable
from typing import Annotated

import typer

from adapters.cli import common, review_output
from corpus.changes.commits import Change
from corpus.faq import catalog, vocabulary
from corpus.faq.entries import Vocabulary

synonym_group = typer.Typer()
non_question_group = typer.Typer()

_NONE = "There are none yet."


async def _current() -> Vocabulary:
    async with common.open_knowledge() as knowledge:
        return await knowledge.database.read(catalog.vocabulary)


async def _change(summary: str, alter: Callable[[Vocabulary], Vocabulary]) -> None:
    async with common.open_knowledge() as knowledge:
        altered = alter(await knowledge.database.read(catalog.vocabulary))
        await review_output.save(knowledge, Change(common.author(), summary, vocabulary=altered))


@synonym_group.command("add")
async def add_synonyms(terms: Annotated[list[str], typer.Argument(help="Two or more.")]) -> None:
    """Say that some terms mean the same, such as: synonym add Compass "HR portal"."""
    await _change("Add synonyms", lambda old: vocabulary.with_synonyms(old, terms))


@synonym_group.command("remove")
async def remove_synonym(term: str) -> None:
    """Take a term out of its group."""
    await _change("Remove a synonym", lambda old: vocabulary.without_synonym(old, term))


@synonym_group.command("list")
async def list_synonyms() -> None:
    """List the groups."""
    common.say_rows([(" = ".join(group),) for group in (await _current()).synonyms], _NONE)


@non_question_group.command("add")
async def add_non_question(text: str) -> None:
    """Say that a message, and any like it, asks nothing of the FAQ."""
    await _change("Add a non-question", lambda old: vocabulary.with_non_question(old, text))


@non_question_group.command("remove")
async def remove_non_question(text: str) -> None:
    """Take one off the list."""
    await _change("Remove a non-question", lambda old: vocabulary.without_non_question(old, text))


@non_question_group.command("list")
async def list_non_questions() -> None:
    """List them."""
    common.say_rows([(text,) for text in (await _current()).non_questions], _NONE)
