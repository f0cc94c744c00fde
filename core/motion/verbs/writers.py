"""Which function writes each verb.

A writer takes the sheet, a beat and the tick at which it starts. It writes timed goals, never frames,
and returns the tick at which the beat ends.
"""

from collections.abc import Callable, Mapping

from core.motion.sheet import Sheet
from core.motion.verbs import attention, clip, hands, jump, poses, postures, travel, turn
from core.program.schema import Beat
from grammars.vocabulary import POSTURES, VERBS

WRITERS: Mapping[str, Callable[[Sheet, Beat, float], float]] = {
    **dict.fromkeys(("walk", "walk_to", "run", "run_to"), travel.travel),
    **dict.fromkeys(POSTURES, postures.posture),
    "turn": turn.turn,
    "jump": jump.jump,
    "idle": attention.idle,
    "look_at": attention.look_at,
    "express": attention.express,
    "hand": hands.hand,
    "reach": hands.reach,
    "point_at": hands.point_at,
    "pose": poses.pose,
    "gesture": poses.gesture,
    "clip": clip.clip,
}


def uses_legs(beat: Beat) -> bool:
    return VERBS[beat.verb].legs or (
        beat.verb == "pose" and any("posture" in key.spec for key in beat.args["keys"])
    )
