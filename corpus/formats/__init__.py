"""FAQ files in and out. A file becomes a `Source`, whose format fills a `Document` with entries.

The formats, each a module with `claims(source)` and `read(source, into)`, are `native` (our own
YAML and JSON) and those in `tabular/`, `pages/` and `products/`. They share `parsers/`, `answers/`,
`fields` (an entry as plain values) and `access_columns` (what makes a draft). `export` writes
files, with the help of `exact_values`.
"""

from collections.abc import Iterable
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from types import ModuleType

from corpus.formats.document import Document, DocumentBuilder
from corpus.formats.fields import FieldError
from corpus.formats.source import WORKBOOKS, Source, SourceKind, open_source
from corpus.formats.tabular.rows import Columns

_SCRIPTS = ("products.keyword_scripts", "products.rule_scripts")
_TEXT_PAGES = ("pages.qa_text", "pages.markdown")
# The first module to claim a source reads it. They load only when they are tried.
_FORMATS = {
    SourceKind.TABLE: ("products.azure", "products.qnabot", "tabular.faq_table"),
    SourceKind.DATA: (
        "native",
        "products.azure",
        "products.qnabot",
        "products.botpress",
        "products.dialogflow",
        "products.rasa",
        "products.chatterbot",
        "pages.schema_org",
        "tabular.records",
    ),
    SourceKind.BUNDLE: ("products.azure", "products.dialogflow", "products.rasa"),
    SourceKind.HTML: ("pages.html",),
    SourceKind.MARKDOWN: ("products.bot_framework", "products.rasa", *_TEXT_PAGES),
    SourceKind.TEXT: (*_SCRIPTS, "products.bot_framework", "pages.html", *_TEXT_PAGES),
}


def read_faq(
    source: str | Path, *, content: bytes | None = None, columns: Columns | None = None
) -> Document:
    """Read a file, a project folder or an http(s) URL, whatever its format.

    With `content`, as for an upload, `source` is only a name: nothing is opened or fetched.
    """
    opened = open_source(source) if content is None else Source(str(source), content)
    return _read(opened, columns)


def read_faqs(sources: Iterable[str | Path], columns: Columns | None = None) -> list[Document]:
    """Read several. The files of a Rasa project are only an FAQ together, and give one document."""
    opened = [open_source(source) for source in sources]
    single = (source for source in opened if source.kind is not SourceKind.BUNDLE)
    rasa = [source for source in single if _format("products.rasa").claims(source)]
    if len(rasa) > 1:
        project = Source(", ".join(source.name for source in rasa), b"", suffix=".zip")
        project.members = {str(number): source for number, source in enumerate(rasa)}
        opened = [project, *(source for source in opened if source not in rasa)]
    return [_read(source, columns) for source in opened]


def read_example() -> Document:
    return read_faq("example.yaml", content=(files("corpus") / "example.yaml").read_bytes())


def _read(source: Source, columns: Columns | None) -> Document:
    into = DocumentBuilder(source.name, columns or Columns())
    try:
        claimed = _read_into(source, into)
    except RecursionError as error:
        raise source.error("its markup is nested too deeply. Close or flatten it.") from error
    except FieldError as error:
        raise into.error("", str(error)) from error
    if not claimed:
        raise source.error(
            "this is not an FAQ in any known layout. Save it as CSV with the columns "
            "question and answer."
        )
    return into.finish()


def _read_into(source: Source, into: DocumentBuilder) -> bool:
    """Add a source's entries to `into`. False if no format claims it."""
    names = _FORMATS[source.kind]
    into.hold = ""
    if source.suffix not in (*WORKBOOKS, ".zip") and "\0" in source.text:
        line = source.text.count("\n", 0, source.text.index("\0")) + 1
        raise source.error("it holds a NUL character. Save it as UTF-8 text.", f"line {line}")
    if into.columns != Columns() and source.kind in (SourceKind.TABLE, SourceKind.TEXT):
        names = ("tabular.faq_table",)
    for module in map(_format, names):
        if module.claims(source):
            module.read(source, into)
            if source.encoding and not (source.encoding.startswith("utf") or source.text.isascii()):
                into.note(f"{source.name} is not UTF-8: check its accents and other letters")
            return True
    if source.kind is not SourceKind.BUNDLE:
        return False
    for path, member in source.members.items():  # any other folder or archive: each file in turn
        into.member = path
        before = len(into)
        if not _read_into(member, into) or len(into) == before:
            into.skip("", "no entries in it")
    return True


def _format(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
