"""Lamps, pendants and lanterns, and the light that any thing gives."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import Z
from core.body.skeleton import Array
from core.world.things import Thing
from render.sets.palette import BRASS, CLAY, FLAME, IRON, LAMPLIGHT, STEEL, WALNUT, mixed
from render.sets.props import to_size
from render.sets.shapes import Model, ball, joined, lathe, rod

MAIN_LAMP = 2.0
"""A light this bright may be the one that casts the shadows."""
POOLS = {
    "pendant": (3.4, 22, 50, 0.07),
    "lamp": (2.6, 25, 52, 0.22),
    "table_lamp": (2.0, 30, 62, 0.36),
    "wall_lamp": (3.0, 25, 60, 0.2),
}
"""How much brighter each kind is within its pool, the degrees of its `Lamp.cone`, and its `Lamp.spill`."""
SWITCHED = (*POOLS, "lantern", "candle", "bottle_shelf")
"""The kinds that are not lit by day."""
BULB = np.array([1.0, 0.9, 0.62])


@dataclass(frozen=True, eq=False)
class Lamp:
    """A light, in the frame of the thing that gives it."""

    place: Array
    colour: Array
    """Linear, and scaled by how brightly it shines."""
    radius_m: float
    """Within about this, its light grows no stronger."""
    aim: Array | None = None
    """The way that it shines, if not all round."""
    halo_m: float = 0.0
    cone: tuple[float, float] | None = None
    """For a pool of light: the angles from `aim`, in radians, at which it starts to fade and has faded."""
    spill: float = 0.12
    """The share of an aimed light that goes every way."""


def lamp_of(thing: Thing, daylight: Array | None, pools: bool = False) -> Lamp | None:
    """With `pools`, a shade throws its light down, and little goes elsewhere."""
    lamp = _plain_lamp(thing, daylight)
    if not (lamp and pools and thing.kind in POOLS):
        return lamp
    gain, inner, outer, spill = POOLS[thing.kind]
    cone = math.radians(inner), math.radians(outer)
    return replace(lamp, colour=gain * lamp.colour, aim=-Z, cone=cone, spill=spill)


def exported(lamp: Lamp) -> dict[str, Lamp]:
    """By the end of its name. Other programs' spots have no spill, so a pool of light is two."""
    if lamp.cone is None:
        return {"light": lamp}
    glow = replace(lamp, colour=lamp.spill * lamp.colour, aim=None, cone=None)
    return {"light": replace(lamp, colour=lamp.colour - glow.colour), "glow": glow}


def _plain_lamp(thing: Thing, daylight: Array | None) -> Lamp | None:
    """A window gives `daylight`, or with none the lamplight of the room behind it."""
    if not thing.light:
        return None
    (wide, _, high), warm = thing.size, thing.light * LAMPLIGHT
    match thing.kind:
        case "window":
            colour = warm if daylight is None else thing.light * daylight
            return Lamp(np.array([0, -0.12, high / 2]), colour, 1.0, np.array([0, -0.95, -0.3]))
        case "pendant":
            return Lamp(0.05 * high * Z, warm, 0.8, -Z, 1.1 * wide)
        case "lamp":
            return Lamp(0.9 * high * Z, warm, 0.7, None, 1.6 * wide)
        case "table_lamp":
            return Lamp(0.76 * high * Z, warm, 0.5, None, 1.5 * wide)
        case "wall_lamp":
            return Lamp(np.array([0, -1.2 * thing.size[1], 0.6 * high]), warm, 0.7, None, 2 * wide)
        case "bottle_shelf":
            return Lamp(np.array([0, -0.5, 0.7 * high]), warm, 0.9)
        case "lantern":
            return Lamp(0.895 * high * Z, warm, 1.1, None, 3.4 * wide)
        case "candle":
            return Lamp(0.91 * high * Z, thing.light * FLAME, 0.3, None, 1.3 * wide)
    return Lamp(0.5 * high * Z, warm, max(0.5, *thing.size))


def lamp(thing: Thing, colour: Array) -> Model:
    foot = [(0.14, 0), (0.14, 0.02), (0.03, 0.04), (0.012, 0.08)]
    stand = lathe(foot, WALNUT) + rod((0, 0, 0.06), (0, 0, 1.45), (0.011, 0.011), BRASS)
    return to_size(thing, stand + _shade(thing, colour, (0.18, 0.12), (1.32, 1.62)))


def _shade(thing: Thing, colour: Array, radii: tuple[float, float], z: tuple[float, float]) -> Model:
    tones = np.array([[0.95, 0.66, 0.36], [1.12, 1.05, 0.85], [0.95, 0.7, 0.42]]) if thing.light else 1.0
    outside = lathe(
        list(zip(np.linspace(*radii, 3), np.linspace(*z, 3), strict=True)), np.minimum(colour * tones, 1), 20
    )
    inside = lathe([(radii[1] - 0.002, z[1]), (radii[0] - 0.002, z[0])], BULB if thing.light else colour, 20)
    return (outside + inside).glowing(bool(thing.light))


def table_lamp(thing: Thing, colour: Array) -> Model:
    foot = lathe([(0.045, 0), (0.07, 0.06), (0.065, 0.13), (0.018, 0.21), (0.01, 0.32)], CLAY, 12)
    return to_size(thing, foot + _shade(thing, colour, (0.13, 0.085), (0.26, 0.46)))


def wall_lamp(thing: Thing, colour: Array) -> Model:
    arm = rod((0, 0, 0.03), (0, -0.15, 0.03), (0.009, 0.009), BRASS) + rod(
        (0, -0.15, 0.02), (0, -0.15, 0.14), (0.012, 0.009), BRASS
    )
    plate = ball(0.04, BRASS).scaled([1, 0.4, 1]).at(z=0.04)
    return to_size(thing, joined([arm, plate, _shade(thing, colour, (0.09, 0.055), (0.1, 0.26)).at(y=-0.15)]))


def pendant(thing: Thing, colour: Array, flex_m: float) -> Model:
    dome = [(0.17, 0), (0.158, 0.055), (0.115, 0.115), (0.05, 0.15), (0.028, 0.16), (0.026, 0.2), (0, 0.2)]
    within = lathe([(0, 0.13), (0.11, 0.1), (0.169, 0)], BULB * [1, 0.8, 0.6], 20)
    bulb = ball(0.042, BULB).at(z=0.012)
    top = thing.size[2]
    flex = rod((0, 0, top - 0.01), (0, 0, top + flex_m), (0.006, 0.006), IRON, 5)
    return to_size(thing, lathe(dome, colour, 20) + (bulb + within).glowing(bool(thing.light))) + flex


def lantern(thing: Thing, colour: Array) -> Model:
    iron = mixed(colour, IRON, 0.3) * 1.4
    post = [(0.13, 0), (0.13, 0.1), (0.09, 0.16), (0.075, 0.7), (0.095, 0.74), (0.05, 0.84), (0.034, 2.3)]
    post += [(0.06, 2.34), (0.03, 2.4), (0.1, 2.5), (0, 2.5)]
    glow = np.array([[1, 0.62, 0.24], BULB, [1, 0.72, 0.32]]) if thing.light else 0.8 * STEEL
    glass = lathe([(0.085, 2.5), (0.122, 2.67), (0.155, 2.82)], glow, 6).glowing(bool(thing.light))
    cap = [(0, 2.82), (0.19, 2.82), (0.07, 2.92), (0.02, 2.94), (0.028, 2.97), (0, 3)]
    bars = [
        rod((0.087, 0, 2.5), (0.158, 0, 2.82), (0.008, 0.008), iron, 4).at(heading=side * np.pi / 3)
        for side in range(6)
    ]
    return to_size(thing, joined([lathe(post, iron, 12), lathe(cap, iron, 6), *bars, glass]))
