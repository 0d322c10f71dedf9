"""Errors that are shown to people, as one line and without a traceback."""


class FaqtotumError(Exception):
    """Something that the user can fix. The message names the cause and the fix."""


class NotFoundError(FaqtotumError):
    """The entry, group or change that was named does not exist."""


class ConflictError(FaqtotumError):
    """Someone else changed the same entry first."""


class AccessError(FaqtotumError):
    """A change would show something to more people, and nobody asked for that."""


class StoreError(FaqtotumError):
    """The database cannot be used right now: locked, full, or out of reach."""
