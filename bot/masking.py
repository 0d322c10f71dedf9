"""Making people's text fit to store: without secrets, and within what databases take."""

import re
from collections.abc import Callable

from corpus.validation import UNSTORABLE

MASK = "[masked]"
MAX_TEXT = 40_000  # Slack's own limit

# Every pattern below needs one of these, and most questions have none.
_MAY_HOLD_SECRET = re.compile(r"[\d=:!@#$%^&*_+-]|AKIA|ASIA|AIza|eyJ|Bearer|services/")
_SECRETS = re.compile(
    r"""
      -----BEGIN[A-Z ]{0,40}PRIVATE\ KEY(?:\ BLOCK)?-----(?s:.*?)(?:-----END[A-Z ]{0,40}-----|\Z)
    | (?<![\w-])(?:
          (?:xox[a-z]|xapp|sk|pk|rk|glpat|gh[pousr]|github_pat|hf|npm)[-_](?=[\w-]*\d)[\w-]{10,}
        | (?:AKIA|ASIA)[A-Z0-9]{16}
        | AIza[\w-]{30,}
        | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*                          # JSON web token
        | \d{6,12}:[\w-]{30,}                                      # Telegram bot token
        | (?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{32,}           # any other long key
        | \d{3}-\d{2}-\d{4}(?![\w-])                               # US social security number
    )
    | (?<=://)[^\s/:@]{1,200}:[^\s/@]{1,200}(?=@)                  # credentials in a URL
    | (?<=hooks\.slack\.com/services/)[\w/]+
    | (?<=Bearer\ )[\w.~+/=-]{16,}
    """,
    re.VERBOSE,
)
# In "my password is expired" the value is an ordinary word, so it needs a digit or a symbol,
# unless it is assigned outright.
_STATED = re.compile(
    r"""(?ix)
    (?P<lead> (?<![a-z]) (?:pass(?:word|wd|code|phrase)?|pwd|pin|secret|token|api[ _-]?key)
              (?: ["']?\s{0,3}=\s{0,3}
                | (?: ["']?\s{0,3}: | \s{1,3}(?:is|was):? )? \s{1,3}
                  (?=\S{0,60}?(?:\d|[!@#$%^&*_+]\w)) (?=\S{4})
                | ["']?: (?!\s) ) )
    \S+"""
)
_NUMBERS = re.compile(r"(?<![\w-])\d(?:[ -]?\d){12,60}(?!\d)")
_IBAN = re.compile(r"(?i)\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]){11,30}\b")


def clean(text: str) -> str:
    text = UNSTORABLE.sub(" ", text[:MAX_TEXT])
    if not _MAY_HOLD_SECRET.search(text):
        return text.strip()
    text = _SECRETS.sub(MASK, text)
    text = _IBAN.sub(lambda found: _mask_within(found[0], _is_iban), text)
    text = _NUMBERS.sub(lambda found: _mask_within(found[0], _is_card), text)
    return _STATED.sub(rf"\g<lead>{MASK}", text).strip()


def _mask_within(run: str, is_valid: Callable[[str], bool]) -> str:
    """Mask the groups whose checksum holds: an expiry date or a word may stand next to them."""
    groups = list(re.finditer(r"\w+", run))
    for index, first in enumerate(groups):
        # Such numbers begin with a group of four or more, and have no more than nine groups.
        for last in reversed(groups[index : index + 9] if len(first[0]) >= 4 else []):
            if is_valid(re.sub("[ -]", "", run[first.start() : last.end()])):
                return run[: first.start()] + MASK + _mask_within(run[last.end() :], is_valid)
    return run


def _is_card(digits: str) -> bool:
    """Luhn's check."""
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return 13 <= len(digits) <= 19 and sum(sum(divmod(number, 10)) for number in weighted) % 10 == 0


def _is_iban(code: str) -> bool:
    if not (_IBAN.fullmatch(code) and code.isascii()):
        return False
    return int("".join(str(int(c, 36)) for c in code[4:] + code[:4])) % 97 == 1
