"""Parses clauses in which a prop is held out to someone, or looked over. They need a scene."""

from core.program.english.clause import Clause
from core.program.english.legs import person
from core.program.english.things import mentioned
from core.program.planning import actions, named_targets
from core.program.planning.step_builder import StepBuilder

LOOKING_S = 2.0


def read_showing(clause: Clause, plan: StepBuilder) -> bool:
    is_offered = clause.has("^(?:hold (?:\\S+ ){0,2}?(?:out|up)|shows?)")
    if not (plan.scene and (is_offered or clause.has("^(?:examine|inspect)s?"))):
        return False
    if not (things := mentioned(clause, plan, "held")):
        return False
    clause.drop("hold|out|up|shows?|(?:examine|inspect)s?|hands?")
    other = person(clause, plan) or actions.addressee(plan)
    side = named_targets.fetch(plan, things[0])
    if not is_offered:
        clause.trouble = named_targets.act(plan, "look_toward", things[:1])
        clause.seconds = clause.seconds or LOOKING_S
        return True
    if other and abs(plan.off(other.place)) > 30:
        actions.act(plan, "turn_to", other)
    plan.gesture("offer", side)
    return True
