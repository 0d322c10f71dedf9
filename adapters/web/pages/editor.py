"""Writing and changing one entry. Nothing is saved that has not been previewed as it stands."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, islice

from aiohttp import web

from adapters.presentation import people
from adapters.web import confirm, group_form
from adapters.web.confirm import Preview
from adapters.web.diff import between_entries
from adapters.web.entry_form import check_form, read_entry
from adapters.web.errors import status_of
from adapters.web.jinja import address
from adapters.web.request import PageRequest, Routes
from bot.review import notices, settling
from bot.review.queue import Group
from corpus.changes import edits, history, revisions
from corpus.errors import FaqtotumError, NotFoundError
from corpus.faq import catalog
from corpus.faq.entries import FIELDS, Entry, Status
from corpus.faq.three_way_merge import merge_entries
from corpus.questions.records import ReviewStatus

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
async def existing(request: PageRequest) -> web.Response:
    stored = await request.database.read(catalog.get, request.text("id"))
    return await _show(request, _EditorState(stored.entry, stored.revision))


@routes.on("GET", "/entry/new")
async def new(request: PageRequest) -> web.Response:
    return await _show(request, _EditorState(Entry("", (request.text("question"),))))


@routes.on("POST", "/group/answer")
async def for_group(request: PageRequest) -> web.Response:
    left_out = group_form.unticked(request)
    wordings = (await group_form.shown_group(request)).wordings
    heading = settling.open_heading(each for each in wordings if each.key not in left_out)
    return await _show(request, _EditorState(Entry("", (heading,))))


@routes.on("POST", "/entry")
async def submit(request: PageRequest) -> web.Response:
    sheet = _EditorState(await asyncio.to_thread(read_entry, request), request.number("revision"))
    if request.text("more"):
        return await _show(request, sheet)
    try:
        if sheet.revision:
            await _catch_up(request, sheet)
        return await _preview_or_save(request, sheet)
    except FaqtotumError as error:
        return await _show(request, sheet, status_of(error), str(error))


@routes.on("POST", "/entry/remove")
async def remove(request: PageRequest) -> web.Response:
    entry_id, revision = request.text("id"), request.number("revision")
    change = await request.database.read(edits.remove, request.curator, entry_id, revision)
    return await confirm.save_once_confirmed(request, change, "/entries", verb="Remove")


@routes.on("POST", "/entry/correction")
async def send_correction(request: PageRequest) -> web.Response:
    entry_id = request.text("id")
    told = await notices.send_correction(
        request.knowledge, request.service.config, entry_id, request.curator
    )
    notice = f"The correction is on its way to {people(told)}."
    return request.redirect(address("/entry", id=entry_id), notice)


async def _catch_up(request: PageRequest, sheet: _EditorState) -> None:
    """If someone else has saved meanwhile, merge their edit with this one."""
    mine = sheet.entry
    stored = (await request.knowledge.catalog()).stored.get(mine.id)
    if stored and stored.revision == sheet.revision:
        return
    base = await request.database.read(revisions.entry_at, mine.id, sheet.revision)
    sheet.revision = stored.revision if stored else 0
    sheet.overtaken = (base, stored.entry if stored else None)
    if stored and base:
        sheet.entry = merge_entries(base, mine, stored.entry)


async def _preview_or_save(request: PageRequest, sheet: _EditorState) -> web.Response:
    check_form(request, sheet.entry)
    plan = None
    if request.text("group"):
        selection = group_form.selection(request)
        plan = await settling.plan_answer(
            request.knowledge, selection, sheet.entry, request.curator
        )
        change = plan.change
    elif sheet.revision:
        # The form shows every field, and the preview spells out who comes to see more.
        change = await request.database.read(
            edits.edit, request.curator, sheet.entry, sheet.revision, asked=FIELDS
        )
    else:
        change = await request.database.read(edits.add, request.curator, sheet.entry)

    sheet.previewed = sha256(repr(change.put).encode()).hexdigest()
    if sheet.overtaken or request.text("save") != sheet.previewed:
        sheet.preview = await confirm.preview(request, change)
        return await _show(request, sheet, 409 if sheet.overtaken else 200)
    if plan:
        return await group_form.settle(request, plan)
    number = await request.knowledge.commit(change)
    return confirm.saved(request, address("/entry", id=change.put[0].id), number)


async def _show(
    request: PageRequest, sheet: _EditorState, status: int = 200, problem: str = ""
) -> web.Response:
    entry, current = sheet.entry, await request.knowledge.catalog()
    every = current.faq.entries
    related = chain((other for other in every if other.topic == entry.topic), every)
    targets = {other.id: other for other in islice(related, _SUGGESTED) if other.id != entry.id}
    used = (*entry.audiences, *(variant.audience for variant in entry.variants))
    audiences = await request.audiences()
    audiences |= {name: name for name in used if name and name not in audiences}
    latest = await request.database.read(history.recent, entry.id, 1) if entry.id else []
    at_rest = request.http.method != "POST" and sheet.revision and entry.status is Status.LIVE
    group = await _waiting_group(request)
    if request.text("group") and group is None:
        problem = (
            "Someone else has dealt with these questions. You can still save this as an entry."
        )
    return await request.page(
        "editor.html",
        status,
        sheet=sheet,
        entry=entry,
        problem=problem,
        theirs=between_entries(*sheet.overtaken) if sheet.overtaken else [],
        latest=next(iter(latest), None),
        misinformed=len(await notices.misinformed(request.knowledge, entry.id)) if at_rest else 0,
        topics=sorted({other.topic for other in every} - {""})[:_SUGGESTED],
        targets=targets,
        audiences=audiences,
        stored=current.stored,
        group=group,
        unticked=group_form.unticked(request),
    )


async def _waiting_group(request: PageRequest) -> Group | None:
    with suppress(NotFoundError):
        if request.text("group"):
            group = await group_form.shown_group(request)
            return None if group.review is ReviewStatus.DISMISSED else group
    return None
