"""The close-up of the mover's face that is inset in a picture too coarse to show it."""

from functools import lru_cache
from typing import Literal

import numpy as np

from core.world.performance import Performance
from director.playback.film import Framing, Pixels
from director.terminal.blocks import CELL_HIGH, CELL_WIDE
from render.camera import Size, View, aim
from render.shots.figures import head_size
from render.shots.shot import Shot
from render.shots.subject import in_frame, subject_of

Corner = Literal["left", "right"]
SHARE = 0.27
"""Of the picture's width."""
ASPECT = 0.8
LEAST_PX = 24
MIDDLE_SHOTS, FINE_PX = ("two_shot", "over_shoulder", "medium"), 200
"""These shots show a face well only in a picture that is this high."""
HEAD_RADIUS_M = 0.11
MOMENTS = 8


def inset_size(size: Size, view: View) -> Size | None:
    """Upright, in whole cells, and at most as tall as the picture. None if no shot of the view needs one."""
    kinds = ("wide", *MIDDLE_SHOTS) if size[1] < FINE_PX else ("wide",)
    if view.shots and not any(each.kind in kinds for each in view.shots):
        return None
    height = min(round(size[0] * SHARE / ASPECT / CELL_HIGH) * CELL_HIGH, size[1])
    return (round(height * ASPECT / CELL_WIDE) * CELL_WIDE, height) if height >= LEAST_PX else None


def corner_at(performance: Performance, framing: Framing, inset: Size, frame: int) -> Corner | None:
    """Where the inset goes in that frame, if it is shown. A wide shot leaves room for it on the right."""
    if not in_frame(performance):
        return None
    shot = next((each for each in framing.view.shots if each.first <= frame < each.end), None)
    if shot is None or shot.kind == "wide":
        return "right"
    if shot.kind in MIDDLE_SHOTS and framing.size[1] < FINE_PX and subject_of(performance) in shot.people:
        return _free_corner(performance, framing, inset, shot)
    return None


@lru_cache(maxsize=2)
def _free_corner(performance: Performance, framing: Framing, inset: Size, shot: Shot) -> Corner | None:
    """The top corner that keeps further from the faces of a shot, unless even that one would cover one."""
    camera = aim(performance, framing.view, framing.size)
    room: dict[Corner, float] = {"right": np.inf, "left": np.inf}
    for who in shot.people if shot.kind == "two_shot" else shot.people[:1]:
        clip = performance.clips[who]
        for frame in np.linspace(shot.first, shot.end - 1, MOMENTS).astype(int).tolist():
            radius = HEAD_RADIUS_M * head_size(clip.body) / camera.pixel_m(frame)
            seen = camera.project(frame, clip.posed.place("eye.L")[frame])
            if seen and seen[1] - radius < inset[1]:
                room["left"] = min(room["left"], seen[0] - radius - inset[0])
                room["right"] = min(room["right"], framing.size[0] - inset[0] - seen[0] - radius)
    best = max(room, key=room.__getitem__)
    return best if room[best] >= 0 else None


def with_inset(picture: Pixels, inset: Pixels, corner: Corner) -> Pixels:
    """The inset goes inside a darker line."""
    picture, (height, width, _) = picture.copy(), inset.shape
    line = max(1 + height // 80, CELL_WIDE)
    framed, inside = (
        np.s_[-across:] if corner == "right" else np.s_[:across] for across in (width + line, width)
    )
    picture[: height + line, framed] //= 2
    picture[:height, inside] = inset
    return picture
