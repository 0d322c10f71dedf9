"""Fetch a page that the operator named."""

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from corpus.formats.parsers import ParseError

TIMEOUT_SECONDS = 30
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "text/markdown": ".md",
    "application/json": ".json",
    "application/ld+json": ".json",
    "application/yaml": ".yaml",
    "application/zip": ".zip",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "application/vnd.oasis.opendocument.spreadsheet": ".ods",
    "application/pdf": ".pdf",
}


def download(url: str, limit: int) -> tuple[bytes, str, str]:
    """Up to a byte more than `limit`, the address after any redirect, and its type's suffix."""
    try:
        address = quote(url, safe="%/:=&?~#+!$,;'@()*[]")
        request = Request(address, headers={"User-Agent": "faqtotum"})
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(limit + 1)
            if response.length and len(content) <= limit:
                raise HTTPException("the download broke off")
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        if isinstance(error, HTTPError):
            reason = f"HTTP {error.code}"
        problem = f"it cannot be fetched ({reason}). Check the address, or import a saved copy."
        raise ParseError(problem) from error
    return content, response.url, _SUFFIXES.get(response.headers.get_content_type(), ".txt")
