"""Expands each of the vocabulary's actions into steps, given where everyone stands."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from core.program.planning.floor import (
    Spot,
    along,
    bearing,
    distance,
    is_clear,
    route,
    spot_in_words,
    wrapped,
)
from core.program.planning.named_targets import attempt
from core.program.planning.step_builder import Note, Other, StepBuilder, hand_in_words
from grammars.vocabulary import ACTIONS, FACE_KEYS, GESTURES, POSTURES

STOP_SHORT_M = 1.2
ELBOW_ROOM_M = 0.9
"""Nobody comes to rest nearer than this to a bystander."""
OUT_OF_REACH_M = 1.6
"""Whoever reaches for someone who is further off goes up to them first."""
SHORTEST_WALK_M = 0.15
SHORTEST_RUN_M = 1.5
HURRIED_WALK_MS = 1.5
WALK_AWAY_M = 1.2
PACE_M = 1.1
TURN_AWAY_DEG = 130
LOOK_AWAY_DEG = 50
WIDEST_POINT_DEG = 80
FACE_STRENGTH = 0.8
REACH_HOLD_FRAMES = 18

AIMED = frozenset(kind for kind, english in ACTIONS.items() if "{who}" in english)
"""The actions that are done to someone."""
_STAYING = {"stand": "stays standing", "sit": "stays seated", "lie": "stays lying down"}
_NEEDS_FEET = {"bow": "nod", "lean_in": "tilt_head"}


def act(plan: StepBuilder, kind: str, other: Other | None = None, **manner: Any) -> None:
    """Add an action's steps. `manner` may hold a `side`, or a walk's `speed` and `mood`."""
    if kind in AIMED:
        _AIMED[kind](plan, other or imagined(plan), **manner)
    elif kind in GESTURES:
        plan.gesture(_NEEDS_FEET.get(kind, kind) if plan.posture in ("sit", "lie", "crouch") else kind)
    elif kind in POSTURES and kind == plan.posture:
        plan.add("idle", _STAYING.get(kind, "stays down"))
    elif kind in POSTURES:
        plan.take_posture(kind)
    elif kind in FACE_KEYS:
        plan.add("express", ACTIONS[kind], keys={kind: FACE_STRENGTH})
    else:
        _UNAIMED[kind](plan, **manner)


def addressee(plan: StepBuilder) -> Other | None:
    return plan.others.get(plan.scene.addressee or "") if plan.scene else None


def imagined(plan: StepBuilder) -> Other:
    """For an action that names nobody: the addressee, the nearest person, or someone straight ahead."""
    nearest = min(plan.others.values(), key=lambda each: distance(plan.place, each.place), default=None)
    ahead = plan.toward(0, 2 * STOP_SHORT_M, 0.93 * plan.height_m)
    return addressee(plan) or nearest or Other("", ahead[:2], ahead)


def is_free(plan: StepBuilder, spot: Spot) -> bool:
    """Whether someone may stop there: clear of the others, and on the stage or no further off than anyone."""
    if plan.scene is None:
        return True
    places = (plan.place, *(other.place for other in plan.others.values()))
    furthest = max(plan.scene.radius_m, *(distance(each, plan.scene.centre) for each in places))
    has_room = all(distance(spot, each) >= ELBOW_ROOM_M for each in plan.obstacles)
    return has_room and plan.scene.has_room(spot) and distance(spot, plan.scene.centre) <= furthest


def free_spots(plan: StepBuilder, heading: float, distances_m: Sequence[float]) -> Iterator[Spot]:
    """At each distance in turn, those nearest to the heading first."""
    swings = sorted(range(-160, 181, 20), key=abs)
    spots = (along(plan.place, heading + swing, metres) for metres in distances_m for swing in swings)
    return (each for each in spots if is_free(plan, each))


def room_ahead(plan: StepBuilder, degrees: float, metres: float) -> float:
    """How much of a straight walk can be made, to the nearest 10 cm."""
    while metres >= SHORTEST_WALK_M:
        spot = along(plan.place, plan.heading + degrees, metres)
        if is_free(plan, spot) and is_clear(plan.place, spot, plan.obstacles):
            return metres
        metres -= 0.1
    return 0.0


def open_side(plan: StepBuilder, other: Other) -> int:
    """Which way from facing someone shows the face to the audience: 1 for left, −1 for right."""
    front = plan.scene.front_deg if plan.scene else 90
    return 1 if wrapped(front - bearing(plan.place, other.place)) >= 0 else -1


def approach(
    plan: StepBuilder, other: Other, gait: str = "walk", short_m: float = STOP_SHORT_M, **manner: Any
) -> None:
    way = _way_to(plan, other, short_m)
    if not way:
        plan.take_posture("stand")
        plan.face(other.place)
        plan.gesture("lean_in")
        return
    if gait == "run" and distance(plan.place, way[-1]) < SHORTEST_RUN_M:
        gait, manner = "walk", {**manner, "speed": HURRIED_WALK_MS}
    by_name = plan.copy()
    for spot in way:
        plan.go(spot, gait, **manner)
    plan.face(other.place)
    # Our floor plan is rough. Where the compiler finds furniture in the way, it chooses the spot itself.
    is_refused = plan.foresee is not None and isinstance(plan.foresee(plan.steps), str)
    if is_refused and not attempt(by_name, f"{gait}_to", f"{gait}s up to {other.name}", target=other.id):
        plan.adopt(by_name)


def walk_past(plan: StepBuilder, other: Other, gait: str = "walk", **manner: Any) -> bool:
    """Go to the far side of someone. Returns whether there is room."""
    onward = bearing(plan.place, other.place)
    for swing in sorted(range(-75, 76, 15), key=lambda each: abs(abs(each) - 45)):
        spot = along(other.place, onward + swing, STOP_SHORT_M)
        if is_free(plan, spot) and (way := route(plan.place, spot, plan.obstacles)):
            for each in way:
                plan.go(each, gait, **manner)
            return True
    return False


def _way_to(plan: StepBuilder, other: Other, short_m: float) -> list[Spot] | None:
    """To the nearest free spot on a ring round someone."""
    if distance(plan.place, other.place) - short_m < SHORTEST_WALK_M:
        return None
    direct = bearing(other.place, plan.place)
    for swing in sorted(range(-120, 121, 15), key=abs):
        spot = along(other.place, direct + swing, short_m)
        if is_free(plan, spot) and (way := route(plan.place, spot, plan.obstacles)):
            return way
    return None


def _turn_to(plan: StepBuilder, other: Other) -> None:
    before = len(plan.steps)
    if plan.posture == "stand":
        plan.face(other.place)
    plan.look(other.eyes, together=len(plan.steps) > before)


def _look_at(plan: StepBuilder, other: Other) -> None:
    if abs(plan.off(other.place)) > WIDEST_POINT_DEG:
        _turn_to(plan, other)
    else:
        plan.look(other.eyes)


def _turn_away(plan: StepBuilder, other: Other) -> None:
    turn = wrapped(plan.off(other.place) + open_side(plan, other) * TURN_AWAY_DEG)
    if plan.posture == "stand" and abs(plan.off(other.place)) < TURN_AWAY_DEG - 30:
        plan.turn(turn)
        plan.look(plan.toward(0, 3, 0.7 * plan.eye_height_m), "looks ahead", together=True)
    else:
        _look_away(plan, other)


def _walk_away(plan: StepBuilder, other: Other, gait: str = "walk", **manner: Any) -> None:
    away = bearing(other.place, plan.place)
    for metres in (WALK_AWAY_M * (2 if gait == "run" else 1), WALK_AWAY_M / 2):
        for swing in sorted(range(-80, 81, 20), key=abs):
            spot = along(plan.place, away + swing, metres)
            if is_free(plan, spot) and is_clear(plan.place, spot, plan.obstacles):
                plan.go(
                    spot, gait if metres >= SHORTEST_RUN_M else "walk", **(manner if gait == "walk" else {})
                )
                return
    plan.take_posture("stand")
    _turn_away(plan, other)


def _pace(plan: StepBuilder, **manner: Any) -> None:
    start, heading, other = plan.place, plan.heading, addressee(plan)
    swing = max((90, -90, 60, -60, 135, -135, 180, 0), key=lambda each: room_ahead(plan, each, PACE_M))
    metres = room_ahead(plan, swing, PACE_M)
    ahead = [along(start, heading + swing, metres)] if metres >= PACE_M / 2 else []
    # Hemmed in, as between a chair and its table, they go round the furniture, but not round people.
    beyond = free_spots(plan, heading, [times * PACE_M for times in (1, 1.5, 2, 2.5)])
    people = [each.place for each in plan.others.values()]
    spots = ahead or [each for each in beyond if is_clear(start, each, people)]
    if not spots:
        plan.notes.append(Note("paces: there is no room; nearest: looks around"))
        plan.gesture("look_around")
        return
    plan.go(spots[0], **manner)
    plan.go(start, **manner)
    plan.face(other.place if other else along(start, heading, 1))


def _bring_in_front(plan: StepBuilder, other: Other, widest_deg: float) -> bool:
    if abs(plan.off(other.place)) > widest_deg and plan.posture == "stand":
        plan.face(other.place)
    return abs(plan.off(other.place)) <= WIDEST_POINT_DEG


def _point_at(plan: StepBuilder, other: Other, side: str | None = None) -> None:
    if not _bring_in_front(plan, other, WIDEST_POINT_DEG):
        plan.look(other.eyes)
        return
    chest = (*other.eyes[:2], 0.82 * other.eyes[2])
    plan.add("point_at", f"points at {spot_in_words(chest)}{hand_in_words(side)}", side=side, target=chest)
    if other is not addressee(plan):
        plan.look(other.eyes, "looks that way", together=True)


def _reach_to(plan: StepBuilder, other: Other, side: str | None = None) -> None:
    if plan.posture == "stand" and plan.others and distance(plan.place, other.place) > OUT_OF_REACH_M:
        approach(plan, other, short_m=ELBOW_ROOM_M + 0.1)
    _bring_in_front(plan, other, 40)
    if plan.posture != "stand":
        plan.gesture("offer", side)
        return
    off = plan.off(other.place)
    height = min(max(0.8 * other.eyes[2], 0.62 * plan.height_m), 0.8 * plan.height_m)
    left = side == "L" if side else off > 0
    palm = plan.toward(off + (12 if left else -12), 0.28 * plan.height_m, height)
    plan.add(
        "reach",
        f"reaches to {spot_in_words(palm)}{hand_in_words(side)}",
        side=side,
        target=palm,
        hold=REACH_HOLD_FRAMES,
    )


def _look_away(plan: StepBuilder, other: Other | None = None) -> None:
    other = other or imagined(plan)
    off = plan.off(other.place)
    side = math.copysign(1, -off) if abs(off) > 10 else open_side(plan, other)
    degrees = side * max(LOOK_AWAY_DEG - abs(off) / 2, 20)
    plan.look(
        plan.toward(degrees, 2.5, _gaze_height(plan, -0.3)), f"looks to the {'left' if side > 0 else 'right'}"
    )


def _gaze_height(plan: StepBuilder, rise_m: float) -> float:
    """How high to aim a look. Someone on their back sees only what is above them."""
    if plan.posture == "crouch":
        rise_m = min(rise_m, 0.5)  # The trunk already leans forward, which uses up the neck.
    return 2.5 + rise_m if plan.posture == "lie" else max(plan.eye_height_m + rise_m, 0)


def _keep_still(plan: StepBuilder) -> None:
    plan.denied.add("turn")
    plan.add("idle", "stands still" if plan.posture == "stand" else "keeps still", still=True)


def _jump(plan: StepBuilder) -> None:
    plan.take_posture("stand")
    plan.add("jump", ACTIONS["jump"], height=0.2)


def _clench(plan: StepBuilder) -> None:
    # A hand keeps its shape, and a fist that stayed for the rest of the scene would look odd.
    plan.add("hand", ACTIONS["clench"], side="R", shape="fist")
    plan.add("hand", "lets it go", side="R", shape="relaxed")


_AIMED: dict[str, Callable[..., None]] = {
    "turn_to": _turn_to,
    "turn_away": _turn_away,
    "approach": approach,
    "run_up": lambda plan, other, **manner: approach(plan, other, "run", **manner),
    "walk_away": _walk_away,
    "look_at": _look_at,
    "point_at": _point_at,
    "reach_to": _reach_to,
}
_UNAIMED: dict[str, Callable[..., None]] = {
    "pace": _pace,
    "look_away": _look_away,
    "look_down": lambda plan: plan.look(plan.toward(0, 1.4, _gaze_height(plan, -1.3)), "looks down"),
    "look_up": lambda plan: plan.look(plan.toward(0, 1.6, _gaze_height(plan, 1.2)), "looks up"),
    "wait": _keep_still,
    "jump": _jump,
    "clench": _clench,
}
