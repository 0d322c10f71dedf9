"""Rule scripts: `<Rule_01>` over `s:` sentences, `p:` patterns, `a:` and `r:`."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from corpus.errors import FaqtotumError
from corpus.faq.entries import Entry
from corpus.faq.patterns import FULL_STRENGTH, as_phrasing, from_script
from corpus.formats.access_columns import restriction_in
from corpus.formats.answers.undeclared import to_markdown
from corpus.formats.document import DocumentBuilder
from corpus.formats.source import Source

_RULE = re.compile(r"^[ \t]*<(rule(?![a-z])[^<>\n]*)>[ \t]*$", re.I | re.M)
_LINE = re.compile(r"([aprsmc]) ?:\s*(.*)", re.I)
_SETTING = re.compile(r"(\w+):(.*)")
_STRENGTH = re.compile(r"(\d+(?:\.\d+)?)\s+(.+)")


@dataclass
class _Rule:
    name: str
    place: str
    topic: str
    hold: str = ""
    lines: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))

    def texts(self, kind: str) -> list[str]:
        return [text for _, text in self.lines[kind]]


def claims(source: Source) -> bool:
    return bool(_RULE.search(source.text))


def read(source: Source, into: DocumentBuilder) -> None:
    rules: list[_Rule] = []
    macros: dict[str, list[str]] = defaultdict(list)
    rule, topic, kind = None, "", ""
    for number, line in enumerate(map(str.strip, source.text.split("\n")), 1):
        place = f"line {number}"
        if found := _RULE.match(line):
            name = re.sub(r"(?i)^rule(\s+|$)", "", found[1].strip())
            rule = _Rule(name, place, topic)
            rules.append(rule)
            kind = ""
        elif line.lower().startswith("</rule"):
            rule = None
        elif line and not line.startswith(("#", "//", "```")):
            # A line with no label goes on with the response, or else is a sentence.
            found = _LINE.match(line)
            unlabelled = "r" if kind == "r" else "s"
            kind, text = (found[1].lower(), found[2]) if found else (unlabelled, line)
            if kind == "m":
                name, _, alternative = text.partition(" ")
                macros[name].append(alternative.strip())
            elif kind == "c":
                topic = text
                if rule and not rule.lines["r"]:
                    rule.topic = topic
            elif rule:
                setting = _SETTING.fullmatch(line)
                if setting and not found:
                    rule.hold = rule.hold or restriction_in({setting[1]: setting[2]})
                rule.lines[kind].append((place, text))
            else:
                into.leave_out("lines outside any rule", place)
    for rule in rules:
        patterns = _patterns(rule, macros, into)
        phrasings = rule.texts("s") or list(filter(None, map(as_phrasing, patterns)))
        if patterns and not phrasings:
            phrasings = [rule.name]
        answer = to_markdown("\n\n".join(rule.texts("r")))
        entry = Entry(rule.name, tuple(phrasings), answer, rule.topic, patterns=patterns)
        into.add(rule.place, entry, stated=("patterns",), hold=rule.hold)


def _patterns(rule: _Rule, macros: dict[str, list[str]], into: DocumentBuilder) -> tuple[str, ...]:
    activation = 1.0
    for place, text in rule.lines["a"]:
        if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?", text):
            raise into.error(place, f"“{text}” is no activation level. Write one from 0 to 1.")
        activation = float(text)
    known = {name.strip("<>").lower() for name in macros} | {"number", "word", "name"}
    patterns = []
    for place, text in rule.lines["p"]:
        found = _STRENGTH.fullmatch(text)
        strength, body = (float(found[1]), found[2]) if found else (FULL_STRENGTH, text)
        for name in sorted(set(re.findall(r"<([^<>\s]+)>", body.lower())) - known):
            into.note(f"{place}: the macro <{name}> has no m: line, so it matches only its name")
        try:
            pattern = from_script(body, strength=strength, activation=activation, macros=macros)
        except FaqtotumError as error:
            raise into.error(place, str(error)) from error
        patterns.append(pattern)
    return tuple(patterns)
