"""Bot Framework `.qna` files, which describe a QnA Maker knowledge base."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from corpus.formats.document import DocumentBuilder
from corpus.formats.products.azure import add_pairs
from corpus.formats.source import Source
from corpus.text import fold

_QUESTION = re.compile(r"^[ \t]*#+[^\S\n]*\?(.*)", re.M)
_ANCHOR = re.compile(r"<a\s+id\s*=\s*[\"'](.*?)[\"']")
_SECTION = re.compile(r"\*+\s*(filters|prompts)\s*:?\s*\*+:?", re.I)
_ALTERATIONS = re.compile(r"\$(.+?)\s*:\s*qna-alterations\s*=", re.I)
_LINK = re.compile(r"\[(?=.*\))(.{0,2000})\]\((.*)\)(.*)")


def claims(source: Source) -> bool:
    return source.suffix == ".qna" or bool(_QUESTION.search(source.text))


def read(source: Source, into: DocumentBuilder) -> None:
    pairs: list[tuple[str, Any]] = []
    terms: list[str] = []
    anchor = section = ""
    lines = enumerate(source.text.split("\n"), 1)
    for number, raw in lines:
        line, place = raw.strip(), f"line {number}"
        if not line or line.startswith(">"):
            continue
        if found := _QUESTION.match(line):
            context = {"isContextOnly": False, "prompts": []}
            pair = {"id": anchor, "questions": [found[1]], "metadata": {}, "context": context}
            pairs.append((place, pair))
            anchor, section = "", "questions"
        elif found := _ANCHOR.match(line):
            anchor = "" if found[1] == "0" else found[1]
        elif found := _ALTERATIONS.match(line):
            terms = [found[1]]
            into.synonyms.append(terms)
            section = "alterations"
        elif section and (found := _SECTION.fullmatch(line)):
            section = found[1].lower()
        elif line.startswith("```") and pairs:
            pairs[-1][1]["answer"] = _fenced(raw, lines, place, into)
        elif line[0] in "-*+" and section == "alterations":
            terms.append(line[1:])
        elif line[0] in "-*+" and section:
            _add_item(pairs[-1][1], section, line[1:].strip())
        elif _LINK.match(line):
            into.leave_out("references to other files and pages; import each by name", place)
        else:
            section = "" if line[0] in "#$@" else section  # a LUIS intent or entity
            into.leave_out("lines that are no part of a question and its answer", place)
    _mark_context_only([pair for _, pair in pairs])
    add_pairs(pairs, into)


def _fenced(
    opening: str, lines: Iterator[tuple[int, str]], place: str, into: DocumentBuilder
) -> str:
    rest = re.sub(r"^\s*`+(markdown\b|\w+\s*$)?", "", opening)
    body: list[str] = []
    in_code = False
    for line in [rest] if rest.rstrip().endswith("```") else (text for _, text in lines):
        if re.fullmatch(r"\s*```\s*" if in_code else r"\s*```\w+\s*", line):
            in_code = not in_code
        elif line.rstrip().endswith("```") and not line.rstrip().endswith("\\```"):
            body.append(line.rstrip().removesuffix("```"))
            first = "" if line is rest else rest
            return f"{first}\n{textwrap.dedent(chr(10).join(body))}".replace("\\`", "`")
        if _QUESTION.match(line):
            break
        body.append(line)
    raise into.error(place, "this answer is never closed. End it with a line of ```.")


def _add_item(pair: Any, section: str, item: str) -> None:
    if section == "questions":
        pair["questions"].append(item)
    elif section == "filters":
        name, _, value = item.partition("=")
        pair["metadata"][name] = value
    elif link := _LINK.match(item):
        only = "context-only" in link[3].lower()
        prompt = {"displayText": link[1], "qnaId": link[2], "only": only}
        pair["context"]["prompts"].append(prompt)


def _mark_context_only(pairs: list[Any]) -> None:
    """A prompt names its target by id or by question, with hyphens for spaces."""

    def plain(text: str) -> str:
        return fold(text.replace("-", " ")).strip("#? ")

    targets = {plain(text): pair for pair in pairs[::-1] for text in pair["questions"]}
    targets |= {plain(pair["id"]): pair for pair in pairs if pair["id"]}
    for prompt in (prompt for pair in pairs for prompt in pair["context"]["prompts"]):
        if target := targets.get(plain(prompt["qnaId"])):
            prompt["qnaId"] = target["id"] or target["questions"][0].strip()
            target["context"]["isContextOnly"] |= prompt["only"]
