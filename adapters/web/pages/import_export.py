"""The FAQ in from a file, after a dry run, and out to one."""

import asyncio
import base64
import zlib
from dataclasses import replace
from datetime import date

from aiohttp import web

from adapters.web import confirm
from adapters.web.diff import Difference, between_entries
from adapters.web.errors import status_of
from adapters.web.request import MEGABYTE, PageRequest, Routes
from bot.knowledge import importing
from bot.knowledge.importing import ImportResult, change_of, import_documents
from corpus.errors import FaqtotumError
from corpus.faq.entries import BLANK
from corpus.formats import Columns, Document, read_faq
from corpus.formats.source import MAX_BYTES
from corpus.imports import summary
from corpus.imports.field_merge import Conflict
from corpus.text import UNSTORABLE

routes = Routes()

_FORM_BYTES = 100_000  # around the file
_LINES_SHOWN = 200
_CONFLICTS_SHOWN = 20
# An impact preview encodes what is new, at about a millisecond a phrasing.
_MOST_PREVIEWED = 3_000


@routes.on("GET", "/files")
async def files(request: PageRequest, status: int = 200, problem: str = "") -> web.Response:
    return await request.page("files.html", status, limit=MAX_BYTES // MEGABYTE, problem=problem)


@routes.on("POST", "/files", max_body=MAX_BYTES + _FORM_BYTES)
async def dry_run(request: PageRequest) -> web.Response:
    upload = request.fields.get("file")
    if not isinstance(upload, web.FileField):
        return await files(request, 400, "Choose a file to import.")
    name = UNSTORABLE.sub("", upload.filename)
    with upload.file:
        content = await asyncio.to_thread(upload.file.read)
    return await _show_dry_run(request, name, content)


async def _show_dry_run(
    request: PageRequest, name: str, content: bytes, problem: str = ""
) -> web.Response:
    stored = await request.knowledge.catalog()
    try:
        document, imported = await _import(request, name, content, dry_run=True)
    except FaqtotumError as error:
        return await files(request, status_of(error), str(error))
    plan = imported.plan
    change = change_of(plan, stored, [document], request.curator)
    small = sum(len(entry.phrasings) for entry in change.put) <= _MOST_PREVIEWED
    return await request.page(
        "dry_run.html",
        name=name,
        version=stored.version,
        problem=problem,
        plan=plan,
        findings=list(summary.findings([document])),
        conflicts=[(each.entry, _disputed(each)) for each in plan.conflicts[:_CONFLICTS_SHOWN]],
        held=list(summary.held(plan)),
        missing=list(summary.missing(plan)),
        shown=_LINES_SHOWN,
        preview=await confirm.preview(request, change, tried=small),
        # The page carries the file, so that any process can take the next step and none stores it.
        packed=await asyncio.to_thread(_pack, content),
    )


@routes.on("POST", "/files/import", max_body=2 * MAX_BYTES)
async def import_file(request: PageRequest) -> web.Response:
    content = await asyncio.to_thread(lambda: _unpack(request.text("packed")))
    if request.number("version") != (await request.knowledge.catalog()).version:
        problem = "The FAQ has changed since that preview, so here is a new one."
        return await _show_dry_run(request, request.text("name"), content, problem)
    _, imported = await _import(request, request.text("name"), content, dry_run=False)
    notice = f"Imported: {summary.totals(imported.plan)}. {imported.warning or ''}".strip()
    return confirm.saved(request, "/entries", imported.change, notice)


@routes.on("GET", "/files/export")
async def export(request: PageRequest) -> web.Response:
    suffix = f".{request.text('format')}"
    _, content = await importing.export(request.knowledge, suffix)  # which refuses any other suffix
    disposition = f'attachment; filename="faq-{date.today()}{suffix}"'
    return web.Response(body=content, headers={"Content-Disposition": disposition})


async def _import(
    request: PageRequest, name: str, content: bytes, *, dry_run: bool
) -> tuple[Document, ImportResult]:
    columns = Columns(
        request.text("question_column").strip(), request.text("answer_column").strip()
    )
    document = await asyncio.to_thread(read_faq, name, content=content, columns=columns)
    return document, await import_documents(
        request.knowledge,
        [document],
        request.curator,
        replace_all=bool(request.text("replace")),
        remove_missing=not dry_run and bool(request.text("remove_missing")),
        overwrite=bool(request.text("overwrite")),
        dry_run=dry_run,
    )


def _disputed(conflict: Conflict) -> list[Difference]:
    values = (conflict.kept, conflict.offered)
    return between_entries(*(replace(BLANK, **{conflict.field: value}) for value in values))


def _pack(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def _unpack(packed: str) -> bytes:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.b64decode(packed), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if not inflater.eof:
        raise FaqtotumError("The file did not arrive whole. Choose it again.")
    return content
