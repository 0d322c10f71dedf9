"""What the wording of a message shows without any model. Light enough to import anywhere."""

import re

_QUESTION_WORD = r"(?:how|what|when|where|which|who|whom|whose|why)(?:'?s|'?re|'?d|'?ll)?"
_AUXILIARY = (
    r"(?:am|is|are|was|were|do|does|did|can|could|shall|should|will|would|may|must|has|have)"
    r"(?:n'?t|'t)?"
)
_SUBJECT = r"(?:i|we|you|u|it|he|she|they|there|this|that|my|our|your|the|an?|any\w*|some\w*)"
_OPENS_QUESTION = re.compile(
    rf"(?:^|[.!,:;\n]\s*)(?:(?:so|and|but|also|ok|okay|hi|hey|hello)\W+)*"
    rf"(?:{_QUESTION_WORD}\b|{_AUXILIARY} {_SUBJECT}\b|any(?:one|body)\b|any idea)"
)
_SEEKS_HELP = re.compile(
    r"\b(?:(?:i|we)(?:'d| would)? (?:need|want|like to|forgot|lost|wonder)"
    r"|(?:i|we) (?:can'?t|cannot|can not|couldn'?t)|wondering|unable to|looking for"
    r"|(?:tell|show|help|give|send) me|please|how (?:to|do|can)"
    r"|(?:not|isn'?t|stopped) working|(?:doesn'?t|does not|won'?t|didn'?t) work)\b"
)
_QUESTION_MARK = re.compile(r"[?？؟¿](?!\w+=)")


def looks_like_question(text: str) -> bool:
    """Whether the wording asks something or seeks help."""
    plain = text[:4000].lower().replace("’", "'").strip()
    return any(rule.search(plain) for rule in (_QUESTION_MARK, _OPENS_QUESTION, _SEEKS_HELP))
