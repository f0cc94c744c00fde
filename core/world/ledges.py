"""Where a thing can rest on furniture that is not a table: a seat, a shelf, a worktop or a sill."""

import numpy as np

from core.body.skeleton import Array
from core.world.solids import ROUND, WORKTOP, shelf_levels
from core.world.things import Thing

NO_TOP = (*ROUND, "wall", "post", "hedge", "flowers", "computer", "television", "bottle_shelf")
ON_THE_FLOOR = ("rug", "deck", "path")
SPACING_M, SPARE_M, SILL_M = 0.06, 0.03, 0.05


def ledges_of(thing: Thing, radius: float, tall: float) -> Array:
    """[N, 3] in its own frame: spots for a thing of that radius and height. Empty if there is none."""
    (wide, deep, high), edge = thing.size, radius + SPARE_M
    if thing.role == "seat":
        across, along = thing.seat
        inset = min(max(edge, 0.12), along / 2)
        spots = _grid(across / 2 - max(edge, 0.16), along / 2 - inset, thing.seat_m or 0)
        # Nobody reaches far over a seat, or to the foot of its back.
        return spots[(spots[:, 1] < inset + 0.1 - along / 2)]
    if thing.kind == "shelf":
        levels = shelf_levels(thing)
        boards = [
            z for z, above in zip(levels, [*levels[1:], np.inf], strict=True) if above - z > tall + 0.06
        ]
        y = min(-deep / 2 + 0.035, 0.3 * deep - edge)
        return np.concatenate([_grid(wide / 2 - edge - 0.1, 0, z) + np.array([0, y, 0]) for z in boards])
    if thing.kind in ("sink", "stove"):
        # Beside the basin, or the kettle.
        spots = _grid(wide / 2 - min(edge, 0.08), deep / 2 - edge, WORKTOP * high)
        return spots[(spots[:, 0] > 0.05) if thing.kind == "stove" else (spots[:, 1] < 0)]
    if thing.kind == "window":
        return _grid(wide / 2 - edge - 0.2, 0, 0) - [0, max(SILL_M, edge), 0]
    if thing.kind in ON_THE_FLOOR:
        return _grid(wide / 2 - edge, deep / 2 - edge, high, 4 * SPACING_M)
    if thing.role == "fixed" and thing.kind not in NO_TOP:
        return _grid(wide / 2 - edge, deep / 2 - edge, high)
    return np.zeros((0, 3))


def _grid(x: float, y: float, z: float, spacing_m: float = SPACING_M) -> Array:
    xs, ys = (
        np.linspace(-half, half, min(int(2 * half / spacing_m), 30) + 2) if half > 0 else np.zeros(1)
        for half in (x, y)
    )
    return np.array([(a, b, z) for a in xs for b in ys])
