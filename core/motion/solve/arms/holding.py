"""Solves the arms that handle things: blends their placings, keeps each thing clear, and finds the angles."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.body.collision import OBSTACLES
from core.body.rotations import (
    X,
    about_z,
    apply,
    from_vector,
    inverse,
    length,
    slerp,
    to_vector,
    unit,
)
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.hiding import behind_the_back
from core.motion.solve.arms.ik_touch import REACHING_WRIST, SWIVELS, palm_on
from core.motion.solve.arms.kinematics import UPPER_TWIST_SHARE, Reach, strain
from core.motion.solve.arms.obstacles import MARGIN_M, Obstacles
from core.motion.solve.arms.placing import carried, ready
from core.motion.solve.arms.refinement import refined
from core.motion.solve.trunk import Carriage
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import follow, weave
from core.motion.tracks.placings import Grasp, Placing
from core.motion.tracks.pose_buffer import FLIP
from core.world.curves import blur, cover, ease, runs, swell
from core.world.props import sunk, turned

PLACE, PIVOT, TURN, EXACT = slice(0, 3), slice(3, 6), slice(6, 9), 9
"""The columns of a hand's track, in the arm's own axes. The turn is a rotation vector from `USUAL`."""
USUAL = turned("x-90")
ARM_BONES = ("clavicle", "upperarm01", "lowerarm01", "wrist")
"""A placing on one of these rides on the other arm."""
FADE, LEAST_FADE_TICKS = 0.55, 9
"""An empty arm comes to follow its placings over this share of the way to the first, and so at the end."""
ROOM_M, FURNITURE_ROOM_M, GRAZE_M = 0.012, 0.02, 0.003
WAYS = unit(
    np.array(
        [[0, 0, 1], [0, -1, 0], [1, 0, 0], [0, -1, 1], [1, 0, 1], [0, 1, 0], [-1, 0, 0], [1, -1, 0]], float
    )
)
DETOURS_M = np.array([0.015, 0.035, 0.06, 0.1, 0.15, 0.22, 0.32])
"""How a thing may be moved to keep it clear: in the body's level axes, for a left hand."""
FLESH_M, NEAR_MISS_M = 0.01, 0.04
LAP_M, OVER_THE_KNEE = 0.09, np.array([0.6, 0, 0.7])
"""For each metre that a knee is further above its hip than the first, a carried thing moves by the second."""
CONTACT_WEIGHTS, DEPTH_WEIGHT, ROUNDS = (1.5, 0.06), 2.5, (4, 3, 2, 1)
"""In refining: what a metre and a radian off a contact count for, and a metre inside something; and the ticks
over which each round is smoothed."""
SAMPLE_TICKS, SWIVEL_COST = 3, 0.5
"""The elbow's swivel is chosen this often, at this cost for each radian squared that it changes."""


def handle_things(
    rests: dict[str, Array], around: dict[str, Obstacles], sheet: GoalTracks, carriage: Carriage, ticks: Array
) -> dict[str, Array]:
    """The arms' angles [F, 7], by side. `rests` are theirs when they have nothing to do with things."""
    hands = {side: _Hand(around[side], sheet, carriage, ticks) for side in SIGN}
    follows = {side: hand.follows for side, hand in hands.items()}
    found = dict(rests)
    for side in "LRL" if all(follows.values()) else "RL" if follows["L"] else "LR":
        if (share := handling(sheet, side, ticks)).any():
            found[side] = hands[side].solved(
                hands[OTHER[side]].joints(found[OTHER[side]]), rests[side], share
            )
    return found


def handling(sheet: GoalTracks, side: str, ticks: Array) -> Array:
    """[F] from 0 to 1: how far an arm is given over to things."""
    shares, keys = [sheet.holding[side].at(ticks)], weave(sheet.placings[side])
    rests = [n for n, (_, placing) in enumerate(keys) if placing is None]
    for first, last in (each for each in pairwise(rests) if each[1] > each[0] + 1):
        (start, _), (there, _), (leaves, _), (end, _) = (keys[n] for n in (first, first + 1, last - 1, last))
        rise, fall = (min(max(FADE * way, LEAST_FADE_TICKS), way) for way in (there - start, end - leaves))
        shares.append(swell(ticks, start, rise, end, fall))
    return np.max(shares, axis=0)


def engaged(sheet: GoalTracks, side: str, ticks: Array) -> Array:
    """[F] from 0 to 1: while a hand has a thing, or is at one."""
    touches = [tick for tick, each in weave(sheet.placings[side]) if each and each.exact]
    spans = [(each, each) for each in touches] + [(each.first, each.last) for each in sheet.grasps[side]]
    shares = (ease((ticks - first + 12) / 8) * ease((last + 12 - ticks) / 8) for first, last in spans)
    return np.max([0 * ticks, *shares], axis=0)


@dataclass
class _Hand:
    around: Obstacles
    sheet: GoalTracks
    carriage: Carriage
    ticks: Array

    def __post_init__(self) -> None:
        self.side, self.body = self.around.side, self.sheet.body
        self.view, self.origin = self.around.axes
        self.mirror = np.ones(3) if SIGN[self.side] > 0 else FLIP
        self.grasps = self.sheet.grasps[self.side]

    @property
    def follows(self) -> bool:
        """Whether it goes with the other hand at some time."""
        placings = (each for phrase in self.sheet.placings[self.side] for _, each in phrase.keys)
        is_led = any(each and (each.bone or "").startswith(ARM_BONES) for each in placings)
        return is_led or not all(each.leads for each in self.grasps)

    def joints(self, angles: Array) -> dict[str, tuple[Array, Array]]:
        """The place and turn in the world of each of `ARM_BONES`."""
        reach = self.around.arm.reach(angles, self.around.shrug)
        places = self.around.arm.collar_at, reach.shoulder, reach.elbow, reach.wrist
        turns = reach.collar, reach.upper @ about_z(-UPPER_TWIST_SHARE * reach.twist), reach.lower, reach.hand
        bones = zip(ARM_BONES, places, turns, strict=True)
        return {bone: self._in_world(place, turn, slice(None)) for bone, place, turn in bones}

    def _in_world(self, places: Array, turns: Array, frames: slice | np.ndarray) -> tuple[Array, Array]:
        back = inverse(self.view[frames])
        return apply(back, places) + self.origin[frames], back @ turns * self.mirror

    def solved(self, other: dict[str, tuple[Array, Array]], rest: Array, share: Array) -> Array:
        chest, active = self.around.posed.turn(CHEST), share > 0
        self.others_bones = other
        self.other, heading = other["wrist"], about_z(np.arctan2(*(chest @ X)[:, 1::-1].T))
        self.level = slerp(heading, chest, self.carriage.lying) if self.carriage.lying.any() else heading
        keys = weave(self.sheet.placings[self.side])
        carrying = self._rest()
        carrying[:, PLACE] += self._over_the_knee()
        track = follow(keys, self.ticks, carrying, lambda each, frames, _: self._values(each, frames))
        turns = USUAL @ from_vector(track[:, TURN])
        for _ in range(2):
            if not (detour := self._detour(track, turns, active)).any():
                break
            track[:, PLACE] += detour
        swivel = self._swivel(track, turns, active)
        angles, _ = palm_on(
            self.around, track[:, PLACE], self.around.shrug, swivel, turns, REACHING_WRIST, track[:, PIVOT]
        )
        return self._refined(rest + share[:, None] * (angles - rest), track, share)

    def _refined(self, angles: Array, track: Array, share: Array) -> Array:
        """With contacts made exactly, and the arm and its thing clear as the wrist has really turned."""
        around, exact = self.around, np.clip(track[:, EXACT], 0, 1) ** 3 * (share == 1)
        was = around.arm.reach(angles, around.shrug)
        places = was.wrist + apply(was.hand, track[:, PIVOT])
        places += exact[:, None] * np.clip(track[:, PLACE] - places, -NEAR_MISS_M, NEAR_MISS_M)
        # Only a contact has a place to keep. Elsewhere the damping alone holds the hand near its course.
        weights = np.repeat(np.outer(exact, CONTACT_WEIGHTS), 3, axis=1)

        def residuals(tried: Array, frames: np.ndarray) -> Array:
            reach = around.arm.reach(tried, around.shrug[frames])
            misses = reach.wrist + apply(reach.hand, track[frames, PIVOT]) - places[frames]
            turned_by = to_vector(reach.hand @ inverse(was.hand[frames]))
            wrists, hands = self._in_world(reach.wrist, reach.hand, frames)
            depths = (
                around.depth(reach, frames, other_arm=False) - GRAZE_M,
                self._arm_in_things(reach, frames) - FLESH_M,
                (self._things_in(wrists, hands, frames) - ROOM_M) * (1 - exact[frames]),
            )
            kept = np.concatenate([misses, turned_by], axis=-1) * weights[frames]
            return np.concatenate([kept, DEPTH_WEIGHT * np.maximum(np.stack(depths, axis=-1), 0)], axis=-1)

        return refined(angles, residuals, np.flatnonzero(share), [self.sheet.frames(each) for each in ROUNDS])

    def _arm_in_things(self, reach: Reach, frames: np.ndarray) -> Array:
        """[..., F]: how far the arm, but for its hand, is inside what that hand has."""
        arm, depth = self.around.arm, np.full(reach.wrist.shape[:-1], -1.0)
        wrists, hands = self._in_world(reach.wrist, reach.hand, frames)
        ends = (
            arm.capsules(reach)[..., :2, :, :] @ self.view[frames][:, None] + self.origin[frames, None, None]
        )
        for grasp in self.grasps:
            if (during := self._settled(grasp, frames)).any():
                if grasp.grip == "second":
                    side, (wrist, hand) = OTHER[self.side], (each[frames[during]] for each in self.other)
                else:
                    side, wrist, hand = self.side, wrists[..., during, :], hands[..., during, :, :]
                offset, turn = in_hand(self.body, grasp.prop, "main", side)
                found = grasp.prop.depths(
                    wrist + hand @ offset, hand @ turn, ends[..., during, :, :, :], arm.radii[:2]
                )
                depth[..., during] = np.maximum(depth[..., during], found.max(axis=-1))
        return depth

    def _during(self, grasp: Grasp, frames: np.ndarray | slice = slice(None)) -> np.ndarray:
        return (self.ticks[frames] >= grasp.first) & (self.ticks[frames] < grasp.last)

    def _settled(self, grasp: Grasp, frames: np.ndarray) -> np.ndarray:
        return self._during(grasp, frames) & (self.ticks[frames] >= grasp.first + grasp.settles)

    def _over_the_knee(self) -> Array:
        """[F, 3]: how far a thing is moved up and out, when a knee comes up to where it was."""
        knee, hip = (self.around.posed.place(f"{bone}.{self.side}") for bone in ("lowerleg01", "upperleg01"))
        raised = np.maximum((knee - hip)[:, 2] - LAP_M * self.body.scale, 0)
        raised *= self.carriage.down - self.carriage.lying
        return np.outer(cover(raised, self.sheet.frames(5)), OVER_THE_KNEE)

    def _rest(self) -> Array:
        everything, sits = slice(None), self.carriage.down[:, None]
        hiding = self.sheet.hiding[self.side].at(self.ticks)[:, None]
        track = self._values(ready(self.body, self.side), everything)
        for grasp in (each for each in self.grasps if each.leads or each.grip == "second"):
            up, down = (
                self._values(carried(self.body, grasp.prop, self.side, grasp.grip, each), everything)
                for each in (False, True)
            )
            track = np.where(self._during(grasp)[:, None], up + sits * (down - up), track)
            if (share := hiding * self._during(grasp)[:, None]).any():
                passes, up, down = (
                    self._values(each, everything)
                    for each in behind_the_back(self.body, grasp.prop, self.side)
                )
                # The way from either pose to the other, and from carrying to the first, is round the hip.
                stays = _bowed(up, passes, down, sits)
                track = _bowed(track, passes + sits * ((track + down) / 2 - passes), stays, share)
        return track

    def _values(self, placing: Placing, frames: slice) -> Array:
        bone, posed, view = placing.bone, self.around.posed, self.view[frames]
        place, axes = placing.place, np.eye(3)
        if bone:
            at, axes = self.others_bones.get(bone[:-2]) or (posed.place(bone), posed.turn(bone))
            axes = (self.level if placing.level else axes)[frames]
            place = at[frames] + axes @ (place - self.body.joint(bone))
        turn = to_vector(USUAL.T @ view @ axes @ placing.turn * self.mirror)
        fixed = np.tile([*placing.pivot * self.mirror, placing.exact], (len(view), 1))
        return np.column_stack([self.around.point(place, frames), fixed[:, :3], turn, fixed[:, 3]])

    def _detour(self, track: Array, turns: Array, active: np.ndarray) -> Array:
        """[F, 3]: each stretch in which the hand or its thing is in something takes the shortest way out."""
        wrists, hands = self._in_world(track[:, PLACE] - apply(turns, track[:, PIVOT]), turns, slice(None))
        free, step = np.clip(1 - track[:, EXACT], 0, 1), self.sheet.frames(2)
        every = np.flatnonzero(active & (free > 0.15))[::step]
        inside, detour = np.zeros(len(track), dtype=bool), np.zeros((len(track), 3))
        inside[every] = self._depth(wrists[every], hands[every], every) > GRAZE_M
        for first, end in runs(cover(inside * 1.0, 2 * step) > 0.5):
            if not len(frames := first + np.flatnonzero(inside[first:end])):
                continue
            frames = frames[:: -(-len(frames) // 24)]
            ways = self.level @ (WAYS * self.mirror).T
            moved = np.einsum("fiw,d,f->wdfi", ways[frames], DETOURS_M, free[frames])
            depths = np.maximum(self._depth(wrists[frames] + moved, hands[frames], frames), 0)
            costs = 12 * depths + DETOURS_M[:, None]
            way = int(costs.min(axis=1).sum(axis=1).argmin())
            needed = np.zeros(len(track))
            needed[first:end] = np.interp(np.arange(first, end), frames, DETOURS_M[costs[way].argmin(axis=0)])
            detour += (cover(needed, self.sheet.frames(4 + 20 * needed.max())) * free)[:, None] * ways[
                ..., way
            ]
        return apply(self.view, detour)

    def _depth(self, wrists: Array, hands: Array, frames: np.ndarray) -> Array:
        """[..., F]: how far the hand and its thing lack of clearing the body, the set and other people."""
        hand = self.body.capsules[f"hand.{self.side}"]
        points = wrists[..., None, :] + (hand.ends - self.body.joint(hand.bone)) @ inverse(hands)
        return np.maximum(self._in_set(points, hand.radius), self._things_in(wrists, hands, frames))

    def _things_in(self, wrists: Array, hands: Array, frames: np.ndarray) -> Array:
        """The same for its thing alone."""
        body, company, depth = self.body, self.around.company, np.full(wrists.shape[:-1], -1.0)
        ends = np.stack([self.around.posed.capsule(name)[frames] for name in OBSTACLES], axis=1)
        radii = np.array([body.capsules[name].radius for name in OBSTACLES])
        if company:
            ends, radii = (
                np.concatenate([ends, company.ends[frames]], 1),
                np.r_[radii, company.radii[self.side]],
            )
        for grasp in (each for each in self.grasps if each.leads):
            if (during := self._settled(grasp, frames)).any():
                offset, turn = in_hand(body, grasp.prop, grasp.grip, self.side)
                hand = hands[..., during, :, :]
                places, turns = wrists[..., during, :] + hand @ offset, hand @ turn
                found = grasp.prop.depths(places, turns, ends[during], radii).max(axis=-1) + ROOM_M
                found = np.maximum(found, self._in_set(grasp.prop.surface(places, turns)))
                depth[..., during] = np.maximum(depth[..., during], found)
        return depth

    def _in_set(self, points: Array, radius: float = 0.0) -> Array:
        """[...] for points [..., P, 3]."""
        room, solids = FURNITURE_ROOM_M + radius, self.around.solids
        depth = room - points[..., 2].min(axis=-1, initial=1)
        if (
            solids
            and points.size
            and (near := solids.near(points.reshape(-1, 3)[:: points.shape[-2] // 2], 0.4))
        ):
            depth = np.maximum(depth, sunk(points, near, room).max(axis=-1))
        return depth

    def _swivel(self, track: Array, turns: Array, active: np.ndarray) -> Array:
        """[F]: the smooth course of the elbow that best lets the wrist turn as asked, clear of everything."""
        around, frames = self.around, np.flatnonzero(active)[:: self.sheet.frames(SAMPLE_TICKS)]
        place, pivot, hand = track[frames, PLACE], track[frames, PIVOT], turns[frames]
        angles, reach = palm_on(
            around, place, around.shrug[frames], SWIVELS[:, None], hand, REACHING_WRIST, pivot
        )
        depth = around.depth(reach, frames, other_arm=False)
        depth = np.maximum(depth, self._arm_in_things(reach, frames) - FLESH_M)
        costs = strain(angles, reach) + 70 * np.maximum(depth - MARGIN_M, 0)
        costs += 30 * length(reach.wrist + apply(reach.hand, pivot) - place)
        costs += 0.9 * (3 - (reach.hand * hand).sum(axis=(-1, -2))) + 0.12 * SWIVELS[:, None] ** 2
        chosen = SWIVELS[_cheapest_path(costs.T, SWIVEL_COST * np.subtract.outer(SWIVELS, SWIVELS) ** 2)]
        return blur(np.interp(self.ticks, self.ticks[frames], chosen), self.sheet.frames(SAMPLE_TICKS + 1))


def _bowed(first: Array, middle: Array, last: Array, share: Array) -> Array:
    """So far along the parabola through the three."""
    return first + share * (last - first) + 4 * share * (1 - share) * (middle - (first + last) / 2)


def _cheapest_path(costs: Array, changes: Array) -> list[int]:
    """Viterbi's, through costs [steps, states], with `changes` [states, states] between steps."""
    total, earlier = costs[0], []
    for row in costs[1:]:
        earlier.append((total + changes).argmin(axis=1))
        total = row + (total + changes).min(axis=1)
    path = [int(total.argmin())]
    for each in reversed(earlier):
        path.append(int(each[path[-1]]))
    return path[::-1]
