"""ZIP archives, which workbooks are too."""

import io
import zipfile

from corpus.formats.parsers import ParseError

MAX_UNPACKED_BYTES = 200_000_000
MAX_MEMBERS = 20_000


def open_archive(content: bytes, suffix: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile as error:
        raise ParseError(f"it is not a whole {suffix} file. Save it again.") from error
    check_unpacked([info.file_size for info in archive.infolist()])
    return archive


def check_unpacked(sizes: list[int]) -> None:
    if len(sizes) > MAX_MEMBERS or sum(sizes) > MAX_UNPACKED_BYTES:
        raise ParseError(
            f"it holds more than {MAX_UNPACKED_BYTES // 10**6} MB or {MAX_MEMBERS:,} files. "
            "Import only the FAQ's own files."
        )
