"""The outline on the floor of a thing, a person or the walls, and the free spots around it."""

from dataclasses import dataclass

import numpy as np

from core.body.rotations import X, Y, unit
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.paths import route
from core.motion.tracks.world_view import Blocked, Refusal, WorldView, footprint
from core.motion.verbs.feet.approach import setting_off
from core.motion.verbs.feet.travel import half_width
from core.world.solids import Solids, has_room
from core.world.things import Thing, key
from core.world.world import Presence

WALL = "wall"
CELL_M, OUT_M, SMALLEST_M = 0.09, 0.4, 0.05
ROUTES_TRIED, ALIKE_M = 6, 0.3


@dataclass(frozen=True)
class Outline:
    words: str
    solids: Solids
    point: Array
    """What to look at."""
    thing: Thing | None = None
    person: Presence | None = None

    @classmethod
    def of(cls, scenery: WorldView, name: str) -> "Outline":
        """A thing that another holds is wherever they are. Raises `Refusal`."""
        furniture, me = scenery.furniture, scenery.me
        if key(name) == WALL and WALL in furniture.names:
            walls = furniture.only([each == WALL for each in furniture.names])
            return cls("the wall", walls.only(walls.centres[:, 2] - walls.halves[:, 2] < 0.1), np.zeros(3))
        found = scenery.find(name)
        if isinstance(found, Thing) and (holder := scenery.holder(found)):
            if holder == scenery.who:
                raise Refusal(f"{me.name or 'the character'} has {found.words}")
            found = holder
        if isinstance(found, str):
            person = scenery.world.people[found]
            drums = [("", (x, y, 2 * r, 2 * r, 0, 1), 0.0, r) for x, y, r in footprint(person)]
            solids = Solids.of(drums).seen_from(me.place, me.heading)
            return cls(person.name or name, solids, me.to_own(person.eyes), person=person)
        point, thing = scenery.point(name), found if isinstance(found, Thing) else None
        solids = furniture.only([thing is not None and each == thing.name for each in furniture.names])
        if not len(solids):
            wide = 2 * SMALLEST_M
            solids = Solids.of([("", (point[0], point[1], wide, wide, 0, 1), 0.0, SMALLEST_M)])
        return cls(thing.words if thing else f"the mark {name}", solids, point, thing)

    @property
    def centre(self) -> Array:
        """Of its main part, such as a seat or the hips."""
        return np.array(self.solids.centres[0] * [1, 1, 0])

    def gap(self, spots: Array) -> Array:
        return self.solids.across(spots).min(axis=-1)

    def edges(self) -> tuple[Array, Array]:
        """[N, 3] twice: points all round it, and the way out from each."""
        reach = np.hypot(*self.solids.halves[:, :2].T) + self.solids.rounding + OUT_M + CELL_M
        low, high = (
            pick(self.solids.centres[:, :2] + way * reach[:, None], axis=0)
            for pick, way in ((np.min, -1), (np.max, 1))
        )
        axes = (np.arange(first, last, CELL_M) for first, last in zip(low, high, strict=True))
        grid = np.stack(np.meshgrid(*axes, [0.0]), axis=-1).reshape(-1, 3)
        grid = grid[np.abs(self.gap(grid) - OUT_M) < CELL_M / 2]
        slopes = [self.gap(grid + 1e-3 * axis) - self.gap(grid - 1e-3 * axis) for axis in (X, Y)]
        out = unit(np.column_stack([*slopes, np.zeros(len(grid))]))
        return grid - out * self.gap(grid)[:, None], out


def heading_of(ways: Array) -> Array:
    return np.arctan2(ways[..., 0], -ways[..., 1])


def is_indoors(scenery: WorldView, spots: Array, metres: float = 0.25) -> np.ndarray:
    """Of spots [..., 3]. The audience's side has no wall to keep anyone in."""
    return has_room(scenery.world.set, Solids.of([]), scenery.me.to_world(spots)[..., :2], metres)


def best_reachable(sheet: GoalTracks, spots: Array, costs: Array, what: str) -> int:
    """The index of the cheapest of spots [N, 3] to which there is a way. An infinite cost rules one out."""
    (here, obstacles), costs = setting_off(sheet), costs.copy()
    if not np.isfinite(costs).any():
        raise Refusal(f"there is no room {what}")
    for _ in range(ROUTES_TRIED):
        if not np.isfinite(costs[best := int(costs.argmin())]):
            break
        if route(obstacles, here, spots[best, :2], half_width(sheet.body)) is not None:
            return best
        costs[np.hypot(*(spots - spots[best])[:, :2].T) < ALIKE_M] = np.inf
    raise Blocked(f"there is no way to get {what}")
