"""How captured people start, turn and stop: the `[locomotion]` figures, kept within what our legs can do."""

import math

from core.motion.tracks.figures import FIGURES
from core.world.curves import TICKS_PER_S

_FITTED = FIGURES["locomotion"]


def _fitted(name: str, least: float, most: float) -> float:
    return min(max(float(_FITTED[name]), least), most)


WIDEST_OPENING = math.radians(_fitted("opening_deg", 60, 120))
TOE_IN = math.radians(_fitted("toe_in_deg", 15, 45))
"""In a step that turns: how far the toes may point apart, and together."""
SIDESTEP, BACKSTEP = (_fitted(f"{way}step_legs", 0.15, 0.5) for way in ("side", "back"))
"""As shares of the leg's length."""
FIRST_STEP, LAST_STEP = (_fitted(f"{end}_step_length", 0.5, 1) for end in ("first", "last"))
"""As shares of a full step's length."""
FIRST_SWING, CLOSING = _fitted("first_swing_time", 0.7, 1.2), _fitted("closing_time", 0.7, 1.2)
SETTLING = _fitted("settling_time", 0.3, 1.2)
"""As shares of a full step's time: the first foot in the air, the last one closing up, and coming to rest."""
TURNING_STEP_S = _fitted("turning_step_s", 0.47, 0.66)
SETTING_OFF_RATE, IN_STRIDE_RATE, ARRIVING_RATE = (
    math.radians(_fitted(f"{phase}_deg_s", 60, 200)) / TICKS_PER_S
    for phase in ("setting_off", "in_stride", "arriving")
)
"""The most that the hips turn in a tick."""
HEAD_LEAD_TICKS, CHEST_LEAD_TICKS = (
    _fitted(f"{part}_lead_s", 0, 0.5) * TICKS_PER_S for part in ("head", "chest")
)
WIDEST_LEAD = math.radians(_fitted("head_lead_deg", 1, 60))
"""Of the head, ahead of the hips."""
