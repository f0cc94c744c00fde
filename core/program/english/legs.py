"""Parses clauses about turns, jumps and postures. Each reader returns whether it matched the clause."""

import re

from core.program.english.clause import LESS, MORE, NUMBER, Clause
from core.program.english.denial import OWN_VERBS
from core.program.english.words import LEXICON
from core.program.planning import actions
from core.program.planning.step_builder import Other, StepBuilder
from grammars.vocabulary import VERBS

_METRES = {
    **{"km|kilomet(?:er|re)s?": 1000.0, "meter": 1.0, "centimeter": 0.01, "mm|millimet(?:er|re)s?": 0.001},
    **{"miles?": 1609.344, "yard": 0.9144, "feet|foot": 0.3048, "inch|inches": 0.0254},
}
JUMP_S = 1.2
SMALL, LARGE = "small|short|tiny|narrow|tight", "large|big|long|wide|great|greater|huge|far"
_POSTURES = {
    "kneel": "kneel|(?:(?:sit|drop|fall|sink) )?(?:down )?(?:on|onto|to) (?:both |1 )?knees?|^knees",
    "crouch": "crouch|squat|duck|bend (?:both )?knees|knee bends?",
    "sit": "sit|take seat",
    "lie": "lie(?: down)?(?: flat)?(?: (?:on|with) back)?|lay down|recline",
}
_WHERE_ONE_LIES = frozenset(LEXICON["where_one_lies"].split())


def person(clause: Clause, plan: StepBuilder) -> Other | None:
    """Whoever the clause names, or means by a pronoun."""
    found = clause.take(r"@(\d)|them")
    if not found:
        return None
    return list(plan.others.values())[int(found[1])] if found[1] else actions.imagined(plan)


def length_m(clause: Clause) -> float | None:
    """The sum of the clause's lengths, as in "5 ft 6 in". "5 foot 6" leaves its inches unsaid."""
    clause.text = re.sub(r"(\d (?:feet|foot) (?:\d|1[01]))(?!\S| inch)", r"\1 inch", clause.text)
    counts = [(clause.number(unit), metres) for unit, metres in _METRES.items()]
    parts = [count * metres for count, metres in counts if count is not None]
    return sum(parts) if parts else None


def limited(clause: Clause, value: float, verb: str, name: str) -> float:
    arg = VERBS[verb].args[name]
    if not arg.low <= value <= arg.high:
        clause.trouble = f"a {verb}'s {name} is from {arg.low:g} to {arg.high:g}"
    return round(min(max(value, arg.low), arg.high), 2)


def read_posture(clause: Clause, plan: StepBuilder) -> bool:
    if clause.take("(?:stand|get)(?: back)? up|(?:get|rise|jump|come) to feet|rise|arise|wake up"):
        _get_up(clause, plan)
        return True
    is_exercise = plan.scene is None and clause.has("squat|bends?") and not clause.has("down")
    posture = next((name for name, words in _POSTURES.items() if clause.take(words)), None)
    if posture is None or may_be_a_fib(clause, plan):
        return False
    clause.drop("floor|go|get|low|stay|remain|drop|sink|duck|dip|come")
    if posture == "sit":
        clause.drop("straight|upright")
    if counted := clause.take(NUMBER + "(?! (?:knee|leg))"):
        clause.count(float(counted[1]))
    if posture == plan.posture and not clause.times:
        actions.act(plan, posture)
    else:
        plan.take_posture(posture, stay=not (clause.times or clause.seconds or is_exercise))
    return True


def may_be_a_fib(clause: Clause, plan: StepBuilder) -> bool:
    """In a story, "Sam is lying" is about what Sam says, unless it goes on to say where or how he lies."""
    words = [word.base for word in clause.words]
    if next((word for word in words if word in OWN_VERBS), "") != "lie":
        return False
    is_a_story = plan.scene is not None or words[0] in ("i", "he", "she", "they")
    return is_a_story and not _WHERE_ONE_LIES.intersection(words[words.index("lie") :])


def _get_up(clause: Clause, plan: StepBuilder) -> None:
    start = next((name for name, words in _POSTURES.items() if clause.take(words)), "sit")
    start = "kneel" if clause.take("from knees") else start
    clause.drop("floor")
    if clause.drop("straight|straighter|tall") and plan.posture == "stand":
        actions.act(plan, "stand")
    elif plan.posture == "stand" and plan.scene is None and not (plan.steps or plan.notes or plan.denied):
        # A lone figure starts on its feet, so it has to get down first.
        plan.take_posture(start)
    elif plan.posture == "stand" and not plan.steps:
        actions.act(plan, "stand")
    elif plan.posture == "stand" and not plan.scene and plan.steps[-1].verb not in _POSTURES:
        plan.add("idle", "stands")
    down = plan.posture
    plan.take_posture("stand")
    for _ in range((clause.take_times() or 1) - 1):
        plan.take_posture(down, stay=False)


def read_jump(clause: Clause, plan: StepBuilder) -> bool:
    verb = clause.take("jump|hop|leap|bounce|spring")
    if not verb:
        return False
    amount = clause.take_amount()
    height = 0.12 if verb[0] in ("hop", "bounce") or amount == LESS else 0.45 if amount == MORE else 0.25
    is_high = clause.drop("high|higher|height")
    is_far = clause.drop(LARGE) or verb[0] == "leap"
    height = 0.12 if clause.drop(f"low|{SMALL}") else 0.45 if is_high else height
    metres, is_forward, way = length_m(clause), clause.drop("forward|ahead"), clause.take_way()
    if metres is not None and not is_forward and (is_high or clause.has("up") or (metres <= 0.6 and not way)):
        height, metres = limited(clause, metres, "jump", "height"), None
    if clause.seconds and not clause.times:
        clause.count(max(round(clause.seconds / JUMP_S), 1))
        clause.seconds = None
    if clause.take("up down"):
        clause.times = clause.times or 3
    if counted := clause.take(NUMBER + "(?! (?:leg|foot|feet|degree))"):
        clause.count(float(counted[1]))
    clause.drop("vertically|straight|both (?:legs|feet)|joy|floor")
    if way or clause.take("backward|back|sideways"):
        clause.trouble = "jumps go straight up or ahead"
    metres = metres or (1.2 if is_far else 0.7 if is_forward else 0)
    metres = actions.room_ahead(plan, 0, limited(clause, metres, "jump", "distance"))
    plan.jump(height, metres)
    return True


def read_turn(clause: Clause, plan: StepBuilder) -> bool:
    if clause.has("walk|step|run|jog|go|head|wrists?|hands?(?! side)|arms?|ankles?") and not clause.has(
        "^face"
    ):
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
    way, degrees, is_small = clause.take_way(), angle_deg(clause), clause.take_smallness()
    way = -(way or 1) if clause.take("minus") else way
    if degrees is None and clause.take("back|forward|front|ahead") and abs(plan.heading) > 1 and not way:
        way, degrees = 1, -plan.heading
    if degrees is None:
        is_about = is_away or clause.drop("around|about|opposite|behind|backward|u") or not (way or is_small)
        is_spin = verb[0] in ("spin", "twirl", "whirl", "pirouette")
        degrees = 360 if is_spin else 180 if is_about else 30 if is_small else 90
    clause.drop("axis|heel|face|angle|turn")
    if plan.scene and plan.posture != "stand":
        plan.look(plan.toward((way or 1) * min(degrees, 90), 3, plan.eye_height_m))
    else:
        plan.turn((way or 1) * degrees)
    return True


def angle_deg(clause: Clause) -> float | None:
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
