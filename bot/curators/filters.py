"""Which messages are curators' commands and experts' replies.

Both hold answers, which masking would spoil: "the wifi password is Sunny2027" must arrive whole.
"""

import re
from dataclasses import replace
from hashlib import blake2b

from bot.chat.service import ChatService, sanitize
from bot.chat.turn_history import thread_root
from bot.curators import commands
from bot.curators.commands import Command, CommandName
from bot.messages import Message, MessageDeleted
from bot.responder import callback_data
from bot.responder.callback_data import CURATING, CallbackData
from corpus.delivery import queues
from corpus.review import curation, handovers

# In bold, italics or brackets too. "Aside from that" is an answer.
_ASIDE = re.compile(r"[\s*_~]*([(\[]?aside[\s*_~]*[-:)\]\u2013\u2014]|@\w)", re.IGNORECASE)


async def admit(service: ChatService, message: Message) -> Message | None:
    """The message as it is stored, if it is one of these; None leaves it to the desk."""
    if command_of(service, message) or press_of(service, message):
        heard = _among_experts(service, message) or service.admit(message)
        return sanitize(message, verbatim=True) if heard else None
    if await question_replied_to(service, message) is None:
        return None
    # An aside is not stored, but must not be left to the desk, which would take it for a question.
    text = "" if _ASIDE.match(message.text) else message.text
    return sanitize(replace(message, text=text), verbatim=True)


async def forget(service: ChatService, deletion: MessageDeleted) -> None:
    if _among_experts(service, deletion):
        await service.knowledge.database.write(curation.erase_reply, number_of(deletion))


def is_curator(service: ChatService, message: Message) -> bool:
    return (
        bool(message.person) and f"{message.platform}:{message.person}" in service.config.curators
    )


def command_of(service: ChatService, message: Message) -> Command | None:
    command = commands.read(message) if is_curator(service, message) else None
    if command is None:
        return None
    among_experts = _among_experts(service, message)
    if command.word is CommandName.SAVE and command.subject and among_experts:
        return command  # with or without a mention: it must not go to the asker
    # Replying addresses the bot on Telegram, where "Correct" may be an expert's whole answer.
    replying = message.replies_to and among_experts
    return command if message.addressed and (command.answer or not replying) else None


def press_of(service: ChatService, message: Message) -> CallbackData | None:
    action = callback_data.parse(message.action) if is_curator(service, message) else None
    return action if action and action.verb in CURATING else None


async def question_replied_to(service: ChatService, message: Message) -> int | None:
    """The id of the question whose post to the experts this message replies to."""
    root = thread_root(message)
    if message.action or not (root and _among_experts(service, message)):
        return None
    if message.addressed and not message.replies_to and commands.parse(message.text):
        return None  # the bot was named, so this is meant for it and not for the asker
    # Through the writer, so as to come after the tag of a post that has only just been sent.
    tag = await service.knowledge.database.write(
        queues.tag_of, message.platform, message.chat, root
    )
    return handovers.question_in(tag)


def experts_chat(service: ChatService) -> tuple[str, str]:
    platform, _, chat = service.config.experts_chat.partition(":")
    return service.knowledge.configuration.current(platform, chat)


def number_of(message: Message | MessageDeleted) -> int:
    """An id for what a message leads to: short enough for a button, and the same each time."""
    key = f"{message.platform} {message.chat} {message.id}"
    return int.from_bytes(blake2b(key.encode(), digest_size=7).digest())


def _among_experts(service: ChatService, message: Message | MessageDeleted) -> bool:
    return service.knowledge.configuration.current(message.platform, message.chat) == experts_chat(
        service
    )
