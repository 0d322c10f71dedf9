"""Responding to a stored chat message: as curating, as an expert's reply, or else by the desk."""

from dataclasses import replace

from bot import post, sign_in
from bot.actions import ButtonKind, CallbackData
from bot.cases import Request, Response
from bot.desk import ChatService, sanitize
from bot.messages import Membership, Message, Readership, Reply, SenderInfo
from bot.review.chat import commands, drafts, edits, experts, gate
from bot.review.chat.commands import Command, CommandName
from bot.review.chat.drafts import ThreadReader
from bot.review.chat.sitting import CuratorRequest, paragraphs
from bot.wording import fill
from corpus.errors import ConflictError, FaqtotumError, StoreError
from corpus.markdown import escape
from corpus.records import ChatType, Feedback, Outcome

_PRESSES = {
    ButtonKind.DRAFT: drafts.from_reply,
    ButtonKind.APPROVE: drafts.approve,
    ButtonKind.SAVE: edits.save,
    ButtonKind.TELL: edits.tell,
}


async def respond(
    desk: ChatService, message: Message, standing: SenderInfo, read_thread: ThreadReader
) -> Response:
    if experts.is_errand(message):
        return await experts.deliver_reply(desk, message)
    if message.verbatim:
        # Asked again, since the curators may have changed while the message waited.
        if request := gate.command_of(desk, message) or gate.press_of(desk, message):
            if standing.rank is not Membership.MEMBER:
                refusal = Reply(desk.policy.wording.curator_unverified)
                return Response((Request(message).letter(refusal, private=True),))
            sitting = CuratorRequest(desk, message, standing)
            return _for_curator(sitting, await _curate(sitting, request, read_thread))
        if question_id := await gate.question_replied_to(desk, message):
            return await experts.take_reply(desk, message, standing, question_id)
        message = sanitize(message)
    return await _answer(desk, message, standing)


async def _answer(desk: ChatService, message: Message, standing: SenderInfo) -> Response:
    response, wording = await desk.respond(message, standing), desk.policy.wording
    if not desk.policy.experts_chat and not desk.policy.curators:
        return response
    for question in response.amended:
        if question.feedback is Feedback.HANDED_OVER:
            await experts.post_question(desk, question, standing)
    letters = [experts.with_consent(letter, wording) for letter in response.letters]
    unanswered = all(question.outcome is not Outcome.ANSWER for question in response.questions)
    if unanswered and letters and _may_be_mistyped(desk, message):
        letters.append(CuratorRequest(desk, message, standing).letter(Reply(wording.commands)))
    return replace(response, letters=tuple(letters))


def _may_be_mistyped(desk: ChatService, message: Message) -> bool:
    curator = message.addressed and gate.is_curator(desk, message)
    return curator and commands.may_lack_its_bar(message.text)


def _for_curator(sitting: CuratorRequest, response: Response) -> Response:
    """When the letters are sent, they must still be a curator, and their chat no more open."""
    room = tuple(sorted(sitting.room))
    letters = (
        replace(each, readership=Readership.CURATORS, room=room) for each in response.letters
    )
    return replace(response, letters=tuple(letters))


async def _curate(
    sitting: CuratorRequest, request: Command | CallbackData, read_thread: ThreadReader
) -> Response:
    try:
        if isinstance(request, CallbackData):
            return await _PRESSES[request.verb](sitting, request)
        return await _carry_out(sitting, request, read_thread)
    except StoreError:
        raise  # the caller waits for the database
    except ConflictError:
        return sitting.say(sitting.wording.conflict)
    except FaqtotumError as error:
        sentence = fill(sitting.wording.not_done, reason=escape(str(error)))
        # It may name any entry.
        return Response((Request(sitting.message).letter(Reply(sentence), private=True),))


async def _carry_out(
    sitting: CuratorRequest, command: Command, read_thread: ThreadReader
) -> Response:
    wording = sitting.wording
    if command.is_incomplete:
        return sitting.say(paragraphs(wording.incomplete, wording.commands))
    match command.word:
        case CommandName.ADD:
            return await edits.add(sitting, command)
        case CommandName.CORRECT:
            return await edits.correct(sitting, command)
        case CommandName.DRAFTS:
            return await drafts.show(sitting, command)
        case CommandName.SAVE:
            return await drafts.save(sitting, command, read_thread)
        case CommandName.LOGIN:
            return await _sign_in(sitting)
        case CommandName.HELP:
            return sitting.say(paragraphs(wording.help, wording.commands))


async def _sign_in(sitting: CuratorRequest) -> Response:
    database, message, wording = sitting.library.database, sitting.message, sitting.wording
    address = await sign_in.base_url(database, sitting.desk.policy.public_url)
    link = await sign_in.make_link(database, address, sitting.curator)
    reply = Reply(paragraphs(fill(wording.sign_in, minutes=sign_in.LINK_MINUTES), f"<{link}>"))
    if message.venue is ChatType.DIRECT:
        return Response((sitting.letter(reply),))
    direct = post.by_direct_message(sitting.letter(reply))
    return Response((direct, Request(message).letter(Reply(wording.sign_in_sent))))
