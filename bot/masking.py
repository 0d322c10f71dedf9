"""Making people's text fit to store: without secrets, and within what databases take."""

import re
from collections.abc import Callable

from corpus.validation import UNSTORABLE

MASK = "[masked]"
MAX_TEXT = 40_000  # Slack's own limit

_SECRETS = re.compile(
    r"""
      -----BEGIN[A-Z ]{0,40}PRIVATE\ KEY-----[^-]*(?:-----END[A-Z ]{0,40}-----)?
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
    (?P<lead> (?<![a-z]) (?:pass(?:word|wd|code|phrase)?|pwd|pin|secret|token|api[ _-]?key|cvv)
              (?: ["']?\s{0,3}=\s{0,3}
                | (?: ["']?\s{0,3}: | \s{1,3}(?:is|was):? )? \s{1,3}
                  (?=\S{0,60}?(?:\d|[!@#$%^&*_+]\w)) (?=\S{3})
                | ["']?: (?!\s) ) )
    \S+"""
)
_CARD = re.compile(r"(?<![\w-])\d(?:[ -]?\d){12,18}(?!\d)")
_IBAN = re.compile(r"(?i)\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]){11,30}\b")


def clean(text: str) -> str:
    text = _SECRETS.sub(MASK, UNSTORABLE.sub(" ", text[:MAX_TEXT]))
    text = _IBAN.sub(lambda found: _mask_valid_start(found[0], 15, _is_iban), text)
    text = _CARD.sub(lambda found: _mask_valid_start(found[0], 13, _is_card), text)
    return _STATED.sub(rf"\g<lead>{MASK}", text).strip()


def _mask_valid_start(run: str, shortest: int, is_valid: Callable[[str], bool]) -> str:
    """Mask the longest start whose checksum holds: an expiry date or a word may follow it."""
    for word in reversed(list(re.finditer(r"\w+", run))):
        compact = re.sub("[ -]", "", run[: word.end()])
        if len(compact) >= shortest and is_valid(compact):
            return MASK + run[word.end() :]
    return run


def _is_card(digits: str) -> bool:
    """Luhn's check."""
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(number, 10)) for number in weighted) % 10 == 0


def _is_iban(code: str) -> bool:
    return code.isascii() and int("".join(str(int(c, 36)) for c in code[4:] + code[:4])) % 97 == 1
