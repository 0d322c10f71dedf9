"""Single changes to the synonyms and the non-questions."""

from collections.abc import Sequence
from dataclasses import replace

from corpus.errors import FaqtotumError, NotFoundError
from corpus.faq.entries import Vocabulary
from corpus.text import fold


def with_synonyms(old: Vocabulary, terms: Sequence[str]) -> Vocabulary:
    """Groups that share a term with the new one are joined with it."""
    new = {fold(term): term.strip() for term in terms if term.strip()}
    if len(new) < 2:
        raise FaqtotumError("Give at least two different terms that mean the same.")
    joined = [group for group in old.synonyms if not new.keys().isdisjoint(map(fold, group))]
    merged = {fold(term): term for group in joined for term in group} | new
    others = (group for group in old.synonyms if group not in joined)
    return replace(old, synonyms=(*others, tuple(merged.values())))


def without_synonym(old: Vocabulary, term: str) -> Vocabulary:
    groups = tuple(_without(group, term) for group in old.synonyms)
    if groups == old.synonyms:
        raise NotFoundError(f"{term!r} is no synonym. `faqtotum synonym list` shows them.")
    return replace(old, synonyms=tuple(group for group in groups if len(group) > 1))


def with_non_question(old: Vocabulary, text: str) -> Vocabulary:
    if not text.strip():
        raise FaqtotumError("The non-question is blank: give the message's text.")
    if fold(text) in map(fold, old.non_questions):
        return old
    return replace(old, non_questions=(*old.non_questions, text.strip()))


def without_non_question(old: Vocabulary, text: str) -> Vocabulary:
    kept = _without(old.non_questions, text)
    if kept == old.non_questions:
        raise NotFoundError(f"{text!r} is not listed. `faqtotum non-question list` shows them.")
    return replace(old, non_questions=kept)


def _without(texts: tuple[str, ...], unwanted: str) -> tuple[str, ...]:
    return tuple(text for text in texts if fold(text) != fold(unwanted))
