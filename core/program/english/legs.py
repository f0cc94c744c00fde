"""Clauses about walks, runs, turns, jumps and postures. A reader says whether it took the clause."""

import math
from typing import Any

from core.program import actions
from core.program.blocking import ADULT_HEIGHT_M, Blocking, Other
from core.program.english.clause import NUMBER, Clause
from core.program.floor import along, distance, route
from grammars.vocabulary import VERBS

STEP_M = {"walk": 0.65, "run": 1.1}
USUAL_M = {"walk": 2.0, "run": 5.0}
USUAL_MS = {"walk": 1.0, "run": 3.0}
CIRCLE_RADIUS_M = 1.1
CURVE_PART_DEG = 45
"""A curve is walked through spots this far apart on its arc."""

_METRES = {"meter": 1.0, "centimeter": 0.01, "yard": 0.914, "feet|foot": 0.305, "inch|inches": 0.0254}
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
_SMALL, _LARGE = "small|short|tiny|narrow|tight", "large|big|long|wide|great|greater|huge|far"
_START = "origin|start(?: point)?|begin|beginning|original|initial|where .*"
_POSTURES = {
    "kneel": "kneel|(?:(?:sit|drop|fall|sink) )?(?:down )?(?:on|onto|to) (?:both )?knees|^knees",
    "crouch": "crouch|squat|duck|bend (?:both )?knees|knee bends?",
    "sit": "sit|take seat",
    "lie": "lie(?: down)?(?: flat)?(?: on back)?|lay down|recline",
}


def person(clause: Clause, plan: Blocking) -> Other | None:
    """Whoever the clause names, or means by a pronoun."""
    found = clause.take(r"@(\d)|them")
    if not found:
        return None
    return list(plan.others.values())[int(found[1])] if found[1] else actions.imagined(plan)


def length_m(clause: Clause) -> float | None:
    for unit, metres in _METRES.items():
        if (count := clause.number(unit)) is not None:
            return count * metres
    return None


def limited(clause: Clause, value: float, verb: str, name: str) -> float:
    arg = VERBS[verb].args[name]
    if not arg.low <= value <= arg.high:
        clause.trouble = f"a {verb}'s {name} is from {arg.low:g} to {arg.high:g}"
    return round(min(max(value, arg.low), arg.high), 2)


def read_posture(clause: Clause, plan: Blocking) -> bool:
    if clause.take("(?:stand|get)(?: back)? up|(?:get|rise|jump|come) to feet|rise|arise|wake up"):
        _get_up(clause, plan)
        return True
    is_exercise = plan.scene is None and clause.has("squat|bends?") and not clause.has("down")
    posture = next((name for name, words in _POSTURES.items() if clause.take(words)), None)
    if posture is None:
        return False
    clause.drop("floor|go|get|low")
    if counted := clause.take(NUMBER + "(?! (?:knee|leg))"):
        clause.count(float(counted[1]))
    if posture == plan.posture and not clause.times:
        actions.act(plan, posture)
    else:
        plan.take_posture(posture, stay=not (clause.times or clause.seconds or is_exercise))
    return True


def _get_up(clause: Clause, plan: Blocking) -> None:
    start = next((name for name, words in _POSTURES.items() if clause.take(f"from (?:{words})")), "sit")
    start = "kneel" if clause.take("from knees") else start
    clause.drop("floor|straight")
    if plan.posture == "stand" and plan.scene is None and not plan.steps:
        # A lone figure starts on its feet, so it has to get down first.
        plan.take_posture(start)
    elif plan.posture == "stand" and not plan.steps:
        clause.trouble = "already standing"
        actions.act(plan, "stand")
    elif plan.posture == "stand":
        plan.add("idle", "stands")
    plan.take_posture("stand")


def read_jump(clause: Clause, plan: Blocking) -> bool:
    verb = clause.take("jump|hop|leap|bounce|spring")
    if not verb:
        return False
    height = 0.12 if verb[0] in ("hop", "bounce") or clause.amount == 0.5 else 0.25
    is_high = clause.drop("high|higher|height")
    is_far = clause.drop(_LARGE) or verb[0] == "leap"
    height = 0.12 if clause.drop(f"low|{_SMALL}") else 0.45 if is_high else height
    metres, is_forward, way = length_m(clause), clause.drop("forward|ahead"), clause.take_way()
    if metres is not None and not is_forward and (is_high or clause.has("up") or (metres <= 0.6 and not way)):
        height, metres = limited(clause, metres, "jump", "height"), None
    if clause.take("up down"):
        clause.times = clause.times or 3
    if counted := clause.take(NUMBER + "(?! (?:leg|foot|feet|degree))"):
        clause.count(float(counted[1]))
    clause.drop("vertically|straight|both (?:legs|feet)|joy|floor")
    if way or clause.take("backward|back|sideways"):
        clause.trouble = "jumps go straight up or ahead"
    metres = metres or (1.2 if is_far else 0.7 if is_forward else 0)
    metres = actions.room_ahead(plan, 0, limited(clause, metres, "jump", "distance"))
    plan.take_posture("stand")
    english = f"jumps {metres:.2g} m ahead" if metres else f"jumps {height:g} m high"
    plan.add("jump", english, height=height, distance=round(metres, 2) or None)
    plan.place = along(plan.place, plan.heading, metres)
    return True


def read_turn(clause: Clause, plan: Blocking) -> bool:
    if clause.has("walk|step|run|jog|go") and not clause.has("^face"):
        return False
    verb = clause.take(
        "turn|spin|rotate|pivot|twirl|whirl|swivel|pirouette|^(?:(?:he|she|they|person|to) )?face"
    )
    if not verb:
        return False
    is_away = clause.take("away|back (?=on|to @|to them)\\S+")
    other = person(clause, plan)
    if other or (is_away and plan.scene):
        clause.drop("face|back")
        actions.act(plan, "turn_away" if is_away else "turn_to", other)
        return True
    way, degrees = clause.take_way(), _angle(clause)
    if degrees is None and clause.take("back|forward|front|ahead") and abs(plan.heading) > 1 and not way:
        way, degrees = 1, -plan.heading
    if degrees is None:
        is_about = (
            is_away or clause.drop("around|about|opposite|behind|backward|u") or not (way or clause.amount)
        )
        is_spin = verb[0] in ("spin", "twirl", "whirl", "pirouette")
        degrees = 360 if is_spin else 180 if is_about else 30 if clause.amount == 0.5 else 90
    clause.drop("axis|heel|face|angle|turn")
    if plan.scene and plan.posture != "stand":
        plan.look(plan.toward((way or 1) * min(degrees, 90), 3, plan.eye_height_m))
    else:
        plan.turn((way or 1) * degrees)
    return True


def _angle(clause: Clause) -> float | None:
    if found := clause.take(rf"(?:angle of )?{NUMBER} degree|(45|90|135|180|270|360)(?! step| meter)"):
        degrees = float(found[1] or found[2])
        clause.trouble = "a turn is at most 1080°" if degrees > 1080 else clause.trouble
        return min(degrees, 1080)
    shares = (
        ("quarter", 90),
        ("half|semi|semicircle", 180),
        ("full(?: circle)?|complete|all way around", 360),
    )
    return next((degrees for words, degrees in shares if clause.take(words)), None)


def read_travel(clause: Clause, plan: Blocking) -> bool:
    found = next((each for each in _GAITS if clause.has(each[0])), None)
    if found is None:
        return False
    _, gait, speed, mood = found
    manner = _gait_manner(clause, gait, speed, mood)
    is_sideways = bool(
        clause.has("sidestep|sideways|aside|side step") or clause.has("step (?:to )?(?:left|right|side)")
    )
    is_backward = bool(clause.has("backward|retreat|back away|step back|in reverse"))
    is_return, is_approach, is_pacing = (
        clause.has("return|back"),
        clause.has("approach|come|closer"),
        clause.has("^pace"),
    )
    is_away, other = clause.take("away|off|flee"), person(clause, plan)
    metres = _distance(clause, plan, gait, manner.get("speed"))
    is_ahead = clause.drop("forward|ahead|straight|line|along")
    clause.drop(
        "|".join(each[0] for each in _GAITS) + "|take|closer|near|back|backward|sideways|aside|reverse"
    )
    clause.drop("floor|distance")
    is_home = clause.drop(_START)
    if is_sideways or (is_backward and not (is_home or (distance(plan.place, (0, 0)) > 0.2 and is_return))):
        _unlike_a_walk(clause, plan, is_backward, metres, gait, manner)
    elif clause.has("circles?|circular|semicircle|curve|arc|turn|loop|lap|bend") or (
        plan.scene is None and not other and clause.has("around")
    ):
        _curve(clause, plan, metres, gait, manner)
    elif is_away and (other or plan.scene):
        actions.act(plan, "walk_away", other, gait=gait, **manner)
    elif (other or (is_approach and plan.scene)) and metres is None:
        actions.approach(plan, other or actions.imagined(plan), gait, **manner)
    elif clause.drop("to fro|up down|around") or (is_pacing and metres is None):
        actions.act(plan, "pace", **(manner if gait == "walk" else {}))
    elif (is_return or is_home) and metres is None and distance(plan.place, (0, 0)) > 0.2:
        for spot in route(plan.place, (0.0, 0.0), plan.obstacles) or ():
            plan.go(spot, gait, **manner)
    else:
        way = clause.take_way() * (45 if clause.drop("diagonal|diagonally") or is_ahead else 90)
        about = (
            is_away
            or (is_return and not (plan.steps and plan.steps[-1].verb == "turn"))
            or (clause.has("opposite") and not plan.steps)
        )
        clause.drop("opposite")
        degrees = plan.off(other.place) if other else way or (180 if about else 0)
        _straight(clause, plan, degrees, metres or USUAL_M[gait], gait, manner)
    return True


def _gait_manner(clause: Clause, gait: str, speed: float | None, mood: str | None) -> dict[str, Any]:
    stated, span = clause.number("mps"), VERBS[gait].args["speed"]
    if stated is not None:
        speed = limited(clause, stated, gait, "speed")
    elif clause.pace != 1:
        speed = round(min(max((speed or USUAL_MS[gait]) * clause.pace, span.low), span.high), 2)
    mood = _BEAT_MOODS.get(clause.mood, clause.mood) if clause.mood else mood
    return {name: value for name, value in (("speed", speed), ("mood", mood)) if value}


def _distance(clause: Clause, plan: Blocking, gait: str, speed: float | None) -> float | None:
    stride = STEP_M[gait] * plan.height_m / ADULT_HEIGHT_M
    if steps := clause.take(rf"{NUMBER}(?: of)?((?: [a-z]+){{0,2}}?) (?:step|pace|stride|sidestep)"):
        clause.text += steps[2]
        return float(steps[1]) * stride * (0.6 if clause.drop(_SMALL) else 1.3 if clause.drop(_LARGE) else 1)
    if (metres := length_m(clause)) is not None:
        return metres
    if clause.seconds:
        return clause.seconds * (speed or USUAL_MS[gait])
    if clause.has("step|sidestep") or clause.amount == 0.5:
        return stride
    counted = clause.take(f"^(?:walk|step|go|take|run) {NUMBER}(?= forward| back| left| right| to| more|$)")
    return float(counted[1]) * stride if counted else None


def _straight(
    clause: Clause, plan: Blocking, degrees: float, metres: float, gait: str, manner: dict[str, Any]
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


def _unlike_a_walk(
    clause: Clause, plan: Blocking, is_backward: bool, metres: float | None, gait: str, manner: dict[str, Any]
) -> None:
    """Walks go the way that the body faces, so it turns, walks and turns back."""
    heading, way = plan.heading, clause.take_way() or 1
    clause.drop("side")
    _straight(clause, plan, 180 if is_backward else 90 * way, metres or USUAL_M[gait] / 2, gait, manner)
    plan.face(along(plan.place, heading, 1))
    clause.trouble = f"nobody can step {'backwards' if is_backward else 'sideways'}"


def _curve(clause: Clause, plan: Blocking, metres: float | None, gait: str, manner: dict[str, Any]) -> None:
    way, degrees = clause.take_way() or 1, _angle(clause)
    radius = CIRCLE_RADIUS_M * (0.65 if clause.drop(_SMALL) else 1.8 if clause.drop(_LARGE) else 1)
    radius *= 2 if gait == "run" else 1
    is_whole = clause.drop("circles?|circular|loop|lap") or not clause.has("curve|arc|turn|bend")
    clause.drop("curve|arc|turn|bend|path|angle")
    laps = clause.take(NUMBER)
    degrees = (degrees or (360 if is_whole else 90)) * min(max(float(laps[1]) if laps else 1, 1), 7)
    if clause.drop("radius|diameter") and metres:
        radius = metres
    elif metres:
        radius = metres / math.radians(degrees)
    parts = max(round(degrees / CURVE_PART_DEG), 1)
    part, heading = degrees / parts, plan.heading
    chord = min(max(2 * radius * math.sin(math.radians(part / 2)), 0.3), 10)
    for index in range(parts):
        direction = heading + way * part * (index + 0.5)
        if actions.room_ahead(plan, direction - plan.heading, chord) < chord:
            clause.trouble = "someone is in the way, or the stage ends there"
            return
        plan.go(along(plan.place, direction, chord), gait, **manner)
    plan.face(along(plan.place, heading + way * degrees, 1))
