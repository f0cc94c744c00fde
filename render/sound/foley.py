"""What bodies and things sound like. Each recipe sets its own level, in dB below full scale at its peak.

A spoken line peaks at about −3 dB. A `strength` of 1 is the usual one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from core.body.skeleton import Array
from render.sound.synthesis import burst, decay, gate, layered, noise, peaking, ring, times, tone, wander


@dataclass(frozen=True)
class Hit:
    """One sound in a move."""

    name: str
    """One of `RECIPES`, or one of the vocabulary's `SOUNDS` if it `is_called`."""
    at_s: float
    strength: float = 1.0
    material: str = ""
    """A flooring, one of `MATERIALS`, or for a strum, one of `CHORDS`."""
    seconds: float = 0.0
    """Of a sound that goes on."""
    is_off: bool = False
    """It is beyond the room."""
    is_called: bool = False


@dataclass(frozen=True)
class Material:
    modes_hz: tuple[float, ...]
    ring_s: float
    noise_hz: tuple[float, float]
    noise_s: float
    noisiness: float
    db: float

    def struck(self, rng: Generator) -> Array:
        modes = ring(np.multiply(self.modes_hz, rng.uniform(0.93, 1.07)), self.ring_s)
        return peaking(layered(modes, self.noisiness * burst(rng, self.noise_s, *self.noise_hz)), self.db)


FLOORS: Mapping[str, Material] = {
    "boards": Material((95, 170, 290, 470), 0.16, (200, 1800), 0.07, 1.6, -22),
    "tiles": Material((140, 900, 1700), 0.05, (900, 5000), 0.06, 3.0, -22),
    "paving": Material((110,), 0.04, (400, 4500), 0.13, 3.0, -25),
    "carpet": Material((70, 120), 0.1, (80, 450), 0.1, 1.6, -29),
    "grass": Material((70,), 0.06, (1200, 7000), 0.28, 2.0, -31),
}
MATERIALS: Mapping[str, Material] = {
    "glass": Material((2350, 4150, 6300, 180), 0.3, (300, 3000), 0.04, 1.2, -19),
    "china": Material((1150, 2050, 3400, 200), 0.14, (250, 2500), 0.04, 1.6, -19),
    "metal": Material((3100, 4700, 6900, 8800), 0.2, (3000, 9000), 0.05, 1.0, -22),
    "wood": Material((210, 390, 640), 0.12, (200, 2200), 0.05, 1.8, -20),
    "plastic": Material((520, 1250), 0.04, (700, 4500), 0.03, 2.5, -24),
    "paper": Material((), 0.01, (1200, 8000), 0.14, 1.0, -31),
    "soft": Material((105, 160), 0.1, (90, 900), 0.09, 2.0, -23),
}
CHORDS: Mapping[str, tuple[int, ...]] = {
    "G": (43, 47, 50, 55, 59, 67),
    "Em": (40, 47, 52, 55, 59, 64),
    "C": (48, 52, 55, 60, 64),
    "D": (50, 57, 62, 66),
}
"""As MIDI notes."""


def footstep(rng: Generator, hit: Hit) -> Array:
    """The heel, and then the ball, which follows sooner in a quick step."""
    floor, roll_s = FLOORS[hit.material], 0.11 - 0.05 * min(hit.strength, 1.6)
    return rng.uniform(0.8, 1) * layered(floor.struck(rng), (roll_s, 0.4 * floor.struck(rng)))


def set_down(rng: Generator, hit: Hit) -> Array:
    """One edge touches, and then the rest."""
    material = MATERIALS[hit.material]
    return layered(material.struck(rng), (rng.uniform(0.025, 0.05), 0.4 * material.struck(rng)))


def rustle(rng: Generator, hit: Hit) -> Array:
    """Paper crackles, keys jingle, and anything else brushes cloth."""
    if hit.material == "metal":
        clinks = ((at_s, MATERIALS["metal"].struck(rng)) for at_s in (0, *rng.uniform(0, 0.3, 6)))
        return peaking(layered(*clinks), -26)
    low, high, db = (1500, 8000, -27) if hit.material == "paper" else (400, 2500, -36)
    return peaking(noise(rng, 0.4, low, high) * wander(rng, 0.4, 70) ** 3 * gate(0.4, 0.02, 0.2), db)


def scrape(rng: Generator, hit: Hit) -> Array:
    """Of a chair, a sash, or a thing along a table."""
    low, high, db = {"paper": (1500, 6000, -32), "wood": (150, 900, -25)}.get(hit.material, (400, 2500, -29))
    judder = 0.5 + wander(rng, hit.seconds, 45)
    return peaking(noise(rng, hit.seconds, low, high) * judder * gate(hit.seconds, 0.05, 0.1), db)


def latch(rng: Generator) -> Array:
    return layered(ring((1900, 3100, 4600), 0.04), burst(rng, 0.03, 1500, 6000))


def unlatch(rng: Generator, hit: Hit) -> Array:
    """The knob turns, and the hinge creaks a little."""
    rising = np.linspace(rng.uniform(380, 450), rng.uniform(520, 680), len(times(0.45)))
    hz = rising + 40 * wander(rng, 0.45, 25)
    creak = tone(hz, (0.3, 1, 0.7, 0.4)) * wander(rng, 0.45, 30) * gate(0.45, 0.15, 0.2)
    return peaking(layered(latch(rng), (0.07, 0.6 * latch(rng)), (0.15, 0.06 * creak)), -22)


def shut(rng: Generator, hit: Hit) -> Array:
    body = layered(ring((78, 135, 230), 0.22), burst(rng, 0.1, 100, 900))
    return peaking(layered(body, (0.03, 0.6 * latch(rng))), -17)


def slam(rng: Generator, hit: Hit) -> Array:
    """The frame rattles after the blow."""
    blow = layered(ring((58, 96, 170, 310), 0.6), 2 * burst(rng, 0.3, 80, 2500), latch(rng))
    return peaking(layered(blow, *((0.06 * n, 0.3 / n * latch(rng)) for n in (1, 2, 3))), -6)


def knock(rng: Generator, hit: Hit) -> Array:
    modes = ring(np.multiply((125, 215, 380, 610), rng.uniform(0.97, 1.03)), 0.16)
    return peaking(layered(modes, 1.5 * burst(rng, 0.035, 400, 3000)), -12)


def slap(rng: Generator, hit: Hit) -> Array:
    return peaking(layered(burst(rng, 0.09, 900, 6500, 0.0003), 0.4 * burst(rng, 0.06, 200, 900)), -7)


def thump(rng: Generator, hit: Hit) -> Array:
    """A body against a body, or against the floor."""
    blow = layered(ring((62, 98, 150), 0.28), 1.5 * burst(rng, 0.2, 70, 700, 0.004))
    return peaking(layered(blow, (0.11, 0.35 * blow)), -11)


def pour(rng: Generator, hit: Hit) -> Array:
    """Bubbles, whose pitch rises as the glass fills."""
    chirp, at = decay(0.05), times(0.05)
    bubbles = (
        (at_s, rng.random() * chirp * tone(rng.uniform(450, 1100) * (1 + at_s / hit.seconds) * (1 + 8 * at)))
        for at_s in rng.uniform(0, hit.seconds, round(70 * hit.seconds) + 1)
    )
    stream = 0.08 * noise(rng, hit.seconds, 1200, 5000) * gate(hit.seconds, 0.05, 0.15)
    return peaking(layered(stream, *bubbles), -21)


def scribble(rng: Generator, hit: Hit) -> Array:
    strokes = wander(rng, hit.seconds, 12) ** 2 * gate(hit.seconds, 0.03, 0.03)
    return peaking(noise(rng, hit.seconds, 2500, 7000) * strokes, -35)


def note(midi: float, seconds: float) -> Array:
    """A plucked string."""
    return ring(440 * 2 ** ((midi - 69) / 12) * np.arange(1, 9), seconds)


def strum(rng: Generator, hit: Hit) -> Array:
    strings = (
        (0.008 * n, rng.uniform(0.7, 1) * note(each, 1.6)) for n, each in enumerate(CHORDS[hit.material])
    )
    return peaking(layered(*strings), -17)


Recipe = Callable[[Generator, Hit], Array]
RECIPES: Mapping[str, Recipe] = {
    each.__name__: each
    for each in (
        footstep,
        set_down,
        rustle,
        scrape,
        unlatch,
        shut,
        slam,
        knock,
        slap,
        thump,
        pour,
        scribble,
        strum,
    )
}
