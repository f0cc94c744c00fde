"""Chooses what a character does, from the move grammar's closed list, by how well each action suits the line.

Left to itself a small model smiles and nods whatever was said. So each action is scored by how much likelier
this line, under this push, makes it than flat lines do, and that is weighed by how often people do it at all.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from core.models.cue import Cue
from core.models.moods import FLAT_LINES, SILENCE
from core.models.push import NO_PUSH
from core.models.reader import LogProbs, Prompt, Reader
from core.scene.move import Action, Move
from grammars.vocabulary import ACTIONS, EXPRESSIONS, GESTURES

GAIN = 1.6
"""How much the model's opinion counts against the weights below."""
TEMPERATURE = 0.8
SHORTLIST = 12
"""The first tokens of all actions are scored, and the whole of only this many."""
SECOND_ACTION = 0.55
"""The share of moves with two actions."""
RECENT_OWN, RECENT_OTHER = 0.1, 0.3
"""What is left of an action's weight when this character, or another, did it within the last lines."""

WEIGHTS = {
    kind: weight
    for weight, kinds in {
        2.0: "nod shake_head shrug smile frown open_arms tilt_head",
        0.4: "turn_to turn_away pace wait wave clap cheer facepalm beckon gasp check_watch look_up laugh",
        0.2: "walk_away shake_fist stretch yawn",
        0.04: "bow salute cover_ears jump run_up",
        0.01: "crouch kneel sit lie",
        8.0: "stand",
    }.items()
    for kind in kinds.split()
}
"""How often each action is done in a conversation, where an ordinary one is 1."""

FACES = frozenset(("frown", *EXPRESSIONS))
GAZES = frozenset(kind for kind in ACTIONS if kind.startswith("look_"))
TRAVELS = frozenset(("turn_to", "turn_away", "approach", "run_up", "walk_away", "pace", "jump", "wait"))
POSTURES = frozenset(("stand", "crouch", "kneel", "sit", "lie"))
FAMILIES = (FACES, GAZES | TRAVELS | POSTURES, frozenset(("point_at", "reach_to", "clench", *GESTURES)))
"""A move's two actions come from different families, so that they never contradict each other."""


def possible_actions(cue: Cue) -> list[str]:
    """The kinds of action that the character can do now."""
    posture = next(member.posture for member in cue.cast if member.id == cue.who)
    ruled_out = {posture, *cue.impossible}
    if posture != "stand":
        ruled_out |= {*TRAVELS, "bow"}
    alone = len(cue.cast) == 1
    return [
        kind for kind, does in ACTIONS.items() if kind not in ruled_out and not (alone and "{who}" in does)
    ]


class ActionChooser:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._tokens = {
            kind: reader.encode(" " + does.replace("{who}", "him")) for kind, does in ACTIONS.items()
        }
        self._usual_rest: dict[str, float] = {}

    def choose(
        self, cue: Cue, line: str, to: str | None, recent: Sequence[Move], random: np.random.Generator
    ) -> tuple[Action, ...]:
        """One or two actions, for a character who says `line` to `to`."""
        weights = {
            kind: weight for kind in possible_actions(cue) if (weight := _weight(kind, cue.who, recent))
        }
        if not weights:
            return ()
        prompt = self._prompt(line)
        gains = self._reader.read(prompt, cue.push).logprobs[0] - self._usual_first
        noise = dict(zip(ACTIONS, random.gumbel(size=len(ACTIONS)) * TEMPERATURE, strict=True))
        scores = {
            kind: np.log(weight) + GAIN * gains[self._tokens[kind][0]] + noise[kind]
            for kind, weight in weights.items()
        }
        shortlist = sorted(scores, key=lambda kind: -scores[kind])[:SHORTLIST]
        rests = self._reader.score(prompt, [self._tokens[kind] for kind in shortlist], cue.push)
        for kind, rest in zip(shortlist, rests, strict=True):
            scores[kind] += GAIN * (rest[1:].sum() - self._usual(kind)) / max(len(rest) - 1, 1)
        first, *others = sorted(shortlist, key=lambda kind: -scores[kind])
        fitting = [kind for kind in others if not any({first, kind} <= family for family in FAMILIES)]
        kinds = [first, *fitting[: int(random.random() < SECOND_ACTION)]]
        # People get to their place before they gesture.
        kinds.sort(key=lambda kind: kind not in TRAVELS | POSTURES)
        return tuple(Action(kind, to if "{who}" in ACTIONS[kind] else None) for kind in kinds)

    def _prompt(self, line: str) -> Prompt:
        # One stand-in name for everybody, so that the flat lines are read only once.
        return [f'"{self._reader.plain(line) or SILENCE}" Alex']

    @cached_property
    def _usual_first(self) -> LogProbs:
        return np.mean([self._reader.read(self._prompt(line)).logprobs[0] for line in FLAT_LINES], axis=0)

    def _usual(self, kind: str) -> float:
        """The log-probability of the action's tokens after its first, when nothing much was said."""
        if not self._usual_rest:
            for length in {len(tokens) for tokens in self._tokens.values()}:
                kinds = [each for each, tokens in self._tokens.items() if len(tokens) == length]
                scored = self._reader.score(
                    self._prompt(SILENCE), [self._tokens[each] for each in kinds], NO_PUSH
                )
                self._usual_rest.update(
                    {each: row[1:].sum() for each, row in zip(kinds, scored, strict=True)}
                )
        return self._usual_rest[kind]


def _weight(kind: str, who: str, recent: Sequence[Move]) -> float:
    """Zero for what the character did in its last move."""
    own = [move for move in recent if move.who == who]
    if own and any(action.kind == kind for action in own[-1].actions):
        return 0.0
    weight = WEIGHTS.get(kind, 1.0)
    for move in recent:
        if any(action.kind == kind for action in move.actions):
            weight *= RECENT_OWN if move.who == who else RECENT_OTHER
    return weight
