"""How someone holds themselves and what they feel, as it lasts from one move into the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Demeanour:
    feeling: Mapping[str, float] = field(default_factory=dict)
    """The strength of each mood. They sum to at most 1."""
    leg: str = ""
    """The side that bears their weight when they stand."""
    feet: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """By side, how far each foot is from its usual place: left, back, and turned left."""
    arms: str = "hanging"
    """The name of the pose in which their arms rest."""
    seat: str = "upright"
    """How they sit: upright, leaning_in, back or crossed."""
    changes_s: Mapping[str, float] = field(default_factory=dict)
    """When `leg`, `arms` and `seat` are each next due to change, in the scene's time."""
    sway: tuple[float, ...] = ()
    """Where their small movements have left them."""
    leaning: str = ""
    """The name of what they lean on, as they stand."""
    hiding: str = ""
    """The sides of the hands that keep a thing behind their back."""
    asleep: bool = False
    """It lasts until they act or speak, or are touched."""
    pose: str = ""
    """A way of sitting that they were directed into, such as `feet_up`, or `lie` on a seat."""
    pose_on: str = ""
    """The name of what their head or their feet then rest on."""
