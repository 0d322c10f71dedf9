"""Any other folder or ZIP archive: each of its files in turn."""

from corpus.formats import read_into
from corpus.formats.document import DocumentBuilder
from corpus.formats.source import Source


def claims(source: Source) -> bool:
    return True


def read(source: Source, into: DocumentBuilder) -> None:
    for path, member in source.members.items():
        into.member = path
        before = len(into)
        if not read_into(member, into) or len(into) == before:
            into.skip("", "no entries in it")
