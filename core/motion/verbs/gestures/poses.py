"""The pose and gesture verbs: reads their keys as stances, slows any that are too fast, and holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from core.body.body import Body
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.ik import solve
from core.motion.solve.arms.kinematics import arm_of, from_degrees, travel_ticks
from core.motion.solve.arms.obstacles import ONE_FRAME, at_rest
from core.motion.tracks.arm_goals import Aim, Angles, Between, Folded, Touch
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.gestures.hands import sides
from core.motion.verbs.gestures.stances import Stance, StanceReader
from core.motion.verbs.postures.postures import change_posture, route_ticks
from core.program.schema import Beat, Key
from core.world.expressions import face_of
from grammars.vocabulary import GESTURES

POSE_HOLD_TICKS = 12
RETURN_TICKS = 14
SHORTEST_TICKS = 3
EASIER_RETURN = 1.15
HANGING = from_degrees(Angles())[None]
SITTING_BACK = np.radians([-11, 0, 0, -8, 0, 0, 0, 0, 0])
"""The trunk of someone who folds their arms close to a table."""
HEAD_LEVER_M, TRUNK_LEVER_M, LEG_LEVER_M = 0.5, 1.0, 1.6
"""What a radian of each counts as, in metres of a hand's travel, when keys are retimed."""


def pose(sheet: GoalTracks, beat: Beat, start: float) -> float:
    reader, keys = StanceReader(sheet.body), sorted(beat.args["keys"], key=lambda key: key.at)
    stances = [reader.read(key.spec, key.set) for key in keys]
    gaps = np.diff([sheet.ticks(key.at) for key in keys], prepend=0)
    times = start + np.cumsum(_retimed(sheet, stances, gaps))
    back = _way_back(sheet, stances[-1])
    hold = max(start + sheet.lasting(beat, 0) - times[-1] - back, POSE_HOLD_TICKS)
    _write(sheet, start, [*zip(times, stances, strict=True), (times[-1] + hold, stances[-1])], back)
    if "head" in stances[-1].tracks:
        sheet.absent.append((start, times[-1] + hold + back))
    return times[-1] + hold + back


def gesture(sheet: GoalTracks, beat: Beat, start: float) -> float:
    return play_keys(sheet, beat, start, GESTURES[beat.args["name"]])


def play_keys(sheet: GoalTracks, beat: Beat, start: float, data: Mapping[str, Any]) -> float:
    """`data` is one gesture's, as in `gestures.toml`."""
    reader = StanceReader(sheet.body)
    arms = sides(
        "both"
        if data["arms"] == "both"
        else beat.arg("side") or sheet.free_side(data.get("side", "R"), start)
    )
    # A small gesture is still a whole one: the hand goes most of the way, and it always meets a landmark.
    size = beat.arg("amount") ** 0.5
    repeats = beat.arg("times") or data.get("times", 1)
    keys = (
        [*data["keys"], *data["repeat"] * repeats, *data.get("last", ())]
        if "repeat" in data
        else data["keys"] * repeats
    )
    stances, gaps, shown = list[Stance](), list[float](), Stance()
    for key in keys:
        stance = reader.read(_spec(key, arms), {})
        if "face" in key or "face" in shown.tracks:
            stance.tracks["face"] = face_of(key["face"]) if "face" in key else shown.tracks["face"]
        if "eyes" in key:
            stance.tracks["eyes"] = np.radians(key["eyes"])
        shown = _scaled(stance, key.get("scale", {}))
        if "share" in key:
            shown = stances[-1].towards(shown, key["share"])
        stances.append(shown)
        gaps.append(key["ticks"])
    stances = [
        _scaled(stance, dict.fromkeys(("head", "trunk", "shoulder", "arm"), size)) for stance in stances
    ]
    hold, back = data.get("hold", 0), data.get("back", RETURN_TICKS)
    pace = sheet.lasting(beat, sum(gaps) + hold + back) / (sum(gaps) + hold + back)
    times = start + np.cumsum(_retimed(sheet, stances, pace * np.array(gaps)))
    held = [(times[-1] + pace * hold, stances[-1])] if hold else []
    end = _write(
        sheet, start, [*zip(times, stances, strict=True), *held], _way_back(sheet, stances[-1], pace * back)
    )
    if data.get("looks_away"):
        sheet.absent.append((start, end))
    return end


def _spec(key: Mapping[str, Any], arms: Sequence[str]) -> dict[str, Any]:
    """A gesture's key as a pose's body words. It is written for the right side, and mirrored for the left."""
    mirror = {"left": "right", "right": "left"} if tuple(arms) == ("L",) else {}

    def phrases(text: str) -> dict[str, str]:
        return {name: mirror.get(word, word) for name, word in (phrase.split() for phrase in text.split(","))}

    spec: dict[str, Any] = {part: key[part] for part in ("hands", "shoulders") if part in key}
    spec |= {part: phrases(key[part]) for part in ("head", "trunk") if part in key}
    if "other" in key:
        spec |= {f"arm.{side}": phrases(key["other"]) for side in SIGN}
    if "arm" in key:
        words = phrases(key["arm"]) | ({"offset": key["offset"]} if "offset" in key else {})
        spec |= {f"arm.{side}": words for side in (arms[-1:] if "other" in key else arms)}
    return spec


def _scaled(stance: Stance, scales: Mapping[str, float]) -> Stance:
    tracks = {name: value * scales.get(name.partition(".")[0], 1) for name, value in stance.tracks.items()}
    share = scales.get("arm", 1)
    arms = {
        side: aim if share == 1 or _touches(aim) else Between(None, aim, share)
        for side, aim in stance.arms.items()
    }
    return replace(stance, tracks=tracks, arms=arms)


def _touches(aim: Aim | None) -> bool:
    return (
        _touches(aim.first) or _touches(aim.second)
        if isinstance(aim, Between)
        else isinstance(aim, Touch | Folded)
    )


@lru_cache(maxsize=1024)
def _standing(body: Body, side: str, aim: Aim | None) -> Array:
    """An arm's angles for an aim on a body that stands straight, which is near enough for timing."""
    return solve(aim, at_rest(body, side), HANGING, ONE_FRAME, ONE_FRAME).reshape(-1)


@lru_cache(maxsize=1024)
def _hand_travel(body: Body, side: str, first: Aim | None, second: Aim | None) -> float:
    return (
        0
        if first == second
        else arm_of(body).way(_standing(body, side, first), _standing(body, side, second))
    )


def _least_ticks(sheet: GoalTracks, first: Stance, second: Stance) -> float:
    body = sheet.body

    def change(name: str, columns: slice = slice(None)) -> float:
        difference = np.atleast_1d(second.tracks.get(name, 0) - first.tracks.get(name, 0))
        return float(np.linalg.norm(difference[columns]))

    hands = [_hand_travel(body, side, first.arms.get(side), second.arms.get(side)) for side in SIGN]
    trunk = TRUNK_LEVER_M * (change("trunk", SPINE) + change("trunk", PELVIS)) + 3 * change("trunk", SHIFT)
    others = [
        np.linalg.norm(np.subtract(second.others.get(key, 0), first.others.get(key, 0)))
        * (2 if key[1] == "loc" else np.radians(LEG_LEVER_M))
        for key in {*first.others, *second.others}
    ]
    metres = max(max(hands) + 0.4 * trunk, trunk + HEAD_LEVER_M * change("head"), *others, 0)
    postures = route_ticks(first.posture or sheet.footwork.posture, second.posture or sheet.footwork.posture)
    return max(SHORTEST_TICKS, travel_ticks(float(metres)), postures)


def _retimed(sheet: GoalTracks, stances: Sequence[Stance], gaps: Array) -> list[float]:
    pairs = zip([Stance(), *stances], stances, gaps, strict=False)
    return [max(gap, _least_ticks(sheet, first, second)) for first, second, gap in pairs]


def _way_back(sheet: GoalTracks, last: Stance, ticks: float = RETURN_TICKS) -> float:
    return max(ticks, EASIER_RETURN * _least_ticks(sheet, last, Stance()))


def _write(sheet: GoalTracks, start: float, keys: Sequence[tuple[float, Stance]], back: float) -> float:
    """A channel that a later key is the first to speak of stays at rest until the key before that one."""
    end, channels = keys[-1][0] + back, {"head": sheet.head, "trunk": sheet.trunk, "face": sheet.faces}
    channels["eyes"] = sheet.eyes
    for side in SIGN:
        channels |= {f"shoulder.{side}": sheet.shoulders[side], f"fingers.{side}": sheet.fingers[side]}

    def phrase(values: list[Any]) -> list[Phrase[Any]]:
        first = next((index for index, value in enumerate(values) if value is not None), None)
        if first is None:
            return []
        rest = [(tick, value) for (tick, _), value in zip(keys[first:], values[first:], strict=True)]
        return [Phrase(keys[first - 1][0] if first else start, rest, end)]

    for name, phrases in channels.items():
        phrases += phrase([stance.tracks.get(name) for _, stance in keys])
    for side in SIGN:
        sheet.arms[side] += phrase([stance.arms.get(side) for _, stance in keys])
    is_folded = any(isinstance(aim, Folded) for _, stance in keys for aim in stance.arms.values())
    if is_folded and sheet.footwork.perch and sheet.footwork.perch.back_m:
        sheet.trunk.append(Phrase(start, [(start + 10, SITTING_BACK), (end - 8, SITTING_BACK)], end + 4))
    for name, channel in keys[-1][1].others:
        for each in phrase([stance.others.get((name, channel)) for _, stance in keys]):
            blends = sheet.frames(each.keys[0][0] - each.start), *[sheet.frames(back)] * (len(each.keys) - 1)
            sheet.keys += [
                Key(name, channel, sheet.frame(tick), value or 0.0, blend=blend)
                for (tick, value), blend in zip(each.keys, blends, strict=True)
            ]
    footwork, before = sheet.footwork, sheet.footwork.posture
    if keys[-1][1].posture:
        for tick, stance in keys:
            change_posture(
                footwork,
                tick - route_ticks(footwork.posture, stance.posture or before),
                stance.posture or before,
            )
        change_posture(footwork, keys[-1][0], before)
    return end
