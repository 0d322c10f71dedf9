"""Reading and changing entries, in the form that the product's own files have."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field

from adapters.web.api import middleware
from adapters.web.request import PageRequest, Routes
from corpus.changes import consequences, edits
from corpus.changes.commits import Change
from corpus.errors import FaqtotumError
from corpus.faq import catalog
from corpus.faq.catalog import VersionedEntry
from corpus.faq.entries import Entry, Faq
from corpus.formats import read_faq
from corpus.formats.native import field_of, to_data
from corpus.text import UNSTORABLE

routes = Routes()

_ONE = "/api/entries/{id:.+}"


class EntryBody(BaseModel):
    """The entry's own fields are left to the reader of files."""

    model_config = ConfigDict(extra="allow", strict=True)

    id: str = ""
    revision: int | None = Field(None, ge=0)
    notes: list[str] = []  # of an earlier reply that is being sent back


@routes.on("GET", "/api/entries")
async def find(request: PageRequest) -> web.Response:
    offset, limit = middleware.window(request, 100)
    found, total = await request.database.read(catalog.find, request.text("q"), offset, limit)
    return middleware.reply({"entries": [_as_json(stored) for stored in found], "total": total})


@routes.on("GET", _ONE)
async def get(request: PageRequest) -> web.Response:
    return middleware.reply(_as_json(await request.database.read(catalog.get, _named(request))))


@routes.on("POST", "/api/entries")
async def add(request: PageRequest) -> web.Response:
    sent = await middleware.body(request, EntryBody)
    entry = replace(await _entry(sent), id=sent.id)
    change = await request.database.read(edits.add, request.curator, entry, loose_links=True)
    return await _store(request, change, status=201)


@routes.on("PUT", _ONE)
async def put(request: PageRequest) -> web.Response:
    sent, entry_id = await middleware.body(request, EntryBody), _named(request)
    if sent.id not in ("", entry_id):
        raise FaqtotumError("The id in the body is not the one in the path. Leave it out.")
    await request.database.read(catalog.get, entry_id)
    if not sent.revision:
        raise FaqtotumError("Send the revision that you read, so that no one's edit is lost.")
    entry = replace(await _entry(sent), id=entry_id)
    given = (sent.model_extra or {}).items()
    stated = {field_of(key) for key, value in given if value is not None and str(value).strip()}
    change = await request.database.read(
        edits.edit, request.curator, entry, sent.revision, asked=stated, loose_links=True
    )
    return await _store(request, change, status=200)


@routes.on("DELETE", _ONE)
async def remove(request: PageRequest) -> web.Response:
    revision = request.number("revision") if "revision" in request.fields else None
    change = await request.database.read(edits.remove, request.curator, _named(request), revision)
    return middleware.reply({"change": await request.knowledge.commit(change)})


def _named(request: PageRequest) -> str:
    return UNSTORABLE.sub("", request.http.match_info["id"])


async def _entry(sent: EntryBody) -> Entry:
    content = json.dumps({"entries": [sent.model_extra]}).encode()
    document = await asyncio.to_thread(read_faq, "body.json", content=content)
    return document.faq.entries[0]


async def _store(request: PageRequest, change: Change, status: int) -> web.Response:
    notes = (await request.database.read(consequences.of, change)).lines
    [entry] = change.put
    revision = await request.knowledge.commit(change) or change.expected[entry.id]
    stored = _as_json(VersionedEntry(entry, revision))
    return middleware.reply(stored | {"notes": notes} if notes else stored, status)


def _as_json(stored: VersionedEntry) -> dict[str, Any]:
    entry = stored.entry
    # A file leaves out what is usual, but a program should not have to know what that is.
    usual = {"answer": "", "topic": "", "status": entry.status, "audience": entry.audiences}
    (written,) = to_data(Faq((entry,)))["entries"]
    return {"id": entry.id, "revision": stored.revision, **usual, **written}
