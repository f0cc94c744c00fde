"""Trying a look out: any verb, gesture or saved motion, with an expression and a line on top."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from core.body.build import build_body
from core.body.look import Look
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.checks.report import Report
from core.errors import BadInput
from core.motion.expressions import face_of
from core.motion.library import kept_motions, saved_programs
from core.motion.performance import Performance
from core.motion.speech import estimate_speech
from core.motion.things import Set
from core.motion.world import LONE, Presence, World
from core.program.moods import full_style
from core.program.problems import BadProgram
from core.program.reading import read_program, read_program_file
from core.program.schema import Beat, Program
from core.scene.placing import waiting_outside
from core.scene.setbook import ThingForm, with_thing
from grammars.vocabulary import GESTURES, MAX_FRAMES, VERBS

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
IN_COMPANY: Mapping[str, str] = {
    "sit on": "sit on=chair\nidle 36\nstand",
    "pick_up": "pick_up target=cup\nidle 24",
    "put_down": "pick_up target=cup\nidle 12\nput_down",
    "give": "pick_up target=cup\ngive to=Friend",
    "shake_hands": "shake_hands target=Friend",
    "touch": "touch target=Friend",
    "enter": "enter",
    "exit": "exit",
}
"""These are shown on a little set, and those that name the friend, with one."""
CORNER = (
    ThingForm(kind="round_table", name="table", at=[-0.95, -0.2], size=(0.6, 0.6, 0.6)),
    ThingForm(kind="cup", at=[-0.76, -0.25], on="table"),
    ThingForm(kind="chair", at=[0.5, 1.2]),
)
UNLISTED = ("gesture", "clip")
"""These have groups of their own."""
LONGEST_S = 56
"""With its blends, a longer motion may not fit in a program, so only its beginning is shown."""


@dataclass(frozen=True)
class Piece:
    group: str
    name: str
    about: str = ""

    def program(self) -> Program:
        """Raises `BadInput`."""
        try:
            if self.group == "Saved" and (kept := kept_motions().get(self.name)):
                cut = MAX_FRAMES - 1 if kept.seconds > LONGEST_S else None
                return Program(beats=(Beat("b0", "clip", {"name": self.name}, start=0, dur=cut),))
            if self.group == "Saved":
                return read_program_file(saved_programs()[self.name])
            beats = (
                f"gesture name={self.name}"
                if self.group == "Gestures"
                else {**EXAMPLES, **IN_COMPANY}.get(self.name, self.name)
            )
            return read_program(f"neutral\n{beats}")
        except KeyError:
            raise BadInput(f"The motion {self.name!r} is no longer there.") from None


def repertoire() -> list[Piece]:
    return [
        *(Piece("Verbs", name, verb.about) for name, verb in VERBS.items() if name not in UNLISTED),
        Piece("Verbs", "sit on", "Walks up to a seat and sits on it."),
        *(Piece("Gestures", name, gesture["does"]) for name, gesture in GESTURES.items()),
        *(Piece("Saved", name) for name in saved_programs()),
        *(Piece("Saved", name, kept.description) for name, kept in kept_motions().items()),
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
        performance, report = rehearse(program, LONE, self._world(), speech)
        if performance is None:
            raise BadProgram(report.errors)
        if self.expression:
            clip = performance.clips[LONE]
            face = np.maximum(clip.face, face_of({self.expression: self.strength}))
            performance = replace(performance, clips={**performance.clips, LONE: replace(clip, face=face)})
        return performance, report

    def _world(self) -> World:
        me, beats = Presence(build_body(self.look)), IN_COMPANY.get(self.piece.name)
        if beats is None or self.piece.group != "Verbs":
            return World({LONE: me})
        world = World({LONE: me}, set=reduce(with_thing, CORNER, Set()))
        if "Friend" in beats:
            friend = build_body(find_look("maya" if self.look.name != "maya" else "sam", self.look.style))
            world = world.with_person("friend", Presence(friend, (1.3, -0.2), -1.2, name="Friend"))
        return waiting_outside(world, LONE, me.body) if beats == "enter" else world
