"""Shaping a hand, reaching and pointing."""

import numpy as np

from core.body.rotations import about_z, angle_between, length
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.kinematics import travel_ticks
from core.motion.tracks.arm_goals import Aim, Point, Touch
from core.motion.tracks.goal_tracks import Glance, GoalTracks, Stretch
from core.motion.tracks.key_blending import Phrase
from core.program.schema import Beat
from grammars.vocabulary import VERBS

QUICKEST_TICKS = 12
SHORTEST_HOLD_TICKS = 4
POINT_HOLD_TICKS = 12
GLIMPSE_TICKS = 16
RIGHT_HANDED_M = 0.12
"""With no side given, the left hand is used for what lies further than this to the left."""


def sides(side: str) -> tuple[str, ...]:
    return tuple(SIGN) if side == "both" else (side,)


def hand(sheet: GoalTracks, beat: Beat, start: float) -> float:
    ticks = VERBS["hand"].frames or 0
    whole = sheet.lasting(beat, ticks)
    for side in sides(beat.arg("side") or "both"):
        sheet.hands[side].append(
            (start, start + max(min(ticks, whole), 4), beat.args["shape"], beat.arg("amount"))
        )
    return start + whole


def reach(sheet: GoalTracks, beat: Beat, start: float) -> float:
    hold = max(sheet.ticks(beat.arg("hold") or 0), SHORTEST_HOLD_TICKS)
    return _extend(sheet, beat, start, Touch(None, beat.args["target"]), hand_shape("open", 0.6), hold)


def point_at(sheet: GoalTracks, beat: Beat, start: float) -> float:
    return _extend(sheet, beat, start, Point(beat.args["target"]), hand_shape("point"), POINT_HOLD_TICKS)


def _extend(sheet: GoalTracks, beat: Beat, start: float, aim: Aim, fingers: Array, hold: float) -> float:
    body, target = sheet.body, beat.args["target"]
    x, y, heading = sheet.footwork.path.at(np.array([start + QUICKEST_TICKS]))[0]
    seen = about_z(-heading) @ (np.array(target) - [x, y, 0])
    side = beat.arg("side") or sheet.free_side("L" if seen[0] > RIGHT_HANDED_M else "R", start)
    line = seen - body.joint(f"upperarm01.{side}")
    arc = float(angle_between(line, np.array([0, 0, -1.0]))) * (body.arm + 0.1 * body.scale)
    stoop = float(np.clip(length(line) - body.arm, 0, 0.7 * body.leg)) if isinstance(aim, Touch) else 0
    way = max(QUICKEST_TICKS, travel_ticks(arc + 2 * stoop))
    hold = max(hold, sheet.lasting(beat, VERBS[beat.verb].frames or 0) - 2 * way)
    there, end = start + way, start + 2 * way + hold
    phrase: Phrase[Aim] = Phrase(start, [(there, aim), (there + hold, aim)], end)
    sheet.arms[side].append(phrase)
    sheet.fingers[side].append(Phrase(start, [(there - 2, fingers), (there + hold, fingers)], end))
    sheet.glimpses.append(Glance(start, there + min(hold, GLIMPSE_TICKS) + 8, target, 0.8))
    sheet.stretches.append(Stretch(side, phrase, target, touch=isinstance(aim, Touch)))
    return end
