"""A stand-in for the language model, for tests: `Production.open(..., models=ScriptedModels)`."""

import threading

from core.base.errors import stop_if
from core.base.progress import Progress, quietly
from core.models.messages.requests import Answer, Token, Unread, Verdict
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron
from core.world.move import Action, Move

OPENINGS = ("We close at ten", "The kettle is still warm", "I found your scarf", "It has begun to rain")
ENDINGS = ("you know", "I think", "at last", "again", "after all", "for once", "as usual")
ACTIONS = ("nod", "smile", "shrug", "wave")


class ScriptedModels:
    """Its moves follow from the cue's seed and push. A pushed line exclaims, and its mood is happy.

    `planned` holds moves' fields to use first. Clear `gate` to hold `speak` after its first token.
    Given an `adapter`, it animates with the texts in `sketches`, and after those with the planner's guess.
    """

    def __init__(self, profile=None):
        self.profile, self.is_downloaded = profile, True
        self.cues, self.calls, self.planned = [], [], []
        self.gate, self.speaking = threading.Event(), threading.Event()
        self.gate.set()
        self.restatements, self.questions = {}, []
        self.adapter, self.writes_programs, self.sketches, self.asked = None, False, [], []

    def download(self, on_progress=quietly, cancel=None):
        self.calls.append("download")
        self.is_downloaded = True

    def load(self, on_progress=quietly, cancel=None):
        self.calls.append("load")
        on_progress(Progress("model", "Loading the model", None))

    def speak(self, cue, cancel=None):
        self.cues.append(cue)
        drawn = f"{OPENINGS[cue.seed % 4]}, {ENDINGS[cue.seed % 7]}{'!' if cue.push else '.'}"
        others = [each.id for each in cue.cast if each.id != cue.who]
        to = cue.to or next(iter(others), None)
        kinds = [kind for kind in ACTIONS if kind not in cue.impossible]
        fields = {"to": to, "next": to, "line": drawn, "actions": (Action(kinds[cue.seed % len(kinds)]),)}
        fields |= self.planned.pop(0) if self.planned else {}
        move = Move(cue.who, **fields | ({} if cue.line is None else {"line": cue.line}))
        for word in move.line.split():
            yield Token(0, f" {word}", 0.5 if cue.push and cue.shifts else None)
            self.speaking.set()
            while not self.gate.wait(0.01):
                stop_if(cancel)
        stop_if(cancel)
        yield Verdict(0, True, 0.0)
        return move

    def moods(self, line, push, cancel=None):
        stop_if(cancel)
        return {"happy": 0.7, "neutral": 0.3} if push else {"neutral": 0.8, "sad": 0.2}

    def stirred(self, line, push, listeners, cancel=None):
        return [
            {"happy": 0.6, "neutral": 0.4} if each else {"neutral": 0.9, "nervous": 0.1} for each in listeners
        ]

    def sketch(self, english, seed, guess, alone=False, cancel=None):
        self.asked.append((english, seed))
        text = self.sketches.pop(0) if self.sketches else guess
        yield Token(0, text, field="program")
        return text

    def program(self, brief, cancel=None):
        self.asked.append(brief)
        yield Token(0, self.sketches[0], field="program")
        return self.sketches.pop(0)

    def read(self, asked, cancel=None):
        self.questions.append(asked)
        return Answer(self.restatements.get(asked.rows[-1][-1], "") if isinstance(asked, Unread) else "", 1.0)

    def lab(self, method, *args, cancel=None):
        for search in args[-1] if method == "run" else ():
            self.asked.append(search)
            yield Progress("find", f"Finding {search.name}", 0.5)
            yield Persona(search.name, (Neuron(9, 9, 1),), figures={"finder": {"lines": list(search.lines)}})

    def close(self):
        self.calls.append("close")
