"""Steady stand-ins for what the desk only shows: pictures, compiled numbers and the catalog.

With them a screen depends on the desk alone. `test_real_desk.py` uses none.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from core.base.outputs import check_replaceable
from core.checks.report import Finding, Report
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron
from core.program.syntax.parse import read_program
from core.world.performance import Span
from core.world.speech import Speech, Word
from render import Studio
from render.film.footage import Exported
from tests.repeats import Rehearsals

FRAMES = 72
PERSONAS = (
    Persona("bleak", (Neuron(20, 2193, 1),), 0.6, (0.4, 0.7), "Lines lose hope."),
    Persona("upbeat", (Neuron(24, 1825, 1),), 0.4, (0.3, 0.5), "Most lines exclaim."),
)
PASSING = {
    "foot_slide": Finding(0.4, 1.5, "cm", 12, "foot.L"),
    "foot_sink": Finding(0.0, 5, "mm"),
    "self_contact": Finding(0.2, 1, "cm", 30, "wrist.R"),
    "pops": Finding(21, 60, "m/s²", 8, "head"),
}
COLLISION = Finding(2.1, 1, "cm", 41, "wrist.L", None, "b0", "left hand into chest")
_STILL = read_program(f"neutral\n24 {FRAMES} 0 0\nstyle\nidle @0 {FRAMES}")
_performed = {}


def steady_plan(sentence, moods=None, *, attempt=0, **_):
    mood = "happy at 0.7" if moods and "happy" in moods else "neutral"
    style = "arm_swing=1.3 head_drop_deg=-6" if "happy" in mood else ""
    beats = f"gesture name=wave @0 {40 + attempt}\nexpress keys=smile:0.5 @12 48"
    return read_program(f"{mood}: gesture; express\n24 {FRAMES} 1 0.3\nstyle {style}\n{beats}")


@cache
def steady_speech(line, emphasis=(), delivery=None):
    words = tuple(Word(word, 0.2 + 0.25 * n, 0.45 + 0.25 * n) for n, word in enumerate(line.split()))
    return Speech(line, words, ())


def steady_rehearse(program, who, world, speech=None, to=None, **_):
    """Everyone stands still for three seconds. A program with a jump fails `self_contact`."""
    key = who, world.set.name, *((each, presence.body.look) for each, presence in world.people.items())
    if key not in _performed:
        _performed[key] = Rehearsals()(_STILL, who, world)[0]
    spans = tuple(
        Span(beat.id, beat.verb, beat.start or 0, min((beat.start or 0) + (beat.dur or 24), FRAMES))
        for beat in program.beats
    )
    jumps = any(beat.verb == "jump" for beat in program.beats)
    report = Report(PASSING | ({"self_contact": COLLISION} if jumps else {}), FRAMES, 24)
    end = replace(_performed[key].end, time_s=world.time_s + FRAMES / 24)
    return replace(_performed[key], end=end, spans=spans, speech=speech), report


class FlatStudio:
    """Each picture is of one colour: its frame in red, and the camera's orbit in green."""

    failure = None

    def __init__(self):
        self.exported, self.closed = [], False

    def frames(self, performance, frames, size, view, cancel=None):
        if self.failure:
            raise self.failure
        for frame in frames:
            yield np.full((size[1], size[0], 3), (frame * 2, view.orbit_deg // 2, 90), dtype=np.uint8)

    def thumbnail(self, performance, size):
        return np.full((size[1], size[0], 3), 120, dtype=np.uint8)

    def export_footage(self, footage, file, filming, on_progress, cancel, warn, force):
        check_replaceable([file], force)
        self.exported.append((len(footage.performances), file))
        self.filming, self.voices = filming, footage.voices
        return Exported([file], 0)

    export_pair = Studio.export_pair

    def close(self):
        self.closed = True


def stand_in(monkeypatch):
    _performed.clear()
    monkeypatch.setattr("director.desk.session.Studio", FlatStudio)
    monkeypatch.setattr("core.scene.pipeline.perform.plan", steady_plan)
    monkeypatch.setattr("core.scene.pipeline.perform.rehearse", steady_rehearse)
    monkeypatch.setattr("core.world.move.estimate_speech", steady_speech)
    monkeypatch.setattr(
        "core.models.personas.catalog.shipped", lambda model: {each.name: each for each in PERSONAS}
    )
