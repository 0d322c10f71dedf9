"""A question's way to the experts, and their replies' way back."""

from dataclasses import replace

from bot import actions, post
from bot.actions import Action, Verb
from bot.cases import Case, Response
from bot.context.sentence import is_elliptic
from bot.desk import Desk, Policy
from bot.library import Library
from bot.messages import Button, Letter, Message, Rank, Reply, Standing
from bot.review.chat import gate
from bot.wording import Wording, fill
from corpus import curation, log
from corpus.records import Mode, Question, Venue

_RECALLED = 150  # characters of the question, above its reply


def with_consent(letter: Letter, wording: Wording) -> Letter:
    """Under the offer to ask a person, what accepting it discloses."""
    reply = letter.reply
    offers = (actions.parse(button.action) for row in reply.buttons for button in row)
    if not any(offer and offer.verb is Verb.PERSON for offer in offers):
        return letter
    return replace(letter, reply=replace(reply, text=f"{reply.text}\n\n{wording.consent}"))


async def post_question(desk: Desk, question: Question, asker: Standing) -> None:
    database, wording = desk.library.database, desk.policy.wording
    quote = question.text
    leans_back = question.understood or is_elliptic(question.text)
    if leans_back and (before := await database.read(log.get, question.previous_id or 0)):
        quote += "\n\n" + fill(wording.turn_before, question=before.text)
    text = wording.for_experts
    if asker.rank is not Rank.MEMBER:
        text += f"\n\n{wording.asker_is_outsider}"
    reply = Reply(text, wording.for_experts_heading, quote)
    platform, chat = gate.experts_chat(desk)
    letter = Letter(
        platform, chat, "", reply, Venue.CHANNEL, tag=str(question.id), question_id=question.id
    )
    await database.write(curation.hand_over, question.id, post.outbox_items([letter]))


async def blank_erased(library: Library, policy: Policy) -> None:
    """Overwrite the posts of erased and expired questions, which are copies like any other."""
    blank = Reply(policy.wording.blanked)
    for platform, chat, message_id in await library.database.read(curation.orphaned_posts):
        letter = Letter(platform, chat, "", blank, Venue.CHANNEL, overwrites=message_id)
        place = (platform, chat, message_id)
        await library.database.write(curation.blank_post, place, post.outbox_items([letter]))


async def take_reply(desk: Desk, message: Message, expert: Standing, question_id: int) -> Response:
    database, wording, case = desk.library.database, desk.policy.wording, Case(message)
    if not message.text:  # an aside
        return Response()
    if expert.rank is not Rank.MEMBER or not message.person:
        return Response((case.letter(Reply(wording.members_only)),))
    question = await database.read(log.get, question_id)
    if question is None:
        return Response((case.letter(Reply(wording.withdrawn)),))

    number = gate.number_of(message)
    errand = replace(post.inbox_item(_errand(question, number)), question_id=question.id)
    await database.write(curation.keep_reply, number, question.id, message.text, errand)
    offer = (Button(wording.draft_label, str(Action(Verb.DRAFT, number))),)
    receipt = Reply(wording.relayed, buttons=(offer,) if desk.policy.curators else ())
    return Response((case.letter(receipt),))


def _errand(question: Question, reply_id: int) -> Message:
    """A reply goes by the asker's inbox: only their platform knows who reads their chat now."""
    code = str(Action(Verb.RELAY, reply_id))
    return Message(
        question.platform, question.chat, question.person, code, venue=question.venue, action=code
    )


def is_errand(message: Message) -> bool:
    """A press can carry any action, but its id is the adapter's."""
    return message.id == message.action and message.action.startswith(Verb.RELAY)


async def deliver_reply(desk: Desk, errand: Message, asker: Standing) -> Response:
    action = actions.parse(errand.action)
    found = await desk.library.database.read(
        curation.get_reply, action.question_id if action else 0
    )
    if found is None or asker.rank is Rank.STRANGER:
        return Response()
    question, words = found
    wording = desk.policy.wording
    asked = " ".join(question.text[:_RECALLED].split()) + "…" * (len(question.text) > _RECALLED)
    reply = Reply(wording.from_expert, fill(wording.from_expert_heading, question=asked), words)
    # Not a hidden message in the channel: Slack drops those for someone who has gone offline.
    letter = Letter(question.platform, "", question.person, reply, question_id=question.id)
    mode = desk.library.configuration.mode(question.platform, question.chat)
    may_speak = not asker.outsiders_read and mode is not Mode.OFF
    if question.venue is Venue.DIRECT or (question.venue is Venue.CHANNEL and may_speak):
        letter = replace(
            letter,
            chat=question.chat,
            venue=question.venue,
            thread=question.thread,
            replies_to=question.message_id,
        )
    return Response((letter,))
