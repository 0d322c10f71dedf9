"""Connecting to SQLite or PostgreSQL: all that differs between the two."""

from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event, make_url, select
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from corpus.errors import FaqtotumError
from corpus.schema.catalog import state

LOCK_SECONDS = 10
SILENCE_SECONDS = 60  # after which a PostgreSQL server counts as gone

_SWITCH_TO_WAL = "PRAGMA journal_mode=WAL"
_SWITCH_RETRIES = 10
_LOCK_WRITERS = select(state).with_for_update()
_BAD_URL = (
    "DATABASE_URL is not valid: use sqlite:///path/to/file.db or postgresql://user@host/name."
)


def parse_url(url: str) -> URL:
    try:
        parsed = make_url(url)
        sqlite_file(parsed)  # its ~ may name nobody's home
    except (ArgumentError, ValueError, RuntimeError):
        raise FaqtotumError(_BAD_URL) from None
    if parsed.drivername in ("postgres", "postgresql") and 0 <= (parsed.port or 0) < 2**16:
        return parsed.set(drivername="postgresql")
    if parsed.drivername != "sqlite" or parsed.host or parsed.database in (None, "", ":memory:"):
        raise FaqtotumError(_BAD_URL)
    return parsed


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "").expanduser() if url.drivername == "sqlite" else None


def create_engine(url: URL) -> AsyncEngine:
    if (file := sqlite_file(url)) is None:
        return _postgres_engine(url)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)  # SQLite gives its side files the same mode
    engine = create_async_engine(
        URL.create("sqlite+aiosqlite", database=str(file)),
        connect_args={"timeout": LOCK_SECONDS},
        hide_parameters=True,
    )
    event.listen(engine.sync_engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in ("foreign_keys=ON", "synchronous=FULL", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _postgres_engine(url: URL) -> AsyncEngine:
    return create_async_engine(
        "postgresql+asyncpg://",
        connect_args={
            "dsn": url.render_as_string(hide_password=False),  # asyncpg reads sslmode and the like
            "timeout": LOCK_SECONDS,
            "command_timeout": SILENCE_SECONDS,
            "server_settings": {
                "lock_timeout": f"{LOCK_SECONDS}s",
                # A frozen process must not keep the others from writing.
                "idle_in_transaction_session_timeout": "60s",
            },
        },
        pool_recycle=SILENCE_SECONDS,  # after a failover, the old server may stay up, read-only
        hide_parameters=True,
    )


def prepare_for_writing(connection: Connection) -> None:
    if connection.dialect.name != "sqlite":
        return
    # SQLite fails this switch at once, whatever the timeout, while another connection writes.
    for _ in range(_SWITCH_RETRIES):
        try:
            connection.exec_driver_sql(_SWITCH_TO_WAL)
            return
        except OperationalError:
            lock_for_writing(connection)  # this does wait, and raises any other fault again
            connection.rollback()
    connection.exec_driver_sql(_SWITCH_TO_WAL)


def empty_write_ahead_log(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # It holds up writers while it waits for readers, so it gives up soon.
        connection.exec_driver_sql("PRAGMA busy_timeout=50")
        try:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={LOCK_SECONDS * 1000}")


def lock_for_migration(connection: Connection) -> None:
    """As `lock_for_writing`, where there may be no tables yet."""
    if connection.dialect.name == "sqlite":
        lock_for_writing(connection)
    else:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('faqtotum'))")


def lock_for_writing(connection: Connection) -> None:
    """Make this the only writing transaction, so that it can safely read and then write."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(_LOCK_WRITERS)
