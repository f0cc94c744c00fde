"""Parses clauses about time: saying the line, pausing, and keeping still. Each reader says if it matched."""

from core.program.english.clause import NUMBER, Clause
from core.program.english.legs import person
from core.program.planning import actions
from core.program.planning.step_builder import StepBuilder

PAUSES_S = {"beat|hesitate|hesitation": 0.8, "pause": 1.2, "silence|silent|say nothing": 2.0}
SHORT_S, LONG_S = 0.8, 3.0
_STILL = "(?:(?:perfectly|dead|utterly|absolutely|very|quite|completely) )?(?:still|motionless)"
_KEEPS = "stay|keep|hold|remain|go|is"


def read_say(clause: Clause, plan: StepBuilder) -> bool:
    if not (plan.has_line and clause.drop("say|speak|talk|deliver|answer|reply")):
        return False
    counted = clause.take(f"{NUMBER} (?:more )?words?")
    clause.drop("line|rest")
    person(clause, plan)
    plan.say(max(round(float(counted[1])), 1) if counted else None)
    return True


def read_pause(clause: Clause, plan: StepBuilder) -> bool:
    seconds = next((seconds for words, seconds in PAUSES_S.items() if clause.take(words)), None)
    if seconds is None:
        return False
    if clause.drop("long|lengthy|endless"):
        seconds = 2 * seconds if seconds == SHORT_S else LONG_S
    elif clause.drop("short|brief|small|tiny") or clause.has("moment|briefly") or clause.take_smallness():
        seconds = SHORT_S
    clause.drop(f"take|wait|stop|fall|follow|stay|remain|awkward|uncomfortable|dead|{'|'.join(PAUSES_S)}")
    clause.seconds, clause.times = (clause.seconds or seconds) * (clause.take_times() or 1), None
    plan.add("pause", "pauses")
    return True


def read_still(clause: Clause, plan: StepBuilder) -> bool:
    """Someone who is said to sit still or lie still must be sitting or lying already."""
    stands = clause.has("stand")
    if not clause.take(f"(?:stand|{_KEEPS}|{plan.posture}) (?:there )?{_STILL}|motionless|freeze|frozen"):
        return False
    clause.drop(f"stand|{_KEEPS}")
    if stands:
        plan.take_posture("stand")
    actions.act(plan, "wait")
    return True
