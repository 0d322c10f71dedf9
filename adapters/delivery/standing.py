"""Asking a platform about a person and a chat."""

from dataclasses import replace

from adapters.platform import Platform
from bot.messages import Message, Standing
from corpus.records import Venue


async def standing_of(platform: Platform, message: Message) -> Standing:
    """It counts as complete if only the chat's readers are unknown: replies then go privately."""
    standing = await platform.standing(message)
    if standing.complete or not (message.person and standing.outsiders_read):
        return standing
    alone = await platform.standing(replace(message, venue=Venue.COMMAND))
    agrees = (alone.rank, alone.groups) == (standing.rank, standing.groups)
    return replace(standing, complete=alone.complete and agrees)
