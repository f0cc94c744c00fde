"""A `Pairing` as one least-squares problem: its unknowns, their bounds, and its residuals.

Contacts, clearance and balance are stiff terms, and the wished pose a soft one, so the taller stoops and the
shorter reaches up as far as each has to.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from core.body.body import Spot
from core.body.collision import ARM, LEGS, MASSES, PAIRS, TRUNK, segment_distance, touching_distances
from core.body.rotations import Y, about_z, apply, inverse, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.kinematics import LIMITS, from_degrees
from core.motion.solve.mannequin import Mannequin
from core.motion.solve.pairs.pairing import Contact, Pairing, bend
from core.motion.tracks.arm_goals import Angles, Joints
from core.motion.tracks.goal_tracks import EXACT_COLUMNS, SHRUGS
from core.world.clip import Posed
from core.world.solids import Solids
from core.world.trunk_surface import on_trunk

# One person's unknowns.
STATION, POSE = slice(0, 3), slice(3, 3 + EXACT_COLUMNS)
ARMS = {"L": slice(POSE.stop, POSE.stop + 7), "R": slice(POSE.stop + 7, POSE.stop + 14)}
WIDTH = ARMS["R"].stop

STIFF_M, NEAR_ENOUGH_M = 0.008, 0.011
"""So much of a miss or an overlap costs 1, and a pose with more than the second is of no use."""
ROOM_M, PRESSING_M, PASSING_M, FOOT_RADIUS_M = 0.006, 0.006, 0.025, 0.04
FLATNESS = {"palm": 0.3, "mouth": 0.45, "ear": 0.6, "elbow": 1.0}
"""The difference between two surfaces' normals that costs 1."""
STEPPING_KNEE = 0.16
"""How far ahead a knee comes in a step, as a share of the leg."""
KNEE_HIGH = 0.8
"""With legs shorter than this share of the doer's, someone's hips are in the way of that knee."""
SWINGING_M = 0.05
"""Between two who stand clear, for an arm that swings in a step."""
ON_THE_WAY = np.array([0.4, 0.6, 0.8])
LEVEL_M = 0.16
"""In an embrace, the difference in the height of the chests that costs 1."""
DEEPEST_ANKLE, DEEPEST_HIP = np.radians([36, 122])
HANGING, IN_THE_LAP = from_degrees(Angles(out=12)), from_degrees(Angles(forward=18, out=12, elbow=55))
# For each part: the change that costs 1, where 0 keeps it as it is, then its least and its most.
_ABOVE_THE_WAIST = {
    "spine": ((20, 20, 12), (-14, -35, -22), (42, 35, 22)),
    "head": ((22, 25, 14), (-45, -65, -26), (42, 65, 26)),
}
_ON_A_SEAT = {"pelvis": ((16, 0, 0), (-1, 0, 0), (30, 0, 0))}
_ON_THE_FEET = {
    "pelvis": ((20, 10, 0), (-6, -18, 0), (52, 18, 0)),
    "shift": ((0.03, 0.07, 0.13), (-0.06, -0.14, -0.6), (0.06, 0.2, 0)),
    "knees": (14, 0, 26),
}
_SHRUG = np.radians([(9, 12), (-5, -5), (22, 24)])
_ARM_GIVES = np.radians([36, 36, 40, 32, 45, 30, 18])
_STATION = np.array([(0.6, 0.6, 0.3), (-0.7, -0.7, -0.8), (0.7, 0.7, 0.8)])


class PairProblem:
    def __init__(
        self,
        pairing: Pairing,
        figures: Sequence[Mannequin],
        stations: Sequence[Array],
        solids: Solids,
        may_move: bool,
    ) -> None:
        self.pairing, self.figures, self.solids, self.may_move = pairing, figures, solids, may_move
        people = [self._person(n, station) for n, station in enumerate(stations)]
        self.unknowns = np.concatenate([*people, *map(self._slide, pairing.contacts)], axis=1)
        """[4, N]: the wish, the change that costs 1, the least and the most."""
        self.names = [*figures[0].body.capsules, "foot.L", "foot.R"]
        self.radii = [
            np.array([*(each.radius for each in body.capsules.values()), *[FOOT_RADIUS_M * body.scale] * 2])
            for body in (figure.body for figure in figures)
        ]
        self.apart = np.add.outer(*self.radii) + [[self._room(a, b) for b in self.names] for a in self.names]
        self.resting_heads = [
            each.posed(np.zeros((1, 3)), each.rest[None], {}).capsule("head") for each in figures
        ]
        self.own_pairs = [
            [pair for pair in PAIRS if not any(self._is_idle(n, name) for name in pair)] for n in (0, 1)
        ]

    def _person(self, n: int, station: Array) -> Array:
        figure, arms, rows = self.figures[n], self.pairing.arms[n], np.zeros((4, WIDTH))
        parts = _ABOVE_THE_WAIST | (
            _ON_THE_FEET if figure.stands else _ON_A_SEAT if figure.is_perched else {}
        )
        rows[:, STATION] = np.r_[[np.zeros(3)], _STATION * (self.may_move and not n)]
        rows[[0, 2, 3], STATION] += station
        for row in range(3):
            rows[row + 1, POSE] = bend(figure.body.leg, **{name: each[row] for name, each in parts.items()})
        rows[0, POSE] = bend(figure.body.leg, **self.pairing.bends[n]) * (rows[1, POSE] > 0)
        rows[[0, 2, 3], POSE] += figure.rest
        rows[1, POSE] *= self.pairing.yields if n else 1
        for side, columns in ARMS.items():
            rows[0, columns] = HANGING if figure.stands else IN_THE_LAP
            if side in arms:
                wish = arms[side]
                angles = wish.angles if isinstance(wish, Joints) else from_degrees(wish)
                # An arm that is only at rest keeps to its place as they do.
                gives = _ARM_GIVES * (self.pairing.yields**2 if isinstance(wish, Joints) else 1)
                rows[:, columns] = angles, gives, *LIMITS
                rows[1:, POSE][:, SHRUGS[side]] = _SHRUG
        return rows

    @staticmethod
    def _slide(contact: Contact) -> Array:
        if (angles := contact.region) is None:
            return np.zeros((4, 2))
        wished = np.interp(0.9 if contact.standoff_m else 0.3, (0, 1), angles[:: 1 if angles[0] < 1 else -1])
        return np.array([(contact.level, wished), (0.8, 0.3), (0.3, angles[0]), (3, angles[1])])

    def _is_idle(self, n: int, name: str) -> bool:
        """The arm pass finds room for an arm that takes no part."""
        return name.startswith(ARM) and name[-1] not in self.pairing.arms[n]

    def _room(self, mine: str, theirs: str) -> float:
        """What is to be left between two capsules."""
        clasped = {(each.part[-1], each.spot[-1]) for each in self.pairing.contacts if "palm" in each.spot}
        is_hand = [name.startswith(("hand", "forearm")) for name in (mine, theirs)]
        is_idle = self._is_idle(0, mine), self._is_idle(1, theirs)
        if (all(is_hand) and (mine[-1], theirs[-1]) in clasped) or (is_idle[0] and is_hand[0]):
            return -1.0
        if is_idle[1] and is_hand[1]:
            return -1.0
        if mine == theirs == "head":
            return self.pairing.heads_apart_m
        if any(each.standoff_m for each in self.pairing.contacts) and any(is_hand):
            return PASSING_M
        return -PRESSING_M if mine.startswith("hand") or theirs.startswith("hand") else ROOM_M

    def residuals(self, unknowns: Array) -> tuple[Array, Array, tuple[Posed, Posed]]:
        """For each row: the stiff ones in metres, the soft ones, and the two bodies."""
        first, second = posed = [
            figure.posed(own[:, STATION], own[:, POSE], {side: own[:, ARMS[side]] for side in SIGN})
            for figure, own in zip(self.figures, np.split(unknowns, [WIDTH, 2 * WIDTH], axis=1), strict=False)
        ]
        ends = [_capsules(each) for each in posed]
        gaps = segment_distance(ends[0][:, :, None], ends[1][:, None]) - self.apart
        stiff, soft = [np.minimum(gaps, 0).reshape(len(gaps), -1)], []
        for n in (0, 1):
            stiff += self._alone(n, posed[n], ends[n], unknowns[:, n * WIDTH + 2])
        is_small = second.body.leg < KNEE_HIGH * first.body.leg
        if self.may_move and (is_small or not self.figures[1].stands):
            stiff.append(self._stepping(unknowns[:, STATION], ends[1]))
        if self.may_move and self.pairing.stands_clear:
            stiff.append(self._upright(unknowns))
        for number, contact in enumerate(self.pairing.contacts):
            mine, theirs = contact.ends or (contact.part, contact.spot)
            place, normal = _spot(posed[contact.who], mine)
            if contact.region is None:
                mark, facing = _spot(posed[1 - contact.who], theirs)
            else:
                level, angle = unknowns[:, 2 * WIDTH + 2 * number :].T[:2]
                mark, facing = on_trunk(posed[1 - contact.who], contact.spot[-1], level, angle)
            stiff.append(place - mark - contact.standoff_m * facing)
            soft.append((normal + facing) / FLATNESS[contact.part.partition(".")[0]])
        if self.pairing.embraces:
            stiff.append(self._heads_passing(unknowns, ends))
            above_the_hips = slice(1, len(TRUNK))
            between = gaps[:, above_the_hips, above_the_hips]
            soft += [between.min(axis=(1, 2))[:, None] / 0.015, between.min(axis=2) / 0.12]
            soft.append((ends[0] - ends[1])[:, len(TRUNK) - 1, :, 2] / LEVEL_M)
        if self.pairing.heads_apart_m > 0.1:
            line = unit(second.spot("face") - first.spot("face"))
            soft += [(first.turn("head") @ -Y - line) / 0.4, (second.turn("head") @ -Y + line) / 0.4]
        return np.concatenate(stiff, axis=1), np.concatenate([gaps[:, :0, 0], *soft], axis=1), (first, second)

    def _stepping(self, stations: Array, theirs: Array) -> Array:
        """How far the doer's legs would be inside the other or their seat, in stepping away."""
        body, legs = self.figures[0].body, [self.names.index(name) for name in LEGS]
        low = [self.names.index(name) for name in (*LEGS, "pelvis", "belly")]
        ends = np.array([body.capsules[name].ends for name in LEGS])
        ends[[0, 1, 2, 3], [1, 1, 0, 0], 1] -= STEPPING_KNEE * body.leg
        placed = _at(stations, ends)
        gaps = segment_distance(placed[:, :, None], theirs[:, None, low]) - self.apart[np.ix_(legs, low)]
        inside = self.solids.depths(placed, self.radii[0][legs]).max(axis=-1, initial=0)
        return np.c_[np.minimum(gaps, 0).reshape(len(gaps), -1), inside]

    @cached_property
    def _at_ease(self) -> list[Array]:
        """The capsules of each, with no bend, at the origin."""
        arms = [dict.fromkeys(SIGN, (HANGING if each.stands else IN_THE_LAP)[None]) for each in self.figures]
        return [
            _capsules(each.posed(np.zeros((1, 3)), each.rest[None], own))[0]
            for each, own in zip(self.figures, arms, strict=True)
        ]

    def _upright(self, unknowns: Array) -> Array:
        """How far the two would lack of room for their arms, before they bend."""
        mine, theirs = (_at(unknowns[:, n * WIDTH :][:, STATION], self._at_ease[n]) for n in (0, 1))
        gaps = segment_distance(mine[:, :, None], theirs[:, None]) - np.add.outer(*self.radii)
        return np.minimum(gaps.min(axis=2) - SWINGING_M, 0)

    def _heads_passing(self, unknowns: Array, ends: Sequence[Array]) -> Array:
        """How far the heads would be inside each other, on their way in from where they rest."""
        head, ways = self.names.index("head"), []
        for n, resting in enumerate(self.resting_heads):
            start = _at(unknowns[:, n * WIDTH :][:, STATION], resting)
            ways.append(start + ON_THE_WAY[:, None, None] * (ends[n][:, head, None] - start))
        return np.minimum(segment_distance(*ways) - self.apart[head, head], 0)

    def _alone(self, n: int, posed: Posed, ends: Array, heading: Array) -> list[Array]:
        """How far one of the two is inside themselves or the furniture, off balance, or bent too far."""
        figure, body, pairs = self.figures[n], posed.body, self.own_pairs[n]
        a, b = (ends[:, [self.names.index(pair[end]) for pair in pairs]] for end in (0, 1))
        # A trunk that grazed a thigh would be lifted by a later pass, and take the hands with it. Two arms
        # that cross in a lap come nearer between one solved pose and the next.
        touching, spare = touching_distances(body), NEAR_ENOUGH_M * figure.is_perched
        over = [
            np.array(
                [
                    touching[one, other] + spare * (one in LEGS or other.startswith(ARM))
                    for one, other in pairs
                ]
            )
            - segment_distance(a, b)
        ]
        if len(self.solids):
            moves = [
                not self._is_idle(n, name)
                and (figure.stands or name.startswith(("ribs", "chest", "head", *ARM)))
                for name in self.names
            ]
            over.append(self.solids.depths(ends[:, moves], self.radii[n][moves]).max(axis=-1))
        for side in SIGN:
            hip = inverse(posed.turn("root")) @ posed.turn(f"upperleg01.{side}")
            ankle = inverse(posed.turn(f"lowerleg01.{side}")) @ posed.turn(f"foot.{side}")
            angles = np.arctan2(hip[:, 1, 2], hip[:, 2, 2]), -np.arctan2(ankle[:, 2, 1], ankle[:, 2, 2])
            over.append(0.2 * (np.column_stack(angles) - [DEEPEST_HIP, DEEPEST_ANKLE * (2 - figure.stands)]))
        if figure.stands:
            masses = [MASSES.get(name.partition(".")[0], 0) for name in self.names]
            off = np.einsum("c,fcex->fx", masses, ends) / 2 - ends[:, -2:].mean(axis=(1, 2))
            stride = 0.25 * length(ends[:, -1, 0] - ends[:, -2, 0])[:, None]
            # Feet that are wide apart give no more room ahead and behind than their own length does.
            _, stagger, _ = np.abs(apply(about_z(-heading), ends[:, -1, 0] - ends[:, -2, 0])).T
            room = np.c_[stride, np.minimum(stride[:, 0], 0.45 * body.foot + 0.25 * stagger)]
            over.append(np.abs(apply(about_z(-heading), off)[:, :2]) - room)
        return [np.maximum(each, 0) for each in over]


def _at(stations: Array, ends: Array) -> Array:
    """[F, C, 2, 3]: a body's capsules [C, 2, 3] at each of these stations."""
    return apply(about_z(stations[:, 2])[:, None, None], ends) + (stations * [1, 1, 0])[:, None, None]


def _capsules(posed: Posed) -> Array:
    """[F, C + 2, 2, 3], with one along each foot."""
    body = posed.body
    feet = [
        np.stack(
            [posed.carry(f"foot.{side}", body.spots[f"{end}.{side}"].place) for end in ("heel", "tip")], 1
        )
        + np.array([0, 0, FOOT_RADIUS_M * body.scale])
        for side in SIGN
    ]
    return np.stack([*map(posed.capsule, body.capsules), *feet], axis=1)


def _spot(posed: Posed, which: str | Spot) -> tuple[Array, Array]:
    spot = posed.body.spots[which] if isinstance(which, str) else which
    return posed.carry(spot.bone, spot.place), posed.turn(spot.bone) @ spot.normal
