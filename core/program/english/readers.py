"""Tries several readings of a clause in turn. Those that don't fit leave no trace."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from core.program.english.clause import Clause
from core.program.planning.step_builder import StepBuilder

SceneReader = Callable[[Clause, StepBuilder], str | None]
"""Gives None if the clause is not its kind, and otherwise why it can't be done, or nothing."""


def read_by_first(readers: Sequence[SceneReader], clause: Clause, plan: StepBuilder) -> bool:
    """Whether any of them reads it. Outside a scene, none does."""
    for reader in readers if plan.scene else ():
        tried, trial = replace(clause), plan.copy()
        if (why := reader(tried, trial)) is not None:
            vars(clause).update(vars(tried), trouble=why or tried.trouble)
            plan.adopt(trial)
            return True
    return False
