"""Rasa training data and domains, from one file or a whole project."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from corpus.faq.entries import Entry, FollowUp
from corpus.formats.access_columns import restriction_in
from corpus.formats.answers.markup import with_image
from corpus.formats.answers.undeclared import to_markdown
from corpus.formats.document import TEMPLATE, DocumentBuilder
from corpus.formats.parsers.json_yaml import as_dict, as_list, as_text, as_texts, get
from corpus.formats.products import rasa_1
from corpus.formats.source import Source, SourceKind

_YAML = (".yml", ".yaml")
_YAML_SECTION = re.compile(r"^(nlu|responses|templates|rules|stories|intents) *:", re.M)
_ENTITY = re.compile(r"\[([^\[\]]+)\](\([^()]*\)|\{[^{}]*\}|\[\{.*?\}\])")


@dataclass
class _Project:
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    responses: dict[str, Any] = field(default_factory=dict)
    holds: dict[str, str] = field(default_factory=dict)  # by intent
    replies: dict[str, set[tuple[str, ...]]] = field(default_factory=lambda: defaultdict(set))


def claims(source: Source) -> bool:
    if source.kind is SourceKind.BUNDLE:
        return any(map(claims, source.members.values()))
    if source.suffix == ".md":
        return rasa_1.is_training_data(source)
    if source.suffix == ".json":
        return b'"rasa_nlu_data"' in source.content
    return source.suffix in _YAML and bool(_YAML_SECTION.search(source.text))


def read(source: Source, into: DocumentBuilder) -> None:
    project = _Project()
    files = source.members if source.kind is SourceKind.BUNDLE else {"": source}
    for path, file in files.items():
        if claims(file) and not re.search(r"(^|/)(tests|results|train_test_split)/", path):
            _gather(file.data if file.suffix in _YAML else rasa_1.as_yaml(file), project, into)
    if not project.examples or not project.responses:
        lacks = "responses" if project.examples else "intents with examples"
        raise source.error(f"this Rasa data has no {lacks}. Import the whole project folder.")
    for intent, examples in project.examples.items():
        _add(intent, examples, project, into)


def _gather(data: Any, project: _Project, into: DocumentBuilder) -> None:
    for item in as_list(get(data, "nlu")):
        examples = list(_examples(get(item, "examples")))
        if intent := as_text(get(item, "intent")):
            project.examples[intent] += examples
            if reason := restriction_in(item, "intent", "examples"):
                project.holds[intent] = reason
        elif term := as_text(get(item, "synonym")):
            into.synonyms.append([term, *examples])
        else:
            into.leave_out("regular expressions and lookup tables")
    project.responses |= as_dict(get(data, "responses") or get(data, "templates"))
    for listed in as_list(get(data, "intents")):
        for intent, settings in as_dict(listed).items():
            if action := as_text(get(settings, "triggers")):
                project.replies[intent].add((action,))
    for story in as_list(get(data, "rules")) + as_list(get(data, "stories")):
        # Only an opening turn with no condition says what the intent gets in any conversation.
        first, *steps = as_list(get(story, "steps")) or [None]
        actions = []
        for step in steps:
            if not get(step, "action"):
                break
            actions.append(as_text(get(step, "action")))
        if actions and not get(story, "condition") and not get(first, "entities"):
            for opening in as_list(get(first, "or") or first):
                project.replies[as_text(get(opening, "intent"))].add(tuple(actions))


def _examples(examples: Any) -> Iterator[str]:
    if isinstance(examples, str):
        examples = re.findall(r"(?m)^[ \t]*[-*+] *(.+)", examples)
    for example in as_list(examples):
        yield _ENTITY.sub(r"\1", as_text(get(example, "text") or example))


def _add(intent: str, examples: list[str], project: _Project, into: DocumentBuilder) -> None:
    place = f"intent {intent}"
    actions: tuple[str, ...] = (f"utter_{intent}",)
    if len(project.replies[intent]) == 1:
        # The name can mislead: utter_ask_name may be the bot's own question, not its answer.
        (ruled,) = project.replies[intent]
        if actions[0] not in ruled and not project.responses.keys().isdisjoint(ruled):
            actions = ruled
    names = [name for name in actions if as_list(project.responses.get(name))]
    if not names:
        into.skip(place, f"no response utter_{intent}, and no one rule that gives it another")
        return
    hold = "a custom action had a part in its answer" if len(names) < len(actions) else ""
    paragraphs, buttons = [], []
    for name in names:
        variants = as_list(project.responses[name])
        chosen = min(variants, key=lambda v: (bool(get(v, "condition")), bool(get(v, "channel"))))
        text = as_text(get(chosen, "text") or chosen)
        if len(variants) > 1:
            into.leave_out("variations of a response; the first general one is kept", place)
        if get(chosen, "custom") or get(chosen, "attachment"):
            into.leave_out("custom payloads and attachments", place)
        hold = hold or restriction_in(as_dict(chosen), "text", "buttons", "quick_replies", "custom")
        if get(chosen, "condition") or get(chosen, "channel"):
            hold = "its response is only for some channels or slot values"
        if re.search(r"\{[^\n{}]+\}|\{%", text):
            hold = TEMPLATE
        paragraphs.append(with_image(to_markdown(text), as_text(get(chosen, "image"))))
        for button in as_list(get(chosen, "buttons") or get(chosen, "quick_replies")):
            target = re.sub(r"^/([^{(]*).*", r"\1", "".join(as_texts(get(button, "payload"))))
            buttons.append(FollowUp(target, as_text(get(button, "title"))))
    entry = Entry(intent, tuple(examples), "\n\n".join(paragraphs), intent.rpartition("/")[0])
    hold = hold or project.holds.get(intent, "")
    into.add(place, entry, stated=("follow_ups",), hold=hold, buttons=buttons)
