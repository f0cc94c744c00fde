"""Plans the camera shots of any take without reading the whole scene."""

from collections import OrderedDict

from core.production import Production
from core.scene.record.take import Take
from render.shots import Shot
from render.shots.planner import plan_move

LOOK_BACK = 2
"""A move's shots depend on the one shot before, and so hardly at all on what came this many moves earlier."""
KEPT = 256
Planned = OrderedDict[tuple[int, int], tuple[Shot, ...]]
"""By a take's id and the number of its frames that play."""


class Coverage:
    def __init__(self, production: Production) -> None:
        self._production = production
        self._planned: Planned = OrderedDict()

    def shots(self, take: Take, following: Take | None = None) -> tuple[Shot, ...]:
        """Of as much as plays before the `following` move. Empty for a take that never compiled."""
        return self._plan(take, following, LOOK_BACK, self._planned)

    def choose(self, take: Take, kind: str | None) -> None:
        """Film a move in this kind of shot, or with None, leave it to the camera."""
        self._production.set_shot(take, kind)
        # A plan that is under way on another thread is then kept in the old one, and forgotten.
        self._planned = OrderedDict()

    def _plan(self, take: Take, following: Take | None, depth: int, planned: Planned) -> tuple[Shot, ...]:
        if (key := (take.id, take.frames_before(following))) in planned:
            return planned[key]
        earlier, before = self._production.move_before(take), None
        if earlier and (depth or (earlier.id, earlier.frames_before(take)) in planned):
            before = next(reversed(self._plan(earlier, take, depth - 1, planned)), None)
        move = self._production.performance(take, following)
        shots = plan_move(move, before, names=self._production.scene.names, opens=not earlier) if move else ()
        if depth == LOOK_BACK:
            planned[key] = shots
            if len(planned) > KEPT:
                planned.popitem(last=False)
        return shots
