"""Parses clauses in which a prop is looked over. They need a scene."""

from core.program.english.clause import Clause
from core.program.english.things import mentioned
from core.program.planning import named_targets
from core.program.planning.step_builder import StepBuilder

LOOKING_S = 2.0


def read_examining(clause: Clause, plan: StepBuilder) -> bool:
    if not (plan.scene and clause.take("^(?:examine|inspect)s?")):
        return False
    if not (things := mentioned(clause, plan, "held")):
        return False
    clause.drop("hands?")
    named_targets.fetch(plan, things[0])
    clause.trouble = named_targets.act(plan, "look_toward", things[:1])
    clause.seconds = clause.seconds or LOOKING_S
    return True
