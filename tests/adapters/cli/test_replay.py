import json

import pytest

from adapters.chat_archives import read_history, slack
from corpus.errors import FaqtotumError
from tests.adapters.archives import post, said, slack_export, telegram_export


def test_a_slack_export_is_replayed_and_drafted_once(faqtotum, tmp_path):
    faqtotum("entry", "add", "--id", "payday", "-q", "When is payday?", "-a", "On the 25th.")
    export = slack_export(tmp_path / "export.zip")
    found = json.loads(faqtotum("replay", export, "--json").out)
    assert (found["questions"], found["answered"], found["drafts"]) == (3, 1, [])
    assert [(gap["count"], gap["replies"]) for gap in found["gaps"]] == [
        (2, ["Ask @facilities & use pin: [masked]"])
    ]
    assert "Saved 1 draft: is-there-a-sauna" in faqtotum("replay", export, "--drafts").out
    assert "No draft was saved" in faqtotum("replay", export, "--drafts").out
    assert json.loads(faqtotum("review", "list", "--json").out) == []
    assert json.loads(faqtotum("ask", "Is there a sauna?", "--json").out)["outcome"] != "answer"
    assert "let go" in faqtotum("replay", export, "--channel", "#secret").out


def drafted(faqtotum, *arguments):
    faqtotum("replay", *arguments, "--drafts")
    entries = json.loads(faqtotum("entry", "list", "--json").out)
    return {entry["id"]: (entry["questions"], entry.get("answer", "")) for entry in entries}


def test_a_private_channels_words_are_only_private_phrasings_of_a_draft(faqtotum, tmp_path):
    let_go, bonus, sauna = "Who is being let go?", "Is the bonus cut?", "is there any sauna?"
    secret = [post(2000 * n, f"U{n}", text) for n, text in enumerate([let_go, bonus, sauna] * 3, 1)]
    secret += [post(90000 + n, "U0", "Bob.", thread_ts=f"{2000 * n}.000100") for n in (1, 2, 3)]
    export = slack_export(tmp_path / "a.zip", **{"secret/2024-01-01.json": secret})
    arguments = (export, "--channel", "secret", "--channel", "general")
    found = drafted(faqtotum, *arguments)
    assert found == {
        "is-there-a-sauna": (
            ["Is there a sauna?", "do we have a sauna?", sauna],
            "Ask @facilities & use pin: [masked]",
        ),
        "faq-entry-1": (["FAQ entry 1", let_go], ""),
        "faq-entry-2": (["FAQ entry 2", bonus], ""),
    }
    assert drafted(faqtotum, *arguments) == found
    refused = faqtotum("entry", "edit", "faq-entry-1", "--remove-question", "FAQ entry 1")
    assert "asked in private" in refused.err


@pytest.mark.parametrize(
    ("kind", "entry_id"),
    [("public_supergroup", "is-there-a-sauna"), ("private_supergroup", "faq-entry-1")],
)
def test_only_a_public_telegram_group_heads_a_draft(faqtotum, tmp_path, kind, entry_id):
    messages = [said(n, f"user{n}", "Is there a sauna?") for n in (1, 2)]
    export = telegram_export(tmp_path / "result.json", messages, kind)
    assert list(drafted(faqtotum, export)) == [entry_id]


def test_a_team_with_no_faq_starts_from_its_telegram_history(faqtotum, tmp_path):
    link = {"type": "text_link", "text": "the map", "href": "https://example.com/map"}
    messages = [
        {"id": 1, "type": "service", "action": "topic_created", "text": ""},
        said(2, "user1", ["Is there a ", {"type": "bold", "text": "sauna"}, "?"]),
        said(60, "user2", ["See ", link], reply_to_message_id=2),
        said(70, "user3", "do we have a sauna?", reply_to_message_id=1),
        said(71, "user2", "On the roof.", reply_to_message_id=1),
        said(72, "user2", ""),
    ]
    group = {"name": "Office", "type": "private_supergroup", "id": 1, "messages": messages}
    personal = {"type": "personal_chat", "id": 2, "messages": [said(1, "user1", "Who are they?")]}
    for content in (group, {"chats": {"list": [group, personal]}}):
        (tmp_path / "result.json").write_text(json.dumps(content))
        [gap] = json.loads(faqtotum("replay", tmp_path / "result.json", "--json").out)["gaps"]
        assert gap["replies"] == ["On the roof.", "See [the map](https://example.com/map)"]


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"{}", b'{"messages": [{"id": []}]}', b"[" * 10**5, b"PK\x03\x04\xff"]
)
@pytest.mark.parametrize("name", ["result.json", "export.zip"])
def test_another_file_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FaqtotumError, match=name):
        list(read_history(tmp_path / name))


def test_a_bad_day_an_unknown_channel_and_a_huge_export_are_named(tmp_path, monkeypatch):
    export = slack_export(tmp_path / "a.zip", **{"general/2024-01-03.json": [{"ts": "soon"}]})
    with pytest.raises(FaqtotumError, match="2024-01-03"):
        list(read_history(export))
    with pytest.raises(FaqtotumError, match="'random'"):
        list(read_history(export, ["random"]))
    monkeypatch.setattr(slack, "MAX_BYTES", 100)
    with pytest.raises(FaqtotumError, match="shorter period"):
        list(read_history(export))


def test_half_an_emoji_spoils_no_slack_export(faqtotum, tmp_path):
    cut = post(99000, "U1", "Is there a lift \ud83d?", attachments=[{"text": "Nice \ud83d"}])
    export = slack_export(tmp_path / "a.zip", **{"general/2024-01-03.json": [cut]})
    assert "Is there a lift" in faqtotum("replay", export).out


def test_a_forum_topic_is_read_though_it_began_before_the_export(faqtotum, tmp_path):
    messages = [
        said(n, f"user{n}", "Is there a sauna?", reply_to_message_id=3) for n in range(50, 55)
    ]
    messages.append(said(60, "user1", "Is there a lift?", reply_to_message_id=49))
    (tmp_path / "result.json").write_text(json.dumps({"id": 1, "messages": messages}))
    found = json.loads(faqtotum("replay", tmp_path / "result.json", "--json").out)
    assert [gap["count"] for gap in found["gaps"]] == [5]


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_running_out_of_memory_is_said_in_one_line(faqtotum, tmp_path, monkeypatch, error):
    def fail(_):
        raise error

    monkeypatch.setattr("bot.review.replay.exchanges_in", fail)
    result = faqtotum("replay", slack_export(tmp_path / "a.zip"))
    assert result.code == 1
    assert result.err.startswith("faqtotum: There is not enough memory.")
