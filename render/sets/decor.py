"""Splits a set into pieces, each with its mesh, its position, its light and the wall it belongs to."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from core.body.rotations import about_z
from core.body.skeleton import Array
from core.world.containers import keepers
from core.world.movables import AJAR, slides
from core.world.performance import Performance
from core.world.pockets import is_put_away
from core.world.props import part_of, prop_of, whole_of
from core.world.solids import WALL_M, doors_in, pieces_of_wall, walls_of
from core.world.things import KINDS, Set, Thing
from render.light import LIGHTS, Background, background_of
from render.people.body.modelling import linear
from render.sets import appliances, building, fittings, furniture, garden, held, lamps, props, storage
from render.sets.lamps import MAIN_LAMP, SWITCHED, Lamp
from render.sets.shapes import Model, about, joined
from render.sets.worked import Motion, Switched, parts_of, settings_of

PLAIN = {
    **{name: getattr(furniture, name) for name in ("chair", "armchair", "stool", "bench", "table")},
    **{name: getattr(furniture, name) for name in ("round_table", "counter", "shelf")},
    **{name: getattr(props, name) for name in ("plant", "rug", "mesh")},
    **dict.fromkeys(held.SHAPES, held.model_of),
    **{name: getattr(furniture, name) for name in ("sofa", "bed", "coat_stand")},
    **{name: getattr(storage, name) for name in ("desk", "cabinet", "dresser", "sink", "stove", "fridge")},
    **{name: getattr(storage, name) for name in ("cupboard", "wardrobe", "filing_cabinet", "bottle_shelf")},
    **{
        name: getattr(garden, name)
        for name in ("tree", "hedge", "flowers", "fence", "post", "roof", "deck", "path")
    },
    **{name: getattr(lamps, name) for name in ("lamp", "table_lamp", "wall_lamp", "lantern")},
    **{name: getattr(fittings, name) for name in ("picture", "mirror", "clock")},
    **{name: getattr(appliances, name) for name in ("television", "washer", "fireplace")},
    "bin": appliances.waste_bin,
    "steps": furniture.flight,
    "computer": storage.computer,
}
"""The kinds that look the same in any set."""
ON_WALLS = ("window", "picture", "door", "shelf", "bottle_shelf", "cupboard", "mirror", "clock", "wall_lamp")
ON_WALL_M = 0.35
APRON_M = 6.0
"""With its fourth wall away a room runs on this far, so that a wide shot does not see where it ends."""
LEAST_REACH_M, BEYOND_M = 10.0, 5.0
BESIDE_M = 2.5
FLOOR, FLEX_M = "#9a7a56", 1.5


@dataclass(frozen=True)
class Wall:
    """A face that is taken away when it is in the camera's way."""

    place: tuple[float, ...]
    heading: float
    half_m: float = math.inf
    free: bool = False
    """People may be on either side of it."""

    def own(self, points: Array) -> Array:
        return (np.asarray(points) - self.place) @ about_z(self.heading)

    def stands(self, cameras: Array, targets: Array) -> np.ndarray:
        camera, target = self.own(cameras), self.own(targets)
        if not self.free:
            return camera[..., 1] < 0
        apart = camera[..., 1] * target[..., 1] < 0
        share = camera[..., 1] / np.where(apart, camera[..., 1] - target[..., 1], 1)
        crossing = camera[..., 0] + share * (target[..., 0] - camera[..., 0])
        return ~apart | (np.abs(crossing) > self.half_m + BESIDE_M)


@dataclass(frozen=True, eq=False)
class Piece:
    name: str
    model: Model
    place: tuple[float, ...] = (0.0, 0.0, 0.0)
    heading: float = 0.0
    walls: tuple[Wall, ...] = ()
    """It is drawn while all of these stand."""
    under_m: float = math.inf
    """And while the camera is lower than this."""
    moves: bool = False
    """As `Performance.things` says under its name."""
    casts: bool = False
    lamp: Lamp | None = None
    fitting: tuple[Thing, Motion | None] | None = None
    """For a door, a drawer, a lid or a curtain: whose it is, and how it moves. It is drawn only when out."""

    @property
    def in_place(self) -> Model:
        x, y, z = self.place
        return self.model.at(x, y, z, self.heading)

    def shown(self, cameras: Array, targets: Array) -> np.ndarray:
        """[...], for cameras and their targets [..., 3]."""
        standing = [wall.stands(cameras, targets) for wall in self.walls]
        return np.all([cameras[..., 2] < self.under_m, *standing], axis=0)

    def track(self, performance: Performance) -> Array:
        """[F, 7]: its place and quaternion."""
        if self.fitting and self.fitting[1]:
            return self.fitting[1](settings_of(performance, self.fitting[0]))
        # A part that has no track of its own goes with its thing.
        for name in (self.name, whole_of(self.name)) if self.moves else ():
            if name in performance.things:
                return performance.things[name]
        rest = (*self.place, 0, 0, math.sin(self.heading / 2), math.cos(self.heading / 2))
        things = performance.start.things if self.moves else {}
        moved = things.get(self.name) or things.get(whole_of(self.name))
        return np.broadcast_to(moved or rest, (performance.frames, 7))

    def seen(self, performance: Performance, shown: Sequence[str]) -> np.ndarray:
        """[F]: false while it is put away, or is with someone who is not drawn."""
        is_out = settings_of(performance, self.fitting[0]) > AJAR if self.fitting else True
        name = whole_of(self.name)
        return is_out & ~is_put_away(performance, name) & (name not in held_unseen(performance, shown))


def held_unseen(performance: Performance, shown: Sequence[str]) -> set[str]:
    """What stays in the hands of someone who is not drawn, and would hang in the air."""
    first, last = (
        {name for who, each in world.people.items() if who not in shown for name in each.holding.values()}
        for world in (performance.start, performance.end)
    )
    kept = performance.end.all_kept
    return (unseen := first & last) | {name for name in kept if unseen & set(keepers(kept, name))}


def is_bare(stage: Set) -> bool:
    return not (stage.things or stage.room or stage.floor or stage.flooring)


def reach_of(stage: Set) -> float:
    """How far from the origin the ground can be seen."""
    spots = [each.position[:2] for each in stage.things] + [each[:2] for each in stage.marks.values()]
    corner = math.hypot(*stage.room[:2]) / 2 if stage.room else 0.0
    return max(LEAST_REACH_M, corner + BEYOND_M, *(math.hypot(*each) + BEYOND_M for each in spots))


def pieces_of(
    stage: Set,
    light: str | None = None,
    background: str | None = None,
    worked: tuple[Thing, ...] = (),
    switched: Switched = (),
) -> tuple[Piece, ...]:
    """Things come first, then what is behind them. No two have one name.

    `light` and `background` replace the set's own. The things that are `worked` get their fittings' parts.
    """
    shell = stage.things, stage.room, stage.walls, stage.floor, stage.flooring, stage.wall_finish
    sky, lit = background_of(stage, light, background), LIGHTS[light or stage.light].lamps
    return () if is_bare(stage) else _pieces(shell, reach_of(stage), sky, lit, worked, switched)


@lru_cache(maxsize=4)
def _pieces(
    shell: tuple[Any, ...],
    reach_m: float,
    background: Background,
    lit: str,
    worked: tuple[Thing, ...],
    switched: Switched,
) -> tuple[Piece, ...]:
    things, room, paint, floor, flooring, finish = shell
    own = Set(things=things, room=room)
    if lit == "off":
        # From the street, a lit window is a lamp too.
        dark = SWITCHED if room else (*SWITCHED, "window")
        things = tuple(replace(each, light=0.0) if each.kind in dark else each for each in things)
    shining = {
        each.name: is_on * (each.light or KINDS[each.kind].light)
        for name, is_on in switched
        if (each := own.thing(name))
    }
    things = tuple(replace(each, light=shining.get(each.name, each.light)) for each in things)
    stage = Set(things=things, room=room, walls=paint, floor=floor, flooring=flooring, wall_finish=finish)
    walls = [*_room_walls(stage)[:3], *(_free_wall(each) for each in things if each.kind == "wall")]
    found = [piece for thing in things for piece in _of_thing(thing, stage, walls, background, lit)]
    found += [piece for thing in worked for piece in _of_fitting(thing, own, walls)]
    return (*found, *(_room(stage, background) if room else _outdoors(stage, reach_m, background)))


def _free_wall(thing: Thing) -> Wall:
    return Wall(thing.position, thing.heading, thing.size[0] / 2, free=True)


def _room_walls(stage: Set) -> list[Wall]:
    """Back, left, right and the fourth."""
    if stage.room is None:
        return []
    x, y = stage.room[0] / 2, stage.room[1] / 2
    return [
        Wall((0, y, 0), 0, x),
        Wall((-x, 0, 0), math.pi / 2, y),
        Wall((x, 0, 0), -math.pi / 2, y),
        Wall((0, -y, 0), math.pi, x),
    ]


def _wall_behind(thing: Thing, walls: Sequence[Wall]) -> tuple[Wall, ...]:
    for wall in walls:
        x, y, _ = np.abs(wall.own(np.array(thing.position)))
        if y < ON_WALL_M and x < wall.half_m + WALL_M and abs(math.sin(thing.heading - wall.heading)) < 0.3:
            return (wall,)
    return ()


def _of_thing(
    thing: Thing, stage: Set, walls: Sequence[Wall], background: Background, lit: str
) -> Iterator[Piece]:
    colour, outside = linear(thing.colour), background if stage.room else None
    hung = _wall_behind(thing, walls) if thing.kind in ON_WALLS else ()
    match thing.kind:
        case "wall":
            model = _free_standing(thing, stage, colour)
            hung = (_free_wall(thing),)
        case "window":
            model = fittings.window(thing, colour, outside, lit == "off")
            sash = fittings.sash(thing, colour)
            yield Piece(
                f"{thing.name} sash",
                sash,
                thing.position,
                thing.heading,
                hung,
                moves=True,
            )
        case "pendant":
            top = thing.position[2] + thing.size[2]
            roofs = [each.position[2] + each.size[2] for each in stage.things if each.kind == "roof"]
            above = stage.room[2] if stage.room else min((z for z in roofs if z > top), default=top + FLEX_M)
            model = lamps.pendant(thing, colour, max(above - top - 0.01, 0))
        case "door":
            model = fittings.leaf(thing, colour)
            yield Piece(f"{thing.name} frame", fittings.doorway(thing), thing.position, thing.heading, hung)
        case kind:
            model = PLAIN[kind](thing, colour)
    daylight = 1.2 * np.array(outside.horizon) ** 2.2 if outside else None
    casts = KINDS[thing.kind].role != "flat" and thing.kind not in ("wall", "lantern", "door")
    # From inside, a thing would put its own light out.
    casts = casts and not (thing.light >= MAIN_LAMP and thing.role != "held")
    moves, lamp = (
        thing.role in ("held", "door") or slides(thing),
        lamps.lamp_of(thing, daylight, lit == "pools"),
    )
    under = thing.position[2] + thing.size[2] if thing.kind == "roof" else math.inf
    yield Piece(thing.name, model, thing.position, thing.heading, hung, under, moves, casts, lamp)
    if thing.kind in held.SHAPES and (part := prop_of(thing).part):
        model = held.part_model_of(thing, part, colour)
        yield Piece(part_of(thing), model, thing.position, thing.heading, moves=moves, casts=casts)


def _of_fitting(thing: Thing, stage: Set, walls: Sequence[Wall]) -> Iterator[Piece]:
    hung = _wall_behind(thing, walls) if thing.kind in ON_WALLS else ()
    for part, model, motion in parts_of(stage, thing):
        name, fitting = f"{thing.name} {part}", (thing, motion)
        yield Piece(name, model, thing.position, thing.heading, hung, moves=True, fitting=fitting)


def _free_standing(wall: Thing, stage: Set, colour: Array) -> Model:
    """A `wall` thing, with a doorway for each door that stands in it."""
    parts = []
    for each in pieces_of_wall(wall, stage.of("door")):
        model = (
            building.partition(each, colour)
            if stage.room
            else building.facade(each, colour, stage.wall_finish)
        )
        parts.append(model.at(*_free_wall(wall).own(np.array(each.position))))
    return joined(parts)


def _hall(door: Thing, wall: Wall, high: float, paint: Array, wood: Array) -> Iterator[Piece]:
    passage = building.boards(about(0, building.HALL_M[0]), (0, building.HALL_M[1]), wood).at(z=0.004)
    place = (*door.position[:2], 0.0)
    yield Piece(f"{door.name} hall", building.hall(door, high, paint), place, wall.heading, (wall,), high)
    yield Piece(f"{door.name} hall floor", passage, place, wall.heading)


def _room(stage: Set, background: Background) -> Iterator[Piece]:
    """These names have spaces in them, which no thing's has."""
    assert stage.room is not None
    (wide, deep, high), paint, wood = stage.room, linear(stage.walls), linear(stage.floor or FLOOR)
    walls, x, y = _room_walls(stage), about(0, wide), (-deep / 2 - APRON_M, deep / 2)
    for name, wall in zip(("back", "left", "right"), walls, strict=False):
        spans = [
            (about(wall.own(np.array(each.position))[0], each.size[0]), (each.position[2], high))
            for each in walls_of(stage)
            if each.heading == wall.heading
        ]
        if name != "back":
            apron = -math.copysign(1, wall.heading) * (deep / 2 + WALL_M + APRON_M / 2)
            spans.append((about(apron, APRON_M), (0, high)))
        model = joined(building.plastered(*each, paint, stage.wall_finish) for each in spans)
        yield Piece(f"{name} wall", model, wall.place, wall.heading, (wall,))
    # Nothing stops people from walking out through the fourth, and then it would hide them.
    fourth = walls[3], replace(walls[3], free=True)
    yield Piece("fourth wall", _fourth(stage, paint, background), walls[3].place, math.pi, fourth)
    for door in stage.of("door"):
        if hung := _wall_behind(door, walls[:3]):
            yield from _hall(door, hung[0], high, paint, wood)
    yield Piece("the floor", building.floor(stage.flooring or "boards", x, y, wood))
    yield Piece("the ceiling", building.ceiling(x, y, high, paint), under_m=high)


def _fourth(stage: Set, paint: Array, background: Background) -> Model:
    assert stage.room is not None
    wide, _, high = stage.room
    bays, parts = max(1, min(round(wide / 2.3), 9)), []
    for bay in range(bays):
        kind = "picture" if bay % 2 else "window"
        size = np.multiply(KINDS[kind].size, min(1, high / 2.7, wide / 2))
        thing = Thing(f"bay {bay}", kind, (0, 0, 0), 0, tuple(size), KINDS[kind].colour, light=1.0)
        colour = linear(thing.colour)
        model = fittings.picture(thing, colour) if bay % 2 else fittings.window(thing, colour, background)
        parts.append(model.at(wide * ((bay + 0.5) / bays - 0.5), 0, 0.58 * high - size[2] / 2))
    return joined([*parts, building.plastered(about(0, wide), (0, high), paint, stage.wall_finish)])


def _outdoors(stage: Set, reach_m: float, background: Background) -> Iterator[Piece]:
    houses = [each for each in stage.things if each.kind == "wall"]
    for house in houses:
        for _, door in doors_in(house, stage.of("door")):
            yield from _hall(door, _free_wall(house), house.size[2], linear(stage.walls), linear(FLOOR))
    if stage.floor is None and stage.flooring is None:
        yield Piece("the floor", building.chequers(reach_m, background))
        return
    colour, whole, is_grass = linear(stage.floor or FLOOR), about(0, 2 * reach_m), stage.flooring == "grass"
    ground = (
        garden.lawn(reach_m, colour)
        if is_grass
        else building.floor(stage.flooring or "paving", whole, whole, colour)
    )
    yield Piece("the ground", ground)
    far, what = (garden.treeline, "trees") if is_grass else (building.skyline, "houses")
    for number, side in enumerate(("north", "west", "south", "east") if houses or is_grass else ()):
        heading = number * math.pi / 2
        wall = Wall(tuple(about_z(heading) @ [0, reach_m, 0]), heading)
        yield Piece(f"{side} {what}", far(reach_m, background, number), wall.place, heading, (wall,))
