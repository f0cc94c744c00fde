"""The last pass: applies a program's keyframes as written, ignoring joint limits and planted feet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.body.rotations import (
    X,
    about_x,
    about_z,
    apply,
    between,
    cross,
    from_angles,
    inverse,
    slerp,
    to_quaternion,
)
from core.body.skeleton import BONES, INDEX, PARENTS, SIGN, Array
from core.motion.solve.arms.fingers import finger_bones, finger_turns
from core.motion.solve.controls import CHAINS
from core.motion.solve.legs.feet import Foot
from core.motion.solve.legs.ik import solve_leg, toe_bones, two_bones
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose
from core.program.schema import Key
from core.world.curves import ease, through
from core.world.expressions import face_key
from grammars.vocabulary import ARKIT_SHAPES, FINGERS


@dataclass(frozen=True)
class Track:
    """One channel of one control. Its value is `kept` times the unkeyed one, plus `value`, by `weight`."""

    weight: Array
    value: Array
    kept: Array
    """1 for keys that add, 0 for keys that measure from rest."""
    pins: tuple[int, ...]

    def mix(self, unkeyed: Array, rest: Array | float = 0) -> Array:
        wanted = rest + self.kept[:, None] * (unkeyed - rest) + self.value
        return unkeyed + self.weight[:, None] * (wanted - unkeyed)

    def mix_turn(self, unkeyed: Array, turn: Array) -> Array:
        rest = np.broadcast_to(np.eye(3), unkeyed.shape)
        return slerp(unkeyed, slerp(rest, unkeyed, self.kept) @ turn, self.weight)


def _track(keys: Sequence[Key], count: int) -> Track:
    keys = sorted({key.f: key for key in keys}.values(), key=lambda key: key.f)
    frames, times = np.arange(count, dtype=float), np.array([key.f for key in keys], dtype=float)
    rows = np.array([[key.mode == "add", *np.atleast_1d(key.v)] for key in keys], dtype=float)
    values = through(times, rows, frames)
    for index, key in enumerate(keys[:-1]):
        inside = (frames >= times[index]) & (frames < times[index + 1])
        if key.ease != "auto_clamped":
            share = (frames[inside] - key.f) / (times[index + 1] - key.f) * (key.ease == "linear")
            values[inside] = rows[index] + share[:, None] * (rows[index + 1] - rows[index])
    first, last = keys[0], keys[-1]
    weight = ease((frames - first.f) / max(first.blend, 1) + 1)
    if not any(key.hold for key in keys):
        weight *= ease((last.f - frames) / max(last.blend, 1) + 1)
    return Track(
        weight, values[:, 1:], values[:, 0], tuple(key.f for key in keys if key.pin and key.f < count)
    )


class Keyer:
    """Applies keys from the pelvis outward, and notes what each pin asks for as the key gave it."""

    def __init__(
        self, keys: Sequence[Key], pose: Pose, sheet: GoalTracks, feet: dict[str, Foot], knees_out: Array
    ) -> None:
        self.pose, self.sheet, self.feet, self.knees_out = pose, sheet, feet, knees_out
        grouped: dict[tuple[str, str], list[Key]] = defaultdict(list)
        for key in keys:
            grouped[key.ctrl, key.ch].append(key)
        self.tracks = {name: _track(keys, len(pose.path)) for name, keys in grouped.items()}

    def apply(self) -> None:
        if not self.tracks:
            return
        moved = self._pelvis()
        for side in SIGN:
            self._leg(side, moved)
        self._root()
        for (name, channel), track in self.tracks.items():
            if name in CHAINS:
                self._chain(name, track)
            elif channel in ("curl", "spread"):
                self._finger(name, channel, track)
            elif channel == "value":
                self._face(name, track)
        for side in SIGN:
            self._arm(side)

    def _pin(self, track: Track, kind: str, subject: str, wanted: Array, parent: str | None = None) -> None:
        for frame in track.pins:
            tick = self.sheet.ticks(frame)
            value = to_quaternion(wanted[frame]) if kind == "pin_turn" else np.atleast_1d(wanted[frame])
            self.sheet.want(kind, subject, tick, tick, *value, parent=parent)

    def _place(self, name: str, bone: str, unkeyed: Array) -> Array:
        """A `loc` track: from the bone's place at rest, in the character's current axes."""
        if not (track := self.tracks.get((name, "loc"))):
            return unkeyed
        seen = apply(about_z(-self.pose.path[:, 2]), unkeyed - self.pose.path * [1, 1, 0])
        place = self.pose.place_of(track.mix(seen, self.pose.body.joint(bone)))
        self._pin(track, "pin_place", bone, place)
        return place

    def _facing(self, name: str, bone: str, like: str, unkeyed: Array) -> Array:
        """A `rot` track of a hand or foot in the character's current axes, read as the control `like`."""
        if not (track := self.tracks.get((name, "rot"))):
            return unkeyed
        heading = about_z(self.pose.path[:, 2])
        turn = track.mix_turn(inverse(heading) @ unkeyed, CHAINS[like].turn(track.value))
        self._pin(track, "pin_turn", bone, turn)
        return heading @ turn

    def _pelvis(self) -> bool:
        """`torso` carries the upper body, `hips` turns under it, and the feet stay for both."""
        pose = self.pose
        place = self._place("torso", "root", pose.place_of(pose.pelvis))
        pose.pelvis = apply(about_z(-pose.path[:, 2]), place - pose.path * [1, 1, 0])
        for name in ("torso", "hips"):
            if track := self.tracks.get((name, "rot")):
                before = pose.get(["root"])
                after = track.mix_turn(before, from_angles(np.radians(track.value)))
                pose.set("root", after)
                self._pin(track, "pin_turn", "root", after)
                if name == "hips":
                    spine = CHAINS["chest"]
                    pose.spread(spine.bones, inverse(after) @ before @ pose.get(spine.bones), spine.shares)
        return any(name in ("torso", "hips") for name, _ in self.tracks)

    def _root(self) -> None:
        """`root` carries everything, the feet too."""
        pose = self.pose
        if track := self.tracks.get(("root", "loc")):
            offset = track.weight[:, None] * track.value
            pose.path = pose.path + apply(about_z(pose.path[:, 2]), offset) * [1, 1, 0]
            pose.pelvis = pose.pelvis + offset * [0, 0, 1]
            self._pin(track, "pin_place", "root", pose.place_of(pose.pelvis))
        if track := self.tracks.get(("root", "rot")):
            angles = np.radians(track.weight[:, None] * track.value)
            tip = from_angles(angles * [1, 0, 1])
            pose.path, pose.pelvis = pose.path + np.outer(angles[:, 1], [0, 0, 1]), apply(tip, pose.pelvis)
            pose.set("root", tip @ pose.get(["root"]))
            self._pin(track, "pin_turn", "root", pose.get(["root"]))

    def _hinge(self, name: str, start: Array, end: Array, joint: Array, hinge: Array, way: float) -> Array:
        """A limb's hinge, turned so that the knee or elbow points towards a keyed place."""
        if not (track := self.tracks.get((name, "loc"))):
            return hinge
        heading = about_z(self.pose.path[:, 2])
        pole = apply(heading, track.value) + (joint - start) * track.kept[:, None]
        wanted = way * cross(pole, end - start)
        wanted /= np.maximum(np.linalg.norm(wanted, axis=1, keepdims=True), 0.02)
        return hinge + 0.999 * track.weight[:, None] * (wanted - hinge)

    def _leg(self, side: str, pelvis_moved: bool) -> None:
        named = {f"{name}.{side}" for name in ("foot_ik", "foot_heel_ik", "thigh_ik_target")}
        if not pelvis_moved and not any(name in named for name, _ in self.tracks):
            return
        body, foot, bone = self.pose.body, self.feet[side], f"foot.{side}"
        ankle = self._place(f"foot_ik.{side}", bone, foot.ankle)
        turn, toes = self._facing(f"foot_ik.{side}", bone, f"foot_fk.{side}", foot.turn), foot.toes
        if track := self.tracks.get((f"foot_heel_ik.{side}", "rot")):
            roll = CHAINS[f"foot_fk.{side}"].turn(track.weight[:, None] * track.value)
            pitch = np.radians(track.weight * track.value[:, 0])
            pivot = np.where(
                pitch[:, None] > 0, body.joint(f"toe3-1.{side}"), body.spots[f"heel.{side}"].place
            )
            lever = pivot - body.joint(bone)
            ankle, turn = ankle + apply(turn, lever - apply(roll, lever)), turn @ roll
            toes = toes + np.maximum(pitch, 0)
            self._pin(track, "pin_turn", bone, about_z(-self.pose.path[:, 2]) @ turn)
        self.feet[side] = Foot(ankle, turn, toes)
        solve_leg(self.pose, side, self.feet[side], self.knees_out)
        if (f"thigh_ik_target.{side}", "loc") in self.tracks:
            posed, thigh = self.pose.posed(), f"upperleg01.{side}"
            places = posed.place(thigh), ankle, posed.place(f"lowerleg01.{side}")
            hinge = self._hinge(f"thigh_ik_target.{side}", *places, posed.turn(thigh) @ X, way=1)
            solve_leg(self.pose, side, self.feet[side], hinge=hinge)

    def _arm(self, side: str) -> None:
        hand, pole = f"hand_ik.{side}", f"upper_arm_ik_target.{side}"
        if not any(name in (hand, pole) for name, _ in self.tracks):
            return
        pose, posed = self.pose, self.pose.posed()
        upper, lower, wrist = (f"{bone}.{side}" for bone in ("upperarm01", "lowerarm01", "wrist"))
        shoulder, place = posed.place(upper), self._place(hand, wrist, posed.place(wrist))
        # The hinge goes with the arm as it swings to the new place.
        swing = between(posed.place(wrist) - shoulder, place - shoulder)
        hinge = self._hinge(pole, shoulder, place, posed.place(lower), swing @ posed.turn(lower) @ X, way=-1)
        turn, bend = two_bones(
            place - shoulder, hinge, pose.body.span(upper, lower), pose.body.span(lower, wrist), -1
        )
        pose.aim(upper, posed.turn(f"shoulder01.{side}"), turn @ inverse(pose.get([f"upperarm02.{side}"])))
        pose.set(lower, about_x(-bend))
        forearm = turn @ pose.get([lower, f"lowerarm02.{side}"])
        pose.aim(wrist, forearm, self._facing(hand, wrist, f"hand_fk.{side}", forearm @ pose.get([wrist])))

    def _chain(self, name: str, track: Track) -> None:
        control, pose = CHAINS[name], self.pose
        turn = track.mix_turn(pose.get(control.bones), control.turn(track.value))
        # Where the key has no weight, the chain keeps its own spread of the rotation.
        bones = [INDEX[bone] for bone in control.bones]
        before = pose.local[:, bones]
        pose.spread(control.bones, turn, control.shares)
        if len(bones) > 1:
            pose.local[:, bones] = slerp(before, pose.local[:, bones], track.weight[:, None])
            pose.set(control.bones[0], turn @ inverse(pose.get(control.bones[1:])))
        if name.startswith("toe_"):
            pose.local[:, toe_bones(control.side)] = turn[:, None]
        self._pin(track, "pin_turn", control.bones[-1], turn, control.parent)

    def _finger(self, name: str, channel: str, track: Track) -> None:
        stem, side = name.split(".")
        finger, pose = FINGERS.index(stem), self.pose
        bones, value, none = finger_bones(side, finger), track.value[:, 0], np.zeros(len(track.value))
        if channel == "curl":
            turns = finger_turns(side, finger, value, none)
            for number, bone in enumerate(bones):
                pose.local[:, bone] = track.mix_turn(pose.local[:, bone], turns[:, number])
        else:
            pose.local[:, bones[0]] = about_x(np.radians(track.weight * value)) @ pose.local[:, bones[0]]
        pinned = 2 if channel == "curl" else 0
        above = BONES[PARENTS[bones[pinned]]]
        self._pin(track, "pin_turn", BONES[bones[pinned]], pose.local[:, bones[pinned]], above)

    def _face(self, name: str, track: Track) -> None:
        shapes, face = face_key(name), self.pose.face
        used = shapes > 0
        scaled = Track(track.weight, track.value * shapes[used], track.kept, track.pins)
        face[:, used] = scaled.mix(face[:, used])
        strongest = int(np.argmax(shapes))
        self._pin(track, "pin_face", ARKIT_SHAPES[strongest], face[:, strongest])
