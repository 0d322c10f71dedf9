import json


def test_the_network_is_shown_and_follows_edits(faqtotum):
    assert "no topics yet" in faqtotum("topics").out
    for number in range(4):
        faqtotum(
            "entry",
            "add",
            "--id",
            f"e{number}",
            "-q",
            f"Is gym {number} open?",
            "-a",
            "A",
            "-t",
            "Gym",
        )
    faqtotum("entry", "add", "--id", "fees", "-q", "What are the fees?", "-a", "A")
    assert faqtotum("topics", "gym").out.splitlines() == [
        "Gym",
        "├─┐",
        "│ ├─ e0: 0, gym, open",
        "│ └─ e1: 1, gym, open",
        "└─┐",
        "  ├─ e2: 2, gym, open",
        "  └─ e3: 3, gym, open",
    ]
    faqtotum("entry", "edit", "fees", "--keyword", "prices")
    assert json.loads(faqtotum("topics", "--json").out)[1]["children"] == [
        {"name": "fees", "keywords": ["prices"], "children": []}
    ]


def test_an_unknown_topic_is_an_error(faqtotum):
    result = faqtotum("topics", "gym")
    assert result.code == 1
    assert "no topic 'gym'" in result.err
