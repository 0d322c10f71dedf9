"""An exported sheet holds Markdown, but what a curator types into it is plain text."""

from dataclasses import replace

from corpus.faq.entries import BLANK, Entry, Faq
from corpus.formats.document import Document
from corpus.imports.past import ImportHistory
from corpus.markdown.plain_text import from_plain


def as_typed(document: Document, past: ImportHistory) -> Document:
    """The document, in which new and edited answers show every character that was typed."""
    exports = [past.exports[name] for name in document.revisions if name in past.exports]
    if not (document.is_table and exports):
        return document
    exported = {name: entry for export in exports for name, entry in export.entries.items()}
    unedited = {text for export in exports for e in export.entries.values() for text in _texts(e)}

    def typed(text: str) -> str:
        return text if text in unedited else from_plain(text)

    def converted(entry: Entry) -> Entry:
        if unedited.issuperset(_texts(entry)):
            return entry
        # Whoever edits around escapes or italics has seen that this is Markdown.
        if any(from_plain(text) != text for text in _texts(exported.get(entry.id, BLANK))):
            return entry
        slot = entry.slot
        if slot:
            values = tuple(replace(each, answer=typed(each.answer)) for each in slot.values)
            slot = replace(slot, values=values)
        variants = tuple(replace(each, answer=typed(each.answer)) for each in entry.variants)
        return replace(entry, answer=typed(entry.answer), variants=variants, slot=slot)

    entries = tuple(map(converted, document.faq.entries))
    return replace(document, faq=Faq(entries, document.faq.vocabulary))


def _texts(entry: Entry) -> list[str]:
    values = entry.slot.values if entry.slot else ()
    return [entry.answer, *(v.answer for v in entry.variants), *(v.answer for v in values)]
