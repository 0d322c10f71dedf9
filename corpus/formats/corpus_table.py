"""A table with a row for each phrasing: the corpus CSV, and any sheet of questions and answers."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from corpus.entries import fold
from corpus.formats.document import FIELDS, Reading, trim
from corpus.formats.fields import KEYS, PLACEHOLDER, FieldError, to_entry
from corpus.formats.headers import Layout, find_layout
from corpus.formats.sheets import Row, Sheet, has_links
from corpus.formats.source import WORKBOOKS, Source
from corpus.formats.tables import Record, body

CORE_COLUMNS = ["id", "question", "answer", "topic"]
LISTS = {"audiences": r"[|,;\n]", "keywords": r"[|,;\n]", "follow_ups": r"[|\n]", "patterns": r"\n"}
LISTS |= {"aliases": r"[|,;\n]", "synonyms": r"[|,;\n]"}
_SINGLE = [name for name in FIELDS if name not in ("phrasings", "variants")]
_FRACTION = re.compile(r"-?\d+\.\d+")
_MERE = re.compile(
    r"\W*((yes|no|nope|not|yep|sure|ok|okay|never|always|maybe|none|true|false|correct|of course|"
    r"absolutely|certainly|definitely|sometimes|unfortunately|sorry|it depends|n/?a|tbd|tba|todo|"
    r"ja|nein|nee|oui|non|s[ií]|sim|não|да|нет|はい|いいえ)(\W+\w+){0,4}|\w{0,3})\W*"
)


@dataclass
class _Rows:
    """The rows of one entry."""

    records: list[Record] = field(default_factory=list)
    phrasings: list[str] = field(default_factory=list)


def claims(source: Source) -> bool:
    return True


def read(source: Source, into: Reading) -> None:
    read_sheets(source, source.sheets, into)
    if has_links(source):
        into.leave_out("links behind a cell's text; write the address in the cell")


def read_sheets(source: Source, sheets: list[Sheet], into: Reading) -> None:
    sheets = [sheet for sheet in sheets if sheet.rows]
    layouts = [(s, layout) for s in sheets if not s.hidden and (layout := find_layout(s, into))]
    # Beside a sheet with a header, a bare two-column one is more likely notes or settings.
    layouts = [pair for pair in layouts if pair[1].header is not None] or layouts
    if sheets and not layouts:
        place, cells = max(sheets[0].rows[:5], key=lambda row: sum(map(bool, row.cells)))
        found = ", ".join(f"“{' '.join(cell.split())[:30]}”" for cell in cells[:12] if cell)
        raise into.error(
            place,
            f"cannot tell which columns hold the questions and the answers among {found}. Head "
            "them question and answer, or name them with --question-column and --answer-column.",
        )
    for sheet in sheets:
        if all(sheet is not used for used, _ in layouts):
            why = "it is hidden" if sheet.hidden else "no question and answer columns"
            into.skip(f"sheet {sheet.name}", why)
    groups: dict[object, _Rows] = {}
    numbered: dict[str, Sheet] = {}
    for sheet, layout in layouts:
        named = len(layouts) > 1 and not re.fullmatch(r"\w+ ?\d+|", sheet.name)
        for record, phrasings in _records(source, sheet, layout, into):
            if named:
                record.cells.setdefault("topic", sheet.name)
            if record["id"].isdecimal() and numbered.setdefault(record["id"], sheet) is not sheet:
                record.cells["id"] = ""  # each sheet counts from 1
            _file(record, phrasings, groups, into)
    for rows in {id(rows): rows for rows in groups.values()}.values():
        _add(rows, into)


def is_mere(answer: str) -> bool:
    """Whether an answer, such as "Yes, you can.", could be that of any number of questions."""
    return len(answer) < 60 and bool(_MERE.fullmatch(answer.lower()))


def split(column: str, cell: str) -> list[Any]:
    """A cell that lists things. A JSON array holds those that contain a separator."""
    if re.match(r'\[\s*["{\]]', cell):
        try:
            return list(json.loads(cell))
        except (ValueError, RecursionError):
            pass
    items = list(filter(None, map(str.strip, re.split(LISTS.get(column, r"\n"), cell))))
    if column == "follow_ups":
        return [dict(zip(("entry", "label"), i.split(": ", 1), strict=False)) for i in items]
    return items


def _records(
    source: Source, sheet: Sheet, layout: Layout, into: Reading
) -> Iterator[tuple[Record, list[str]]]:
    rows, heading = sheet.rows, []
    if layout.header is not None:
        rows, heading = list(body(source, sheet, layout.header)), rows[layout.header].cells
    roles = _meant(layout.roles, rows)
    for index, role in enumerate(roles):
        if not role and any("".join(row.cells[index : index + 1]).strip() for row in rows):
            name = "".join(heading[index : index + 1]).strip() or index + 1
            into.leave_out(f"the column “{name}”")
    # Our own columns promise Markdown, which must come back exactly as it was exported.
    verbatim = heading[: len(CORE_COLUMNS)] == CORE_COLUMNS
    for place, cells in rows:
        pairs = list(zip(roles, cells, strict=False))
        record = Record(place, dict(pairs))
        if not verbatim and re.search(r"<\w|&#?\w+;|\]\(", record["answer"]):
            from corpus.formats.markup import tidy

            record.cells["answer"] = tidy(record["answer"], source.url)
        if not verbatim and source.suffix in WORKBOOKS and _FRACTION.fullmatch(record["answer"]):
            into.leave_out("number formats, so that 15% reads 0.15; check these answers", place)
        phrasings = [text for role, cell in pairs if role == "question" for text in _asked(cell)]
        for role, cell in pairs:
            if role == "alternative":
                phrasings += re.split(r"[|;\n]", cell)
        if not verbatim:
            phrasings = [_untagged(text) for text in phrasings]
        yield record, [text for text in phrasings if text.strip()]


def _meant(roles: list[str], rows: list[Row]) -> list[str]:
    """Leave out "Question #", which only counts, and "value" where the table has no slots."""
    asked = {
        index: " ".join("".join(row.cells[index : index + 1]) for row in rows)
        for index, role in enumerate(roles)
        if role == "question"
    }
    worded = [index for index, text in asked.items() if re.search(r"[^\W\dQq]", text)]
    unread = asked.keys() - worded if worded else set()
    has_slots = "slot" in roles or any(map(PLACEHOLDER.search, asked.values()))
    return [
        "" if index in unread or (role == "slot_value" and not has_slots) else role
        for index, role in enumerate(roles)
    ]


def _untagged(question: str) -> str:
    """A question that was copied out of a web page, as plain text."""
    question = re.sub(r"(?is)<(p|b|i|strong|em|span|h\d)\b[^<>]*>(.*?)</\1>", r"\2", question)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), question)


def _asked(cell: str) -> list[str]:
    """Several whole questions in one cell, or else one that wraps."""
    lines = cell.strip().split("\n")
    return lines if all(line.rstrip().endswith(("?", "？")) for line in lines) else [cell]


def _file(record: Record, phrasings: list[str], groups: dict[object, _Rows], into: Reading) -> None:
    """Put a row with the others of its entry."""
    answer = record["answer"]
    if not phrasings and not answer and (record["synonyms"] or record["non_question"]):
        into.synonyms.append([str(term) for term in split("synonyms", record["synonyms"])])
        into.non_questions.append(record["non_question"])
        return
    if record["synonyms"]:
        into.leave_out("synonyms on an entry's row; give each group a row of its own", record.place)
    scope = (record["topic"], record["status"], record["audiences"])
    by_question = (*scope, "question", fold(phrasings[0]) if phrasings else record.place)
    by_answer: tuple[str, ...] = (*scope, "answer", answer)
    partial = record["slot_value"] or record["variant_for"]
    if partial or not phrasings or is_mere(answer):
        by_answer = (*by_question, "" if partial else answer)
    if record["id"]:
        rows = groups.setdefault(record["id"], _Rows())
    elif partial:
        rows = groups.get(by_question) or _Rows()
    else:
        rows = groups.get(by_answer) or _Rows()
    groups.setdefault(by_answer, rows)
    groups.setdefault(by_question, rows)
    rows.records.append(record)
    rows.phrasings += phrasings


def _add(rows: _Rows, into: Reading) -> None:
    first = rows.records[0]
    values: dict[str, Any] = {"id": first["id"], "phrasings": rows.phrasings}
    found: dict[tuple[str, str], Record] = {}
    for record in rows.records:
        part = next((name for name in ("slot_value", "variant_for") if record[name]), "")
        for name in filter(record.__getitem__, _SINGLE):
            key = (part, record[part]) if part and name == "answer" else (name, "")
            earlier = found.setdefault(key, record)
            if earlier[name] != record[name]:
                raise into.error(
                    record.place,
                    f"its {KEYS.get(name, name)} differs from that of {earlier.place}, a row of "
                    "the same entry. Make them agree, or give the rows different ids.",
                )
        if part and not record["answer"]:
            raise into.error(record.place, f"“{record[part]}” has no answer. Write one.")
    slot_values, variants = [], []
    for (name, detail), record in found.items():
        answer = trim(record.cells.get("answer", ""))
        if name == "slot_value":
            aliases = split("aliases", record["aliases"])
            slot_values.append({"value": detail, "answer": answer, "aliases": aliases})
        elif name == "variant_for":
            variants.append({"audience": detail, "answer": answer})
        else:
            values[name] = split(name, record[name]) if name in LISTS else record.cells[name]
    slot = {"name": values.get("slot"), "values": slot_values} if slot_values else None
    columns = {"slot_value": "slot", "variant_for": "variants"}
    stated = {columns.get(name, name) for name in first.cells}.intersection(FIELDS)
    try:
        entry = to_entry(values | {"slot": slot, "variants": variants})
    except FieldError as error:
        raise into.error(first.place, str(error)) from error
    into.add(first.place, entry, stated=stated)
