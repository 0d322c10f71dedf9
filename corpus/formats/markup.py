"""HTML and other people's Markdown, as Markdown that reads properly in a chat."""

import html
import re
from typing import Any
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from markdownify import MarkdownConverter

NEVER_SHOWN = ["script", "style", "noscript", "template", "svg", "head", "input", "select"]
_TAGS = (
    "a|abbr|address|article|aside|audio|b|big|blockquote|body|br|button|caption|center|cite|code|"
    "dd|del|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|html|i|iframe|img|ins|kbd|li|"
    "mark|ol|p|picture|pre|s|samp|script|section|small|source|span|strike|strong|style|sub|"
    "summary|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video|wbr"
)
# Not `<name>` or `<code>` as a blank to fill in: real markup closes, is empty or has attributes.
_MARKUP = re.compile(
    rf"</({_TAGS})\s*>|<(br|hr|p|li)\s*/?>|<({_TAGS})\s+[\w-]+\s*=|<!--", re.IGNORECASE
)
_OTHER_TAG = re.compile(rf"<(?!/?({_TAGS})(\s[^<>]*)?/?>|!--)", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(?:(?!\n\n).){1,2000}?(?<!`)\1(?!`)", re.DOTALL)
_LINK = re.compile(
    r"(!?)\[((?:[^\[\]]|\[[^\[\]]*\]){0,1000})\]"
    r"\(\s*(<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*)(?:\s+(?:\"[^\"\n]*\"|'[^'\n]*'))?\s*\)"
)
_MARK = "\ue000"  # a private character, which brackets the number of a piece set aside
_BLOCKS = MarkdownIt("commonmark").disable("inline")


class _Converter(MarkdownConverter):
    def __init__(self, url: str, *, in_markdown: bool) -> None:
        escape = not in_markdown
        super().__init__(
            heading_style="atx", bullets="-", escape_asterisks=escape, table_infer_header=True
        )
        self._url = url
        self._in_markdown = in_markdown

    def escape(self, text: str, parent_tags: Any) -> str:
        """Escape only what Markdown would really take for markup."""
        if self._in_markdown:
            return text
        return re.sub(r"[*`]|\\(?=[^\w\s])|(?<![^\W_])_|_(?![^\W_])|\](?=\()", r"\\\g<0>", text)

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        target, label = absolute(str(el.get("href") or ""), self._url), text.strip()
        if not target or not label or "_noformat" in parent_tags:
            return text
        label = " ".join(label.split())
        return text.replace(
            text.strip(), f"<{target}>" if label == target else f"[{label}]({target})"
        )

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        target = absolute(str(el.get("src") or ""), self._url)
        label = " ".join(str(el.get("alt") or "").split())
        return f"![{label}]({target})" if target and "a" not in parent_tags else label

    def convert_iframe(self, el: Tag, text: str, parent_tags: Any) -> str:
        target = absolute(str(el.get("src") or ""), self._url)
        return f" <{target}> " if target else text

    convert_video = convert_audio = convert_iframe

    def convert_tt(self, el: Tag, text: str, parent_tags: Any) -> str:
        return str(self.convert_code(el, text, parent_tags))  # type: ignore[attr-defined]

    def convert_dt(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n**{' '.join(text.replace('**', '').split())}**\n\n" if text.strip() else ""

    convert_summary = convert_dt

    def convert_dd(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{text.strip()}\n\n"


def absolute(target: str, url: str) -> str:
    """A link that works from a chat, or blank."""
    try:
        target = urljoin(url, target.strip()) if target.strip() else ""
        parts = urlsplit(target)
    except ValueError:
        return ""
    if parts.scheme in ("", "javascript", "data", "file"):
        return f"https:{target}" if target.startswith("//") else ""
    return target.replace(" ", "%20")


def from_html(page: Tag, url: str = "") -> str:
    for unseen in page.find_all(NEVER_SHOWN):
        unseen.decompose()
    for text in page.find_all(string=True):
        if not text.PREFIX and not text.find_parent("pre"):  # type: ignore[union-attr]
            text.replace_with(re.sub(r"\s+", " ", str(text)))
    return _spaced(_Converter(url, in_markdown=False).convert_soup(page))  # type: ignore[arg-type]


def tidy(answer: str, url: str = "") -> str:
    """Markdown, HTML or a mix of them, without tags and without links that lead nowhere."""
    answer = answer.replace(_MARK, "").strip()
    if re.match(r"<(p|div|ul|ol|h\d|table|html|pre|section)\b", answer) and answer.endswith(">"):
        if not re.search(r"\*\*|\]\(|`", answer):
            return from_html(BeautifulSoup(answer, "html.parser"), url)
    text, kept = _set_code_aside(answer)
    text = _LINK.sub(lambda link: _relinked(link, url), text)
    if _MARKUP.search(text):
        text = _without_tags(text, url, kept)
    else:
        text = re.sub(r"&(?!lt;|gt;)#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return re.sub(f"{_MARK}([0-9]+){_MARK}", lambda found: kept[int(found[1])], text).strip()


def _without_tags(text: str, url: str, kept: list[str]) -> str:
    # The converter collapses the space that Markdown's own paragraphs and lists depend on.
    def keep_space(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith("<") else _aside(found[0], kept)

    text = _OTHER_TAG.sub("&lt;", re.sub(r"(?i)</br>", "<br>", text))
    text = re.sub(r"(?i)(<br\s*/?>)[ \t]*\n(?!\n)", r"\1", text)
    blocks = r"<(pre|table|ul|ol|dl|p)\b.*?</\1>|<[^<>]*>"
    text = re.sub(rf"(?is){blocks}|\n\s*\n[ \t]*|\n[ \t]+", keep_space, text)
    page = BeautifulSoup(text, "html.parser")
    for unseen in page.find_all(NEVER_SHOWN):
        unseen.decompose()
    text = _Converter(url, in_markdown=True).convert_soup(page)

    def restore_space(found: re.Match[str]) -> str:
        return kept[int(found[1])] if kept[int(found[1])].isspace() else found[0]

    return _spaced(re.sub(f"{_MARK}([0-9]+){_MARK}", restore_space, text))


def _set_code_aside(markdown: str) -> tuple[str, list[str]]:
    kept: list[str] = []
    lines = markdown.split("\n")
    for token in reversed(_BLOCKS.parse(markdown)):
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            lines[start:end] = [_aside("\n".join(lines[start:end]), kept)]
    return _CODE_SPAN.sub(lambda span: _aside(span[0], kept), "\n".join(lines)), kept


def _aside(piece: str, kept: list[str]) -> str:
    kept.append(piece)
    return f"{_MARK}{len(kept) - 1}{_MARK}"


def _relinked(link: re.Match[str], url: str) -> str:
    label = _LINK.sub(lambda inner: inner[2], link[2])
    target = absolute(link[3].strip("<>"), url)
    if target == link[3] and label == link[2]:
        return link[0]
    return f"{link[1]}[{label}]({target})" if target else label


def _spaced(markdown: str) -> str:
    return re.sub(r"[ \t]*\n(?:[ \t]*\n)+", "\n\n", markdown).strip()
