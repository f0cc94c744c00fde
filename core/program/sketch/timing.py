"""Takes `say` and `pause`, which a sketch can't hold, out of a sentence, and puts them back."""

from dataclasses import replace

from core.program.planning.sentence import Sentence, Step

TIMING = ("say", "pause")


def without_timing(sentence: Sentence) -> Sentence:
    steps, has_lead = list[Step](), False
    for step in sentence.steps:
        has_lead = has_lead and step.together
        if step.verb not in TIMING:
            steps.append(replace(step, together=has_lead))
            has_lead = True
    return replace(sentence, steps=tuple(steps))


def with_timing(written: Sentence, asked: Sentence) -> Sentence | None:
    """`written` is a version of `without_timing(asked)`. None if its steps can't be matched one to one."""
    bodily = [step for step in asked.steps if step.verb not in TIMING]
    if len(bodily) == len(asked.steps):
        return written
    if len(bodily) != len(written.steps):
        return None
    own = iter(written.steps)
    steps = (
        step if step.verb in TIMING else replace(next(own), together=step.together) for step in asked.steps
    )
    return replace(written, steps=tuple(steps))
