"""Pages that set "Q" and "A" apart: in table cells, as terms, or as headings of their own."""

import re

from bs4 import Tag

from corpus.formats.outline import HEADINGS
from corpus.formats.page import text_of

_QUESTION = re.compile(r"(q|question) ?\d*[:.]?", re.I)
_ANSWER = re.compile(r"(a|ans|answer) ?\d*[:.]?", re.I)


def join_labels(content: Tag) -> None:
    """Rewrite them as a question in one element, and an answer with no label."""
    for row in content.find_all("tr"):
        cells = row.find_all(["td", "th"], recursive=False)
        classes = row.get_attribute_list("class")  # DocBook's
        if len(cells) == 2 and not _ANSWER.fullmatch(text_of(cells[1])):
            if "question" in classes or _QUESTION.fullmatch(text_of(cells[0])):
                _join(*cells)
            elif "answer" in classes or _ANSWER.fullmatch(text_of(cells[0])):
                cells[0].extract()
    labelled = False  # until then, an "A" is a letter of an index
    for heading in content.find_all([*HEADINGS, "dt"]):
        text, following = text_of(heading), heading.find_next_sibling()
        if _QUESTION.fullmatch(text) and following and text_of(following).endswith("?"):
            _join(heading, following)
            labelled = True
        elif _ANSWER.fullmatch(text) and (labelled or len(text) > 1):
            heading.extract()
        elif re.match(r"(A|Answer):", text):
            heading.name = "p"


def _join(label: Tag, question: Tag) -> None:
    label.extract()
    question.string = f"Q: {text_of(question)}"
    question.name = label.name if label.name in HEADINGS else "dt"
