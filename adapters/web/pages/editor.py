"""Writing and changing one entry. Nothing is saved that has not been previewed as it stands."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, islice

from aiohttp import web

from adapters.group_json import people
from adapters.web import confirming, ticking
from adapters.web.confirming import Preview
from adapters.web.differences import between_entries
from adapters.web.entry_form import check_form, read_entry
from adapters.web.problems import status_of
from adapters.web.rendering import address
from adapters.web.visit import PageRequest, Routes
from bot.review import notices, settling
from bot.review.queue import Group
from corpus import catalog, edits, history, revisions
from corpus.entries import FIELDS, Entry, Status
from corpus.errors import FaqtotumError, NotFoundError
from corpus.records import ReviewStatus
from corpus.three_way import merge_entries

routes = Routes()

_SUGGESTED = 200  # topics, and entries to follow up with; any other can be typed


@dataclass(slots=True)
class _EditorState:
    """The editor's state."""

    entry: Entry
    revision: int = 0  # that the curator started from; 0 for a new entry
    preview: Preview | None = None
    previewed: str = ""  # a digest of the entry that the preview is of
    overtaken: tuple[Entry | None, Entry | None] | None = None  # by another's edit: before, after


@routes.on("GET", "/entry")
async def existing(visit: PageRequest) -> web.Response:
    stored = await visit.database.read(catalog.get, visit.text("id"))
    return await _show(visit, _EditorState(stored.entry, stored.revision))


@routes.on("GET", "/entry/new")
async def new(visit: PageRequest) -> web.Response:
    return await _show(visit, _EditorState(Entry("", (visit.text("question"),))))


@routes.on("POST", "/group/answer")
async def for_group(visit: PageRequest) -> web.Response:
    left_out = ticking.unticked(visit)
    askings = (await ticking.shown_group(visit)).askings
    heading = settling.open_heading(each for each in askings if each.key not in left_out)
    return await _show(visit, _EditorState(Entry("", (heading,))))


@routes.on("POST", "/entry")
async def submit(visit: PageRequest) -> web.Response:
    sheet = _EditorState(await asyncio.to_thread(read_entry, visit), visit.number("revision"))
    if visit.text("more"):
        return await _show(visit, sheet)
    try:
        if sheet.revision:
            await _catch_up(visit, sheet)
        return await _preview_or_save(visit, sheet)
    except FaqtotumError as error:
        return await _show(visit, sheet, status_of(error), str(error))


@routes.on("POST", "/entry/remove")
async def remove(visit: PageRequest) -> web.Response:
    entry_id, revision = visit.text("id"), visit.number("revision")
    change = await visit.database.read(edits.remove, visit.curator, entry_id, revision)
    return await confirming.save_once_confirmed(visit, change, "/entries", verb="Remove")


@routes.on("POST", "/entry/correction")
async def send_correction(visit: PageRequest) -> web.Response:
    entry_id = visit.text("id")
    told = await notices.send_correction(visit.library, visit.desk.policy, entry_id, visit.curator)
    notice = f"The correction is on its way to {people(told)}."
    return visit.redirect(address("/entry", id=entry_id), notice)


async def _catch_up(visit: PageRequest, sheet: _EditorState) -> None:
    """If someone else has saved meanwhile, merge their edit with this one."""
    mine = sheet.entry
    stored = (await visit.library.catalog()).stored.get(mine.id)
    if stored and stored.revision == sheet.revision:
        return
    base = await visit.database.read(revisions.entry_at, mine.id, sheet.revision)
    sheet.revision = stored.revision if stored else 0
    sheet.overtaken = (base, stored.entry if stored else None)
    if stored and base:
        sheet.entry = merge_entries(base, mine, stored.entry)


async def _preview_or_save(visit: PageRequest, sheet: _EditorState) -> web.Response:
    check_form(visit, sheet.entry)
    plan = None
    if visit.text("group"):
        selection = ticking.selection(visit)
        plan = await settling.plan_answer(visit.library, selection, sheet.entry, visit.curator)
        change = plan.change
    elif sheet.revision:
        # The form shows every field, and the preview spells out who comes to see more.
        change = await visit.database.read(
            edits.edit, visit.curator, sheet.entry, sheet.revision, asked=FIELDS
        )
    else:
        change = await visit.database.read(edits.add, visit.curator, sheet.entry)

    sheet.previewed = sha256(repr(change.put).encode()).hexdigest()
    if sheet.overtaken or visit.text("save") != sheet.previewed:
        sheet.preview = await confirming.preview(visit, change)
        return await _show(visit, sheet, 409 if sheet.overtaken else 200)
    if plan:
        return await ticking.settle(visit, plan)
    number = await visit.library.commit(change)
    return confirming.saved(visit, address("/entry", id=change.put[0].id), number)


async def _show(
    visit: PageRequest, sheet: _EditorState, status: int = 200, problem: str = ""
) -> web.Response:
    entry, current = sheet.entry, await visit.library.catalog()
    every = current.faq.entries
    related = chain((other for other in every if other.topic == entry.topic), every)
    targets = {other.id: other for other in islice(related, _SUGGESTED) if other.id != entry.id}
    used = (*entry.audiences, *(variant.audience for variant in entry.variants))
    audiences = await visit.audiences()
    audiences |= {name: name for name in used if name and name not in audiences}
    latest = await visit.database.read(history.recent, entry.id, 1) if entry.id else []
    at_rest = visit.request.method != "POST" and sheet.revision and entry.status is Status.LIVE
    group = await _waiting_group(visit)
    if visit.text("group") and group is None:
        problem = (
            "Someone else has dealt with these questions. You can still save this as an entry."
        )
    return await visit.page(
        "editor.html",
        status,
        sheet=sheet,
        entry=entry,
        problem=problem,
        theirs=between_entries(*sheet.overtaken) if sheet.overtaken else [],
        latest=next(iter(latest), None),
        misinformed=len(await notices.misinformed(visit.library, entry.id)) if at_rest else 0,
        topics=sorted({other.topic for other in every} - {""})[:_SUGGESTED],
        targets=targets,
        audiences=audiences,
        stored=current.stored,
        group=group,
        unticked=ticking.unticked(visit),
    )


async def _waiting_group(visit: PageRequest) -> Group | None:
    with suppress(NotFoundError):
        if visit.text("group"):
            group = await ticking.shown_group(visit)
            return None if group.review is ReviewStatus.DISMISSED else group
    return None
