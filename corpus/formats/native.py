"""The product's own format: every field of every entry, as YAML or JSON."""

from collections.abc import Callable
from dataclasses import asdict
from difflib import get_close_matches
from typing import Any

import yaml

from corpus.faq.entries import FIELDS, Entry, Faq
from corpus.formats import exact_values
from corpus.formats.document import ACCESS, REVISION, DocumentBuilder
from corpus.formats.fields import KEYS, FieldError, texts, to_entry, to_mapping
from corpus.formats.parsers.json_yaml import as_dict, as_list, as_text, place_of
from corpus.formats.source import Source
from corpus.formats.tabular.rows import column_key

_SECTIONS = ("entries", "synonyms", "non_questions")
_FIELD_OF = {
    **{column_key(name): name for name in ("id", *FIELDS)},
    **{key: name for name, key in KEYS.items()},
    **dict.fromkeys(("question", "q"), "phrasings"),
    "a": "answer",
    "category": "topic",
    column_key(exact_values.KEY): exact_values.KEY,
}


def claims(source: Source) -> bool:
    if isinstance(source.data, list):
        keys = {key for item in source.data for key in as_dict(item)}
        return source.suffix in (".yaml", ".yml") and bool(keys & {"question", "questions"})
    keys = set(as_dict(source.data))
    return "entries" in keys or (bool(keys) and keys <= set(_SECTIONS))


def read(source: Source, into: DocumentBuilder) -> None:
    data = source.data if isinstance(source.data, dict) else {"entries": source.data}
    for key in data.keys() - {*_SECTIONS, REVISION}:
        raise into.error("", f"“{key}” is not a section. Use {', '.join(_SECTIONS)}.")
    for number, item in enumerate(as_list(data.get("entries")), 1):
        place = place_of(item, number)
        try:
            values = _by_field(item)
            stored_as = values.pop(exact_values.KEY, "")
            entry = to_entry(values)
            into.add(
                place,
                entry,
                stated=FIELDS,
                written=[name for name in ACCESS if values.get(name) not in (None, "")],
                revision=as_text(data.get(REVISION)),
                exact=exact_values.unedited_fields(entry, stored_as),
            )
        except FieldError as error:
            raise into.error(place, str(error)) from error
    try:
        for group in as_list(data.get("synonyms")):
            into.synonyms.append(group.split(",") if isinstance(group, str) else texts(group))
        into.non_questions += texts(data.get("non_questions"))
    except FieldError as error:
        raise into.error("synonyms or non_questions", str(error)) from error


def field_of(key: str) -> str:
    """The field of an entry that a key stands for; blank if none."""
    return _FIELD_OF.get(column_key(key), "")


def _by_field(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise FieldError("an entry must be a mapping with “question” and “answer”.")
    values: dict[str, Any] = {}
    for key, value in item.items():
        # A misspelt "audience" or "status" must not pass, and leave the entry open.
        name = field_of(key)
        if not name:
            known = [KEYS.get(name, name) for name in ("id", *FIELDS)]
            meant = get_close_matches(key, known, n=1) or known
            raise FieldError(f"“{key}” is not a field. Use {', '.join(meant)}.")
        if name == "phrasings":
            value = [*values.get(name, ()), *as_list(value)]
        elif name in values:
            raise FieldError(f"“{key}” gives the {KEYS.get(name, name)} a second time. Keep one.")
        values[name] = value
    return values


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # YAML reads these as line ends unless they are escaped.
    style = '"' if set(text) & set("\x85\u2028\u2029") else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(
    tuple, lambda dumper, terms: dumper.represent_sequence("tag:yaml.org,2002:seq", terms, True)
)


def to_data(faq: Faq, mapping: Callable[[Entry], dict[str, Any]] = to_mapping) -> dict[str, Any]:
    entries = [{KEYS.get(k, k): v for k, v in mapping(entry).items()} for entry in faq.entries]
    taught = {name: list(items) for name, items in asdict(faq.vocabulary).items() if items}
    return {"entries": entries, **taught}


def exported(entry: Entry) -> dict[str, Any]:
    """Its fields. Access is spelled out, since a blank cannot ask to open an entry up."""
    tidy, stored_as = exact_values.for_export(entry)
    values = to_mapping(tidy) | {"status": tidy.status.value, "audiences": list(tidy.audiences)}
    values = {name: values[name] for name in ("id", *FIELDS) if name in values}
    return values | {exact_values.KEY: stored_as} if stored_as else values


def to_yaml(faq: Faq) -> str:
    return as_yaml(to_data(faq))


def as_yaml(data: dict[str, Any]) -> str:
    # Lines are never folded, so that an edit changes one line of a diff.
    text = yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
    return text.replace("\n  - id: ", "\n\n  - id: ").replace("entries:\n\n", "entries:\n", 1)
