"""Trying a look out: any verb, gesture or saved motion, with an expression and a line on top."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.body.build import build_body
from core.body.look import Look
from core.checks.checker import rehearse
from core.checks.report import Report
from core.errors import BadInput
from core.motion.expressions import face_of
from core.motion.library import saved_programs
from core.motion.performance import Performance
from core.motion.speech import estimate_speech
from core.motion.world import LONE, World
from core.program.moods import full_style
from core.program.problems import BadProgram
from core.program.reading import read_program, read_program_file
from core.program.schema import Program
from grammars.vocabulary import GESTURES, VERBS

LINE = "Well now, who would have thought we might meet here, of all places?"
EXAMPLES: Mapping[str, str] = {
    "idle": "idle 96",
    "walk": "walk distance=3",
    "walk_to": "walk_to ahead=1.5 left=1.5",
    "run": "run distance=6",
    "run_to": "run_to ahead=3 left=-3",
    "turn": "turn deg=180\nturn deg=180",
    "stand": "kneel stay=true\nstand",
    "look_at": "look_at target=2,-1,1.9\nlook_at target=-2,-1,0.6",
    "express": "express keys=surprised:1\nexpress keys=laugh:1",
    "hand": "pose\n at 10 arm.R upper down forearm up\n at 70 head pitch level\n"
    "hand side=R shape=fist @14\nhand side=R shape=point @34\nhand side=R shape=open @54",
    "reach": "reach ahead=0.3 right=0.25 height=0.45",
    "point_at": "point_at target=-2,-3,1.5",
    "pose": "pose\n at 16 arm.L dir out; arm.R dir out\n at 40 arm.L dir up; arm.R dir up",
}
"""Beats that show a verb, where its bare name would not do."""


@dataclass(frozen=True)
class Piece:
    group: str
    name: str
    about: str = ""

    def program(self) -> Program:
        """Raises `BadInput`."""
        try:
            if self.group == "Saved":
                return read_program_file(saved_programs()[self.name])
            beats = (
                f"gesture name={self.name}"
                if self.group == "Gestures"
                else EXAMPLES.get(self.name, self.name)
            )
            return read_program(f"neutral\n{beats}")
        except KeyError:
            raise BadInput(f"The motion {self.name!r} is no longer there.") from None


def repertoire() -> list[Piece]:
    return [
        *(Piece("Verbs", name, verb.about) for name, verb in VERBS.items() if name != "gesture"),
        *(Piece("Gestures", name, gesture["does"]) for name, gesture in GESTURES.items()),
        *(Piece("Saved", name) for name in saved_programs()),
    ]


@dataclass(frozen=True)
class Tryout:
    look: Look
    piece: Piece = Piece("Verbs", "idle")
    expression: str | None = None
    """It is held throughout."""
    strength: float = 1.0
    blinking: bool = True
    speaking: bool = False

    def perform(self) -> tuple[Performance, Report]:
        """Raises `BadInput` if the piece can't be performed."""
        program = self.piece.program()
        if not self.blinking:
            program = replace(program, style={**full_style(program), "blink_rate_pm": 0})
        speech = estimate_speech(LINE) if self.speaking else None
        performance, report = rehearse(program, LONE, World.of_one(build_body(self.look)), speech)
        if performance is None:
            raise BadProgram(report.errors)
        if self.expression:
            clip = performance.clips[LONE]
            face = np.maximum(clip.face, face_of({self.expression: self.strength}))
            performance = replace(performance, clips={LONE: replace(clip, face=face)})
        return performance, report
