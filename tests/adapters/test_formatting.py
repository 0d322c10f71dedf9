"""From what someone writes, by each way in, to what each platform and the page show."""

import csv
import html
import io
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from telegram import Update, User

from adapters.markup import mentions
from adapters.markup.spans import Span, from_markdown
from adapters.markup.to_markdown import to_markdown
from adapters.slack import incoming as slack
from adapters.telegram import incoming as telegram
from adapters.web.answer_text import edited
from adapters.web.jinja import markdown as on_page
from bot.curators import commands
from bot.messages import Reply
from corpus.formats import read_faq
from corpus.markdown.plain_text import as_blocks
from tests.adapters.rendered import both, on_slack, on_telegram
from tests.fakes.slack import BOT
from tests.fakes.slack_blocks import element, rich_text, section
from tests.plain_texts import AWKWARD, plain_texts

NAMES = {"U0LEGAL001": "Dana Weber", "C4ABCDEFG": "legal", "S06": "payroll"}
ADD = "add: Where? | "


@pytest.fixture(autouse=True)
def names(monkeypatch):
    monkeypatch.setattr(mentions, "_names", NAMES)


def from_slack(text, **fields):
    event = {"user": "U1", "ts": "2.2", "text": text, **fields}
    return slack.to_message(event, "D1", BOT, NAMES)


def typed_in_slack(text, **fields):
    return from_slack(html.escape(text, quote=False), blocks=rich_text(section(text)), **fields)


def from_telegram(text, *entities, **fields):
    sender = {"id": 1, "is_bot": False, "first_name": "A"}
    message = {"message_id": 2, "date": 1, "chat": {"id": 1, "type": "private"}, "from": sender}
    marks = [
        {"type": kind, "offset": len(text[: text.index(words)].encode("utf-16-le")) // 2}
        | {"length": len(words.encode("utf-16-le")) // 2, **dict(more)}
        for kind, words, *more in entities
    ]
    if fields.pop("replying", False):
        fields["reply_to_message"] = message | {"message_id": 1}
    update = {"update_id": 1, "message": message | {"text": text, "entities": marks, **fields}}
    return telegram.to_event(Update.de_json(update, None), User(9, "Bot", True, username="faq_bot"))


def from_spreadsheet(text):
    sheet = io.StringIO()
    csv.writer(sheet).writerows([("question", "answer"), ("Where?", text)])
    return read_faq("faq.csv", content=sheet.getvalue().encode()).faq.entries[0].answer


def added(message):
    return commands.read(message).answer


def drawn(markdown):
    return [
        (s.text, *sorted(s.styles), *filter(None, [s.link, s.frame]))
        for s in from_markdown(markdown)
    ]


@settings(max_examples=150)
@given(plain_texts() | st.sampled_from(AWKWARD))
def test_plain_text_is_read_back_from_every_way_in(text):
    stored = {
        edited("", text),
        added(typed_in_slack(ADD + text)),
        added(from_telegram(ADD + text)),
        commands.as_answer(typed_in_slack(text, thread_ts="1.1")),
        commands.as_answer(from_telegram(text, replying=True)),
    }
    # A cell may also be HTML, or have the apostrophe that keeps a spreadsheet from computing it.
    if not re.search(r"<br>|^'\s*[-+=@]", text):
        stored.add(from_spreadsheet(text))
    for markdown in stored:
        for show in (on_slack, on_telegram):
            for reply in (Reply(markdown), Reply("", quote=markdown, quote_is_markdown=True)):
                (sent,) = show(reply)
                assert (sent.text, sent.mentions) == (text, [])
        assert BeautifulSoup(on_page(markdown), "html.parser").text == text


looks = st.builds(
    Span,
    st.lists(st.sampled_from([*'ab !_~[](\\"é€\n', "&amp;", "https://x.org/"]), max_size=3).map(
        "".join
    ),
    st.frozensets(st.sampled_from(["bold", "italic", "strike", "code"])),
    st.sampled_from(["", "", "https://l.org/a_(b)&amp;"]),
)


@settings(max_examples=300)
@given(st.lists(looks, max_size=3))
def test_every_character_keeps_its_formatting(spans):
    def each(spans):
        return [
            (character, span.styles, span.link.startswith("https://l.org") and span.link)
            for span in spans
            for character in "".join(span.text.split())
        ]

    assert each(from_markdown(to_markdown(spans))) == each(spans)


def test_slacks_rich_text_keeps_its_meaning():
    first = section(
        {"type": "user", "user_id": BOT},
        ": add: ",
        element("Where?", "bold"),
        " | ",
        element("Not ", "bold"),
        element("room 4", "strike"),
        element(", see ", "italic"),
        {"type": "link", "url": "https://a.example/x_(y)", "text": "the [new] map"},
        {"type": "emoji", "name": "wave", "unicode": "1f44b"},
        "\n",
    )
    steps = {"type": "rich_text_list", "style": "ordered", "indent": 0}
    blocks = rich_text(
        first,
        steps | {"elements": [section("*.docx"), section(element("a`b", "code"))]},
        section("# 4 desks", kind="rich_text_quote"),
        section("  ls *\n```", kind="rich_text_preformatted"),
    )
    message = from_slack(f"<@{BOT}>: add: *Where?* | *Not* ~room 4~", blocks=blocks)
    assert commands.read(message).subject == "Where?"
    assert drawn(added(message)) == [
        ("Not", "bold"),
        (" ",),
        ("room 4", "strike"),
        (", see", "italic"),
        (" ",),
        ("the [new] map", "https://a.example/x_(y)"),
        ("👋\n\n1. *.docx\n2. ",),
        ("a`b", "code"),
        ("\n\n",),
        ("# 4 desks", "quote"),
        ("\n\n",),
        ("  ls *\n```", "pre"),
    ]


@pytest.mark.parametrize("blocks", [None, [{"type": "rich_text", "elements": [5]}]])
def test_mrkdwn_serves_where_there_is_no_rich_text(blocks):
    text = r"*Not _here_* ~or~ `*a*` <https://a.example|b> __init__.py *.docx c/*.xlsx \\d\_e"
    command = {"command": "/faq", "channel_id": "C1", "user_id": "U1", "text": ADD + text}
    assert added(slack.to_event(command | {"blocks": blocks}, BOT, NAMES)) == (
        r"**Not** ***here*** ~~or~~ `*a*` [b](https://a.example) "
        r"\_\_init\_\_.py \*.docx c/\*.xlsx \\\d\\\_e"
    )


def test_telegrams_entities_keep_their_meaning():
    message = from_telegram(
        "/add@faq_bot 😀 Where? | Not that, see map a_b\nquoted\nls *",
        ("bot_command", "/add@faq_bot"),
        ("bold", "Where? | Not that"),
        ("strikethrough", "that"),
        ("text_link", "map", ("url", "https://a.example/p")),
        ("code", "a_b"),
        ("blockquote", "quoted"),
        ("pre", "ls *"),
    )
    assert commands.read(message).subject == "😀 Where?"
    assert added(message) == (
        "**Not** **~~that~~**, see [map](https://a.example/p) `a_b`\n\n> quoted\n\n```\nls *\n```"
    )


def test_a_question_is_not_formatted_at_all():
    assert typed_in_slack("is a | b *bold*?").markdown == from_telegram("why?").markdown == ""


def test_a_reply_that_reads_like_a_command_is_relayed_whole():
    text = "Add salt | pepper *to* taste"
    assert drawn(commands.as_answer(typed_in_slack(text, thread_ts="1.1"))) == [(text,)]


WRITTEN = (
    "Ask <@U0LEGAL001>, <!subteam^S06> or <!here> in #C4ABCDEFG by "
    "<!date^1800000000^{date}|15 January>: <https://example.org/pay|Payroll>"
)
PICKED = section(
    "Ask ",
    {"type": "user", "user_id": "U0LEGAL001"},
    ", ",
    {"type": "usergroup", "usergroup_id": "S06"},
    " or ",
    {"type": "broadcast", "range": "here"},
    " in ",
    {"type": "channel", "channel_id": "C4ABCDEFG"},
    " by ",
    {"type": "date", "timestamp": 1800000000, "format": "{date}", "fallback": "15 January"},
    ": ",
    {"type": "link", "url": "https://example.org/pay", "text": "Payroll"},
)
BY_NAME = "Ask @Dana Weber, @payroll or @here in #legal by 15 January: Payroll"


@pytest.mark.parametrize("way", ["cell", "rich text", "mrkdwn"])
def test_people_channels_groups_and_dates_show_by_name_and_notify_nobody(way):
    markdown = {
        "cell": from_spreadsheet(WRITTEN),
        "rich text": from_slack("x", blocks=rich_text(PICKED), thread_ts="1.1").markdown,
        "mrkdwn": from_slack(WRITTEN, thread_ts="1.1").markdown,
    }[way]
    (there,), (here,) = on_telegram(Reply(markdown)), on_slack(Reply(markdown))
    assert there.text == BeautifulSoup(on_page(markdown), "html.parser").text == BY_NAME
    assert here.text == BY_NAME.replace("#legal", "#channel")  # Slack itself names it
    assert here.links == [("#channel", "C4ABCDEFG"), *there.links]
    assert there.links == [("Payroll", "https://example.org/pay")]
    assert here.mentions == there.mentions == []


def test_a_name_picked_in_slack_shows_where_slack_cannot_be_asked(monkeypatch):
    markdown = from_slack("x", blocks=rich_text(PICKED), thread_ts="1.1").markdown
    monkeypatch.setattr(mentions, "_names", {})
    assert next(on_telegram(Reply(markdown))).text == BY_NAME


def test_codes_that_only_look_like_a_channels_id_stay_text():
    text = "Ticket #C12345678, #CONFERENCE, #GOLIVE2030"
    assert next(on_slack(Reply(text))).text == text


def test_a_telegram_user_is_linked_to_and_not_notified():
    (sent,) = on_telegram(Reply("Ask @help_desk, jo@example.org or [Jo](tg://user?id=1)."))
    assert (sent.mentions, sent.links) == ([], [("@help_desk", "https://t.me/help_desk")])


@both
def test_a_link_without_its_scheme_leads_to_that_site(show):
    markdown = "[the wiki](wiki.example.com/rooms) [form](leave.pdf) [help](/help)"
    (sent,) = show(Reply(markdown))
    page = BeautifulSoup(on_page(markdown), "html.parser")
    assert sent.links == [(a.text, a["href"]) for a in page("a")]
    assert sent.links == [("the wiki", "https://wiki.example.com/rooms")]
    assert sent.text == page.text == "the wiki form (leave.pdf) help (/help)"


def test_the_page_shows_what_the_chats_do_and_runs_nothing():
    markdown = (
        "https://a.example/__init__.py one<br>two <script>x</script> ![map](https://a.example/m)\n\n"
        '[a](javascript:x) [b](ms-word:x) [c](<https://a.example/"onclick="x>)\n\n- d\n  - e'
    )
    page = BeautifulSoup(on_page(markdown), "html.parser")
    assert page.text == next(on_slack(Reply(markdown))).text
    assert {(tag.name, *tag.attrs) for tag in page()} == {("a", "href")}
    assert all(a["href"].startswith("https://") for a in page("a"))


@pytest.mark.parametrize("answer", ["Yes.", "- a\n- b", "# Title", "```\nnever closed"])
def test_an_answer_reads_the_same_after_a_label(answer):
    alone = "".join(text for text, *_ in drawn(answer))
    after, *_ = drawn(f"Now: {as_blocks(answer)}\n\n**New**")[-1:]
    whole = "".join(text for text, *_ in drawn(f"Now: {as_blocks(answer)}\n\n**New**"))
    assert (whole.removeprefix("Now:").lstrip(), after) == (f"{alone}\n\nNew", ("New", "bold"))
