"""Teaching the bot in-house names, and what is no question."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli import common, review_output
from corpus.faq import vocabulary
from corpus.faq.entries import Vocabulary

if TYPE_CHECKING:
    from bot.knowledge.knowledge_base import KnowledgeBase

commands = typer.Typer()
synonym = typer.Typer(no_args_is_help=True, help="Terms that mean the same.")
non_question = typer.Typer(no_args_is_help=True, help="Messages that must never be answered.")
commands.add_typer(synonym, name="synonym")
commands.add_typer(non_question, name="non-question")


def _current() -> Vocabulary:
    from corpus.faq import catalog

    return common.with_knowledge(lambda knowledge: knowledge.database.read(catalog.vocabulary))


def _change(summary: str, alter: Callable[[Vocabulary], Vocabulary]) -> None:
    from corpus.changes import commits
    from corpus.faq import catalog

    async def run(knowledge: "KnowledgeBase") -> None:
        altered = alter(await knowledge.database.read(catalog.vocabulary))
        await review_output.save(
            knowledge, commits.Change(common.author(), summary, vocabulary=altered)
        )

    common.with_knowledge(run)


@synonym.command("add")
def add_synonyms(terms: Annotated[list[str], typer.Argument(help="Two or more.")]) -> None:
    """Say that some terms mean the same, such as: synonym add Compass "HR portal"."""
    _change("Add synonyms", lambda old: vocabulary.with_synonyms(old, terms))


@synonym.command("remove")
def remove_synonym(term: str) -> None:
    """Take a term out of its group."""
    _change("Remove a synonym", lambda old: vocabulary.without_synonym(old, term))


@synonym.command("list")
def list_synonyms() -> None:
    """List the groups."""
    common.say_rows([(" = ".join(group),) for group in _current().synonyms], "There are none yet.")


@non_question.command("add")
def add_non_question(text: str) -> None:
    """Say that a message, and any like it, asks nothing of the FAQ."""
    _change("Add a non-question", lambda old: vocabulary.with_non_question(old, text))


@non_question.command("remove")
def remove_non_question(text: str) -> None:
    """Take one off the list."""
    _change("Remove a non-question", lambda old: vocabulary.without_non_question(old, text))


@non_question.command("list")
def list_non_questions() -> None:
    """List them."""
    common.say_rows([(text,) for text in _current().non_questions], "There are none yet.")
