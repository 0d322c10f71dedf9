"""Asking a platform about a person and a chat."""

from dataclasses import replace

from adapters.platform import Platform
from bot.messages import Message, SenderInfo
from corpus.questions.records import ChatType


async def look_up_sender(platform: Platform, message: Message) -> SenderInfo:
    """It counts as complete if only the chat's readers are unknown: replies then go privately."""
    sender = await platform.sender_info(message)
    if sender.complete or not (message.person and sender.outsiders_read):
        return sender
    alone = await platform.sender_info(replace(message, venue=ChatType.COMMAND))
    agrees = (alone.membership, alone.groups) == (sender.membership, sender.groups)
    return replace(sender, complete=alone.complete and agrees)
