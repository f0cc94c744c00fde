"""The dataclasses that declare a verb. The rest of the program derives its tables from their fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Part = Literal["legs", "trunk", "arms", "fingers", "head", "face"]
Need = Literal["thing", "person", "door", "support", "motion", "line", "sound", "clothes"]
Family = Literal["face", "gaze", "travel", "posture", "errand", "hands"]
Condition = Literal[
    "holding",
    "free_seat",
    "shut",
    "ajar",
    "can_lift",
    "in_view",
    "landmark",
    "in_company",
    "short_motion",
    "can_be_given",
    "usable",
    "pocketable",
    "pocketed",
    "held_by_another",
    "slidable",
    "throwable",
    "both_have_a_hand_free",
    "shoulder_in_reach",
    "has_room",
    "can_lean",
    "can_be_embraced",
    "can_be_helped_up",
    "can_be_fought",
    "directed",
]
FLOOR_DIRECTIONS: Mapping[str, float] = {"back": 180, "forward": 0, "left": 90, "right": -90}
"""In degrees. A verb with a `dir` from these and a `distance` is taken to end that far that way."""


@dataclass(frozen=True)
class Arg:
    """One argument of a verb.

    In a program a `floor` is (x, y), a `point` (x, y, z), `face` maps face keys to 0–1, and `poses`
    is a tuple of `PoseKey`. A `name` is a thing's, a mark's, a person's or a motion's, and a `floor` or a
    `point` may be one too. A `default` of None leaves the value to the style or the compiler.
    """

    kind: Literal["number", "integer", "choice", "flag", "floor", "point", "face", "poses", "name"]
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    default: Any = None
    required: bool = False
    names: Need | None = None
    """What a `name` is the name of."""
    also: tuple[str, ...] = ()
    """Other words that people write for this argument."""
    height_m: float = 0.0
    """For a `point` that is given as `ahead=` and `left=`, with no `height=`."""
    words: Mapping[str, str] = field(default_factory=dict)
    """For a `choice`, the pattern that means each choice in English. The first to match wins."""


@dataclass(frozen=True)
class Action:
    """Something that a speaker may choose to do."""

    english: str
    """`{who}`, `{thing}`, `{motion}` and the verb's own arguments are filled in."""
    weight: float = 1.0
    """How often people do it in a conversation, where an ordinary gesture is 1."""
    families: tuple[Family, ...] = ()
    """Two actions that use the same part of the body are not chosen for one move."""
    shows: tuple[str, ...] = ()
    """The moods that it shows. It looks wrong without one of them."""
    when: Condition | None = None
    """When it is on offer; `core/scene/staging/offers.py` tests each condition. None is always."""
    cues: tuple[str, ...] = ()
    """Words of a line that make it likelier."""
    seated_weight: float | None = None
    """Replaces `weight` for someone who is on a seat."""
    reorients: bool = False
    """It decides which way the body faces, so the speaker does not first turn to the addressee."""
    args: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of the verb that this action always has."""


@dataclass(frozen=True)
class English:
    """How a verb is read from English, and said in it.

    Patterns are regular expressions over a clause in base forms, with no articles or possessives:
    "shakes her hand" is "shake hand". `{who}` matches a name or a pronoun.
    """

    reads: str
    """A clause that has this means the verb."""
    uses: str
    """The words that the verb accounts for. Any others are reported as left out."""
    says: str
    """As `Action.english`."""


@dataclass(frozen=True)
class Verb:
    about: str
    """One line for the reference page and the editor's hints."""
    parts: tuple[Part, ...]
    """What it moves on purpose. The legs do one verb at a time, and the checker blames by these."""
    example: str
    """Beats that show it. They may name a `chair`, a `Friend`, a `cup` and two other things to hold."""
    args: Mapping[str, Arg] = field(default_factory=dict)
    needs: tuple[Need, ...] = ()
    """What must be there. A lone figure on an empty floor can do only the verbs that need nothing."""
    frames: int | None = None
    """How long it lasts with no `dur`; None where its arguments decide."""
    seconds: float = 2.2
    """About how long it takes in a scene, for the planner."""
    timing: Literal["held", "paced", "stated", "own"] = "stated"
    """When the planner gives it a `dur`: always, if it is slower or quicker than usual, if a sentence
    says how long, or never."""
    one_speed: bool = False
    """"Slowly" and "quickly" can't change it."""
    goes_on: bool = False
    """It uses a thing, and its `dur` is how long that goes on once the thing has been fetched."""
    travels: bool = False
    """It takes the body to another place or heading."""
    reorients: bool = False
    """As for an `Action`."""
    ends_in: str | None = None
    """The posture that it always leaves the body in, for a planner that has no scene to try it in."""
    athletic: bool = False
    """The checker allows it higher speeds, and time in the air."""
    english: English | None = None
    """Not needed where `core/program/english/` has a reader of its own for the verb."""
    actions: Mapping[str, Action] = field(default_factory=dict)
    """The speaker's actions that are this verb and nothing more, by id."""

    @property
    def legs(self) -> bool:
        return "legs" in self.parts
