"""What counts against each set-up, as a director would count it. Under 1 is a good shot, over 5 a bad one."""

from dataclasses import dataclass

import numpy as np

from core.body.rotations import TINY, dot, length, unit
from core.body.skeleton import Array
from render.shots import scenery
from render.shots.blocking import Blocking
from render.shots.figures import CHEST_BALL, HEAD_BALL, IS_ARM
from render.shots.framing import Setups, focus
from render.shots.shot import Shot, looking
from render.shots.story import Wish

FACE_LOST, CROSSED, JUMP, APPEARS, OUT_OF_FRAME = 14.0, 5.0, 9.0, 12.0, 6.0
SEEN_DEG = (68.0, 88.0)
"""A face that is turned from the camera by the first is seen whole, and by the second is lost."""
PROFILE_DEG = 12.0
"""A wide shot is not about the face, and makes do with a profile."""
BEST_DEG = {"wide": 35.0, "two_shot": 50.0, "over_shoulder": 20.0, "medium": 28.0}
CLOSE_DEG = 24.0
JUMP_DEG, JUMP_SCALE = 30.0, 1.5
"""A cut that stays on someone must change the angle or their size by this much."""
MOMENT_S, MOST_MOMENTS = 0.3, 12
SHORTLIST, ALIKE = 30, 1.2
"""So many set-ups are tried against the bodies and the furniture; what a second from one bearing costs."""
_ACROSS = np.linspace(-0.9, 0.9, 7)


@dataclass(frozen=True, eq=False)
class Trial:
    """A wish for some frames of a move, after a shot that it must cut well from."""

    blocking: Blocking
    wish: Wish
    first: int
    end: int
    aspect: float
    before: Shot | None

    @property
    def moments(self) -> Array:
        first, end = self.wish.within(self.first, self.end)
        count = min(2 + int((end - first) / self.blocking.fps / MOMENT_S), MOST_MOMENTS)
        return np.linspace(first, end - 1, count).astype(int)

    def ranked(self, setups: Setups) -> tuple[Setups, Array, Array]:
        """The likeliest, the best first, with their costs and the share of the line that each would lose."""
        places, _ = setups.at(np.array([0, (self.end - self.first) // 2, -1]))
        setups = setups.only(self.blocking.is_free(places).all(axis=1))
        costs = setups.costs + self._angle_costs(setups) + self._cut_costs(setups)
        rows = _shortlist(setups, costs + self.wish.face * FACE_LOST * self._lost(setups, 0.0))
        setups = setups.only(rows)
        hindrance, covered = self._sight_costs(setups)
        lost = self._lost(setups, covered)
        costs = costs[rows] + hindrance + self.wish.face * FACE_LOST * lost
        rows = np.argsort(costs, kind="stable")
        return setups.only(rows), costs[rows], lost[rows]

    def _turned_deg(self, setups: Setups, who: str) -> Array:
        """[C, T]: how far a face is turned from each camera."""
        figure, (places, _) = self.blocking.figures[who], setups.at(self.moments - self.first)
        facing = dot(unit(places - figure.head[self.moments]), figure.ahead[self.moments])
        return np.asarray(np.degrees(np.arccos(np.clip(facing, -1, 1))))

    def _lost(self, setups: Setups, covered: Array | float) -> Array:
        """[C]: the share of the passage's speech in which the speaker's face can't be seen."""
        who, speaking = self.blocking.move.who, self.blocking.speaking[self.moments]
        is_aside = self.wish.kind == "insert" or (self.wish.kind == "reaction" and self.wish.people[0] != who)
        if is_aside or not speaking.any() or not self.blocking.is_in[who].any():
            return np.zeros(len(setups.lenses))
        seen_deg = np.add(SEEN_DEG, PROFILE_DEG * (self.wish.kind == "wide"))
        lost = np.maximum(np.interp(self._turned_deg(setups, who), seen_deg, (0, 1)), covered)
        return np.asarray(lost[:, speaking].sum(axis=1) / max(speaking.sum(), 3))

    def _angle_costs(self, setups: Setups) -> Array:
        wish, blocking = self.wish, self.blocking
        places, targets = (each[:, 0] for each in setups.at(np.array([-1])))
        back = unit(places - targets)
        costs = (1.6 if wish.kind == "wide" else 0.3) * (1 + back[:, 1])
        turned = self._turned_deg(setups, wish.people[0])
        if wish.kind == "insert":
            costs += (np.minimum(np.abs(turned - 55) / 60, 1.5) ** 2).mean(axis=1)
        else:
            off = np.minimum(np.abs(turned - BEST_DEG.get(wish.kind, CLOSE_DEG)) / 35, 2) ** 2
            costs += (0.15 if wish.kind == "wide" else 0.8) * off.mean(axis=1)
        if wish.kind in ("wide", "two_shot") and wish.people[1:]:
            backs = [np.interp(self._turned_deg(setups, who), (85, 150), (0, 1)) for who in wish.people[1:]]
            costs += 1.2 * np.mean(backs, axis=(0, 2))
        if line := blocking.line(self.end - 1):
            crossed = (places - line[0]) @ line[1] < 0.05
            costs += crossed * CROSSED * (0.5 if wish.kind in ("wide", "insert") else 1)
        if wish.kind not in ("wide", "insert") and (main := blocking.figures[wish.people[0]]).lies(
            self.moments
        ):
            # From beside them: neither up from the feet, nor upside down.
            along = unit(main.place("root")[self.end - 1] - main.head[self.end - 1])
            costs += 12 * (back @ along - 0.2) ** 2
        return np.asarray(costs)

    def _cut_costs(self, setups: Setups) -> Array:
        if self.before is None:
            return np.zeros(len(setups.lenses))
        places, _ = setups.at(np.array([0]))
        return JUMP * is_jump(self.blocking, self.first, self.before, self.wish, places[:, 0], setups.lenses)

    def _sight_costs(self, setups: Setups) -> tuple[Array, Array]:
        """[C] for what is in the way, and [C, T] for how much of the speaker's face that hides."""
        blocking, wish, moments = self.blocking, self.wish, self.moments
        sight, cast = _Sight(blocking, setups, moments, self.first, self.aspect), list(blocking.figures)
        main, mover = wish.people[0], blocking.move.who
        if wish.kind == "insert":
            hidden = sight.hidden(
                focus(blocking, wish), 0.05, np.ones((len(cast), len(IS_ARM)), dtype=bool), wish.thing
            )
            costs = 5 * hidden + 2 * sight.crowding(wish.people)
            return costs.mean(axis=1) + 4 * sight.furnished(length(setups.places - setups.targets)), hidden
        faces = {who: sight.face_hidden(who) for who in dict.fromkeys((mover, main))}
        costs = wish.face * OUT_OF_FRAME * (faces[main] * blocking.is_in[main][moments]).mean(axis=1) / 2
        chest = blocking.figures[main].balls[0][:, CHEST_BALL]
        costs += 1.5 * sight.hidden(chest, 0.15, sight.others(main)).mean(axis=1)
        if wish.kind == "over_shoulder":
            # A shoulder and the back of a head frame the face. Any more is a wall.
            costs += 12 * np.maximum(sight.head_share(wish.people[1]) - 0.52, 0).mean(axis=1)
        else:
            for who in wish.people[1:]:
                head, radius = blocking.figures[who].head, blocking.figures[who].radius
                hidden = sight.hidden(head, 2 * radius, sight.others(who)) * blocking.is_in[who][moments]
                looming = np.maximum(sight.depth(main) / sight.depth(who) - 1.35, 0)
                costs += (3.5 * hidden + np.minimum(looming, 2)).mean(axis=1) / (len(wish.people) - 1) ** 0.5
        costs += 10 * sight.crowding(wish.people, main).mean(axis=1)
        costs += 3 * sight.furnished(sight.depth(main).mean(axis=1))
        costs += 0.8 * sight.bystanders(wish.people, main).mean(axis=1)
        for who, frame in blocking.unseen:
            if frame in (self.first, self.end - 1):
                head = blocking.figures[who].head
                costs += APPEARS * sight.shows(head, 0.6)[:, 0 if frame == self.first else -1]
        return costs, faces[mover]


def _shortlist(setups: Setups, costs: Array) -> Array:
    """The cheapest rows, but from many bearings: whatever is in the way of one is in the way of its like."""
    x, y, _ = (setups.places - setups.targets).T
    bearings = np.degrees(np.arctan2(x, y)).round()
    betters = ((bearings[:, None] == bearings) & (costs[:, None] > costs)).sum(axis=1)
    return np.argsort(costs + ALIKE * betters, kind="stable")[:SHORTLIST]


def is_jump(blocking: Blocking, frame: int, before: Shot, wish: Wish, places: Array, lenses: Array) -> Array:
    """[C]: whether a cut to cameras at `places` would show the same people in nearly the same way."""
    was = np.array(before.places[-1])
    jumps = np.zeros(len(places), dtype=bool)
    if (before.kind == "insert") != (wish.kind == "insert"):
        return jumps
    shown = before.people[:1] if before.kind == "over_shoulder" else before.people
    for who in wish.people[:1] if wish.kind == "over_shoulder" else wish.people:
        if who in shown:
            head = blocking.figures[who].head[frame]
            is_in_line = unit(places - head) @ unit(was - head) > np.cos(np.radians(JUMP_DEG))
            scale = length(places - head) * lenses / (length(was - head) * before.lens)
            jumps |= is_in_line & (np.abs(np.log(scale)) < np.log(JUMP_SCALE))
    return jumps


class _Sight:
    """Everyone's balls in the pictures of C cameras at T moments, where the top is 1 from the middle."""

    def __init__(self, blocking: Blocking, setups: Setups, moments: Array, first: int, aspect: float) -> None:
        self._blocking, self._moments, self._aspect = blocking, moments, aspect
        self._cast = list(blocking.figures)
        self._places, targets = setups.at(moments - first)
        self._axes, self._lenses = looking(self._places, targets), setups.lenses[:, None, None]
        centres, radii = blocking.balls
        shape = len(setups.lenses), len(moments), *radii.shape
        seen = self._project(centres[moments].reshape(len(moments), -1, 3), radii.ravel())
        self._x, self._y, self._depth, self._radius = (each.reshape(shape) for each in seen)

    def _project(self, points: Array, radii: Array | float) -> tuple[Array, ...]:
        """[C, T, N] from [T, N, 3]. What is behind the camera is far out of the picture."""
        x, y, back = np.moveaxis((points - self._places[:, :, None]) @ self._axes, -1, 0)
        depth = np.maximum(-back, 0.05)
        scale = 1 / (depth * self._lenses)
        found = np.where(back < 0, x * scale, 1e3), y * scale, depth, radii * scale
        return tuple(each.astype(np.float32) for each in found)

    def others(self, who: str) -> Array:
        """[P, B]: the balls that are not theirs."""
        return np.outer([each != who for each in self._cast], np.ones_like(IS_ARM))

    def depth(self, who: str) -> Array:
        return self._depth[:, :, self._cast.index(who), HEAD_BALL]

    def head_share(self, who: str) -> Array:
        """[C, T]: of the picture's height."""
        return self._radius[:, :, self._cast.index(who), HEAD_BALL]

    def shows(self, track: Array, radius: float) -> Array:
        """[C, T]: whether any of a ball is in the picture, and its middle is behind no wall."""
        x, y, _, reach = (each[..., 0] for each in self._project(track[self._moments, None], radius))
        is_inside = (np.abs(x) - reach < self._aspect) & (np.abs(y) - reach < 1)
        return is_inside & ~scenery.is_blocked(self._blocking.solids, self._places, track[self._moments])

    def hidden(self, track: Array, radius: float, balls: Array, thing: str | None = None) -> Array:
        """[C, T]: about what share of a ball is out of the picture, behind these balls or behind the set."""
        x, y, depth, reach = self._project(track[self._moments, None], radius)
        gaps = np.hypot(self._x[:, :, balls] - x, self._y[:, :, balls] - y) - self._radius[:, :, balls]
        covers = np.where(self._depth[:, :, balls] < depth, (reach - gaps) / (2 * reach), 0)
        outside = (np.maximum(np.abs(x) - self._aspect, np.abs(y) - 1) + reach) / (2 * reach)
        solids = self._blocking.solids
        solids = solids.only([name != thing for name in solids.names])
        behind = scenery.is_blocked(solids, self._places, track[self._moments])
        return np.asarray(np.clip(np.max([covers.max(axis=2, initial=0), outside[..., 0], behind], 0), 0, 1))

    def face_hidden(self, who: str) -> Array:
        figure = self._blocking.figures[who]
        return np.minimum(1.5 * self.hidden(figure.face, 0.8 * figure.radius, self.others(who) | IS_ARM), 1)

    def crowding(self, people: tuple[str, ...], main: str | None = None) -> Array:
        """[C, T]: about what share of the picture is taken by others who stand before its subject."""
        rows = [who not in people for who in self._cast]
        x, y, depth, radius = (each[:, :, rows] for each in (self._x, self._y, self._depth, self._radius))
        wide = np.minimum(x + radius, self._aspect) - np.maximum(x - radius, -self._aspect)
        high = np.minimum(y + radius, 1) - np.maximum(y - radius, -1)
        is_before = depth < self.depth(main or people[0])[..., None, None] - 0.2
        areas = np.maximum(wide, 0) * np.maximum(high, 0) * is_before
        return np.minimum(np.sqrt(areas.sum(axis=(2, 3)) / (4 * self._aspect)) / 2, 1)

    def bystanders(self, people: tuple[str, ...], main: str) -> Array:
        """[C, T]: how many other heads are halved by the picture's edge, or grow out of the subject's."""
        x, y, radius = (each[..., HEAD_BALL] for each in (self._x, self._y, self._radius))
        me, rows = [self._cast.index(main)], [who not in people for who in self._cast]
        is_halved = np.abs(np.maximum(np.abs(x) - self._aspect, np.abs(y) - 1)) < radius
        is_merged = np.abs(x - x[..., me]) < 1.3 * (radius + radius[..., me])
        return np.asarray((is_halved | is_merged)[..., rows].sum(axis=2))

    def furnished(self, depths: Array) -> Array:
        """[C]: the share of the picture, above its foot, that has furniture well before these depths."""
        middle = len(self._moments) // 2
        grid = np.array([(x * self._aspect, y) for x in _ACROSS for y in (-0.35, 0.25, 0.8)])
        own = np.concatenate([grid * self._lenses, -np.ones((len(self._lenses), len(grid), 1))], axis=2)
        rays = own @ self._axes[:, middle].transpose(0, 2, 1) * (0.7 * depths[:, None, None])
        starts = self._places[:, middle, None]
        return np.asarray(
            scenery.is_blocked(self._blocking.solids, starts, starts + rays + TINY).mean(axis=1)
        )
