"""Plans the camera shots of any take without reading the whole scene."""

from collections import OrderedDict

from core.production import Production
from core.scene.record.take import Take
from render.shots import Shot
from render.shots.planner import plan_move

LOOK_BACK = 2
"""A move's shots depend on the one shot before, and so hardly at all on what came this many moves earlier."""
KEPT = 256


class Coverage:
    def __init__(self, production: Production) -> None:
        self._production = production
        self._planned: OrderedDict[int, tuple[Shot, ...]] = OrderedDict()

    def shots(self, take: Take) -> tuple[Shot, ...]:
        """Empty for a take that never compiled."""
        return self._plan(take, LOOK_BACK, self._planned)

    def choose(self, take: Take, kind: str | None) -> None:
        """Film a move in this kind of shot, or with None, leave it to the camera."""
        self._production.set_shot(take, kind)
        # A plan that is under way on another thread is then kept in the old one, and forgotten.
        self._planned = OrderedDict()

    def _plan(self, take: Take, depth: int, planned: OrderedDict[int, tuple[Shot, ...]]) -> tuple[Shot, ...]:
        if take.id in planned:
            return planned[take.id]
        earlier, before = self._production.move_before(take), None
        if earlier and (depth or earlier.id in planned):
            before = next(reversed(self._plan(earlier, depth - 1, planned)), None)
        move = self._production.performance(take)
        shots = plan_move(move, before, names=self._production.scene.names, opens=not earlier) if move else ()
        if depth == LOOK_BACK:
            planned[take.id] = shots
            if len(planned) > KEPT:
                planned.popitem(last=False)
        return shots
