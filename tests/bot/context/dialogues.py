from bot.responder.responder import Responder
from bot.responder.simulator import Simulator
from corpus.questions.records import Outcome


def answers(snapshot, texts):
    dialogue = Simulator(Responder(snapshot))
    questions = [dialogue.ask(text).questions[0] for text in texts]
    return [
        f"{q.entry_id}={q.slot_value}".rstrip("=") if q.outcome is Outcome.ANSWER else ""
        for q in questions
    ]
