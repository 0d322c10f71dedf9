"""Telling an outage of the database, which is waited out, from faults that never pass."""

from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError, SQLAlchemyError

from corpus.errors import FaqtotumError, StoreError

# PostgreSQL's error codes.
_BAD_VALUE = ("22", "54")  # whole classes: invalid data, and a limit exceeded
_BAD_SETUP = ("42501", "42P07")  # a right is missing; another program's table is in the way


def explain(error: Exception, database: str) -> FaqtotumError | None:
    """What to raise in the error's place; None for a fault of our own."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    code = getattr(cause, "sqlstate", None) or ""
    in_a_statement = getattr(error, "statement", None)  # and not a bad option in the URL
    if (in_a_statement and code.startswith(_BAD_VALUE)) or isinstance(error, UnicodeEncodeError):
        # Without the driver's words, which quote the value.
        return FaqtotumError(
            "The database cannot hold a value: remove any NUL or invalid character, or shorten it."
        )
    bad_statement = isinstance(error, ProgrammingError) and in_a_statement
    if isinstance(error, IntegrityError) or (bad_statement and code not in _BAD_SETUP):
        return None
    # asyncpg's errors are not wrapped while it connects.
    from_driver = type(error).__module__.startswith("asyncpg")
    if not (from_driver or isinstance(error, SQLAlchemyError | OSError)):
        return None
    reason = (str(cause) or type(cause).__name__).splitlines()[0]
    return StoreError(
        f"The database {database} cannot be used: {reason}. Check it and DATABASE_URL."
    )
