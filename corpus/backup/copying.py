"""Backups and the move to PostgreSQL. One side of each is an SQLite file."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, Table, create_engine, func, inspect, null, select
from sqlalchemy.exc import DatabaseError

from corpus.db import migrations
from corpus.db.database import Database
from corpus.db.schema import metadata
from corpus.db.schema.delivery import platform_state, roles, workers
from corpus.db.schema.faq import audiences, changes, channels, state
from corpus.db.schema.log import questions
from corpus.db.server_lock import server_lock
from corpus.errors import FaqtotumError

_ROWS_AT_ONCE = 2_000
_RUNNING = (workers, roles)  # these describe processes, so no copy takes them along


async def back_up(database: Database, file: Path) -> None:
    """Write one consistent moment of the database to a new SQLite file."""
    check_is_free(file)
    if await database.read(is_empty):
        raise FaqtotumError(
            f"The database {database.name} holds no FAQ and no question, so there is nothing to "
            "back up. Check DATABASE_URL."
        )
    with atomic_file(file) as partial:
        await database.read(_copy_out, partial)


async def move(source: Database, target: Database) -> None:
    """Copy a stopped SQLite installation, waiting messages too, into an empty PostgreSQL one."""
    if source.file is None or target.file is not None:
        raise FaqtotumError("DATABASE_URL must name the SQLite file, and the argument PostgreSQL.")
    with server_lock(source):
        await target.write(_move_from, source.file)


@contextmanager
def atomic_file(file: Path) -> Iterator[Path]:
    """A private file to fill. A half-written backup must never stand under the final name."""
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".faqtotum-") as folder:
            partial = Path(folder) / "backup.db"
            partial.touch(mode=0o600)
            yield partial
            # Or a bot run on this file would take all that was said since for unanswered.
            with opened(partial) as copy:
                copy.execute(platform_state.delete())
            with partial.open("r+b") as written:
                os.fsync(written.fileno())  # VACUUM INTO need not
            partial.replace(file)
    except OSError as error:
        raise FaqtotumError(f"{file} cannot be written: {error.strerror}.") from None


@contextmanager
def opened(file: Path) -> Iterator[Connection]:
    engine = create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN")  # reads too must see a single moment
        yield connection


def check_is_free(file: Path) -> None:
    if file.exists():
        raise FaqtotumError(f"{file} exists already. Choose another name, or remove it first.")


def copy_backup(file: Path, copy: Path) -> None:
    try:
        shutil.copyfile(file, copy)
        with opened(copy) as backup:
            whole = backup.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
            if whole and inspect(backup).has_table(questions.name):
                return
    except OSError as error:
        raise FaqtotumError(f"{file} cannot be read: {error.strerror}.") from None
    except DatabaseError:
        pass
    raise FaqtotumError(f"{file} is damaged or is no backup. Make one with `faqtotum backup`.")


def _copy_out(source: Connection, file: Path) -> None:
    if source.dialect.name == "sqlite":
        source.exec_driver_sql("VACUUM INTO ?", (str(file),))
    else:
        copy_to_file(source.execution_options(isolation_level="REPEATABLE READ"), file)


def copy_to_file(source: Connection, file: Path) -> None:
    with opened(file) as target:
        migrations.upgrade(target)
        copy_tables(source, target)


def _move_from(target: Connection, file: Path) -> None:
    if not is_empty(target):
        raise FaqtotumError("The PostgreSQL database already holds an FAQ. Use an empty one.")
    with opened(file) as source:
        copy_tables(source, target)


def is_empty(connection: Connection) -> bool:
    tables = (changes, questions, audiences, channels)
    return not any(connection.execute(select(table).limit(1)).first() for table in tables)


def copy_tables(source: Connection, target: Connection, leaving: Iterable[Table] = ()) -> None:
    skipped = {state, *_RUNNING, *leaving}
    tables = [table for table in metadata.sorted_tables if table not in skipped]
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        # No process of the copy holds any row.
        columns = [null().label(c.name) if c.references(workers.c.id) else c for c in table.c]
        rows = source.execute(select(*columns).execution_options(yield_per=_ROWS_AT_ONCE))
        for chunk in rows.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in chunk])
        _continue_numbering(target, table)
    # Other writers wait on this very row, so it is changed and never replaced.
    target.execute(state.update().values(**source.execute(select(state)).one()._asdict()))


def _continue_numbering(connection: Connection, table: Table) -> None:
    column = table.autoincrement_column
    if column is not None and connection.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))
