"""A file, folder or page to import, with the views of it that the formats share."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from corpus.errors import FaqtotumError
from corpus.formats.parsers import ParseError, json_yaml
from corpus.formats.parsers.archives import check_unpacked, open_archive
from corpus.formats.parsers.sheets import Sheet, read_delimited, read_workbook

MAX_BYTES = 50_000_000


class FormatError(FaqtotumError):
    """A file that cannot be imported or exported as it is."""

    def __init__(self, name: str, problem: str, place: str = "") -> None:
        super().__init__(f"{name}, {place}: {problem}" if place else f"{name}: {problem}")


class SourceKind(Enum):
    TABLE = auto()
    DATA = auto()
    BUNDLE = auto()
    HTML = auto()
    MARKDOWN = auto()
    TEXT = auto()


WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
KINDS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", *WORKBOOKS), SourceKind.TABLE),
    **dict.fromkeys((".json", ".jsonl", ".jsonld", ".yaml", ".yml"), SourceKind.DATA),
    **dict.fromkeys((".html", ".htm", ".xhtml"), SourceKind.HTML),
    **dict.fromkeys((".md", ".markdown", ".mdx"), SourceKind.MARKDOWN),
    **dict.fromkeys((".txt", ".qna", ".lu", ".xml"), SourceKind.TEXT),
    ".zip": SourceKind.BUNDLE,
}
_HEADER = re.compile(
    r'(?i)\bquestions?"? ?[,;|\t]([^\n.?]{0,200}[,;|\t])? ?"?answers?"?(?=[,;|\t\n]|$)'
)
_UNREADABLE = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".pages", ".numbers")
_UNREADABLE_MARKUP = (".rst", ".adoc", ".tex")  # read as Markdown, they would come out garbled


class Source:
    def __init__(self, name: str, content: bytes, *, suffix: str = "", url: str = "") -> None:
        self.name = name
        self.content = content
        self.suffix = suffix or PurePosixPath(name).suffix.lower()
        self.encoding = ""  # known once it has been read as text
        self.url = url  # what relative links are relative to
        if len(content) > MAX_BYTES:
            raise self.error(f"it is larger than {MAX_BYTES // 10**6} MB. Split it up.")

    def error(self, problem: str, place: str = "") -> FormatError:
        return FormatError(self.name, problem, place)

    @cached_property
    def kind(self) -> SourceKind:
        if self.suffix in _UNREADABLE + _UNREADABLE_MARKUP:
            raise self.error(f"{self.suffix} files are not read. Save it as HTML, text or CSV.")
        kind = KINDS.get(self.suffix, SourceKind.TEXT)
        if kind is not SourceKind.TEXT or self.suffix == ".qna":
            return kind
        # Spreadsheets save tab-separated values as .txt, and a pipe has no name to go by.
        lines = [line.strip() for line in self.text[:5_000].split("\n") if line.strip()]
        tabbed = sum("\t" in line and not re.match(r"\w{1,8}[:.)]\t", line) for line in lines)
        if tabbed > len(lines) / 2 or (lines and _HEADER.search(lines[0])):
            return SourceKind.TABLE
        return SourceKind.DATA if re.match(r'\s*(\[\s*)?\{\s*"', self.text) else kind

    @cached_property
    def text(self) -> str:
        from chardet import EncodingEra, detect

        guess = detect(
            self.content,
            encoding_era=EncodingEra.MODERN_WEB,
            prefer_superset=True,
            max_bytes=MAX_BYTES,
        )
        self.encoding = (guess["encoding"] or "utf-8").lower()
        try:
            return io.TextIOWrapper(io.BytesIO(self.content), self.encoding).read()
        except UnicodeError as error:
            raise self.error("it is not text in a known encoding. Save it as UTF-8.") from error

    @cached_property
    def data(self) -> Any:
        with _naming(self.name):
            return json_yaml.parse(self.text, self.suffix)

    @cached_property
    def sheets(self) -> list[Sheet]:
        with _naming(self.name):
            if self.suffix in WORKBOOKS:
                return read_workbook(self.content, self.suffix)
            return [read_delimited(self.text)]

    @cached_property
    def members(self) -> "dict[str, Source]":
        """The files of a ZIP archive that could hold an FAQ, by their path inside it."""
        try:
            with _naming(self.name), open_archive(self.content, self.suffix) as archive:
                by_name = sorted(archive.infolist(), key=lambda info: info.filename)
                files = {info.filename.replace("\\", "/"): info for info in by_name}
                wanted = filter(_is_wanted, files)
                return {p: Source(f"{self.name}/{p}", archive.read(files[p])) for p in wanted}
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise self.error("it is damaged or has a password. Pack it again.") from error


class Folder(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(str(path), b"", suffix=".zip")
        self._path = path

    @cached_property
    def members(self) -> dict[str, Source]:
        files = sorted(_walk(self._path))
        with _naming(self.name):
            check_unpacked([file.stat().st_size for file in files])
        return {file.relative_to(self._path).as_posix(): open_source(file) for file in files}


def open_source(where: str | Path) -> Source:
    if isinstance(where, str) and where.lower().startswith(("http://", "https://")):
        return _download(where)
    path = Path(where)
    try:
        if path.is_dir():
            return Folder(path)
        with path.open("rb") as file:
            return Source(str(where), file.read(MAX_BYTES + 1))
    except OSError as error:
        raise FormatError(str(where), f"{error.strerror}. Check the path.") from error


def _download(url: str) -> Source:
    from corpus.formats.parsers.download import download  # deferred: it loads the HTTP client

    # The name is shown and kept in the history, and a query may hold a secret.
    name = url.partition("?")[0].partition("#")[0]
    with _naming(name):
        content, address, served = download(url, MAX_BYTES)
    named = PurePosixPath(urlsplit(address).path).suffix.lower()
    suffix = named if named in KINDS and served != ".html" else served
    return Source(name, content, suffix=suffix, url=address)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except ParseError as error:
        raise FormatError(name, *error.args) from error


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.is_file() and _is_wanted(path.name):
            yield path
        elif path.is_dir() and not path.is_symlink() and not _is_clutter(path.name):
            yield from _walk(path)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "node_modules", "venv")


def _is_wanted(path: str) -> bool:
    file = PurePosixPath(path)
    kind = KINDS.get(file.suffix.lower(), SourceKind.BUNDLE)
    return kind is not SourceKind.BUNDLE and not any(map(_is_clutter, file.parts))
