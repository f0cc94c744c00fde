"""Previews a look doing any verb, gesture or saved motion, with an optional expression and spoken line."""

import re
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from core.base.errors import BadInput
from core.body.build import build_body
from core.body.look import Look
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.checks.report import Report
from core.motion.capture.library import kept_motions, needs_seat, saved_programs
from core.program.moods import full_style
from core.program.problems import BadProgram
from core.program.schema import Beat, Program
from core.program.syntax.parse import read_program, read_program_file
from core.scene.staging.placing import waiting_outside
from core.world.expressions import face_of
from core.world.performance import Performance
from core.world.set_files import ThingForm, with_thing
from core.world.speech import estimate_speech
from core.world.things import KINDS, Set
from core.world.world import LONE, Presence, World
from grammars.vocabulary import GESTURES, MAX_FRAMES, VERBS

LINE = "Well now, who would have thought we might meet here, of all places?"
SIT_ON = "sit on=chair\nidle 36\nstand"
CORNER = (
    ThingForm(kind="round_table", name="table", at=[-0.95, -0.2], size=(0.6, 0.6, 0.6)),
    ThingForm(kind="cup", at=[-0.76, -0.25], on="table"),
    ThingForm(kind="chair", at=[0.5, 1.2]),
)
COUNTER = ThingForm(kind="counter", at=[0, 1.2])
SOFA = ThingForm(kind="sofa", at=[0, 1.2])
ON_THE_TABLE = (-0.85, -0.06), (-0.92, -0.34)
"""Where the other things that an example names lie."""
DOOR = ThingForm(kind="door", at=[1.3, 0.2], facing=-90)
WINDOW, ROOM_M = ThingForm(kind="window", at=[1.5, 0], facing=-90), (3.0, 3.0, 2.7)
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
            if self.group == "Gestures":
                return read_program(f"neutral\ngesture name={self.name}")
            return read_program(f"neutral\n{SIT_ON if self.name == 'sit on' else VERBS[self.name].example}")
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
        """A verb that needs more than a floor is shown on a little set, and with a friend if need be."""
        me, verb = Presence(build_body(self.look)), VERBS.get(self.piece.name)
        if self.piece.group == "Saved" and needs_seat(self.piece.name):
            return World({LONE: me}, set=with_thing(Set(), CORNER[-1]))
        if self.piece.group != "Verbs" or (verb and not verb.needs):
            return World({LONE: me})
        named = re.findall(r"=(\w+)", verb.example if verb else "")
        kinds = [
            kind
            for kind in dict.fromkeys(named)
            if kind in KINDS and KINDS[kind].role == "held" and kind != "cup"
        ]
        props = [
            ThingForm(kind=kind, at=[0.9, -0.5])
            if KINDS[kind].size[2] > 0.5
            else ThingForm(kind=kind, at=list(spot), on="table")
            for kind, spot in zip(kinds, ON_THE_TABLE, strict=False)
        ]
        things = [DOOR] if DOOR.kind in named else [*CORNER, *props]
        things = [each for each in (COUNTER, SOFA) if each.kind in named] or things
        things, stage = ([WINDOW], Set(room=ROOM_M)) if WINDOW.kind in named else (things, Set())
        world = World({LONE: me}, set=reduce(with_thing, things, stage))
        if verb and "person" in verb.needs:
            friend = build_body(find_look("maya" if self.look.name != "maya" else "sam", self.look.style))
            is_down = any(each.when == "can_be_helped_up" for each in verb.actions.values())
            posture = "kneel" if is_down else "stand"
            world = world.with_person(
                "friend", Presence(friend, (1.3, -0.2), -1.2, posture=posture, name="Friend")
            )
        return waiting_outside(world, LONE, me.body) if self.piece.name == "enter" else world
