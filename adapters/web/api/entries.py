"""Reading and changing entries, in the form that the product's own files have."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field

from adapters.web.api import calls
from adapters.web.visit import Routes, Visit
from corpus import catalog
from corpus.catalog import Change, Stored
from corpus.entries import Entry, Faq
from corpus.errors import FaqtotumError
from corpus.formats import read_faq
from corpus.formats.document import Ids
from corpus.formats.native import to_data
from corpus.validation import UNSTORABLE

routes = Routes()

_ONE = "/api/entries/{id:.+}"


class EntryBody(BaseModel):
    """The entry's own fields are left to the reader of files."""

    model_config = ConfigDict(extra="allow", strict=True)

    id: str = ""
    revision: int | None = Field(None, ge=0)


@routes.on("GET", "/api/entries")
async def find(visit: Visit) -> web.Response:
    offset, limit = calls.window(visit, 100)
    found, total = await visit.database.read(catalog.find, visit.text("q"), offset, limit)
    return calls.reply({"entries": [_as_json(stored) for stored in found], "total": total})


@routes.on("GET", _ONE)
async def get(visit: Visit) -> web.Response:
    return calls.reply(_as_json(await visit.database.read(catalog.get, _named(visit))))


@routes.on("POST", "/api/entries")
async def add(visit: Visit) -> web.Response:
    sent = await calls.body(visit, EntryBody)
    entry = await _entry(sent)
    entry_id = sent.id.strip() or Ids((await visit.library.catalog()).stored).make(entry.question)
    return await _store(visit, replace(entry, id=entry_id), revision=0)


@routes.on("PUT", _ONE)
async def put(visit: Visit) -> web.Response:
    sent, entry_id = await calls.body(visit, EntryBody), _named(visit)
    if sent.id not in ("", entry_id):
        raise FaqtotumError("The id in the body is not the one in the path. Leave it out.")
    await visit.database.read(catalog.get, entry_id)
    if not sent.revision:
        raise FaqtotumError("Send the revision that you read, so that no one's edit is lost.")
    return await _store(visit, replace(await _entry(sent), id=entry_id), sent.revision)


@routes.on("DELETE", _ONE)
async def remove(visit: Visit) -> web.Response:
    entry_id = _named(visit)
    stored = await visit.database.read(catalog.get, entry_id)
    expected = {entry_id: visit.number("revision", stored.revision)}
    change = Change(visit.curator, f"Remove {entry_id}", remove=(entry_id,), expected=expected)
    return calls.reply({"change": await visit.library.commit(change)})


def _named(visit: Visit) -> str:
    return UNSTORABLE.sub("", visit.request.match_info["id"])


async def _entry(sent: EntryBody) -> Entry:
    content = json.dumps({"entries": [sent.model_extra]}).encode()
    document = await asyncio.to_thread(read_faq, "body.json", content=content)
    return document.faq.entries[0]


async def _store(visit: Visit, entry: Entry, revision: int) -> web.Response:
    summary = f"{'Edit' if revision else 'Add'} {entry.id}"
    change = Change(visit.curator, summary, (entry,), expected={entry.id: revision})
    number = await visit.library.commit(change)
    return calls.reply(_as_json(Stored(entry, number or revision)), 200 if revision else 201)


def _as_json(stored: Stored) -> dict[str, Any]:
    entry = stored.entry
    # A file leaves out what is usual, but a program should not have to know what that is.
    usual = {"answer": "", "topic": "", "status": entry.status, "audience": entry.audiences}
    (written,) = to_data(Faq((entry,)))["entries"]
    return {"id": entry.id, "revision": stored.revision, **usual, **written}
