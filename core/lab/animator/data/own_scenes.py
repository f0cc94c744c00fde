"""Examples from a director's own scenes: the programs that they accepted or edited."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from core.lab.animator.data.example import Example
from core.production import Production
from core.program.planning.sentence import Sentence, Step
from core.program.schema import Program
from core.program.sketch import write_sketch
from core.scene.pipeline.ask_animator import prompt_for
from core.scene.record.take import Take
from core.scene.staging.stage import start_of
from core.world.performance import Performance

OVERLAP_FRAMES = 6
"""A beat that starts so long before the last one ends is done together with it."""


def scene_examples(path: Path) -> list[Example]:
    """Those that passed, and that a sketch can say. An edit outweighs other takes of its sentence."""
    with Production.open(path, read_only=True) as production:
        takes = [each for each in production.takes() if each.report.ok and _is_chosen(each)]
        found: dict[str, Example] = {}
        for take in sorted(takes, key=lambda each: each.program_by == "user"):
            performance = production.performance(take)
            if performance and (sketch := _sketch(take, performance, production.scene.names)):
                # As `animate` would be asked it, and as a scene would.
                for english in (take.sentence.english, prompt_for(take.move, take.sentence)):
                    found[english] = Example(english, sketch)
    return list(found.values())


def _is_chosen(take: Take) -> bool:
    return take.status == "accepted" or (take.program_by == "user" and take.status == "pending")


def _sketch(take: Take, performance: Performance, names: Mapping[str, str]) -> str | None:
    assert take.program is not None
    if take.program.keys:
        return None
    asked = take.sentence
    played = _as_steps(take.program, performance, asked)
    if [each.verb for each in played.steps] == [each.verb for each in asked.steps]:
        # A beat holds frames, and only the sentence knows that they mean "slowly".
        pairs = zip(asked.steps, played.steps, strict=True)
        played = Sentence(
            tuple(step if step.verb == "pose" else replace(step, args=beat.args) for step, beat in pairs)
        )
    return write_sketch(played, start_of(take.move, performance.start, names))


def _as_steps(program: Program, performance: Performance, asked: Sentence) -> Sentence:
    """The beats in the order in which they play. A face that nobody asked for is the mood's, and no beat."""
    spans = {each.beat: each for each in performance.spans}
    has_face = any(step.verb == "express" for step in asked.steps)
    beats = [each for each in program.beats if has_face or each.verb != "express"]
    steps, busy_until = [], 0
    for beat in sorted(beats, key=lambda each: spans[each.id].start):
        span, step = spans[beat.id], Step(beat.verb, beat.args, "")
        steps.append(replace(step, together=span.start < busy_until - OVERLAP_FRAMES))
        busy_until = max(busy_until, span.end)
    return Sentence(tuple(steps))
