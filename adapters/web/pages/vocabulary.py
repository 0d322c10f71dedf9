"""Synonyms, and messages that are not questions."""

from collections.abc import Callable

from aiohttp import web

from adapters.web.confirm import save_once_confirmed
from adapters.web.errors import status_of
from adapters.web.pagination import Pagination
from adapters.web.request import PageRequest, Routes
from corpus.changes import commits
from corpus.errors import FaqtotumError
from corpus.faq import catalog, vocabulary
from corpus.faq.entries import Vocabulary

routes = Routes()

# By the name of the form's field.
_ACTIONS: dict[str, tuple[str, Callable[[Vocabulary, str], Vocabulary]]] = {
    "synonyms": ("Add synonyms", lambda old, text: vocabulary.with_synonyms(old, text.split(","))),
    "old_synonym": ("Remove a synonym", vocabulary.without_synonym),
    "non_question": ("Add a non-question", vocabulary.with_non_question),
    "old_non_question": ("Remove a non-question", vocabulary.without_non_question),
}


@routes.on("GET", "/words")
async def words(request: PageRequest, status: int = 200, problem: str = "") -> web.Response:
    known = await request.database.read(catalog.vocabulary)
    pagination = Pagination.of(request, 100).among(
        max(len(known.synonyms), len(known.non_questions))
    )
    return await request.page(
        "words.html", status, vocabulary=known, pagination=pagination, problem=problem
    )


@routes.on("POST", "/words")
async def teach(request: PageRequest) -> web.Response:
    name = next((name for name in _ACTIONS if name in request.fields), "synonyms")
    summary, alter = _ACTIONS[name]
    try:
        altered = alter(await request.database.read(catalog.vocabulary), request.text(name))
    except FaqtotumError as error:
        return await words(request, status_of(error), str(error))
    change = commits.Change(request.curator, summary, vocabulary=altered)
    return await save_once_confirmed(request, change, "/words")
