"""One-time links and the sessions that they open. Only digests of their secrets are stored."""

import hashlib
import time
from enum import StrEnum

from sqlalchemy import Connection, delete, insert, select

from corpus.db.schema.sessions import passes


class TokenKind(StrEnum):
    LINK = "link"
    SESSION = "session"


def issue(
    connection: Connection, kind: TokenKind, secret: str, curator: str, seconds: float
) -> None:
    now = time.time()
    connection.execute(delete(passes).where(passes.c.expires_at <= now))
    row = {"digest": _digest(secret), "kind": kind, "curator": curator, "expires_at": now + seconds}
    connection.execute(insert(passes), row)


def holder(connection: Connection, kind: TokenKind, secret: str) -> str | None:
    """The curator whose unexpired link or session this is."""
    query = select(passes.c.curator).filter_by(digest=_digest(secret), kind=kind)
    return connection.scalars(query.where(passes.c.expires_at > time.time())).first()


def exchange(connection: Connection, link: str, session: str, seconds: float) -> bool:
    """Use up a link and open a session for its curator. False if the link is not valid."""
    curator = holder(connection, TokenKind.LINK, link)
    if curator is not None:
        revoke(connection, link)
        issue(connection, TokenKind.SESSION, session, curator, seconds)
    return curator is not None


def revoke(connection: Connection, secret: str) -> None:
    connection.execute(delete(passes).filter_by(digest=_digest(secret)))


def revoke_all(connection: Connection) -> None:
    connection.execute(delete(passes))


def _digest(secret: str) -> str:
    # The secrets are long and random, so a fast hash without salt is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
