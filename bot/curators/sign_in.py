"""How curators get into the review page: a one-time link opens a session."""

import secrets
from collections.abc import Collection

from bot.platforms import is_operator
from corpus import configuration, sessions
from corpus.db.database import Database
from corpus.errors import FaqtotumError
from corpus.sessions import TokenKind

PATH = "/sign-in"
ADDRESS_OPTION = "web_address"  # where `serve` last listened on loopback
LINK_MINUTES = 15
SESSION_SECONDS = 30 * 24 * 3600


async def base_url(database: Database, public_url: str) -> str:
    """Where the review page is: at PUBLIC_URL, or else on the machine that runs `serve`."""
    address = public_url or (await database.read(configuration.load)).options.get(ADDRESS_OPTION)
    if not address:
        raise FaqtotumError("The review page has no address yet. Start `faqtotum serve` first.")
    return address


async def make_link(database: Database, base_url: str, curator: str) -> str:
    """A link that signs `curator` (platform:person) in, once and within `LINK_MINUTES`."""
    key = secrets.token_urlsafe(32)
    await database.write(sessions.issue, TokenKind.LINK, key, curator, LINK_MINUTES * 60)
    return f"{base_url.rstrip('/')}{PATH}?key={key}"


async def open_session(database: Database, key: str) -> str | None:
    """Use up a link's key and return the new session's secret, or None if the key is no good."""
    session = secrets.token_urlsafe(32)
    opened = await database.write(sessions.exchange, key, session, SESSION_SECONDS)
    return session if opened else None


async def curator_of(
    database: Database, kind: TokenKind, secret: str, curators: Collection[str]
) -> str | None:
    """Whose link or session this is, as long as they are still a curator."""
    holder = await database.read(sessions.holder, kind, secret) if secret else None
    # Whoever can run the CLI has the database itself, and needs no place on the list.
    if holder and (is_operator(holder.partition(":")[0]) or holder in curators):
        return holder
    return None
