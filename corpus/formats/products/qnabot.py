"""QnABot on AWS: its JSON export and its Excel import sheet."""

import re
from typing import Any

from corpus.faq.entries import Entry, FollowUp
from corpus.formats.access_columns import restriction_in
from corpus.formats.answers.undeclared import to_markdown
from corpus.formats.document import TEMPLATE, DocumentBuilder
from corpus.formats.parsers.json_yaml import as_dict, as_list, as_text, as_texts, get
from corpus.formats.source import Source, SourceKind
from corpus.formats.tabular.rows import Record, headed_sheets, records

_UNSUPPORTED = {
    "SSML answers": ("alt", "ssml"),
    "session attributes": ("sa",),
    "conditional chaining": ("conditionalChaining",),
    "response bots": ("elicitResponse", "responsebot_hook"),
    "bot routing": ("botRouting", "specialty_bot"),
    "tags": ("tags",),
}
_READ = ("qid", "q", "questions", "a", "answer", "markdown", "alt", "r", "sa", "elicitresponse")
_NUMBERED = re.compile(r"(question|displaytext|buttonvalue)\d+")


def claims(source: Source) -> bool:
    if source.kind is SourceKind.DATA:
        return any(get(item, "qid") for item in _items(source.data))
    own_columns = ("qid", "markdown", "clientfiltervalues")
    return any(headed_sheets(source, ["question1", name]) for name in own_columns)


def read(source: Source, into: DocumentBuilder) -> None:
    if source.kind is SourceKind.DATA:
        for number, item in enumerate(_items(source.data), 1):
            _add(f"item {number}", item, into)
    else:
        for row in records(source, ["question1"]):
            _add(row.place, _from_row(row), into)


def _items(data: Any) -> list[Any]:
    return as_list(get(data, "qna") or data)


def _from_row(row: Record) -> dict[str, Any]:
    def numbered(stem: str) -> list[str]:
        return [key.removeprefix(stem) for key in row.cells if re.fullmatch(rf"{stem}\d+", key)]

    buttons = [
        {"text": row[f"displaytext{n}"], "value": row[f"buttonvalue{n}"]}
        for n in numbered("displaytext")
    ]
    image = row["imageurl"] or row["cardimageurl"]
    return {
        **row.cells,  # any other field may be a column under its own name
        "q": [row[f"question{n}"] for n in numbered("question")],
        "a": row["answer"],
        "t": row["topic"],
        "alt": {"markdown": row["markdown"], "ssml": row["ssml"]},
        "r": {"title": row["cardtitle"], "imageUrl": image, "buttons": buttons},
        "sa": row["attributename1"],
        "elicitResponse": {"responsebot_hook": row["elicitresponseresponsebothook"]},
    }


def _add(place: str, item: Any, into: DocumentBuilder) -> None:
    from corpus.formats.answers.markup import tidy, with_image

    kind = as_text(get(item, "type")) or "qna"
    if kind != "qna":
        into.skip(place, f"it is of the type {kind}, not a question with an answer")
        return
    listed = as_list(get(item, "q") or get(item, "questions"))
    questions = as_texts([get(question, "q") or question for question in listed])
    markdown = as_text(get(item, "alt", "markdown"))
    written = markdown or as_text(get(item, "a"))
    card = get(item, "r")
    image = as_text(get(card, "imageUrl"))
    convert = tidy if markdown else to_markdown
    answer = written if "{{" in written else convert(written)
    buttons = []
    for button in as_list(get(card, "buttons")):
        value = as_text(get(button, "value"))
        if value:
            buttons.append(FollowUp(re.sub("(?i)^qid::", "", value), as_text(get(button, "text"))))
    buttons += [FollowUp(target) for target in as_texts(get(item, "next"))]
    for what, path in _UNSUPPORTED.items():
        if get(item, *path):
            into.leave_out(what, place)
    answer = with_image(answer, image, as_text(get(card, "title"))) if answer else ""
    into.add(
        place,
        Entry(as_text(get(item, "qid")), questions, answer, as_text(get(item, "t"))),
        stated=("topic", "follow_ups"),
        hold=_hold(item, questions, answer + "".join(button.label for button in buttons)),
        buttons=buttons,
    )


def _hold(item: Any, questions: tuple[str, ...], shown: str) -> str:
    if clients := as_text(get(item, "clientFilterValues")):
        return f"only the clients “{clients}” may see it. Give it an audience, then make it live"
    if "{{" in shown:
        return TEMPLATE
    if as_text(get(item, "l")):
        return "a Lambda hook had a part in its answer"
    if "no_hits" in questions:
        return "it is QnABot's reply when nothing fits"
    return restriction_in(item, *_READ, *(key for key in as_dict(item) if _NUMBERED.fullmatch(key)))
