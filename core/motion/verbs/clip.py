"""Playing a motion from the library."""

from core.body.skeleton import Array
from core.motion.gaze import Gaze
from core.motion.pose import Pose
from core.motion.sheet import Sheet
from core.program.schema import Beat


def clip(sheet: Sheet, beat: Beat, start: float) -> float:
    raise NotImplementedError


def play_over(pose: Pose, sheet: Sheet, gaze: Gaze, ticks: Array) -> None:
    raise NotImplementedError
