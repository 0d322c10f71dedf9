"""Carrying out a curator's command or button press."""

from dataclasses import replace

from bot.chat import serialization
from bot.curators import commands, drafts, proposals, sign_in
from bot.curators.commands import Command, CommandName
from bot.curators.drafts import ThreadReader
from bot.curators.request import CuratorRequest, paragraphs
from bot.messages import Membership, Readership, Reply
from bot.responder import callback_data
from bot.responder.callback_data import ButtonKind
from bot.responder.request import Request, Response
from bot.strings import fill
from corpus.errors import ConflictError, FaqtotumError, StoreError
from corpus.markdown.plain_text import escape
from corpus.questions.records import ChatType

_PRESSES = {
    ButtonKind.DRAFT: drafts.from_reply,
    ButtonKind.APPROVE: drafts.approve,
    ButtonKind.SAVE: proposals.save,
    ButtonKind.TELL: proposals.tell,
}


async def respond(request: CuratorRequest, read_thread: ThreadReader) -> Response:
    if request.sender.membership is not Membership.MEMBER:
        return _privately(request, request.strings.curator_unverified)
    try:
        response = await _act(request, read_thread)
    except StoreError:
        raise  # the caller waits for the database
    except ConflictError:
        response = request.say(request.strings.conflict)
    except FaqtotumError as error:  # it may name any entry
        response = _privately(request, fill(request.strings.not_done, reason=escape(str(error))))
    # When these are sent, the person must still be a curator, and their chat no more open.
    room = tuple(sorted(request.room))
    checked = (replace(m, readership=Readership.CURATORS, room=room) for m in response.messages)
    return replace(response, messages=tuple(checked))


def _privately(request: CuratorRequest, sentence: str) -> Response:
    return Response((Request(request.message).reply_with(Reply(sentence), private=True),))


async def _act(request: CuratorRequest, read_thread: ThreadReader) -> Response:
    pressed = callback_data.parse(request.message.action)
    if pressed:
        return await _PRESSES[pressed.verb](request, pressed)
    command = commands.read(request.message) or Command(CommandName.HELP)
    return await _carry_out(request, command, read_thread)


async def _carry_out(
    request: CuratorRequest, command: Command, read_thread: ThreadReader
) -> Response:
    strings = request.strings
    if command.is_incomplete:
        return request.say(paragraphs(strings.incomplete, strings.commands))
    match command.word:
        case CommandName.ADD:
            return await proposals.add(request, command)
        case CommandName.CORRECT:
            return await proposals.correct(request, command)
        case CommandName.DRAFTS:
            return await drafts.show(request, command)
        case CommandName.SAVE:
            return await drafts.save(request, command, read_thread)
        case CommandName.LOGIN:
            return await _sign_in(request)
        case CommandName.HELP:
            return request.say(paragraphs(strings.help, strings.commands))


async def _sign_in(request: CuratorRequest) -> Response:
    database, message, strings = request.knowledge.database, request.message, request.strings
    address = await sign_in.base_url(database, request.service.config.public_url)
    link = await sign_in.make_link(database, address, request.curator)
    reply = Reply(paragraphs(fill(strings.sign_in, minutes=sign_in.LINK_MINUTES), f"<{link}>"))
    if message.venue is ChatType.DIRECT:
        return Response((request.reply_with(reply),))
    direct = serialization.by_direct_message(request.reply_with(reply))
    return Response((direct, Request(message).reply_with(Reply(strings.sign_in_sent))))
