"""One cheap query that tells whether anything about who may read what has changed."""

from sqlalchemy import Connection, Text, cast, literal, select, union_all

from corpus.db.schema.faq import audiences, channels, moves, state

AccessState = frozenset[tuple[str, ...]]

_QUERY = union_all(
    select(literal("faq"), cast(state.c.version, Text), cast(state.c.restores, Text), literal("")),
    select(literal("mode"), *channels.c["platform", "chat", "mode"]),
    select(literal("audience"), *audiences.c["platform", "target", "name"]),
    select(literal("move"), *moves.c["platform", "chat", "new_chat"]),
)


def read(connection: Connection) -> AccessState:
    return frozenset(map(tuple, connection.execute(_QUERY)))
