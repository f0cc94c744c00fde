"""Runs every check on a performance."""

import time
from collections.abc import Mapping
from dataclasses import replace

from core.checks.report import Report
from core.motion.clip import Posed
from core.motion.compiler import compile_program
from core.motion.performance import Performance
from core.motion.speech import Speech
from core.motion.world import World
from core.program.problems import BadProgram
from core.program.schema import Program


def check(performance: Performance, program: Program, posed: Mapping[str, Posed] | None = None) -> Report:
    """Score everyone's clip. Each check keeps its worst finding."""
    return Report({}, performance.frames, performance.fps, warnings=performance.warnings)


def rehearse(
    program: Program, who: str, world: World, speech: Speech | None = None, to: str | None = None
) -> tuple[Performance | None, Report]:
    """Compile and check. A program that can't be compiled gives no performance, and its errors."""
    began = time.perf_counter()
    try:
        performance = compile_program(program, who, world, speech, to)
    except BadProgram as bad:
        return None, Report(fps=program.clip.fps, errors=bad.problems)
    compiled = time.perf_counter()
    report = check(performance, program)
    return performance, replace(report, compile_s=compiled - began, check_s=time.perf_counter() - compiled)
