"""Errors that are shown to people, as one line and without a traceback."""

import re

NO_MEMORY = "There is not enough memory. Close other programs, or allow faqtotum more."
_NO_MEMORY_SIGNS = re.compile(
    r"(?i)bad_alloc|bad allocation|out of memory|(?:cannot|can't|failed to|unable to) allocate"
    r"|failed to map segment|can't start new thread|pthread_create failed"
)


class FaqtotumError(Exception):
    """Something that the user can fix. The message names the cause and the fix."""


class NotFoundError(FaqtotumError):
    """The entry, group or change that was named does not exist."""


class ConflictError(FaqtotumError):
    """Someone else changed the same entry first."""

    @classmethod
    def since(cls, number: int, what: str) -> "ConflictError":
        """For an undo of change `number` that a later change is in the way of."""
        return cls(f"{what} since change {number}. Undo the later change first.")


class AccessError(FaqtotumError):
    """A change would show something to more people, and nobody asked for that."""


class StoreError(FaqtotumError):
    """The database cannot be used right now: locked, full, or out of reach."""


def lacks_memory(error: BaseException | None) -> bool:
    """Native libraries say so only in words, and other libraries wrap what they meet."""
    while error is not None:
        if isinstance(error, MemoryError) or _NO_MEMORY_SIGNS.search(str(error)):
            return True
        error = error.__cause__ or error.__context__
    return False
