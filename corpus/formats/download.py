"""Fetch a page that the operator named."""

from http.client import HTTPException
from pathlib import PurePosixPath
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

from corpus.formats.source import KINDS, MAX_BYTES, FormatError, Source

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


def download(url: str) -> Source:
    # The name is shown and kept in the history, and a query may hold a secret.
    name = url.partition("?")[0].partition("#")[0]
    try:
        request = Request(
            quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "faqtotum"}
        )
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(MAX_BYTES + 1)
            if response.length and len(content) <= MAX_BYTES:
                raise HTTPException("the download broke off")
    except (OSError, HTTPException, ValueError) as error:
        reason = (
            f"HTTP {error.code}"
            if isinstance(error, HTTPError)
            else getattr(error, "reason", error)
        )
        problem = f"it cannot be fetched ({reason}). Check the address, or import a saved copy."
        raise FormatError(name, problem) from error
    served = _SUFFIXES.get(response.headers.get_content_type(), ".txt")
    named = PurePosixPath(urlsplit(response.url).path).suffix.lower()
    suffix = named if named in KINDS and served != ".html" else served
    return Source(name, content, suffix=suffix, url=response.url)
