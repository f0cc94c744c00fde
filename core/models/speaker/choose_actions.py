"""Chooses what a character does, from the move grammar's closed list, by how well each action suits the line.

Left to itself a small model smiles and nods whatever was said. So an action is scored by how much likelier
this line, under this push, makes it than flat lines do; by whether it shows the mood that the model reads in
the line; and by how often people do it at all.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from core.models.messages.requests import Cue, Member
from core.models.personas.push import Push
from core.models.runtime.scorer import LogProbs, Prompt, Reader
from core.models.speaker.action_table import (
    ARMS_LENGTH_M,
    ERRANDS,
    FAR_M,
    FEELINGS,
    POSTURES,
    SEATED_ERRAND,
    TRAVELS,
    go_together,
)
from core.models.speaker.moods import FLAT_LINES, MoodReader, quoted
from core.world.move import Action, Move
from grammars.vocabulary import ACTIONS, ALL_ACTIONS

TEMPERATURE = 0.8
LINE_WEIGHT, MOOD_WEIGHT = 2.0, 2.0
"""Against the table's own weights, which count once."""
MAX_GAIN = 2.0
"""Nats. Without a limit, a pun ("lies") could put someone on the floor."""
MOOD_FLOOR, MOOD_EVEN = 0.02, 0.2
"""An action that shows a mood is neither helped nor hindered when that mood has the second probability."""
SHORTLIST = 12
"""The first tokens of all actions are scored, and the whole of only this many."""
OFFERS_READ, HOPELESS = 3, -1.5
"""The same for what the set offers; but none is read if the best of them scores less than this."""
ALL_THE_REST = 14.0
"""The weight of all ordinary actions, against an offer's."""
MENTION = 1.5
SECOND_WITHIN = 1.5
"""A second action is added if it scores within this much of the first."""
RECENT_OWN, RECENT_OTHER = 0.08, 0.25
"""What is left of an action's weight each time that this character, or another, did it lately."""


def possible_actions(cue: Cue) -> list[str]:
    """The kinds of action that the character can do now."""
    posture = _me(cue).posture
    ruled_out = {posture, *cue.impossible}
    if posture != "stand":
        ruled_out |= {*TRAVELS, "bow"}
    if len(cue.cast) == 1:
        ruled_out |= {kind for kind, does in ACTIONS.items() if "{who}" in does}
    return [kind for kind in ACTIONS if kind not in ruled_out]


def offer_weights(cue: Cue, to: str | None) -> dict[Action, float]:
    """How often people do each of the things on offer, while they speak to `to`."""
    offers = [
        each
        for each in cue.offers
        if each.action.target in (None, to) and each.action.kind not in cue.impossible
    ]
    weights = {}
    for kind in dict.fromkeys(each.action.kind or "" for each in offers):
        alike = [each for each in offers if each.action.kind == kind]
        shares = np.exp([-each.metres / FAR_M for each in alike])
        for each, share in zip(alike, shares / shares.sum(), strict=True):
            gets_up = _me(cue).has_seat and kind in ERRANDS and each.metres > ARMS_LENGTH_M
            weights[each.action] = _weight(kind, cue) * float(share) * (SEATED_ERRAND if gets_up else 1)
    return weights


class ActionChooser:
    def __init__(self, reader: Reader, moods: MoodReader) -> None:
        self._reader, self._moods = reader, moods
        self._tokens = {
            kind: reader.encode(" " + does.replace("{who}", "him")) for kind, does in ACTIONS.items()
        }
        self._firsts = [tokens[0] for tokens in self._tokens.values()]

    def prepare(self) -> None:
        _ = self._usual_firsts, self._usual_rests

    def choose(
        self, cue: Cue, line: str, to: str | None, recent: Sequence[Move], random: np.random.Generator
    ) -> tuple[Action, ...]:
        """One or two actions, for a character who says `line` to `to`."""
        moods = self._moods.moods(line, cue.push)
        is_here = any(member.id == to and member.present for member in cue.cast)
        noise = dict(zip(ACTIONS, random.gumbel(size=len(ACTIONS)) * TEMPERATURE, strict=True))
        scores = {
            kind: np.log(weight) + MOOD_WEIGHT * _shows(kind, moods) + noise[kind]
            for kind in possible_actions(cue)
            if (weight := _weight(kind, cue) * _freshness(kind, cue.who, recent))
            and (is_here or "{who}" not in ACTIONS[kind])
        }
        chosen = {
            Action(kind, to if "{who}" in ACTIONS[kind] else None): score
            for kind, score in (self._with_line(scores, line, cue.push) if scores else {}).items()
        }
        # An offer is weighed against the best of the rest, whose score differs with the model and the push.
        best = max(chosen.values(), default=0.0)
        chosen |= {each: best + lead for each, lead in self._offered(cue, line, to, recent, random).items()}
        if not chosen:
            return ()
        first, *others = sorted(chosen, key=lambda each: -chosen[each])
        seconds = [
            each
            for each in others
            if chosen[each] > chosen[first] - SECOND_WITHIN and go_together(first.kind or "", each.kind or "")
        ]
        # People get to their place before they gesture.
        return tuple(
            sorted([first, *seconds[:1]], key=lambda each: each.kind not in TRAVELS | POSTURES | ERRANDS)
        )

    def _offered(
        self, cue: Cue, line: str, to: str | None, recent: Sequence[Move], random: np.random.Generator
    ) -> dict[Action, float]:
        """The likeliest offers' leads over the rest. A thing that the line speaks of is likelier."""
        weights, said = offer_weights(cue, to), set(re.findall(r"\w+", line.casefold()))
        scores = {}
        for action, weight in weights.items():
            words = (action.thing or "").split("_")
            is_spoken_of = words[-1] in said or said.intersection(ALL_ACTIONS[action.kind or ""].cues)
            if weight := weight * _freshness(action.kind or "", cue.who, recent):
                scores[action] = (
                    np.log(weight / ALL_THE_REST)
                    + MENTION * bool(is_spoken_of)
                    + random.gumbel() * TEMPERATURE
                )
        best = sorted(scores, key=lambda each: -scores[each])[:OFFERS_READ]
        if not best or scores[best[0]] < HOPELESS:
            return {}
        phrases = [
            self._reader.encode(" " + self._reader.plain(each.english({to or "": "him"}))) for each in best
        ]
        now = self._reader.score(self._prompt(line), phrases, cue.push)
        usual = self._reader.score(self._prompt("Well."), phrases, cue.push)
        gains = (float(np.mean(one - other)) for one, other in zip(now, usual, strict=True))
        return {
            each: scores[each] + LINE_WEIGHT * min(gain, MAX_GAIN)
            for each, gain in zip(best, gains, strict=True)
        }

    def _with_line(self, scores: Mapping[str, float], line: str, push: Push) -> dict[str, float]:
        """The likeliest actions' scores, with what the line adds to each."""
        prompt, usual = self._prompt(line), self._usual_firsts
        raw = self._reader.read(prompt, push).logprobs[0, self._firsts] - usual
        # A push or an odd line flattens the odds, which lifts every rare word. That trend is no evidence.
        gains = dict(zip(ACTIONS, raw - np.polyval(np.polyfit(usual, raw, 1), usual), strict=True))

        def total(kind: str) -> float:
            return scores[kind] + LINE_WEIGHT * min(gains[kind], MAX_GAIN)

        shortlist = sorted(scores, key=total, reverse=True)[:SHORTLIST]
        scored = self._reader.score(prompt, [self._tokens[kind] for kind in shortlist], push)
        for kind, logprobs in zip(shortlist, scored, strict=True):
            if len(logprobs) > 1:
                gains[kind] += (logprobs[1:].sum() - self._usual_rests[kind]) / len(logprobs)
        return {kind: total(kind) for kind in shortlist}

    def _prompt(self, line: str) -> Prompt:
        # One stand-in name for everybody, so that the flat lines are read only once.
        return [quoted(self._reader, line), " Alex"]

    @cached_property
    def _usual_firsts(self) -> LogProbs:
        def measure() -> list[float]:
            rows = [self._reader.read(self._prompt(line)).logprobs[0, self._firsts] for line in FLAT_LINES]
            return np.mean(rows, axis=0).tolist()

        on = [*self._reader.parts([*FLAT_LINES, *self._prompt("")]), self._firsts]
        return np.array(self._reader.histories.measured(on, measure), np.float32)

    @cached_property
    def _usual_rests(self) -> dict[str, float]:
        """The log-probability of each action's tokens after its first, when nothing much was said."""
        prompt, phrases = self._prompt("Well."), list(self._tokens.values())

        def measure() -> list[float]:
            return [float(row[1:].sum()) for row in self._reader.score(prompt, phrases)]

        rests = self._reader.histories.measured([*self._reader.parts(prompt), *phrases], measure)
        return dict(zip(self._tokens, rests, strict=True))


def _shows(kind: str, moods: Mapping[str, float]) -> float:
    """How well the action shows the mood, in nats; 0 for one that shows none."""
    felt = [moods[mood] for mood, kinds in FEELINGS.items() if kind in kinds]
    return float(np.log((MOOD_FLOOR + max(felt)) / (MOOD_FLOOR + MOOD_EVEN))) if felt else 0.0


def _me(cue: Cue) -> Member:
    return next(member for member in cue.cast if member.id == cue.who)


def _weight(kind: str, cue: Cue) -> float:
    action = ALL_ACTIONS[kind]
    return action.seated_weight if action.seated_weight and _me(cue).has_seat else action.weight


def _freshness(kind: str, who: str, recent: Sequence[Move]) -> float:
    """Zero for what the character did in its last move."""
    own = [move for move in recent if move.who == who]
    if own and any(action.kind == kind for action in own[-1].actions):
        return 0.0
    weight = 1.0
    for move in recent:
        if any(action.kind == kind for action in move.actions):
            # Where one person sits down, another is no less likely to.
            weight *= RECENT_OWN if move.who == who else 1 if kind == "sit_on" else RECENT_OTHER
    return weight
