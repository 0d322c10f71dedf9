"""An answer from a file that does not say what it is written in: plain text, or HTML."""

from corpus.formats.answers.tags import has_html
from corpus.markdown.plain_text import from_plain


def to_markdown(answer: str, url: str = "") -> str:
    """Markdown that shows the same characters, apart from unmistakable markup."""
    if not has_html(answer):
        return from_plain(answer)
    from corpus.formats.answers.markup import tidy  # deferred: it loads the HTML parser

    return tidy(answer, url, plain=True)
