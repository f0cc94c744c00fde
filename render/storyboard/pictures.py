"""Draws a panel's picture, with each person's name and an arrow for what moves."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw

from core.body.rotations import length, unit
from core.body.skeleton import Array
from core.world.performance import Performance
from render.camera import Camera, Size, View, aim
from render.film.cues import printable
from render.film.lettering import width_of, write
from render.pages.contact_sheet import Draw
from render.shots import scenery
from render.shots.blocking import Blocking
from render.storyboard.framing import arrow_of, closer_view
from render.storyboard.panels import Board, Panel

FINE = 3
"""Marks are drawn this much larger and then reduced, for smooth edges."""
ARROW, OUTLINE, TAG, TAG_INK = (255, 214, 64, 255), (20, 20, 24, 255), (20, 20, 24, 170), (255, 255, 255, 255)
ARROW_SHARE, TAG_SHARE, LEAST_TAG_PIXELS = 1 / 80, 1 / 23, 8
"""Of the picture's height."""
KNOWN_FACE_SHARE, LONGEST_NAME = 0.16, 20
"""Someone whose head's radius is more than this share of the height needs no name."""


class Illustrator:
    def __init__(self, draw: Draw, board: Board, size: Size) -> None:
        self._draw, self._board, self._size = draw, board, size
        self._held: tuple[int, Performance, Blocking] | None = None

    def picture(self, panel: Panel) -> tuple[Image.Image, bool]:
        """And whether it is a closer view than the film has at that moment."""
        if self._held is None or self._held[0] != panel.move:
            move = self._board.footage.performances[panel.move]
            self._held = panel.move, move, Blocking(move)
        (_, move, blocking), shots, size = self._held, self._board.shots[panel.move], self._size
        own = next(each for each in shots if each.first <= panel.frame < each.end)
        closer = closer_view(blocking, panel.event, own, size[0] / size[1]) if panel.event else None
        view = View(shots=(closer,) if closer else shots)
        (pixels,) = self._draw(move, [panel.frame], size, view)
        camera, marks = aim(move, view, size), Image.new("RGBA", (FINE * size[0], FINE * size[1]))
        pen = ImageDraw.Draw(marks)
        if panel.event:
            arrow = arrow_of(blocking, panel.event, camera.axes[panel.frame, :, 0])
            seen = (camera.project(panel.frame, each) for each in arrow)
            _arrow(pen, FINE * np.array([each for each in seen if each]), FINE * size[1])
        _tags(pen, list(_heads(blocking, camera, panel.frame, self._board.footage.names)), marks.size)
        picture, marks = Image.fromarray(pixels), marks.reduce(FINE)
        picture.paste(marks, mask=marks)
        return picture, closer is not None


def _arrow(pen: ImageDraw.ImageDraw, points: Array, height: int) -> None:
    thick = ARROW_SHARE * height
    if len(points) < 2 or length(points[-1] - points[0]) < 5 * thick:
        return
    tip = points[-1]
    shaft = points[: np.flatnonzero(length(points - tip) >= 3 * thick).max() + 1]
    along = unit(tip - shaft[-1])
    base, across = tip - 3.5 * thick * along, 2 * thick * along[::-1] * [1, -1]
    head = [tuple(each) for each in (tip, base + across, base - across, tip, base + across)]
    for ink, extra in ((OUTLINE, 0.7 * thick), (ARROW, 0)):
        pen.line([tuple(each) for each in (*shaft, base)], ink, round(thick + extra), joint="curve")
        pen.line(head, ink, round(extra), joint="curve")
        pen.polygon(head, ink)


def _heads(
    blocking: Blocking, camera: Camera, frame: int, names: Mapping[str, str]
) -> Iterator[tuple[float, float, str]]:
    """The pixel at the top of each head that is seen and is too small to know, and its name."""
    for who, figure in blocking.figures.items() if len(blocking.move.clips) > 1 else ():
        head, place = figure.head[frame], camera.places[frame]
        if (seen := camera.project(frame, head)) and not scenery.is_blocked(blocking.solids, place, head):
            radius = figure.radius / (2 * camera.lenses[frame] * length(head - place))
            if radius < KNOWN_FACE_SHARE:
                yield seen[0], seen[1] - 1.15 * radius * camera.size[1], printable(names.get(who, who))


def _tags(pen: ImageDraw.ImageDraw, heads: Sequence[tuple[float, float, str]], size: Size) -> None:
    text, taken = round(max(TAG_SHARE * size[1], FINE * LEAST_TAG_PIXELS)), list[tuple[float, ...]]()
    for x, y, name in heads:
        name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
        wide, high = width_of(name, text) + 0.6 * text, 1.3 * text
        left, top = max(min(FINE * x - wide / 2, size[0] - wide), 0), max(FINE * y - high, 0)
        for box in taken:
            if left < box[2] and box[0] < left + wide and abs(top - box[1]) < high:
                left = box[2] if left > box[0] else box[0] - wide
        taken.append((left, top, left + wide, top + high))
        pen.rounded_rectangle((left, top, left + wide, top + high), 0.3 * text, TAG)
        write(pen, name, left + 0.3 * text, top + text, text, TAG_INK)
