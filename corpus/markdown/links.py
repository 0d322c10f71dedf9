"""What counts as an address in an answer, and Slack's way of writing links and names."""

import re

_LABEL = r"(?:\|[^<>\n\0]{1,300})?"
# A link, a person, a channel, a user group or a date.
TOKEN = (
    r"<(?:(?:https?://|mailto:|tel:)[^\s<>|\0]{1,2000}"
    r"|@[UW][A-Z0-9]{1,20}|#[CG][A-Z0-9]{1,20}|!subteam\^S[A-Z0-9]{1,20}"
    r"|!here|!channel|!everyone"
    rf"|!date\^[0-9]{{1,11}}\^[^<>|\n\0]{{1,300}}){_LABEL}>"
)
_SCHEME = re.compile(r"(?!javascript|vbscript|file|data)[a-z][a-z0-9+-]*://.|(mailto|tel):.", re.I)
_HOST = re.compile(r"(?:[\w-]+\.)+([a-z]{2,24})(?::[0-9]+)?(?=[/?#]|$)", re.IGNORECASE)
_EMAIL = re.compile(r"[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,24}", re.IGNORECASE)
_FILE_TYPE = re.compile(
    r"aspx?|csv|docx?|gif|html?|jpe?g|js|json|md|mp[34]|pdf|php|png|pptx?|py|sh|svg|txt|webp"
    r"|xlsx?|xml|ya?ml|zip",
    re.IGNORECASE,
)


def completed(target: str) -> str:
    """A link's target with the scheme that its writer left out, where that is plain to see."""
    if _EMAIL.fullmatch(target):
        return f"mailto:{target}"
    host = _HOST.match(target.removeprefix("//"))
    if host and not _FILE_TYPE.fullmatch(host[1]):
        return f"https://{target.removeprefix('//')}"
    return target


def is_address(target: str) -> bool:
    return bool(_SCHEME.match(completed(target)))
