"""Keeping a second `serve` off an SQLite file."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from corpus.db.database import Database
from corpus.errors import FaqtotumError


@contextmanager
def server_lock(database: Database) -> Iterator[None]:
    """The system frees the lock however the process ends."""
    if database.file is None:
        yield
        return
    lock = FileLock(f"{database.file.resolve()}-lock", mode=0o600)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise FaqtotumError(
            f"A `faqtotum serve` is using {database.file}. "
            "Stop it first: only PostgreSQL can be shared."
        ) from None
    try:
        yield
    finally:
        lock.release()
