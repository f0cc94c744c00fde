"""Holds the animator's steps to the goals of a staged sentence, and leaves it the rest."""

from collections.abc import Sequence
from dataclasses import replace

from core.program.planning.sentence import Sentence, Step
from core.program.sketch.agreement import same_step
from grammars.shorthand import MOVEMENTS
from grammars.vocabulary import VERBS


def reaching(written: Sentence, staged: Sentence, is_free: bool) -> Sentence | None:
    """`written`, with staging's exact lengths and names. None if it drops, adds or alters a step.

    If it `is_free`, it may put the steps and the line in any order and overlap them, except that the legs
    keep their order, and so end where they were staged to. Otherwise the order was the director's.
    """
    left = list(zip(_stages(staged.steps), staged.steps, strict=True))
    steps = []
    if is_free and not staged.places_the_line:
        left = [(stage, step) for stage, step in left if step.verb != "say"]
    may_add_the_line = is_free and not any(step.verb == "say" for _, step in left)
    for stage, step in zip(_stages(written.steps), written.steps, strict=True):
        if may_add_the_line and step.verb == "say" and not step.args:
            steps.append(step)
            may_add_the_line = False
            continue
        for place, (due, goal) in enumerate(left):
            overtakes = VERBS[goal.verb].legs and any(VERBS[each.verb].legs for _, each in left[:place])
            if (is_free or due == stage) and not overtakes and (met := _met(step, goal)):
                steps.append(met)
                del left[place]
                break
        else:
            return None
    return None if left else replace(staged, steps=tuple(steps))


def _stages(steps: Sequence[Step]) -> list[int]:
    """Steps that are done at once have the same number."""
    return [sum(not each.together for each in steps[1 : index + 1]) for index in range(len(steps))]


def _met(step: Step, goal: Step) -> Step | None:
    """The English of a deed does not say all that staging settled, so a sketch need not repeat it."""
    if step.verb != goal.verb:
        return None
    if goal.needs_a_world or goal.verb not in MOVEMENTS:
        step = replace(step, args={**goal.args, **step.args}, seconds=step.seconds or goal.seconds)
    is_pace_open = goal.pace == 1 and goal.seconds is None
    if not same_step(replace(step, pace=1.0) if is_pace_open else step, goal, exactly=True):
        return None
    return replace(
        goal,
        args={**step.args, **goal.args},
        together=step.together,
        pace=step.pace if is_pace_open else goal.pace,
    )
