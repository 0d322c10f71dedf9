"""Asking a platform about a person and a chat."""

from dataclasses import replace

from adapters.platform import Platform
from bot.messages import Message, SenderInfo
from corpus.records import ChatType


async def look_up_sender(platform: Platform, message: Message) -> SenderInfo:
    """It counts as complete if only the chat's readers are unknown: replies then go privately."""
    standing = await platform.standing(message)
    if standing.complete or not (message.person and standing.outsiders_read):
        return standing
    alone = await platform.standing(replace(message, venue=ChatType.COMMAND))
    agrees = (alone.rank, alone.groups) == (standing.rank, standing.groups)
    return replace(standing, complete=alone.complete and agrees)
