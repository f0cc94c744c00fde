"""Parses clauses about walking and running."""

import math
from dataclasses import replace
from typing import Any

from core.program.english.clause import NUMBER, Clause
from core.program.english.legs import LARGE, SMALL, angle_deg, length_m, limited, person
from core.program.planning import actions
from core.program.planning.floor import along, distance, route
from core.program.planning.step_builder import ADULT_HEIGHT_M, StepBuilder
from grammars.vocabulary import VERBS

STEP_M = {"walk": 0.65, "run": 1.1}
USUAL_M = {"walk": 2.0, "run": 5.0}
USUAL_MS = {"walk": 1.0, "run": 3.0}
CIRCLE_RADIUS_M = 1.6
SHORTEST_CHORD_M, LONGEST_CHORD_M = 0.3, 5.0
CURVE_PART_DEG = 36
"""A curve is walked through spots this far apart on its arc: a corner that a walk takes in its stride."""

_GAITS: tuple[tuple[str, str, float | None, str | None], ...] = (
    ("sprint|dash|race", "run", 5.0, None),
    ("jog|trot", "run", 2.2, None),
    ("run|flee", "run", None, None),
    ("sneak|creep|tiptoe", "walk", None, "sneaky"),
    ("trudge|plod|shuffle", "walk", None, "tired"),
    ("storm|stomp", "walk", None, "angry"),
    ("stride|march|strut", "walk", None, "confident"),
    ("hurry|rush", "walk", 1.6, None),
    ("stroll|saunter|amble|wander", "walk", 0.75, None),
    (
        "walk|go|come|move|advance|proceed|approach|return|retreat|pace|step|sidestep|back away|cross to",
        "walk",
        None,
        None,
    ),
)
"""Each way of travelling: its words, verb, speed and mood."""
_BEAT_MOODS = {"sleepy": "tired", "exhausted": "tired", "proud": "confident", "nervous": None}
_TREADS = {"quietly": "sneaky", "softly": "sneaky", "heavily": "tired", "weakly": "tired"}
_START = "origin|start(?: point)?|begin|beginning|original|initial|where .*"
_AWAY = "away|off|offstage|flee"
_CURVED = "circles?|circular|semicircle|curve|arc|turn|loop|lap|bend"
_READ_FROM_THE_WHOLE = (
    "take|closer|near|back|backward|sideways|aside|reverse|away|offstage|forward|ahead|straight|line|along"
    "|diagonal|diagonally|opposite|floor|distance"
)
"""Words that decide which kind of walk it is."""


def read_travel(clause: Clause, plan: StepBuilder) -> bool:
    found = next((each for each in _GAITS if clause.has(each[0])), None)
    if found is None:
        return False
    if clause.has("0 (?:meter|step|centimeter)|(?:in|on|at) (?:same |1 )?(?:place|spot)"):
        return False
    gait, asked = found[1], replace(clause)
    manner, other = _gait_manner(clause, *found[1:]), person(clause, plan)
    metres = _distance(clause, plan, gait, manner.get("speed"))
    clause.drop("|".join(each[0] for each in _GAITS) + "|" + _READ_FROM_THE_WHOLE)
    is_backward = bool(asked.has("backward|retreat|back away|step back|in reverse"))
    is_home = clause.drop(_START) or (asked.has("return|back") and not is_backward)
    if is_home and metres in (None, stride_m(plan, gait)) and distance(plan.place, (0, 0)) > 0.2:
        for spot in route(plan.place, (0.0, 0.0), plan.obstacles) or ():
            plan.go(spot, gait, **manner)
    elif is_backward or asked.has("sidestep|sideways|aside|side step"):
        return False  # A walk goes the way that the body faces.
    elif asked.has(_CURVED) or (asked.has("around") and not (plan.scene or other)):
        _curve(clause, plan, metres, gait, manner)
    elif asked.has(_AWAY) and (other or plan.scene):
        actions.act(plan, "walk_away", other, gait=gait, **manner)
    elif other and clause.take("past|beyond|behind"):
        if not actions.walk_past(plan, other, gait, **manner):
            clause.trouble = "there is no room to get past"
    elif other or (plan.scene and asked.has("approach|come(?! back)|closer")):
        other = other or actions.imagined(plan)
        short_m = distance(plan.place, other.place) - metres if metres else actions.STOP_SHORT_M
        actions.approach(plan, other, gait, max(short_m, actions.ELBOW_ROOM_M + 0.05), **manner)
    elif clause.drop("to fro|up down|around") or (asked.has("^pace") and metres is None):
        actions.act(plan, "pace", **(manner if gait == "walk" else {}))
    else:
        _straight(clause, plan, _course(clause, asked, plan), metres or USUAL_M[gait], gait, manner)
    return True


def _course(clause: Clause, asked: Clause, plan: StepBuilder) -> float:
    """The turn before a straight walk. "Turns round and walks back" has already made it."""
    if way := clause.take_way():
        return way * (45 if asked.has("diagonal|diagonally|forward|ahead") else 90)
    has_turned = bool(plan.steps) and plan.steps[-1].verb == "turn"
    return 180 if asked.has(f"{_AWAY}|return|back|opposite") and not has_turned else 0


def stride_m(plan: StepBuilder, gait: str) -> float:
    return STEP_M[gait] * plan.height_m / ADULT_HEIGHT_M


def _gait_manner(clause: Clause, gait: str, speed: float | None, mood: str | None) -> dict[str, Any]:
    stated, span = clause.number("mps"), VERBS[gait].args["speed"]
    if clause.seconds and (metres := length_m(replace(clause))):
        stated = metres / clause.seconds
    if clause.how_much in _TREADS:
        mood, clause.how_much = mood or _TREADS[clause.how_much], ""
    if stated is not None:
        speed = limited(clause, stated, gait, "speed")
    elif clause.pace != 1:
        speed = round(min(max((speed or USUAL_MS[gait]) * clause.pace, span.low), span.high), 2)
    mood = _BEAT_MOODS.get(clause.mood, clause.mood) if clause.mood else mood
    return {name: value for name, value in (("speed", speed), ("mood", mood)) if value}


def _distance(clause: Clause, plan: StepBuilder, gait: str, speed: float | None) -> float | None:
    stride = stride_m(plan, gait)
    is_short = clause.take_smallness()
    if steps := clause.take(rf"{NUMBER}(?: of)?((?: [a-z]+){{0,2}}?) (?:step|pace|stride|sidestep)"):
        clause.text += steps[2]
        return (
            float(steps[1])
            * stride
            * (0.6 if clause.drop(SMALL) or is_short else 1.3 if clause.drop(LARGE) else 1)
        )
    if (metres := length_m(clause)) is not None:
        return metres
    if clause.seconds:
        return clause.seconds * (speed or USUAL_MS[gait])
    if clause.has("step|sidestep") or is_short:
        return stride
    counted = clause.take(f"^(?:walk|step|go|take|run) {NUMBER}(?= forward| back| left| right| to| more|$)")
    return float(counted[1]) * stride if counted else None


def _straight(
    clause: Clause, plan: StepBuilder, degrees: float, metres: float, gait: str, manner: dict[str, Any]
) -> None:
    wanted = limited(clause, metres, gait, "distance")
    free = actions.room_ahead(plan, degrees, wanted)
    if free < wanted and (metres != USUAL_M[gait] or not free):
        clause.trouble = "someone is in the way, or the stage ends there"
    if not free:
        plan.add("idle", "stays put")
    elif degrees:
        plan.go(along(plan.place, plan.heading + degrees, free), gait, **manner)
    else:
        plan.go_ahead(free, gait, **manner)


def _curve(
    clause: Clause, plan: StepBuilder, metres: float | None, gait: str, manner: dict[str, Any]
) -> None:
    way, degrees = clause.take_way() or 1, angle_deg(clause)
    radius = CIRCLE_RADIUS_M * (0.6 if clause.drop(SMALL) else 1.6 if clause.drop(LARGE) else 1)
    radius *= 2 if gait == "run" else 1
    is_whole = clause.drop("circles?|circular|loop|lap") or not clause.has("curve|arc|turn|bend")
    clause.drop("curve|arc|turn|bend|path|angle")
    laps = clause.take(NUMBER)
    degrees = (degrees or (360 if is_whole else 90)) * min(max(float(laps[1]) if laps else 1, 1), 7)
    if clause.drop("radius|diameter") and metres:
        radius = metres
    elif metres:
        radius = metres / math.radians(degrees)
    parts = max(math.ceil(degrees / CURVE_PART_DEG), 1)
    part, heading = degrees / parts, plan.heading
    wanted = 2 * radius * math.sin(math.radians(part / 2))
    chord = min(max(wanted, SHORTEST_CHORD_M), LONGEST_CHORD_M)
    if chord != wanted:
        clause.trouble = "that curve is too tight or too wide"
    for index in range(parts):
        direction = heading + way * part * (index + 0.5)
        if actions.room_ahead(plan, direction - plan.heading, chord) < chord:
            clause.trouble = "someone is in the way, or the stage ends there"
            return
        plan.go(along(plan.place, direction, chord), gait, **manner)
    plan.face(along(plan.place, heading + way * degrees, 1))
