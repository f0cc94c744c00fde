"""Taking words out of a clause."""

from core.program.english.parse import read_into
from core.program.planning.step_builder import StepBuilder, Surroundings


def test_a_verb_with_nothing_after_it_is_read_to_the_end():
    plan = StepBuilder(scene=Surroundings({}, None, (0, 0), 20, 0))
    read_into(plan, "scrubs")
    assert plan.notes or plan.steps
