from bot.dialogue import Simulator
from bot.responder import Responder
from corpus.questions.records import Outcome


def answers(snapshot, texts):
    dialogue = Simulator(Responder(snapshot))
    questions = [dialogue.ask(text).questions[0] for text in texts]
    return [
        f"{q.entry_id}={q.slot_value}".rstrip("=") if q.outcome is Outcome.ANSWER else ""
        for q in questions
    ]
