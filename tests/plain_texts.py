"""Texts that are full of Markdown's punctuation and hold no unmistakable markup."""

import re

from hypothesis import strategies as st

AWKWARD = [
    r"\\files01\team\_templates",
    r"C:\Users\you\.ssh",
    "*.docx and build/*.xlsx",
    "__init__.py",
    "a*b*c",
    "# of desks: 4",
    "**/*.py and src/**/test, 2**3**4, dial *123*",
    "Write &amp; or &#35; or <br> or <BR/><br>",
    "Jo <jo@example.org>",
    "Folders:\n    one\n\ttwo\n\n      three",
    "3. third\n\n7. seventh\n1) first",
    "- 5 degrees at night\n+ 49 30 1234\n> 5 days",
    "Total\n-----\nName | Room\n--- | ---\nJo | 4\n===",
    "[1]: https://example.org/note",
    "rows[0](x) and [this](that) and don`t, won`t",
    "Share:\nD:\\\nends in a backslash \\",
    "https://example.org/a\\_b[1]*c* and ~~~",
]
PIECES = [
    *"ab1 \n*_`~[]()<>&#|\\!=-+.:;\"'/\t\xa0é😀",
    *["\n\n", "  ", "**", "__", "~~", "<br>", "&amp;", "&#32;", "https://x.org/", "a@b.org"],
    *["3) ", "7. ", "+ ", "# ", "---", "]("],
]
# Wider than the markup that keeps its meaning, and written apart from the code that finds it.
_MAY_BE_MARKUP = re.compile(
    r"(?<![a-z0-9])(\*\*|~~)\S.*\1(?![a-z0-9])|(?<![a-z0-9])`[^`\n]+`|\]\(.*(org|//).*\)|<http.*>"
    r"|^```(?s:.*)```|^ *([-*]) (?s:.*)^ *\3 |^ *1+\. |^ *\d+\. (?s:.*)^ *(\d+\.|[-*]) |^ +\d+\. "
    r"|^\d+\.  |^\d+\. (?s:.*)\n\n",
    re.MULTILINE,
)


def _tidy(pieces):
    """Without the space that nobody can see."""
    lines = (line.rstrip() for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def plain_texts():
    other = st.characters(exclude_categories=["C"])
    pieces = st.lists(st.one_of(*[st.sampled_from(PIECES)] * 2, other), min_size=1, max_size=20)
    return pieces.map(_tidy).filter(lambda text: text and not _MAY_BE_MARKUP.search(text))
