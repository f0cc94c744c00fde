"""Detects gestures, poses, looks, points, reaches and facial expressions in a clip."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from core.body.rotations import Y, angle_between, length
from core.body.skeleton import Array
from core.lab.judge.asks import Ask
from core.lab.judge.events import Event
from core.lab.judge.signs import SIGNS, Sign, find, holds
from core.lab.judge.tracks import Seen
from core.world.curves import bridged_runs
from core.world.expressions import face_key
from grammars.vocabulary import GESTURES

LOOK_DEG, POINT_DEG, REACH_M = 14, 20, 0.1
TOUCH = "<0.07 hand_speed<1"
FAINTEST_FACE, SHUT_EYES = 0.25, 0.65
TELLING_SHAPE = 0.3
"""A face is known by the shapes that it moves at least this far."""
FULLER_FACES = {"smile": ("laugh",), "jaw_open": ("laugh", "surprised"), "tired": ("sad",)}
"""Faces that hold all of another's shapes, and yet don't read as it."""
TRUNK_GESTURES = ("bow", "lean_in", "sigh")
ARMS = frozenset({"arm.L", "arm.R", "hand.L", "hand.R"})
NOTICEABLE_SCALE = 0.3


def gesture_part(name: str) -> str:
    return "arm" if GESTURES[name]["arms"] != "none" else "trunk" if name in TRUNK_GESTURES else "head"


@cache
def _also_moves(name: str) -> frozenset[str]:
    keys = [*GESTURES[name]["keys"], *GESTURES[name].get("repeat", ())]
    parts = {"trunk" for key in keys if "trunk" in key or "shoulders" in key}
    parts |= {
        "head" for key in keys if "head" in key and key.get("scale", {}).get("head", 1) >= NOTICEABLE_SCALE
    }
    return frozenset(parts) | (ARMS if any("other" in key for key in keys) else frozenset())


def sightings(seen: Seen, ask: Ask, mixed_faces: bool = False) -> list[Event]:
    """Each time that the body does it, in order. With `mixed_faces`, a gesture adds a face of its own."""
    if ask.do == "face":
        return _face(seen, ask.way or "", mixed_faces)
    part, signs, also = _reading(ask)
    if signs[0].both or (ask.side == "both" and part in ("arm", "hand")):
        choices = ["LR"]
    elif ask.side in ("L", "R"):
        choices = [ask.side]
    else:
        choices = ["R", "L"] if part in ("arm", "hand") or ask.way in ("tilt_head", "shake_head") else ["R"]
    found = [
        replace(event, parts=event.parts | also)
        for sides in choices
        for sign in signs
        for event in find(seen, sign, part, sides, _on_target(seen, ask, sides))
    ]
    return sorted(found, key=lambda event: event.start)


def _reading(ask: Ask) -> tuple[str, tuple[Sign, ...], frozenset[str]]:
    """The part that shows it, the signs, and the other parts that go with it."""
    way, attending = ask.way or "", frozenset({"head", "trunk"})
    match ask.do:
        case "gesture":
            return gesture_part(way), SIGNS["gesture"][way], _also_moves(way)
        case "look":
            return "head", (Sign("gaze_speed<45"),) if ask.at else SIGNS["look"][way or "ahead"], attending
        case "point" | "reach":
            aim = SIGNS["aim"][way][0].shows if way else ""
            shows = "hand_speed<1" if ask.at and ask.do == "reach" else SIGNS["other"][ask.do][0].shows
            return "arm", (Sign(f"{shows} {aim}"),), attending
        case "touch":
            helps = ARMS if way.startswith(("upper_arm", "elbow")) else attending if "knee" in way else ()
            return "arm", (Sign(f"to_{way}{TOUCH}"),), frozenset(helps)
        case "shoulders":
            return "trunk", SIGNS["other"]["shoulders"], frozenset()
    return ask.do, SIGNS[ask.do][way], frozenset()


def _on_target(seen: Seen, ask: Ask, sides: str) -> Array | bool:
    """The frames on which the eyes, the finger or the palm are on the spot that was named."""
    if ask.do == "reach" and not ask.at:
        return np.all([_is_out(seen, side) for side in sides], axis=0)
    if not ask.at or ask.do not in ("look", "point", "reach"):
        return True
    posed, (ahead, left, *height) = seen.posed, ask.at

    def line_from(origin: Array) -> Array:
        return (np.array([left, -ahead, *(height or [0])]) - origin) * [1, 1, len(height)]

    def misses(side: str) -> Iterator[Array]:
        if ask.do == "look":
            sight = posed.turn("eye.L") @ -Y
            yield np.degrees(angle_between(line_from(posed.place("eye.L")), sight)) / LOOK_DEG
        elif ask.do == "point":
            shoulder = posed.place(f"upperarm01.{side}")
            arm = posed.place(f"finger2-3.{side}") - shoulder
            yield np.degrees(angle_between(line_from(shoulder), arm)) / POINT_DEG
        else:
            yield length(line_from(posed.spot(f"palm.{side}"))) / REACH_M

    return np.all([miss < 1 for side in sides for miss in misses(side)], axis=0)


def _is_out(seen: Seen, side: str) -> Array:
    """A hanging arm points down as well, but a reaching one has left the body's side."""
    tracks = seen.sides[side]
    return holds("aim_up>-72", tracks) | holds("curl<0.15 index<0.12", tracks)


def _face(seen: Seen, name: str, mixed: bool) -> list[Event]:
    def strength(key: str) -> Array:
        shapes = face_key(key)
        telling = shapes >= TELLING_SHAPE
        return (seen.clip.face[:, telling] / shapes[telling]).min(axis=1)

    shown = strength(name)
    mask = shown > (SHUT_EYES if name == "blink" else FAINTEST_FACE)
    for fuller in () if mixed else FULLER_FACES.get(name, ()):
        mask &= strength(fuller) < 0.6 * shown
    # A laugh throws the head back and shakes the chest.
    parts = frozenset({"head", "trunk"} if name == "laugh" else ())
    onset = seen.count(0.1)
    return [
        Event(max(start - onset, 0), start, stop, min(stop + onset, seen.frames), parts)
        for start, stop in bridged_runs(mask, seen.count(0.2))
    ]
