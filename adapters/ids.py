"""Reading the names that a curator types, at a terminal or on the page."""

import re

from corpus.errors import FaqtotumError
from corpus.faq.entries import MEMBERS, PUBLIC
from corpus.text import fold


def chat_id(text: str) -> tuple[str, str]:
    """The platform and id in `slack:C0123ABC`. The id alone tells the platform too."""
    for platform, shape in (("slack", "[A-Z][A-Z0-9]+"), ("telegram", "-?[0-9]+")):
        if found := re.fullmatch(f"(?:(?i:{platform}):)?({shape})", text.strip()):
            return platform, found[1]
    raise FaqtotumError(
        f"{text!r} is not an id. Write it like slack:C0123ABC or telegram:-1004711; "
        "Slack shows ids under a channel's or person's details."
    )


def audience_name(text: str) -> str:
    if (name := fold(text)) in (MEMBERS, PUBLIC, ""):
        raise FaqtotumError(f"{name!r} cannot be a named audience. Choose another name.")
    return name
