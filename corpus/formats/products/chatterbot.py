"""A ChatterBot corpus: the first line of a conversation asks, and the second answers."""

from corpus.faq.entries import Entry
from corpus.formats.access_columns import restriction_in
from corpus.formats.answers.undeclared import to_markdown
from corpus.formats.document import DocumentBuilder
from corpus.formats.parsers.json_yaml import as_list, as_texts, get
from corpus.formats.source import Source
from corpus.text import fold


def claims(source: Source) -> bool:
    return isinstance(get(source.data, "conversations") or get(source.data, "export"), list)


def read(source: Source, into: DocumentBuilder) -> None:
    topic = "".join(as_texts(get(source.data, "categories"))[:1])
    into.hold = restriction_in(source.data, "conversations", "export")
    seen = set()
    conversations = as_list(get(source.data, "conversations") or get(source.data, "export"))
    for number, conversation in enumerate(conversations, 1):
        place = f"conversation {number}"
        question, answer, *later = [*map(_line, as_list(conversation)), "", ""]
        if any(later):
            into.leave_out("the lines of a conversation after its second", place)
        if (fold(question), fold(answer)) in seen:
            into.leave_out("repeats of a conversation", place)
            continue
        seen.add((fold(question), fold(answer)))
        into.add(place, Entry("", (question,), to_markdown(answer), topic))


def _line(said: object) -> str:
    """YAML takes an unquoted line with a colon for a mapping."""
    if isinstance(said, dict):
        return " ".join(f"{key}: {_line(value)}" for key, value in said.items())
    return " ".join(as_texts(said))
