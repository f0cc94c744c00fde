"""Detects large movements in a clip, and reports those that the prompt did not ask for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.lab.judge.asks import Ask
from core.lab.judge.events import Event
from core.lab.judge.legs import CLEAR_M, LADDER, Legs
from core.lab.judge.signs import MOVERS, SIGNS, holds
from core.lab.judge.upper_body import gesture_part, sightings
from core.world.curves import bridged_runs
from grammars.vocabulary import GESTURES

HANDS = {"L": "left", "R": "right"}
SPARE_S = 0.3
"""This much of a deed may lie outside what was asked, for the way from one thing to the next."""
ARM_TRANSIT_S = 0.5
"""An arm may pause on its way round the body, to or from what was asked."""
LIFTED_ARMS = 0.42
"""How far a hand is from where it hangs."""
STANDING_DEEDS = {
    "turns the head": ("head", ("turn>32", "turn<-32")),
    "raises or lowers the head": ("head", ("nod>19", "nod<-19")),
    "bends the trunk": ("trunk", ("bend<-12", "lean>14", "lean<-14", "twist>24", "twist<-24")),
    "raises the shoulders": ("trunk", ("shrug>30 hand_up<-0.8",)),
}
SUBTLE = ("nod", "shake_head", "lean_in", "bow", "sigh", "check_watch", "shake_fist")
"""Gestures that the legs' own work can look like."""


@dataclass(frozen=True)
class Deed:
    words: str
    part: str
    start: int
    stop: int
    spare: int
    transit: int = 0
    """Frames to either side of an event that it accounts for as well."""


def deeds(legs: Legs) -> list[Deed]:
    return [*_of_the_legs(legs), *_of_the_upper_body(legs)]


def unasked(done: Sequence[Deed], events: Sequence[Event], frames: int) -> tuple[str, ...]:
    """The deeds that the events don't account for, one for each part."""
    found: dict[str, str] = {}
    for deed in done:
        free = np.ones(frames, dtype=bool)
        for event in events:
            if deed.part in event.parts:
                first, last = (event.start, event.stop) if deed.part in LADDER else (event.begin, event.end)
                free[max(first - deed.transit, 0) : last + deed.transit] = 0
        if bridged_runs(free[deed.start : deed.stop], deed.spare + 1):
            found.setdefault(deed.part, f"{deed.words}, which was not asked")
    return tuple(dict.fromkeys(found.values()))


def _of_the_legs(legs: Legs) -> Iterator[Deed]:
    for start, stop in legs.travels:
        # Its last few centimetres, as the body settles, need no accounting for.
        left = length(legs.place[start:stop] - legs.place[stop - 1])
        words = f"{legs.gait(start, stop)}s {legs.metres(start, stop):.1f} m"
        yield Deed(words, "legs", start, start + int((left > CLEAR_M / 2).sum()), 0)
    for start, stop in legs.turns:
        yield Deed(f"turns {abs(legs.degrees(start, stop)):.0f}°", "legs", start, stop, (stop - start) // 2)
    for start, stop in legs.jumps:
        yield Deed("jumps", "legs", start, stop, 0)
    names = ["stand", *(name for _, _, name in legs.visits), ""]
    for (start, stop, name), before, after in zip(legs.visits, names, names[2:], strict=False):
        rung = LADDER.index(name) if name in LADDER else 0
        passing = 0 < rung < len(LADDER) - 1 and {before, after} == {LADDER[rung - 1], LADDER[rung + 1]}
        if name != "stand" and not passing:
            yield Deed(f"{name}{'es' if name == 'crouch' else 's'}", name, start, stop, 0)


def _effort(legs: Legs) -> tuple[Array, Array]:
    """The frames on which the body walks or turns, and those on which it runs, jumps or is down."""
    seen = legs.seen
    stepping, straining = np.zeros((2, seen.frames), dtype=bool)
    moves = [(*each, legs.gait(*each) == "run") for each in legs.travels]
    moves += [(*each, False) for each in legs.turns] + [(*legs.leap(*each), True) for each in legs.jumps]
    moves += [(*legs.around(start, stop), True) for start, stop, name in legs.visits if name != "stand"]
    margin = seen.count(0.5)
    for start, stop, hard in moves:
        (straining if hard else stepping)[max(start - margin, 0) : stop + margin] = True
    return stepping, straining


def _of_the_upper_body(legs: Legs) -> Iterator[Deed]:
    seen, (stepping, straining) = legs.seen, _effort(legs)
    spare, standing = seen.count(SPARE_S), ~(stepping | straining)
    settled = np.zeros(seen.frames, dtype=bool)
    for start, stop, name in legs.visits:
        settled[start + spare : stop - spare * (stop < seen.frames)] = name != "stand"
    for name in SIGNS["gesture"]:
        part, gesture = gesture_part(name), GESTURES[name]
        for event in sightings(seen, Ask(do="gesture", way=name)):
            if (
                name not in SUBTLE
                or (~straining | settled & (part == "head"))[event.start : event.stop].all()
            ):
                for each in sorted(each for each in event.parts if each.startswith(part)):
                    brief = min(spare, (event.stop - event.start) // 2)
                    yield Deed(gesture["does"], each, event.start, event.stop, brief)
    for side, hand in HANDS.items():
        tracks = seen.sides[side]
        place = np.column_stack([tracks[name] for name in MOVERS["arm"][0]])
        lifted = (length(place - place[0]) > LIFTED_ARMS) & standing & holds("aim_up>-68", tracks)
        lifted |= (holds("hand_up>-0.4 aim_up>-45", tracks) | holds("hand_out>0.7", tracks)) & ~straining
        lifted |= holds("hand_up>0.7", tracks) | holds("index<0.15 curl>0.8", tracks)
        for start, stop in bridged_runs(lifted):
            yield Deed(f"raises the {hand} arm", f"arm.{side}", start, stop, spare, seen.count(ARM_TRANSIT_S))
        for start, stop in bridged_runs((tracks["curl"] > max(tracks["curl"][0] + 0.3, 0.8)) & standing):
            yield Deed(f"clenches the {hand} hand", f"hand.{side}", start, stop, spare)
    for words, (part, conditions) in STANDING_DEEDS.items():
        for each in conditions:
            for start, stop in bridged_runs(holds(each, seen.sides["R"]) & standing):
                yield Deed(words, part, start, stop, spare)
