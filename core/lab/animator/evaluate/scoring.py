"""Whether a program compiles, passes every check, and does what was asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from core.body.body import Body
from core.body.build import build_body
from core.body.lookbook import looks
from core.checks.checker import rehearse
from core.lab.animator.evaluate.room import MOVE, NAMES, room_for
from core.lab.judge.asks import Ask
from core.lab.judge.deeds import deeds_of, judge_deeds
from core.lab.judge.verdict import judge
from core.program.english.parse import parse_sentence
from core.program.planning.planner import plan
from core.program.planning.sentence import Sentence
from core.program.planning.step_builder import StepBuilder
from core.program.problems import BadProgram
from core.program.schema import Program
from core.program.sketch import read_sketch
from core.program.syntax.parse import read_program
from core.scene.staging.stage import as_asked, start_of
from core.world.move import Action
from core.world.speech import estimate_speech
from core.world.world import LONE, World

LOOK = "sam"


@dataclass(frozen=True)
class Score:
    errors: tuple[str, ...] = ()
    """Why it does not compile."""
    failed: tuple[str, ...] = ()
    """The checks."""
    faults: tuple[str, ...] = ()
    """What the judge found wrong."""

    @property
    def passes(self) -> bool:
        return not (self.errors or self.failed)

    @property
    def does_it(self) -> bool:
        return not (self.errors or self.faults)


def lone_body() -> Body:
    return build_body(looks()[LOOK])


def score_program(program: Program, asks: Sequence[Ask] = ()) -> Score:
    """With no asks the judge is not called."""
    if needs_the_room(asks):
        return _score_deeds(program, asks)
    performance, report = rehearse(program, LONE, World.of_one(lone_body()))
    if performance is None:
        return Score(errors=tuple(map(str, report.errors)))
    return Score((), tuple(report.failed), judge(performance.clips[LONE], asks) if asks else ())


@lru_cache(maxsize=20_000)
def score_sketch(sketch: str, asks: tuple[Ask, ...] = ()) -> Score:
    try:
        program = plan(read_sketch(sketch, _start(asks)))
    except BadProgram as bad:
        return Score(errors=tuple(map(str, bad.problems)))
    return score_program(program, asks)


def read_by_rules(text: str, asks: Sequence[Ask]) -> Sentence:
    if not needs_the_room(asks):
        return parse_sentence(text, lone_body().height)
    return as_asked(replace(MOVE, actions=(Action(text=text),)), room_for(asks), NAMES)


def needs_the_room(asks: Sequence[Ask]) -> bool:
    return any(each.is_a_deed for each in asks)


def _start(asks: Sequence[Ask]) -> StepBuilder:
    return start_of(MOVE, room_for(asks), NAMES) if needs_the_room(asks) else StepBuilder(lone_body().height)


def _score_deeds(program: Program, asks: Sequence[Ask]) -> Score:
    speech = estimate_speech(MOVE.line) if any(each.verb == "say" for each in program.beats) else None
    performance, report = rehearse(program, MOVE.who, room_for(asks), speech, MOVE.to)
    if performance is None:
        return Score(errors=tuple(map(str, report.errors)))
    deeds = deeds_of(performance, {each.id: each.args for each in program.beats})
    return Score((), tuple(report.failed), judge_deeds(deeds, asks))


def score_text(text: str, asks: Sequence[Ask] = ()) -> Score:
    try:
        program = read_program(text)
    except BadProgram as bad:
        return Score(errors=tuple(map(str, bad.problems)))
    return score_program(program, asks)
