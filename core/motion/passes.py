"""Runs the compiler's passes, in order, for one character."""

import math
import zlib
from dataclasses import replace

import numpy as np

from core.body.rotations import about_z
from core.body.skeleton import INDEX, NECK, SIGN, SPINE, Array, descendants
from core.motion.base.arm_rests import unfolding_ticks
from core.motion.base.enliven import demeanour_at
from core.motion.base.sitting import uncrossing_ticks
from core.motion.base.standing import resume_feet
from core.motion.solve import trunk
from core.motion.solve.arms.arm_pass import move_arms
from core.motion.solve.arms.fingers import shape_fingers
from core.motion.solve.arms.grips import close_fingers
from core.motion.solve.face import make_face
from core.motion.solve.gaze import Gaze
from core.motion.solve.keyframes import Keyer
from core.motion.solve.legs.crossing import cross_leg
from core.motion.solve.legs.feet import Foot, place_foot
from core.motion.solve.legs.ik import knee_snap, lower_pelvis, solve_leg
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose
from core.motion.tracks.world_view import WorldView
from core.motion.transition import Transition
from core.motion.verbs.clips.clip import play_over
from core.motion.verbs.feet.travel import half_width
from core.motion.verbs.feet.turn import natural_ticks, step_round
from core.motion.verbs.postures.seat_fit import SEATED, seen_as
from core.program.schema import Program
from core.world.clip import Clip, Posed
from core.world.performance import TAIL_FRAMES, Goal
from core.world.world import Presence, World

RUNNING_CURL = 0.7
SETTLINGS = 5
"""Rounds in which the trunk gets out of the thighs and the knees stop snapping. Most clips need one."""
LISTENER_TURNS_AT = math.radians(65)
TURNING_ROOM = 0.85
"""As a share of their half width. With less, a hand would sweep through the furniture."""
LOAD_M = 0.4
"""The most that a thing in the hands adds to that."""
TRUNK_BONES = [INDEX[name] for name in ("root", *SPINE, *NECK)]


class Actor:
    def __init__(self, program: Program, who: str, world: World, style: dict[str, float]) -> None:
        self.presence, self.clock_s = world.people[who], world.time_s
        salt = zlib.crc32(f"{who} {world.time_s:.3f}".encode())
        self.sheet = GoalTracks(program, WorldView(world, who), style, salt)
        resume_feet(self.sheet.footwork, self.presence.demeanour.feet)
        self.transition = Transition(self.sheet, self.presence)
        if (uncrossing := uncrossing_ticks(self.sheet)) or self.sheet.base.crossing:
            self.transition.strays.clear()
        footwork = self.sheet.footwork
        footwork.free_at = max(footwork.free_at, uncrossing, unfolding_ticks(self.sheet))
        self._breath_s = zlib.crc32(who.encode()) % 100 / 25

    def keep_facing(self, eyes: Array, ticks: Array) -> None:
        """A standing listener steps round when the speaker ends up too far to one side."""
        x, y, _ = self.presence.to_own(eyes).T
        bearings = np.arctan2(x, -y)
        is_free = self.presence.posture == "stand" and not self.sheet.footwork.leans_on
        is_free = is_free and not self.presence.demeanour.asleep
        if is_free and abs(bearings[-1]) > LISTENER_TURNS_AT and self._can_turn():
            angle = 0.85 * bearings[-1]
            settled = ticks[np.argmax(np.abs(bearings - bearings[-1]) < 0.5)]
            takes = 1.3 * natural_ticks(angle)
            start = min(max(settled + 4, self.sheet.footwork.free_at), ticks[-1] - takes - 1)
            if start >= self.sheet.footwork.free_at:
                step_round(self.sheet, start, angle, takes)

    def _can_turn(self) -> bool:
        """Without sweeping an arm, or what anyone holds, through the furniture or another person."""
        scenery, here, room = self.sheet.scenery, np.zeros(2), TURNING_ROOM * half_width(self.sheet.body)

        def longest(*hands: dict[str, str]) -> float:
            return max((max(scenery.thing(name).size) for each in hands for name in each.values()), default=0)

        return bool(
            scenery.furniture.clearance(here) > room + min(longest(scenery.holding), LOAD_M)
            and scenery.people.clearance(here) > room + min(2 * longest(*scenery.hands.values()), LOAD_M)
        )

    def perform(self, ticks: Array, partner: Array | None) -> Clip:
        sheet, footwork, transition = self.sheet, self.sheet.footwork, self.transition
        pose = Pose(sheet.body, footwork.path.at(ticks))
        feet = {side: place_foot(footwork, side, ticks) for side in SIGN}
        transition.recover_feet(feet, ticks)

        carriage = trunk.carry(sheet, ticks, self.clock_s + self._breath_s)
        trunk.bend_trunk(carriage, sheet, ticks)
        trunk.hold_trunk(carriage, sheet, ticks)
        trunk.set_trunk(pose, carriage)
        gaze = Gaze(sheet, ticks, None if partner is None else self.presence.to_own(partner), pose.posed())
        trunk.move_head(carriage, sheet, ticks, gaze.turn_head_and_chest(carriage))
        posed, knees_out = self._settle(pose, carriage, feet, ticks), carriage.knees_out

        # A leg that a pose lifts goes first, so that the arms keep out of its way.
        if legs := [key for key in sheet.keys if key.ctrl.startswith("foot_")]:
            Keyer(legs, pose, sheet, feet, knees_out).apply()
            posed = pose.posed()
        move_arms(pose, posed, sheet, carriage, transition, ticks)
        curl = np.maximum(carriage.style["finger_curl"], RUNNING_CURL * carriage.running)
        shape_fingers(pose, sheet, ticks, curl, carriage.seated)
        close_fingers(pose, sheet, ticks)
        for side in SIGN:
            transition.blend_bones(pose, ticks, descendants(f"clavicle.{side}"), transition.momentum[side])
        if sheet.captures:
            play_over(pose, sheet, gaze, ticks)
            posed = pose.posed()
        pose.face = make_face(sheet, carriage.style, ticks, gaze.turn_eyes(pose, posed))
        transition.blend_face(pose, ticks)

        keys = [*(key for key in sheet.keys if key not in legs), *sheet.program.keys]
        Keyer(keys, pose, sheet, feet, knees_out).apply()
        return pose.clip(sheet.fps, self.presence)

    def _settle(self, pose: Pose, carriage: trunk.Carriage, feet: dict[str, Foot], ticks: Array) -> Posed:
        """Set the trunk and solve the legs, again if the one has run into the other."""
        sheet, transition = self.sheet, self.transition
        for _ in range(SETTLINGS):
            trunk.set_trunk(pose, carriage)
            transition.blend_bones(pose, ticks, TRUNK_BONES)
            trunk.rest_on_floor(pose, carriage.seated)
            transition.blend_pelvis(pose, ticks)
            lower_pelvis(
                pose,
                sheet,
                feet,
                carriage.walking,
                np.maximum(carriage.seated, sheet.footwork.perched.at(ticks)),
                transition.freedom(ticks),
            )
            for side in SIGN:
                solve_leg(pose, side, feet[side], carriage.knees_out)
            if crossing := sheet.base.crossing:
                cross_leg(pose, crossing.side, crossing.angles, crossing.share.at(ticks))
            transition.blend_knees(pose, ticks)
            posed = pose.posed()
            snap = knee_snap(pose, posed, sheet, carriage.walking)
            carriage.shift[:, 2] -= snap
            if not trunk.unfold(pose, posed, carriage, sheet) and not snap.any():
                break
        return posed

    def after(self, clip: Clip, ticks: Array) -> Presence:
        sheet, (x, y, heading) = self.sheet, clip.path[-1].tolist()
        shapes = {side: [each for each in sheet.hands[side] if each[0] <= ticks[-1]] for side in SIGN}
        posture = [name for tick, name in sheet.footwork.postures if tick <= ticks[-1]][-1]
        leans = (each.on for each in sheet.footwork.leans if each.start <= ticks[-1] < each.end)
        hiding = "".join(side for side in SIGN if sheet.hiding[side].at(ticks[-1:])[0] > 0.5)
        return replace(
            self.presence,
            place=(x, y),
            heading=heading,
            posture=seen_as(sheet.footwork, ticks[-1]),
            support=(sheet.scenery.seat if posture == SEATED else None) or "floor",
            present=sheet.scenery.present,
            hands={side: kept[-1][2:] for side, kept in shapes.items() if kept and kept[-1][2] != "relaxed"},
            style=dict(sheet.style),
            demeanour=replace(
                demeanour_at(sheet, ticks[-1]), leaning=next(leans, ""), hiding=hiding, asleep=sheet.is_asleep
            ),
            tail=clip[-TAIL_FRAMES:],
        )

    def goals(self, frames: int) -> tuple[Goal, ...]:
        """In the world. A goal that the clip's end cuts off is held to the last frame."""

        def in_world(goal: Goal) -> tuple[float, ...]:
            if goal.kind == "place":
                return tuple(self.presence.to_world([*goal.value, 0])[:2].tolist())
            if goal.kind in ("palm", "gaze", "pin_place", "seat", "grip"):
                return (*self.presence.to_world(goal.value[:3]).tolist(), *goal.value[3:])
            if goal.kind == "knock":
                turn = about_z(self.presence.heading)
                return (*self.presence.to_world(goal.value[:3]).tolist(), *(turn @ goal.value[3:]).tolist())
            return goal.value

        hops = [
            Goal("hop", "root", self.sheet.frame(off), self.sheet.frame(on), ())
            for off, on in self.sheet.footwork.hops
        ]
        leans = [
            Goal(
                "lean",
                "root",
                max(self.sheet.frame(each.start), 0),
                self.sheet.frame(min(each.end, 1e6)),
                (),
                thing=each.on,
            )
            for each in self.sheet.footwork.leans
        ]
        return tuple(
            replace(
                goal, first=min(goal.first, frames - 1), last=min(goal.last, frames - 1), value=in_world(goal)
            )
            for goal in dict.fromkeys([*self.sheet.goals, *hops, *leans])
        )
