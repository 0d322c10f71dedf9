import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.masking import MAX_TEXT, clean


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("card 4111 1111 1111 1111 was declined", "card [masked] was declined"),
        ("4111-1111-1111-1111 12 27", "[masked] 12 27"),
        ("order 12 4111111111111111 failed", "order 12 [masked] failed"),
        ("pay to DE89 3704 0044 0532 0130 00 please", "pay to [masked] please"),
        ("my password is hunter2!", "my password is [masked]"),
        ("Password: Tr0ub4dor fails", "Password: [masked] fails"),
        ("DB_PASSWORD=letmein", "DB_PASSWORD=[masked]"),
        ("why is " + "xoxb-" + "1234-5678-abcdefgh refused", "why is [masked] refused"),
        ("key " + "AKIA" + "A1" * 8, "key [masked]"),
        ("postgres://me:secret@db/x is down", "postgres://[masked]@db/x is down"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok?", "[masked] ok?"),
        ("-----BEGIN PGP PRIVATE KEY BLOCK-----\nProc-Type: 4\nabc", "[masked]"),
        ("ssn 078-05-1120", "ssn [masked]"),
    ],
)
def test_secrets_are_masked(text, masked):
    assert clean(text) == masked
    assert clean(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "my password is expired",
        "Password: how do I reset it?",
        "how do I pin 3 messages",
        "is my password 2FA protected?",
        "error E1042 on version 3.11.7, ticket 4111111111111112",
        "call 030 1234 5678 on 2027-01-02",
        "is sk-learn-pipeline supported",
        "see https://example.com:8080/a@b",
    ],
)
def test_ordinary_text_is_kept(text):
    assert clean(text) == text


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_becomes_storable(text):
    assert b"\0" not in clean(text).encode()


@pytest.mark.parametrize("unit", ["1 ", "a", "pin ", "eyJa", "sk-", "://a", "AB12 "])
def test_very_long_text_is_cut_to_the_limit(unit):
    assert 0 < len(clean(unit * MAX_TEXT + "?")) < 3 * MAX_TEXT
