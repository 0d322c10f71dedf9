"""Telling HTML from text that only holds angle brackets, without loading a parser."""

import re

TAGS = (
    "a|abbr|address|article|aside|audio|b|big|blockquote|body|br|button|caption|center|cite|code|"
    "dd|del|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|html|i|iframe|img|ins|kbd|li|"
    "mark|ol|p|picture|pre|s|samp|script|section|small|source|span|strike|strong|style|sub|"
    "summary|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video|wbr|"
    "o:p|speak|break|emphasis|prosody|say-as"  # Word's, and those of speech
)
# Not `<name>` or `<code>` as a blank to fill in: real markup closes, is empty or has attributes.
_HTML = re.compile(
    rf"</({TAGS})\s*>|<!--|<({TAGS})\s+[\w-]+\s*=\s*[\"'][^<>]*>|<(a|img)\s+(href|src)=[^<>]*>|"
    r"(?<! )<(br|hr|p|li)\s*/?>|<(br|hr|p|li)\s*/?>(?! (?-i:[a-z])|[.,])",  # not "use <br> for"
    re.IGNORECASE,
)


def has_html(text: str) -> bool:
    return bool(_HTML.search(text))
