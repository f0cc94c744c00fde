"""What happens in some moves, as `Event`s: who does what, and the frame that shows it best."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from core.body.rotations import about_z, length
from core.body.skeleton import SIGN, Array
from core.world.movables import opens
from core.world.performance import Goal, Performance, Span
from core.world.pockets import is_pocketed
from core.world.things import Thing, key
from grammars.vocabulary import POSTURES, VERBS

UNTOLD = ("idle", "say", "express", "hand", "pose")
"""These verbs are no event."""
LIFTED_S, RECOIL_S, POCKETING_S = 0.6, 0.15, 0.45
IN_THE_DOORWAY_M = {"enter": 0.55, "exit": 0.1}
BY_THE_FACE = ("drink", "eat", "smoke", "read", "phone")
AT_SPEED = ("toss", "drop", "throw", "slide", "open", "close")


@dataclass
class Event:
    """One beat, which may go on through several moves. People go by id."""

    who: str
    verb: str
    args: Mapping[str, str | float]
    other: str | None = None
    thing: Thing | None = None
    second: Thing | None = None
    """What the thing goes on, into or towards."""
    move: int = 0
    frame: int = 0
    start_s: float = 0.0
    end_s: float = 0.0
    """From the first move's start."""
    spots: list[Array] = field(default_factory=list)
    """Where the doer is at its start and at its end."""
    around: Mapping[str, Array] = field(default_factory=dict)
    """Where the others are at its end."""
    worth: float = -np.inf
    """How well `frame` shows it, against frames of other moves."""


class Chronicle:
    """Give it the moves in order. It keeps none of them."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._under_way: dict[tuple[str, str], Event] = {}
        self._moves, self._clock_s = 0, 0.0

    def add(self, move: Performance) -> None:
        for who, span in move.played_spans:
            frames = np.arange(max(span.start, 0), span.end)
            if span.verb in UNTOLD or not len(frames) or (who not in move.on_stage and span.verb != "sound"):
                continue
            event = self._under_way.get((who, span.beat)) if span.start < 0 else None
            if event is None or event.verb != span.verb:
                event = Event(who, span.verb, span.args, start_s=self._clock_s + frames[0] / move.fps)
                self._under_way[who, span.beat] = event
                self.events.append(event)
            goals = [each for each in move.played_goals if each.who == who and _is_within(each, span)]
            _identify(event, move, goals)
            worth, frame = _best_frame(event, move, frames, goals)
            if worth >= event.worth:
                event.worth, event.move = worth, self._moves
                event.frame = int(np.clip(frame, 0, move.frames - 1))
            path = move.clips[who].path[:, :2]
            event.spots = [*(event.spots[:1] or [path[frames[0]]]), path[frames[-1]]]
            event.around = {
                each: move.clips[each].path[frames[-1], :2] for each in move.on_stage if each != who
            }
            event.end_s = self._clock_s + span.end / move.fps
        self._moves, self._clock_s = self._moves + 1, self._clock_s + move.seconds


def _is_within(goal: Goal, span: Span) -> bool:
    return span.start <= goal.first < span.end


def _identify(event: Event, move: Performance, goals: Iterable[Goal]) -> None:
    """From the beat's arguments, or where it left them open, from what the hands met."""
    stage, verb = move.start.set, VERBS[event.verb]
    ids = {key(name): who for who, each in move.start.people.items() for name in (who, each.name or who)}
    for name, value in event.args.items():
        if (
            isinstance(value, str)
            and name in verb.args
            and verb.args[name].kind in ("name", "floor", "point")
        ):
            event.other = event.other or ids.get(key(value))
            if name == "target" or "target" not in verb.args:
                event.thing = stage.thing(value)
            else:
                event.second = stage.thing(value)
    for goal in goals:
        if goal.other and "person" in verb.needs:
            event.other = event.other or goal.other
        if goal.thing and (goal.kind != "grip" or "thing" in verb.needs):
            event.thing = event.thing or stage.thing(goal.thing)
        if goal.onto and event.thing and event.thing.name == goal.thing:
            event.second = event.second or stage.thing(goal.onto)
    if "thing" in verb.needs and event.thing is None and event.who in move.start.people:
        person = move.start.people[event.who]
        had = [*person.holding.values(), *person.pockets]
        event.thing = stage.thing(had[0]) if len(set(had)) == 1 else None
    if "door" in verb.needs and event.thing is None:
        event.thing = next(iter(stage.of("door")), None)
    if "person" in verb.needs:
        event.other = event.other or move.to


def _best_frame(
    event: Event, move: Performance, frames: np.ndarray, goals: list[Goal]
) -> tuple[float, float]:
    """A frame's worth, and the frame. One that a goal or a track marks is worth more than 0."""
    posed, verb, fps, thing = move.clips[event.who].posed, event.verb, move.fps, event.thing
    track = move.things.get(thing.name) if thing else None

    def best(worths: Array, later_s: float = 0) -> tuple[float, float]:
        return float(worths[frames].max()), frames[worths[frames].argmax()] + later_s * fps

    def nearness(gaps: Array) -> Array:
        return 1 / (1 + gaps)

    def reach(who: str) -> Array:
        assert track is not None
        palms = (move.clips[who].posed.spot(f"palm.{side}") for side in SIGN)
        return np.min([length(each - track[:, :3]) for each in palms], axis=0)

    kinds = ("meet", "knock", "sound", *(["use"] if verb in ("pour", "write") else []))
    if track is not None and event.other and event.other in move.clips and verb in ("give", "take"):
        return best(nearness(np.maximum(reach(event.who), reach(event.other))))
    if goal := next((each for each in goals if each.kind in kinds), None):
        is_blow = goal.kind == "meet" and goal.last - goal.first < 3
        return 1 + goal.last - goal.first, (goal.first + goal.last) / 2 + is_blow * RECOIL_S * fps
    if verb in ("put", "switch", "draw_curtains", "knock_over"):
        # Of several contacts, the middle one is not with a door or a drawer.
        grips = [each.first for each in goals if each.kind == "grip"]
        if grips:
            return 1, grips[-2] if len(grips) > 2 else grips[-1]
    if verb in ("pick_up", "take") and (grip := next((each for each in goals if each.kind == "grip"), None)):
        return 1, grip.first + LIFTED_S * fps
    if thing and track is not None:
        speeds = length(np.diff(track[:, :3], axis=0, prepend=track[:1, :3])) * fps
        hidden = is_pocketed(move, thing.name)
        if verb in BY_THE_FACE:
            return best(nearness(length(track[:, :3] - posed.spot("face")).round(2)), 0.2)
        if verb == "close" and opens(thing) and speeds[frames].any():
            return best(np.cumsum(speeds))
        if verb in AT_SPEED and speeds[frames].any():
            return best(speeds, -1 / fps)
        if (
            verb == "put_down"
            and (stops := np.r_[False, (speeds[:-1] > 0) & (speeds[1:] == 0)])[frames].any()
        ):
            return best(stops.astype(float), -0.1)
        if verb in ("put_on", "take_off") and (changes := np.diff(hidden, prepend=hidden[0]))[frames].any():
            # After the last change, since the thing may first have come out of a pocket.
            return best(np.cumsum(changes).astype(float), 0.2)
        if verb == "pocket" and hidden[frames].any():
            return best(hidden.astype(float), -POCKETING_S) if not hidden[frames[0]] else (0, frames[0])
    heights = posed.place("root")[:, 2]
    if thing and "door" in VERBS[verb].needs:
        # On the near side of it, where they can be seen.
        inside = thing.position - IN_THE_DOORWAY_M.get(verb, 0) * about_z(thing.heading)[:, 1]
        return best(nearness(length((posed.place("root") - inside)[:, :2])))
    if verb == "gesture":
        # The hands are up, or the head is down.
        palms = sum(posed.spot(f"palm.{side}")[:, 2] for side in SIGN)
        return best(2 + palms - 2 * posed.spot("face")[:, 2])
    if verb in ("stand", "jump"):
        return best(np.gradient(heights) if verb == "stand" and move.frames > 1 else heights, 0.1)
    if verb in (*POSTURES, "fall") and not ("on" in event.args or "beside" in event.args or thing):
        return best(nearness(heights.round(2)), 0.3)
    if verb in ("sit", "lean", "take_out", "hide", "fold", "turn"):
        return 0, frames[-1]
    return -1 / len(frames), frames[round((len(frames) - 1) * (0.7 if VERBS[verb].legs else 0.5))]
