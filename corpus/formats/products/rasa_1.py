"""Rasa 1's Markdown and JSON, in the shape of the later YAML."""

import re
from typing import Any

from corpus.formats.parsers.json_yaml import as_list, get
from corpus.formats.source import Source
from corpus.text import single_spaced

_EXAMPLES = re.compile(r"^## *(intent|synonym|regex|lookup): *(.+)\n((?:(?!##).*\n?)*)", re.M)
_RESPONSE = re.compile(r"^##.*\n\s*\* *([\w-]+/[\w.-]+) *\n\s*- ((?:(?!##).*\n?)*)", re.M)
_STORY = re.compile(r"^##.*\n\s*\* *([\w-]+(?: OR [\w-]+)*) *\n((?:[ \t]*- *\w+ *\n)+)", re.M)


def is_training_data(markdown: Source) -> bool:
    text = markdown.text + "\n"
    replies = (actions for _, actions in _STORY.findall(text) if "utter_" in actions)
    return bool(_EXAMPLES.search(text) or any(replies) or _is_responses(text))


def _is_responses(text: str) -> bool:
    """Any page may have a list that starts with a path, but not under most of its headings."""
    return len(_RESPONSE.findall(text)) > len(re.findall("(?m)^#", text)) / 2


def as_yaml(file: Source) -> dict[str, Any]:
    if file.suffix == ".md":
        return _from_markdown(re.sub(r"(?s)<!--.*?-->", "", file.text) + "\n")
    data = get(file.data, "rasa_nlu_data")
    examples = as_list(get(data, "common_examples"))
    synonyms = as_list(get(data, "entity_synonyms"))
    nlu = [{"intent": get(example, "intent"), "examples": [example]} for example in examples]
    nlu += [{"synonym": get(s, "value"), "examples": get(s, "synonyms")} for s in synonyms]
    return {"nlu": nlu}


def _from_markdown(text: str) -> dict[str, Any]:
    return {
        "nlu": [{kind: name, "examples": lines} for kind, name, lines in _EXAMPLES.findall(text)],
        "responses": {
            f"utter_{intent}": [
                single_spaced(variant).replace("\\n", "\n")
                for variant in re.split(r"\n\s*- ", lines)
            ]
            for intent, lines in _RESPONSE.findall(text)
        },
        "stories": [
            {"steps": [{"intent": intent}, *({"action": a} for a in re.findall(r"\w+", actions))]}
            for intents, actions in _STORY.findall(text)
            for intent in intents.split(" OR ")
        ],
    }
