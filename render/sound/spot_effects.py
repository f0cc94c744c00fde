"""The sounds that a script calls for with the verb `sound`. Levels are as in `foley.py`.

One that can go on, such as a ringing phone, does so for the hit's `seconds`.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from core.body.skeleton import Array
from render.sound import foley
from render.sound.acoustics import through_a_wall
from render.sound.foley import CHORDS, MATERIALS, Hit, Recipe
from render.sound.synthesis import (
    band,
    burst,
    decay,
    gate,
    layered,
    noise,
    peaking,
    ring,
    times,
    tone,
    wander,
)

BELL = np.array([1, 2.76, 5.4, 8.93])
"""The modes of a chime."""


def _steady(hz: float, seconds: float, *harmonics: float) -> Array:
    return tone(np.full(len(times(seconds)), hz), harmonics or (1,))


def _repeated(sound: Array, every_s: float, seconds: float) -> Array:
    return layered(*((at_s, sound) for at_s in np.arange(0, max(seconds - every_s / 4, 1e-3), every_s)))


def phone(rng: Generator, hit: Hit) -> Array:
    """A clapper between two bells."""
    bells = ring((1180, 2950, 4400), 0.5), ring((1410, 3500, 5200), 0.5)
    once = layered(*((number / 40, bells[number % 2]) for number in range(44)))
    return peaking(_repeated(once, 2.0, hit.seconds + 1), -18)


def buzz(rng: Generator, hit: Hit) -> Array:
    once = _steady(165, 0.45, 1, 0.5, 0.6, 0.3, 0.3, 0.15) * gate(0.45, 0.03, 0.04)
    return peaking(_repeated(once, 0.8, hit.seconds), -22)


def doorbell(rng: Generator, hit: Hit) -> Array:
    return peaking(layered(ring(659 * BELL, 1.8), (0.55, ring(523 * BELL, 2.4))), -14)


def knock(rng: Generator, hit: Hit) -> Array:
    return layered(*((0.23 * number, foley.knock(rng, hit)) for number in range(3)))


def door(rng: Generator, hit: Hit) -> Array:
    return 1.5 * through_a_wall(layered(foley.unlatch(rng, hit), (1.2, foley.shut(rng, hit))))


def slam(rng: Generator, hit: Hit) -> Array:
    return peaking(through_a_wall(foley.slam(rng, hit)), -9)


def footsteps(rng: Generator, hit: Hit) -> Array:
    """They come nearer."""
    step, moments = replace(hit, material="boards"), np.arange(0, hit.seconds, 0.55)
    steps = ((at_s, (1 + at_s / hit.seconds) * foley.footstep(rng, step)) for at_s in moments)
    return peaking(through_a_wall(layered(*steps)), -20)


def _debris(rng: Generator, materials: tuple[str, ...], count: int, seconds: float) -> Array:
    moments = seconds * rng.random(count) ** 2
    return layered(
        *((at_s, (1.1 - at_s / seconds) * MATERIALS[rng.choice(materials)].struck(rng)) for at_s in moments)
    )


def crash(rng: Generator, hit: Hit) -> Array:
    blow = layered(ring((80, 190, 430, 710), 0.5), 2 * burst(rng, 0.5, 150, 5000))
    return peaking(layered(peaking(blow, -12), _debris(rng, ("wood", "china", "metal"), 24, 1.0)), -7)


def glass(rng: Generator, hit: Hit) -> Array:
    shards = (
        (0.9 * share**2, 0.25 * (1.1 - share) * ring(rng.uniform(2500, 9500, 3), 0.2))
        for share in rng.random(45)
    )
    return peaking(layered(1.5 * burst(rng, 0.3, 2000, 10_000), *shards), -9)


def thud(rng: Generator, hit: Hit) -> Array:
    return peaking(through_a_wall(foley.thump(rng, hit)), -11)


def thunder(rng: Generator, hit: Hit) -> Array:
    rumble = noise(rng, 5, 35, 170) * (0.25 + wander(rng, 5, 5)) * decay(5, 0.1) ** 0.4 * gate(5, 0.05, 2)
    return peaking(layered(rumble, 1.5 * burst(rng, 1.2, 150, 2200, 0.02) * wander(rng, 1.2, 25)), -8)


def gunshot(rng: Generator, hit: Hit) -> Array:
    crack = layered(2 * burst(rng, 0.12, 300, 8000, 0.0002), ring((65, 120), 0.3))
    return peaking(layered(np.tanh(2 * crack), (0.03, 0.3 * burst(rng, 1.5, 100, 1500, 0.02))), -4)


def siren(rng: Generator, hit: Hit) -> Array:
    seconds = hit.seconds + 2.5
    wail = tone(950 - 330 * np.cos(2 * np.pi * times(seconds) / 2.6), (1, 0.25, 0.15))
    return peaking(through_a_wall(wail * gate(seconds, 0.5, 2.5)), -25)


def car(rng: Generator, hit: Hit) -> Array:
    """It passes, and its pitch drops."""
    seconds = hit.seconds + 2
    along = (times(seconds) - 1.3) / 0.8
    engine = tone(62 - 7 * np.tanh(along), (1, 0.8, 0.6, 0.5, 0.3, 0.2))
    return peaking(
        (0.5 * engine + noise(rng, seconds, 200, 1300)) * gate(seconds, 0.3, 1) / (1 + along**2), -19
    )


def horn(rng: Generator, hit: Hit) -> Array:
    def honk(seconds: float) -> Array:
        notes = (_steady(hz, seconds, 1, 0.9, 0.8, 0.6, 0.5, 0.3) for hz in (405, 500))
        return layered(*notes) * gate(seconds, 0.015, 0.04)

    return peaking(band(layered(honk(0.2), (0.32, honk(0.6))), 300, 2000), -17)


def dog(rng: Generator, hit: Hit) -> Array:
    def bark() -> Array:
        hz = rng.uniform(0.92, 1.08) * np.interp(times(0.2), (0, 0.04, 0.2), (330, 520, 250))
        voice = tone(hz + 60 * wander(rng, 0.2, 200), (0.7, 1, 0.8, 0.5, 0.3, 0.2))
        return (voice + 0.6 * noise(rng, 0.2, 500, 2000)) * decay(0.2, 0.015) ** 0.4 * gate(0.2, 0.01, 0.06)

    barks = layered(*((at_s, bark()) for at_s in (0, 0.3, 0.95)))
    return peaking(through_a_wall(_repeated(barks, 2.0, hit.seconds)), -20)


def tick(rng: Generator, is_tock: bool) -> Array:
    return layered(ring((1500, 2700) if is_tock else (1900, 3300), 0.03), burst(rng, 0.015, 2000, 7000))


def clock(rng: Generator, hit: Hit) -> Array:
    ticks = ((number / 2, 0.15 * tick(rng, bool(number % 2))) for number in range(round(2 * hit.seconds) + 2))
    return peaking(layered(_repeated(ring(262 * BELL, 3), 1.1, hit.seconds), *ticks), -19)


def alarm(rng: Generator, hit: Hit) -> Array:
    beeps = _repeated(_steady(2050, 0.075, 1, 0.2) * gate(0.075, 0.004, 0.004), 0.125, 0.5)
    return peaking(_repeated(beeps, 0.9, hit.seconds + 0.5), -22)


def kettle(rng: Generator, hit: Hit) -> Array:
    seconds = hit.seconds + 1.2
    hz = 2300 - 700 * np.exp(-times(seconds) / 0.5) + 50 * wander(rng, seconds, 12)
    whistle = tone(hz, (1, 0.15)) + 0.15 * noise(rng, seconds, 2000, 7000)
    return peaking(whistle * gate(seconds, 0.4, 0.8), -24)


def music(rng: Generator, hit: Hit) -> Array:
    """Broken chords, as from a radio. They play on under the next lines, and fade."""
    seconds, chords = hit.seconds + 6, list(CHORDS.values())
    notes = []
    for beat in range(round(seconds / 0.3)):
        chord = chords[beat // 6 % len(chords)]
        notes.append((0.3 * beat, foley.note(chord[(0, -3, -2, -1, -2, -3)[beat % 6]], 2.0)))
    played = layered(*notes)[: len(times(seconds))]
    return peaking(band(played, 180, 3000) * gate(seconds, 0.01, 3), -22)


SPOT_EFFECTS: Mapping[str, Recipe] = {
    each.__name__: each
    for each in (
        *(phone, buzz, doorbell, knock, door, slam, footsteps, crash, glass, thud),
        *(thunder, gunshot, siren, car, horn, dog, clock, alarm, kettle, music),
    )
}
