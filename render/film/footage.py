"""The values of a film export: the moves to export, the options, and the result."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.base.errors import BadInput, unknown
from core.body.look import Look
from core.scene.record.scene import Turn
from core.world.performance import Performance
from render.camera import Size

RENDERERS = ("opengl", "cycles")
DRAWN = (".mp4", ".gif", ".png")
FOR_ENGINES = (".glb", ".gltf", ".fbx", ".blend")
"""The formats that hold several clips."""
SIDES = (64, 3000)
SIZE_NAMES = {"360p": (640, 360), "480p": (854, 480), "720p": (1280, 720), "1080p": (1920, 1080)}

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Footage:
    """Characters go by id."""

    performances: Sequence[Performance]
    names: Mapping[str, str]
    warnings: Sequence[str] = ()
    looks: Mapping[str, Look] = field(default_factory=dict)
    """The cast that voices are chosen for. By default, everyone in the moves."""
    voices: Mapping[str, str] = field(default_factory=dict)
    """Those that the director chose, as `Voice.parse` reads them."""
    title: str = ""
    situation: str = ""
    turns: Sequence[Turn] = ()
    """The record of these moves, for a screenplay's actions and stage directions."""

    @property
    def is_lone(self) -> bool:
        """One person's one move, and no scene."""
        return not self.situation and len(self.performances) == 1 and len(self.performances[0].clips) == 1


@dataclass(frozen=True)
class Filming:
    size: Size | None = None
    """Of a film, a still or a storyboard's panel. Each has its own default."""
    renderer: str = RENDERERS[0]
    at_s: float | None = None
    """The moment that a .png shows, in place of a storyboard."""
    silent: bool = False
    """No voices and no effects."""
    effects: bool = True
    """Sound effects, room tone and reverberation, in an .mp4."""
    per_character: bool = False
    """A 3D file for each character, with a clip for each move, and a cue sheet in JSON."""
    root_motion: bool = True
    """Whether those clips travel and turn. Without it they play in place."""

    @property
    def is_still(self) -> bool:
        """Whether a .png shows one moment."""
        return self.at_s is not None or self.renderer == "cycles"

    def check(self, file: Path) -> None:
        """Raise `BadInput` if it makes no sense for this file."""
        suffix = file.suffix.lower()
        if self.renderer not in RENDERERS:
            raise BadInput(unknown("renderer", self.renderer, RENDERERS))
        if suffix == ".pdf" and self.renderer != RENDERERS[0]:
            raise BadInput(f"A storyboard is drawn with {RENDERERS[0]} only, not with {self.renderer}.")
        if suffix not in (*DRAWN, ".pdf") and (self.size or self.renderer != RENDERERS[0]):
            raise BadInput(f"A {suffix} is not drawn: a size and a renderer are for {', '.join(DRAWN)}.")
        if self.per_character and suffix not in FOR_ENGINES:
            always = " A .bvh is always one file for each, with one clip." * (suffix == ".bvh")
            raise BadInput(f"Clips for each character go in {', '.join(FOR_ENGINES)}, not {suffix}.{always}")
        if not (self.root_motion or self.per_character):
            raise BadInput("Only an export with a file for each character can leave out root motion.")
        if self.at_s is not None and suffix != ".png":
            raise BadInput(f"A moment can be chosen for a .png, not for a {suffix}.")
        if self.at_s is not None and not (math.isfinite(self.at_s) and self.at_s >= 0):
            raise BadInput(f"A still's moment is 0 seconds or more, not {self.at_s:g}.")
        if self.size and not all(SIDES[0] <= side <= SIDES[1] for side in self.size):
            raise BadInput("A picture is {} to {} pixels a side, not {}×{}.".format(*SIDES, *self.size))
        if self.size and suffix == ".mp4" and any(side % 2 for side in self.size):
            even = "{}x{}".format(*(side + side % 2 for side in self.size))
            raise BadInput(f"Players need an even width and height in an .mp4. Try {even}.")


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    seconds: float
    """With any time that voices added."""


def parse_size(text: str | None) -> Size | None:
    if not (written := (text or "").strip().lower()):
        return None
    if found := re.fullmatch(r"(\d{1,6}) *[x×*] *(\d{1,6})", written):
        return int(found[1]), int(found[2])
    if written not in SIZE_NAMES:
        raise BadInput(f"A size is WIDTHxHEIGHT or one of {', '.join(SIZE_NAMES)}, not {written[:40]!r}.")
    return SIZE_NAMES[written]
