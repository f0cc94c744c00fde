"""Whether a program compiles, passes every check, and does what was asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.body.body import Body
from core.body.build import build_body
from core.body.lookbook import looks
from core.checks.checker import rehearse
from core.lab.judge.asks import Ask
from core.lab.judge.verdict import judge
from core.program.planning.planner import plan
from core.program.problems import BadProgram
from core.program.schema import Program
from core.program.sketch import read_sketch
from core.program.syntax.parse import read_program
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
    performance, report = rehearse(program, LONE, World.of_one(lone_body()))
    if performance is None:
        return Score(errors=tuple(map(str, report.errors)))
    return Score((), tuple(report.failed), judge(performance.clips[LONE], asks) if asks else ())


@lru_cache(maxsize=20_000)
def score_sketch(sketch: str, asks: tuple[Ask, ...] = ()) -> Score:
    try:
        program = plan(read_sketch(sketch, lone_body().height))
    except BadProgram as bad:
        return Score(errors=tuple(map(str, bad.problems)))
    return score_program(program, asks)


def score_text(text: str, asks: Sequence[Ask] = ()) -> Score:
    try:
        program = read_program(text)
    except BadProgram as bad:
        return Score(errors=tuple(map(str, bad.problems)))
    return score_program(program, asks)
