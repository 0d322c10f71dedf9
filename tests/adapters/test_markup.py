"""Replies as each stand-in platform parses and shows them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.markup.spans import from_markdown, plain
from bot.messages import Button, Reply
from tests.adapters.rendered import both, on_slack


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("one\ntwo\n\nthree", "one\ntwo\n\nthree"),
        ("# Title\ntext", "Title\n\ntext"),
        ("- a\n  - b\n- c", "• a\n    ◦ b\n• c"),
        ("3. a\n\n   more\n4. b", "3. a\n    more\n4. b"),
        (
            "2 * 3 * 4 in snake_case_names, \\*starred\\*",
            "2 * 3 * 4 in snake_case_names, *starred*",
        ),
        ("{name} {{x}} <your name> &amp; a < b", "{name} {{x}} <your name> & a < b"),
        ("|Day|Open|\n|-|-|\n|Monday|9|", "Day     Open\n------  ----\nMonday  9"),
        ("|A|B|\n|-|-|\n|[x](https://a.example)|1<br>2|\n|y|3|", "A: x\nB: 1\n2\n\nA: y\nB: 3"),
        (
            "_https://a.example/x\\_y_ https://a.example/z\\_",
            "https://a.example/x_y https://a.example/z_",
        ),
        ("![](https://a.example/map.png)", "https://a.example/map.png"),
        (">" * 60 + " deep", ">" * 60 + " deep"),
        ("*a " * 2000 + "b* " * 2000, "*a " * 2000 + "b* " * 2000),
    ],
    ids=lambda text: text[:12],
)
def test_markdown_as_text(markdown, shown):
    assert plain(from_markdown(markdown)) == shown


@both
def test_styles_links_and_code(show):
    code = 'if a < b && c:\n    print("*{x}*")'
    markdown = f"**b** *i* ~~s~~ `a_<b>`\n\n> q\n\n```py\n{code}\n```\n[page](https://a.example)"
    (sent,) = show(Reply(markdown, heading="2 * 3 <b>"))
    assert sent.styled == [
        ("bold", "2 * 3 <b>"),
        ("bold", "b"),
        ("italic", "i"),
        ("strike", "s"),
        ("code", "a_<b>"),
        ("quote", "q"),
        ("pre", code),
    ]
    assert sent.links == [("page", "https://a.example")]
    assert not sent.previews


@both
@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/x_y_z?a=1&b=2#top",
        "https://a.example/wiki/Tool_(band)",
        "https://a.example/{id}/ü?a=1|b=2",
        "https://a.example/pkg/__init__.py",
        "https://a.example/a/*/b/*/~~c~~?x=1&copy;y",
    ],
)
def test_addresses_are_unchanged(show, address):
    (sent,) = show(Reply(f"**See {address}**, <{address}> or ({address})."))
    assert sent.links == [(address, address)] * 3
    assert sent.text == f"See {address}, {address} or ({address})."


@both
def test_a_link_that_the_platform_would_drop_is_written_out(show):
    (sent,) = show(Reply("[wiki](/help/vpn) [IT](mailto:it@a.example) [go](http://localhost/x)"))
    shown = sent.text + str(sent.links)
    assert all(target in shown for target in ("/help/vpn", "it@a.example", "http://localhost/x"))


def test_a_channels_id_links_to_it_outside_code():
    (sent,) = on_slack(Reply("Ask in #C0123ABCD about `#C0123ABCD` and #C0FFEE."))
    assert sent.text == "Ask in #channel about #C0123ABCD and #C0FFEE."


@both
def test_peoples_words_stay_text(show):
    words = "<!channel> <@U2> @here @someone *a* <b>b</b> [c](tg://user?id=1) ``` &amp;"
    (sent,) = show(Reply("Asked:", heading=words, quote=words))
    assert sent.text.count(words) == 2
    assert sent.mentions == sent.links == []


@both
def test_a_long_answer_is_cut_between_words_with_its_buttons_last(show):
    paragraph = "😀 **bold words here** and [a link](https://a.example/p) & more text. " * 6
    code = "\n".join(f"line <{number}>" for number in range(900))
    markdown = f"{paragraph}\n\n" * 40 + f"```\n{code}\n```"
    *first, last = parts = list(show(Reply(markdown, buttons=((Button("Ok", "ok"),),))))
    assert " ".join(part.text for part in parts).split() == plain(from_markdown(markdown)).split()
    assert [link for part in parts for link in part.links] == [
        ("a link", "https://a.example/p")
    ] * 240
    shown = [text.strip("\n") for part in parts for style, text in part.styled if style == "pre"]
    assert "\n".join(shown) == code
    assert last.buttons
    assert not any(part.buttons for part in first)


@both
def test_any_number_of_buttons_with_any_label(show):
    rows = tuple((Button(f"{n} " + "😀" * 80, f"{n:064}"),) for n in range(120))
    wide = tuple(Button(f"w{n}", f"w{n}") for n in range(30))
    parts = show(Reply("", buttons=(*rows, (), wide)))
    actions = [action for part in parts for action in part.buttons.values()]
    assert actions == [button.action for row in (*rows, wide) for button in row]


PIECES = [*'*_`~[]()<>|&#-\\"\n 😀é\0\ud800', "```", "\n\n", "\n- ", "\n> ", "@name", "word "]
PIECES += ["https://a.example/", "](https://a.example)", "|a|b|\n|-|-|\n", "x" * 3000, "&" * 900]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@both
@given(texts, texts, st.integers(1, 8))
def test_any_reply_is_accepted_and_arrives_whole(show, markdown, quote, times):
    parts = list(show(Reply(markdown * times, quote=quote)))
    shown = iter(squeezed("".join(part.text for part in parts)))
    wanted = plain(from_markdown(markdown * times)) + re.sub("[\0\ud800]", "", quote)
    # Link targets may be written out in between.
    assert all(character in shown for character in squeezed(wanted))
