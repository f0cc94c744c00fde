"""Shortens the waits and the looks that the rest of a scene would have to wait for."""

from dataclasses import replace
from itertools import zip_longest

from core.program.planning.sentence import Sentence, Step

WAIT_S, GLANCE_S = 1.2, 1.1


def tightened(sentence: Sentence) -> Sentence:
    """What has a length or a pace of its own keeps it, and so does a look that nothing follows."""

    def shorter(step: Step, following: Step | None) -> Step:
        if step.seconds is not None or step.pace != 1:
            return step
        if step.verb == "look_at" and following and not following.together:
            return replace(step, seconds=GLANCE_S)
        return replace(step, seconds=WAIT_S) if step.verb == "idle" else step

    steps = sentence.steps
    return replace(sentence, steps=tuple(shorter(*pair) for pair in zip_longest(steps, steps[1:])))
