"""Errors as HTTP statuses, for the page and the API alike."""

from corpus.errors import ConflictError, FaqtotumError, NotFoundError, StoreError

MEGABYTE = 10**6
_STATUSES = {NotFoundError: 404, ConflictError: 409, StoreError: 503}


class HttpError(FaqtotumError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def status_of(error: FaqtotumError) -> int:
    if isinstance(error, HttpError):
        return error.status
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def too_large(limit: int) -> HttpError:
    return HttpError(413, f"That is over the limit of {limit // MEGABYTE} MB. Send less at once.")
