"""The cost function that ranks camera set-ups. A cost under 1 is a good shot, and over 5 a bad one."""

from dataclasses import dataclass

import numpy as np

from core.body.rotations import dot, length, unit
from core.body.skeleton import Array
from render.shots.axis import FAR, Axis, lawful
from render.shots.blocking import Blocking
from render.shots.figures import CHEST_BALL, IS_ARM
from render.shots.framing import Setups, focus
from render.shots.shot import Shot
from render.shots.sight import Sight
from render.shots.wish import Wish

FACE_LOST, FAR_SIDE, JUMP, APPEARS, HIDDEN, CROPPED = 14.0, 5.0, 9.0, 30.0, 3.0, 4.0
SEEN_DEG = (68.0, 88.0)
"""A face that is turned from the camera by the first is seen whole, and by the second is lost."""
PROFILE_DEG = 12.0
"""A wide shot is not about the face, and makes do with a profile. So does a two-shot, to save a cut."""
BEST_DEG = {"wide": 35.0, "two_shot": 50.0, "over_shoulder": 20.0, "medium": 28.0}
CLOSE_DEG = 24.0
JUMP_DEG, WIDE_JUMP_DEG, JUMP_SCALE = 30.0, 45.0, 1.5
"""A cut that stays on someone must change the angle or their size by this much."""
MOMENT_S, MOST_MOMENTS = 0.3, 12
SHORTLIST, ALIKE = 30, 1.2
"""So many set-ups are tried against the bodies and the furniture; what a second from one bearing costs."""


@dataclass(frozen=True, eq=False)
class Trial:
    """A wish for some frames of a move, after a shot that it must cut well from."""

    blocking: Blocking
    wish: Wish
    first: int
    end: int
    aspect: float
    before: Shot | None
    cuts: bool = True
    """False if the shot before carries on."""

    @property
    def moments(self) -> Array:
        first, end = self.wish.within(self.first, self.end)
        count = min(2 + int((end - first) / self.blocking.fps / MOMENT_S), MOST_MOMENTS)
        return np.linspace(first, end - 1, count).astype(int)

    def ranked(self, setups: Setups) -> tuple[Setups, Array, Array]:
        """The likeliest, the best first, with their costs and the share of the line that each would lose."""
        if self.cuts:
            setups = lawful(self.blocking, self.first, self.before, setups)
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
        """[C]: the share of the passage's speech in which a speaker's face can't be seen."""
        who, speaking = self.blocking.move.who, self.blocking.speaking[self.moments]
        is_aside = self.wish.kind == "insert" or (self.wish.kind == "reaction" and self.wish.people[0] != who)
        if is_aside or not speaking.any() or not self.blocking.is_in[who].any():
            return np.zeros(len(setups.lenses))
        others = [each.who for each in self.blocking.move.alongside]
        makes_do = self.wish.kind == "wide" or (
            self.wish.kind == "two_shot" and (not self.cuts or bool(others))
        )
        seen_deg = np.add(SEEN_DEG, PROFILE_DEG * makes_do)
        turned = np.max([self._turned_deg(setups, each) for each in (who, *others)], axis=0)
        lost = np.maximum(np.interp(turned, seen_deg, (0, 1)), covered)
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
            # A two-shot is there to show the listener's face as well, and may have to serve their answer.
            span, weight = ((85, 150), 1.2) if wish.kind == "wide" else ((78, 110), 2.0)
            backs = [np.interp(self._turned_deg(setups, who), span, (0, 1)) for who in wish.people[1:]]
            costs += weight * np.mean(backs, axis=(0, 2))
        if axis := Axis.at(blocking, self.end - 1):
            is_far = (axis.sides(places, targets) == FAR) & (wish.kind != "wide")
            costs += FAR_SIDE * (axis.offsets(places) <= 0) * (1 + is_far) / 2
        if wish.kind not in ("wide", "insert") and (main := blocking.figures[wish.people[0]]).lies(
            self.moments
        ):
            # From beside them: neither up from the feet, nor upside down.
            along = unit(main.place("root")[self.end - 1] - main.head[self.end - 1])
            costs += 12 * (back @ along - 0.2) ** 2
        return np.asarray(costs)

    def _cut_costs(self, setups: Setups) -> Array:
        if self.before is None or not self.cuts:
            return np.zeros(len(setups.lenses))
        places, _ = setups.at(np.array([0]))
        return JUMP * is_jump(self.blocking, self.first, self.before, self.wish, places[:, 0], setups.lenses)

    def _sight_costs(self, setups: Setups) -> tuple[Array, Array]:
        """[C] for what is in the way, and [C, T] for how much of the speaker's face that hides."""
        blocking, wish, moments = self.blocking, self.wish, self.moments
        sight, cast = Sight(blocking, setups, moments, self.first, self.aspect), list(blocking.figures)
        exposed = APPEARS * sight.shows_any(blocking.off_frame)
        main, mover = wish.people[0], blocking.move.who
        if wish.kind == "insert":
            hidden = sight.hidden(
                focus(blocking, wish), 0.05, np.ones((len(cast), len(IS_ARM)), dtype=bool), wish.thing
            )
            costs = 5 * hidden + 2 * sight.crowding(wish.people) + exposed[:, None]
            return costs.mean(axis=1) + 4 * sight.furnished(length(setups.places - setups.targets)), hidden
        faces = {who: sight.face_hidden(who) for who in dict.fromkeys((mover, main))}
        costs = wish.face * HIDDEN * (faces[main] * blocking.is_in[main][moments]).mean(axis=1)
        is_cropped = ~sight.frames(blocking.figures[main].skull[:, 0], 0.0) & blocking.is_in[main][moments]
        costs += CROPPED * is_cropped.any(axis=1)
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
        return costs + exposed, faces[mover]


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
            is_in_line = unit(places - head) @ unit(was - head) > np.cos(
                np.radians(WIDE_JUMP_DEG if before.kind == wish.kind == "wide" else JUMP_DEG)
            )
            scale = length(places - head) * lenses / (length(was - head) * before.lens)
            jumps |= is_in_line & (np.abs(np.log(scale)) < np.log(JUMP_SCALE))
    return jumps
