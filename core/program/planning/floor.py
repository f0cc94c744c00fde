"""Geometry on the floor, in a character's own frame. Bearings are degrees: 0 is −Y, and left is positive."""

import math
from collections.abc import Iterable, Sequence

Spot = tuple[float, float]

CLEARANCE_M = 0.62
"""How near a walker's centre may pass to someone else's: two half-widths and a swinging arm."""
_DETOURS_M = (0.5, 0.8, 1.1, 1.5, 2.0)


def wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def bearing(start: Sequence[float], end: Sequence[float]) -> float:
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1]))


def distance(start: Sequence[float], end: Sequence[float]) -> float:
    return math.dist(start[:2], end[:2])


def along(start: Sequence[float], degrees: float, metres: float) -> Spot:
    angle = math.radians(degrees)
    return start[0] + metres * math.sin(angle), start[1] - metres * math.cos(angle)


def gap(point: Spot, start: Spot, end: Spot) -> float:
    """From a point to the nearest place on a straight walk."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    share = min(max(share, 0), 1)
    return distance(point, (start[0] + share * dx, start[1] + share * dy))


def is_clear(start: Spot, end: Spot, obstacles: Iterable[Spot]) -> bool:
    """Someone who starts too close to an obstacle may still walk away from it."""
    return all(gap(each, start, end) >= min(CLEARANCE_M, distance(each, start) - 1e-6) for each in obstacles)


def route(start: Spot, end: Spot, obstacles: Sequence[Spot]) -> list[Spot] | None:
    """The spots to walk to, with at most one corner, or None where people bar the way."""
    if is_clear(start, end, obstacles):
        return [end]
    heading, length = bearing(start, end), distance(start, end)
    corners = (
        along(along(start, heading, share * length), heading + side, aside)
        for aside in _DETOURS_M
        for share in (0.5, 0.25, 0.75)
        for side in (90, -90)
    )
    for corner in corners:
        if is_clear(start, corner, obstacles) and is_clear(corner, end, obstacles):
            return [corner, end]
    return None


def spot_in_words(point: Sequence[float]) -> str:
    """Such as "a spot 1.2 m ahead and 0.4 m to the left", or "a point … at a height of 1.6 m"."""
    point = [round(float(each), 2) for each in point]  # As a step holds it, so that both round alike.
    axes = (-point[1], "ahead", "behind"), (point[0], "to the left", "to the right")
    parts = [
        f"{round(abs(m), 1):g} m {plus if m > 0 else minus}" for m, plus, minus in axes if abs(m) >= 0.05
    ]
    if len(point) == 2:
        return f"a spot {' and '.join(parts)}" if parts else "the starting spot"
    return f"a point {' and '.join(parts) or 'here'} at a height of {round(point[2], 1):g} m"
