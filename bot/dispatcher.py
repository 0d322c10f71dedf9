"""Responding to a stored chat message: as curating, as an expert's reply, or else by the desk."""

from dataclasses import replace

from bot.chat import serialization
from bot.chat.service import ChatService, sanitize
from bot.curators import commands, drafts, experts, filters, proposals, sign_in
from bot.curators.commands import Command, CommandName
from bot.curators.drafts import ThreadReader
from bot.curators.request import CuratorRequest, paragraphs
from bot.messages import Membership, Message, Readership, Reply, SenderInfo
from bot.responder.callback_data import ButtonKind, CallbackData
from bot.responder.request import Request, Response
from bot.strings import fill
from corpus.errors import ConflictError, FaqtotumError, StoreError
from corpus.markdown.plain_text import escape
from corpus.questions.records import ChatType, Feedback, Outcome

_PRESSES = {
    ButtonKind.DRAFT: drafts.from_reply,
    ButtonKind.APPROVE: drafts.approve,
    ButtonKind.SAVE: proposals.save,
    ButtonKind.TELL: proposals.tell,
}


async def respond(
    service: ChatService, message: Message, sender: SenderInfo, read_thread: ThreadReader
) -> Response:
    if experts.is_errand(message):
        return await experts.deliver_reply(service, message)
    if message.verbatim:
        # Asked again, since the curators may have changed while the message waited.
        if command_or_press := filters.command_of(service, message) or filters.press_of(
            service, message
        ):
            if sender.membership is not Membership.MEMBER:
                refusal = Reply(service.config.strings.curator_unverified)
                return Response((Request(message).reply_with(refusal, private=True),))
            request = CuratorRequest(service, message, sender)
            return _for_curator(request, await _curate(request, command_or_press, read_thread))
        if question_id := await filters.question_replied_to(service, message):
            return await experts.take_reply(service, message, sender, question_id)
        message = sanitize(message)
    return await _answer(service, message, sender)


async def _answer(service: ChatService, message: Message, sender: SenderInfo) -> Response:
    response, strings = await service.respond(message, sender), service.config.strings
    if not service.config.experts_chat and not service.config.curators:
        return response
    for question in response.amended:
        if question.feedback is Feedback.HANDED_OVER:
            await experts.post_question(service, question, sender)
    messages = [experts.with_consent(outgoing, strings) for outgoing in response.messages]
    unanswered = all(question.outcome is not Outcome.ANSWER for question in response.questions)
    if unanswered and messages and _may_be_mistyped(service, message):
        messages.append(
            CuratorRequest(service, message, sender).reply_with(Reply(strings.commands))
        )
    return replace(response, messages=tuple(messages))


def _may_be_mistyped(service: ChatService, message: Message) -> bool:
    curator = message.addressed and filters.is_curator(service, message)
    return curator and commands.may_lack_its_bar(message.text)


def _for_curator(request: CuratorRequest, response: Response) -> Response:
    """When the letters are sent, they must still be a curator, and their chat no more open."""
    room = tuple(sorted(request.room))
    messages = (
        replace(each, readership=Readership.CURATORS, room=room) for each in response.messages
    )
    return replace(response, messages=tuple(messages))


async def _curate(
    request: CuratorRequest, command_or_press: Command | CallbackData, read_thread: ThreadReader
) -> Response:
    try:
        if isinstance(command_or_press, CallbackData):
            return await _PRESSES[command_or_press.verb](request, command_or_press)
        return await _carry_out(request, command_or_press, read_thread)
    except StoreError:
        raise  # the caller waits for the database
    except ConflictError:
        return request.say(request.strings.conflict)
    except FaqtotumError as error:
        sentence = fill(request.strings.not_done, reason=escape(str(error)))
        # It may name any entry.
        return Response((Request(request.message).reply_with(Reply(sentence), private=True),))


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
