"""What shows of a worked fitting: a door or a drawer that is out, drawn curtains, and a dimmer room.

The furniture's own mesh stays as it is. A door or a drawer is a further piece, over a painted opening.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.body.rotations import about_x, about_z, unit
from core.body.skeleton import Array
from core.world.fittings import LAMPS, fitting_of, setting_of
from core.world.hatches import HANDLE_M, Hatch, hatch_of
from core.world.performance import Performance
from core.world.things import Set, Thing
from render.light import Light
from render.people.body.modelling import grid_of, linear
from render.sets.palette import ACCENTS, BRASS, CREAM, OAK, STEEL
from render.sets.shapes import Model, about, box, fan, joined, laid, panel, steps

PROUD_M, FRONT_M, SIDE_M = 0.036, 0.02, 0.012
"""How far before the furniture's own front the opening is, which covers its handles; and two thicknesses."""
CURTAIN_M, FOLD_M = 0.125, 0.23
"""How far before the wall drawn curtains hang, and the width of each of the folds that slide."""
DIMMEST = 0.4
"""The share of a room's general light that is left with every lamp off and all the curtains drawn."""
Motion = Callable[[Array], Array]
"""From settings [F] to poses [F, 7] in the world."""
Switched = tuple[tuple[str, bool], ...]
"""Each lamp or window that a hand has worked, by name, and whether it gives light."""


def settings_of(performance: Performance, thing: Thing) -> Array:
    """[F]"""
    if (track := performance.things.get(fitting_of(thing))) is not None:
        return track[:, 2] - thing.position[2]
    return np.full(performance.frames, setting_of(thing, performance.start.things))


def worked_in(performances: Iterable[Performance], stage: Set) -> tuple[Thing, ...]:
    """The things whose fittings are worked in these moves, or have been before."""
    names = {name for each in performances for name in (*each.things, *each.start.things)}
    return tuple(each for each in stage.things if fitting_of(each) in names)


def switched_at(performance: Performance, worked: Iterable[Thing], frame: int) -> Switched:
    settings = {each: settings_of(performance, each)[frame] for each in worked}
    lamps = (
        (each.name, bool(at > 0)) for each, at in settings.items() if each.kind in LAMPS and abs(at) > 0.5
    )
    return (
        *lamps,
        *((each.name, False) for each, at in settings.items() if each.kind == "window" and at > 0.9),
    )


def dimmed(light: Light, stage: Set, switched: Switched) -> Light:
    """By the share of a room's lamps and windows that are dark."""
    dark = sum(each.light for each in stage.things if (each.name, False) in switched)
    if not (dark and stage.room):
        return light
    lit = sum(each.light for each in stage.things if each.kind in (*LAMPS, "window"))
    share = DIMMEST ** math.sqrt(dark / lit)

    def less(colour: tuple[float, float, float]) -> tuple[float, float, float]:
        return share * colour[0], share * colour[1], share * colour[2]

    key, fill, rim = ((way, less(colour)) for way, colour in (light.key, light.fill, light.rim))
    return replace(light, key=key, fill=fill, rim=rim, sky=less(light.sky), ground=less(light.ground))


def parts_of(stage: Set, thing: Thing) -> Iterator[tuple[str, Model, Motion | None]]:
    """Each part's name, its mesh and how it moves. An opened prop's goes with the prop."""
    if hatch := hatch_of(stage, thing):
        moving = partial(_hatch_poses, thing, hatch)
        yield "opening", _opening(thing, hatch), lambda settings: moving(0 * settings)
        yield "door" if hatch.hinge else "drawer", _front(thing, hatch), moving
    elif thing.kind in _OPENED and thing.shape in (None, "suitcase"):
        yield "lid", _OPENED[thing.kind](thing, linear(thing.colour)), None
    elif thing.kind == "window":
        half = thing.size[0] / 2
        count = math.ceil(half / FOLD_M)
        fold = _fold(half / count + 0.02, thing.size[2] + 0.05)
        for side, number in ((side, number) for side in (-1, 1) for number in range(count)):
            xs = side * (half + 0.02), side * half * (number + 0.5) / count
            yield f"curtain {side * (number + 1)}", fold, partial(_fold_poses, thing, xs, 0.003 * number)


def _in_world(thing: Thing, places: Array, headings: Array) -> Array:
    half = (headings + thing.heading) / 2
    return np.c_[
        places @ about_z(thing.heading).T + thing.position, 0 * half, 0 * half, np.sin(half), np.cos(half)
    ]


def _hatch_poses(thing: Thing, hatch: Hatch, settings: Array) -> Array:
    return _in_world(thing, *hatch.track(settings))


def _fold_poses(thing: Thing, xs: tuple[float, float], behind_m: float, settings: Array) -> Array:
    places = np.c_[xs[0] + settings * (xs[1] - xs[0]), 0 * settings + behind_m - CURTAIN_M, 0 * settings]
    return _in_world(thing, places, 0 * settings)


def _opening(thing: Thing, hatch: Hatch) -> Model:
    """A dark hole, or a fridge's lit shelves."""
    x, z = about(0, 0.94 * hatch.wide), about(0, hatch.high - 0.02)
    if thing.kind != "fridge":
        return box(x, (-PROUD_M if _has_handles(thing) else -0.002, 0), z, 0.07 * linear(thing.colour))
    levels, y = steps(z, 0.28), -PROUD_M - 0.008
    shelves = [panel(x, (level, level + 0.015), y - 0.002, 0.4 * STEEL) for level in levels[:-1]]
    food = [
        panel(
            about(at * hatch.wide, 0.11),
            (level + 0.015, level + 0.11 + 0.05 * (n % 3)),
            y - 0.002,
            ACCENTS[n % 6],
        )
        for n, (level, at) in enumerate((level, at) for level in levels[:-1] for at in (-0.28, 0.22))
    ]
    return joined([*shelves, *food, box(x, (y, 0), z, 0.75 * CREAM).glowing()])


def _has_handles(thing: Thing) -> bool:
    return thing.kind not in ("table", "round_table", "counter")


def _front(thing: Thing, hatch: Hatch) -> Model:
    """About the middle of its face."""
    x, z, colour = about(0, hatch.wide - 0.012), about(0, hatch.high - 0.012), 1.1 * linear(thing.colour)
    (at, _, up), metal = hatch.handle, STEEL if thing.kind in ("fridge", "filing_cabinet", "stove") else BRASS
    grip = (about(at, 0.02), about(up, 0.16)) if hatch.hinge else (about(0, 0.12), about(up, 0.016))
    parts = [box(grip[0], (-HANDLE_M - FRONT_M, 0), grip[1], metal), box(x, (-FRONT_M, 0.004), z, colour)]
    if not hatch.hinge:
        y, wide, walls = (0, hatch.drawn_m), 0.92 * hatch.wide, (z[0], z[1] - 0.02)
        parts += [box(about(side * wide / 2, SIDE_M), y, walls, 0.8 * OAK) for side in (-1, 1)]
        parts.append(box(about(0, wide), y, (z[0], z[0] + SIDE_M), 0.4 * OAK))
    return joined(parts)


def _flaps(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    flap = box(about(0, wide), about(0, 0.004), (0, 0.4 * deep), 1.1 * colour).turned(about_x(0.5))
    hole = box(about(0, wide - 0.012), about(0, deep - 0.012), (high, high + 0.003), 0.1 * colour)
    return joined([hole, *(flap.at(y=-deep / 2, z=high).at(heading=turn) for turn in (0, np.pi))])


def _gape(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    return box(about(0, 0.7 * wide), about(0, 0.86 * deep), (0.68 * high, 0.775 * high), 0.06 * colour, 0.01)


def _tongue(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    flap = laid(fan([(-wide / 2, deep / 2), (wide / 2, deep / 2), (0, deep)], 0, 0.85 * colour))
    return flap.at(z=high) + flap.flipped().at(z=0.8 * high)


_OPENED = {"box": _flaps, "bag": _gape, "envelope": _tongue}


def _fold(wide: float, high: float) -> Model:
    """Pleated as the curtains are that hang beside it."""
    along = np.linspace(0, 1, 9)
    turn, x = 4 * np.pi * along, np.tile(wide * (along - 0.5), (2, 1))
    points = np.stack(
        np.broadcast_arrays(x, 0.016 * np.sin(turn), np.array([[0.01], [high + 0.01]])), axis=-1
    )
    normals = unit(np.c_[0.8 * np.cos(turn), -np.ones_like(turn), 0 * turn])
    return Model.of(points, normals, grid_of(x), ACCENTS[0] * (0.95 - 0.3 * np.sin(turn))[:, None])
