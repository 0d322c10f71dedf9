"""Alembic's entry point. The caller owns the connection and its transaction."""

from alembic import context

from corpus.db.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    transactional_ddl=True,
)
context.run_migrations()
