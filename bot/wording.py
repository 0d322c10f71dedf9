"""Everything that the bot says in its own words. `WORDING_FILE` replaces any of it."""

from dataclasses import dataclass, fields
from pathlib import Path

from corpus.errors import FaqtotumError


@dataclass(frozen=True, slots=True)
class Wording:
    """Sentences are Markdown, and labels plain text. A `{name}` is filled in by the bot."""

    unknown: str = (
        "I don't know the answer to that. I've noted your question for the FAQ's curators."
    )
    choices: str = "I'm not sure. Did you mean one of these?"
    runners_up: str = "Sorry about that; I've noted it. Did you mean one of these?"
    noted: str = "Sorry about that. I've noted your question for the FAQ's curators."
    needs_more: str = "What is that about? Please ask it as a whole question."
    which_value: str = "Which {slot} do you mean?"
    unknown_value: str = "I don't know the answer for that {slot}, and have noted it. I know these:"
    no_question: str = "If you have a question, ask away."
    greeting: str = "Hello! Ask me a question and I'll look it up in the FAQ."
    welcome: str = "You're welcome!"
    help: str = (
        "Ask me a question in your own words. I only give answers from the FAQ, and tell you when "
        "I don't know. Questions are logged so that the FAQ can improve; "
        "say `forget me` to erase yours."
    )
    voted: str = "Thanks for letting me know."
    gone: str = "That is no longer available. Please ask again."
    not_yours: str = "Those buttons are for the person who asked. You can ask me yourself."
    erased: str = "I've erased everything that you asked me."
    slow_down: str = "That's more than I can take at once. Please wait a minute and ask again."
    stranger: str = "This bot is private. To get access, pass this id to whoever runs it: `{id}`"
    stranger_chat: str = "To admit this whole chat, its id is `{id}`"
    now_answered: str = "You asked about this earlier, and the FAQ now has an answer."
    corrected: str = "The answer that I gave you earlier has been corrected."

    helpful_label: str = "👍 Helpful"
    unhelpful_label: str = "👎 Not helpful"
    none_label: str = "None of these"
    person_label: str = "Ask a person"


def load_wording(file: Path | None) -> Wording:
    if file is None:
        return Wording()
    import yaml  # deferred: most installations have no such file

    try:
        changed = yaml.load(file.read_bytes(), yaml.BaseLoader) or {}  # every value stays text
    except (OSError, yaml.YAMLError) as error:
        reason = " ".join(str(error).split())
        raise FaqtotumError(f"WORDING_FILE {file} cannot be read: {reason}") from None
    if not isinstance(changed, dict):
        raise FaqtotumError(f"WORDING_FILE {file} must hold lines like `unknown: No idea, sorry.`")
    names = [field.name for field in fields(Wording)]
    for name, text in changed.items():
        if name not in names:
            raise FaqtotumError(f"WORDING_FILE {file}: {name!r} is none of {', '.join(names)}.")
        if not isinstance(text, str) or not text.strip():
            raise FaqtotumError(f"WORDING_FILE {file}: give {name!r} a text, in quotes.")
    return Wording(**changed)
