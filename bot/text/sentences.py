"""What the wording of a message shows without any model. Light enough to import anywhere."""

import re

from bot.text.english import QUESTION_WORDS

MAX_MESSAGE = 40_000

_QUESTION_WORD = rf"(?:{'|'.join(sorted(QUESTION_WORDS))})(?:'?s|'?re|'?d|'?ll)?"
_AUXILIARY = (
    r"(?:am|is|are|was|were|do|does|did|can|could|shall|should|will|would|may|must|has|have)"
    r"(?:n'?t|'t)?"
)
_SUBJECT = r"(?:i|we|you|u|it|he|she|they|there|this|that|my|our|your|the|an?|any\w*|some\w*)"
_QUESTION = rf"(?:{_QUESTION_WORD}\b|{_AUXILIARY} {_SUBJECT}\b|any(?:one|body)\b|any idea)"
_OPENS_QUESTION = re.compile(
    rf"(?:^|[.!,:;\n] ?)(?:(?:so|and|but|also|ok|okay|hi|hey|hello) ){{0,3}}{_QUESTION}"
)
_SEEKS_HELP = re.compile(
    r"\b(?:(?:i|we)(?:'d| would)?(?: also)? (?:need|want|like to|forgot|lost|wonder)"
    r"|(?:i|we) (?:can'?t|cannot|can not|couldn'?t)|wondering|unable to|looking for"
    r"|(?:tell|show|help|give|send) me|please|how (?:to|do|can)"
    r"|(?:not|isn'?t|stopped) working|(?:doesn'?t|does not|won'?t|didn'?t) work)\b"
)
_QUESTION_MARK = re.compile(r"[?？؟¿](?!\w{1,40}=)")  # but not the one in a link

_EVERYONE = r"(?:there|all|team|everyone|everybody|folks|guys|bot|again|sir|madam|friends|y'?all)"
_OPENING = re.compile(
    rf"(?:(?:hi+|hello+|hey+|hiya|howdy|greetings|good (?:morning|afternoon|evening|day)"
    rf"|(?:dear|morning) {_EVERYONE})(?: {_EVERYONE})?\b(?!-\w)[\s,.!:;)-]*"
    r"|(?:(?:just |i have |got )?(?:a |one )?(?:quick|silly|stupid|dumb|small|short) "
    r"(?:question|one|q)|i have a question|excuse me|thanks|thank you|morning|btw|ok|okay"
    r"|sorry(?: to bother you| for asking| if this (?:was|has been) asked(?: before| already)?)?"
    r"|(?:i )?hope (?:you(?:'re| are)|everyone is)(?: all)?(?: doing)? (?:well|good|ok))"
    r"(?: ?[,.!:;]+| ?[-–—] | but )\s*(?:but )?)",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:(?<=[,.!?\n])\s*(?:many thanks|thanks?(?: you)?|cheers|ty|(?:best|kind) regards"
    r"|any help (?:is |would be )?(?:much )?appreciated)| (?:thanks|thx|tia))"
    rf"(?: (?:a lot|so much|very much|in advance|for (?:your|the|any) help|{_EVERYONE})){{0,3}}"
    r"\W*$",
    re.IGNORECASE,
)
_CLOSING_LENGTH = 80
_MOST_OPENINGS = 4
_BOUNDARY = re.compile(
    r"(?<=[?!؟])\s+|(?<=[。？！])|\n+|(?<=[^.][\w )]\.)(?<!\s\w\.)"
    r"(?<!etc\.)(?<!vs\.)(?<!mr\.)(?<!dr\.)\s+"
    rf"|(?:[,;] | )(?:and also|and|also|plus),? (?={_QUESTION})",
    re.IGNORECASE,
)
_CONNECTIVE = re.compile(
    r"^(?:(?:oh|and|also|anyway|plus|so|btw|by the way|secondly|one more thing)\b[\s,:]*"
    r"|\d[.)] ){1,3}",
    re.IGNORECASE,
)


def looks_like_question(text: str) -> bool:
    """Whether the wording asks something or seeks help."""
    if _QUESTION_MARK.search(text, 0, MAX_MESSAGE):
        return True
    plain = text[:MAX_MESSAGE].lower().replace("’", "'").strip()
    return bool(_OPENS_QUESTION.search(plain) or _SEEKS_HELP.search(plain))


def without_courtesy(text: str) -> str:
    """The message without greetings before it and thanks after it, unless that is all it is."""
    core = text.strip()
    for _ in range(_MOST_OPENINGS):
        opening = _OPENING.match(core)
        if opening:
            core = core[opening.end() :]
    closing = _CLOSING.search(core, max(0, len(core) - _CLOSING_LENGTH))
    if closing:
        core = core[: closing.start()].rstrip(", \n")
    return core if any(map(str.isalnum, core)) else text


def sentences(text: str) -> list[str]:
    """A message's sentences. Two questions that are joined by "and" count as two."""
    parts = _BOUNDARY.split(text)
    if len(parts) == 1:
        return parts
    bare = (_CONNECTIVE.sub("", part.strip()) for part in parts)
    return [part for part in bare if any(map(str.isalnum, part))]
