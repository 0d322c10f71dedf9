"""FAQ files in and out. Each format is one module with `claims` and `read`."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from corpus.formats.document import Document, Reading, Suggestion
from corpus.formats.source import FormatError, Kind, Source, open_source
from corpus.formats.tables import Columns, Record, read_table

__all__ = [
    "Columns",
    "Document",
    "FormatError",
    "Record",
    "Suggestion",
    "read_faq",
    "read_table",
]


class Format(Protocol):
    def claims(self, source: Source) -> bool:
        """Whether the source is laid out in this format."""

    def read(self, source: Source, into: Reading) -> None: ...


# The first module to claim a source reads it. They load only when they are tried.
_FORMATS = {
    Kind.TABLE: ("azure", "qnabot", "corpus_table"),
    Kind.DATA: ("azure", "qnabot", "botpress", "rasa", "chatterbot", "html", "native"),
    Kind.BUNDLE: ("azure", "dialogflow", "rasa", "bundle"),
    Kind.HTML: ("html",),
    Kind.MARKDOWN: ("qna", "rasa_markdown", "markdown"),
    Kind.TEXT: ("scripts", "rules", "qna", "plain", "azure", "corpus_table", "markdown"),
}
_FORMATS = {Kind.TABLE: ("corpus_table",), Kind.DATA: ("native",)}


def read_faq(
    source: str | Path, *, content: bytes | None = None, columns: Columns | None = None
) -> Document:
    """Read a file, a project folder or an http(s) URL, whatever its format.

    With `content`, as for an upload, `source` is only a name: nothing is opened or fetched.
    """
    opened = open_source(source) if content is None else Source(str(source), content)
    reading = Reading(opened.name, columns or Columns())
    if not read_into(opened, reading):
        raise opened.error(
            "this is not an FAQ in any known layout. Save it as CSV with the columns "
            "question and answer."
        )
    return reading.finish()


def read_into(source: Source, reading: Reading) -> bool:
    """Add a source's entries to `reading`. False if no format claims it."""
    for name in _FORMATS[source.kind]:
        module = cast(Format, import_module(f"{__name__}.{name}"))
        if module.claims(source):
            module.read(source, reading)
            return True
    return False
