"""Path planning on the floor: a straight line if that is clear, and otherwise a curve around obstacles."""

from itertools import product

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.world.curves import blur
from core.world.solids import Solids

CELL_M, MOST_CELLS = 0.06, 170
MARGIN_M = 2.5
"""How far round its start and its end a way may go."""
# Shares of a walker's half width, arms included.
SQUEEZE, COMFORT = 0.72, 1.4
ROUNDING_M, TIGHT_FOR_M = 0.4, 0.3


class Way:
    def __init__(self, points: Array, heading: float) -> None:
        """`heading` is the walker's own, from which the way's are counted on without a jump."""
        self.points, steps = points, np.diff(points, axis=0)
        self._along = np.r_[0, np.cumsum(length(steps))]
        self._headings = np.unwrap(np.r_[heading, np.arctan2(steps[:, 0], -steps[:, 1])])[1:]
        self.length = float(self._along[-1])
        self.bends = float(np.abs(np.diff(self._headings)).sum())
        """How far it turns in all, in radians."""

    def at(self, metres: Array | float) -> Array:
        """[..., 2]"""
        return np.stack([np.interp(metres, self._along, each) for each in self.points.T], axis=-1)

    def headings(self, metres: Array | float) -> Array:
        return np.interp(metres, (self._along[1:] + self._along[:-1]) / 2, self._headings)

    def heading(self, metres: float) -> float:
        return float(self.headings(metres))


def route(solids: Solids, start: Array, goal: Array, half_width: float) -> Array | None:
    """Points [N, 2] from start to goal, or None if there is no way. Either may be a tight spot."""
    if _is_open(solids, start, goal, half_width):
        return np.array([start, goal])
    cells = _cheapest(solids, start, goal, half_width)
    return None if cells is None else _rounded(_pulled_taut(solids, cells, half_width))


def _is_open(solids: Solids, start: Array, goal: Array, half_width: float) -> bool:
    """Whether the straight way has room, which near a tight end is less."""
    spots = np.linspace(start, goal, int(length(goal - start) / CELL_M) + 2)
    room, wanted = solids.clearance(spots), np.full(len(spots), half_width)
    for end in (0, -1):
        wanted = np.minimum(wanted, room[end] + np.maximum(length(spots - spots[end]) - TIGHT_FOR_M, 0) / 2)
    return bool((room >= wanted - 1e-3).all())


def _cheapest(solids: Solids, start: Array, goal: Array, half_width: float) -> Array | None:
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    low, high = np.minimum(start, goal) - MARGIN_M, np.maximum(start, goal) + MARGIN_M
    cell = max(CELL_M, float((high - low).max()) / MOST_CELLS)
    xs, ys = (np.arange(first, last, cell) for first, last in zip(low, high, strict=True))
    spots = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1).reshape(-1, 2)
    room, index = solids.clearance(spots), np.arange(len(spots)).reshape(len(xs), len(ys))
    is_open = room >= SQUEEZE * half_width
    for end in (start, goal):
        is_open |= (length(spots - end) < half_width) & (
            room > min(float(solids.clearance(end)), half_width) - cell
        )
    cost = 1 + 14 * np.maximum(COMFORT - room / half_width, 0) ** 2
    inner = index[1:-1, 1:-1].ravel()
    links = [
        (inner, inner + dx * len(ys) + dy, np.hypot(dx, dy))
        for dx, dy in product((-1, 0, 1), repeat=2)
        if dx or dy
    ]
    first, second = (np.concatenate([link[column] for link in links]) for column in (0, 1))
    costs = np.concatenate([long * (cost[a] + cost[b]) for a, b, long in links])
    both = is_open[first] & is_open[second]
    graph = csr_matrix((costs[both], (first[both], second[both])), shape=(len(spots),) * 2)
    origin, at = (int(length(spots - end).argmin()) for end in (start, goal))
    before, way = dijkstra(graph, indices=origin, return_predecessors=True)[1], [goal]
    while at != origin:
        if (at := before[at]) < 0:
            return None
        way.append(spots[at])
    return np.array([start, *way[-2:0:-1], goal])


def _pulled_taut(solids: Solids, points: Array, half_width: float) -> Array:
    """With every corner cut that can be, at no loss of room."""
    room, kept = np.minimum(solids.clearance(points), 0.9 * COMFORT * half_width), [0]
    while kept[-1] < len(points) - 1:
        here = kept[-1]
        further = (
            there
            for there in range(len(points) - 1, here + 1, -2)
            if (
                solids.clearance(np.linspace(points[here], points[there], there - here + 1))
                >= room[here : there + 1] - 0.02
            ).all()
        )
        kept.append(next(further, here + 1))
    return points[kept]


def _rounded(corners: Array) -> Array:
    way = Way(corners, 0)
    points = way.at(np.linspace(0, way.length, int(way.length / CELL_M) + 2))
    reach = min(round(ROUNDING_M / CELL_M), len(points) - 1)
    # Carried on past its ends, a line keeps them where they are.
    padded = np.pad(points, ((reach, reach), (0, 0)), mode="reflect", reflect_type="odd")
    return blur(padded, reach)[reach:-reach]
