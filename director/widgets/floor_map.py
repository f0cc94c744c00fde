"""A floor plan from above, with the audience at the bottom. A click chooses, and a drag moves."""

from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from core.scene.staging.floor_plan import FloorPlan
from core.world.solids import ROUND, boxes_of, walls_of
from core.world.things import Thing
from director.terminal.blocks import CELL_HIGH, CELL_WIDE, fit
from director.terminal.graphics import Blocks
from director.text.cast_colours import CastColours
from director.text.sanitize import harmless
from director.widgets.cells import segments

SAMPLES = 4
"""To a cell's width, which is what this module calls a pixel. They smooth the edges."""
LEAST_VIEW_M, MARGIN_M, PERSON_M = (3.0, 2.0), 0.35, 0.23
OUTSIDE, FLOOR, WALL, CHOSEN = (24, 26, 32), (58, 62, 72), (170, 172, 180), (255, 214, 102)
_OVERHEAD = ("pendant", "roof")
_UNNAMED = (*_OVERHEAD, "rug", "deck", "path", "cupboard", "wall_lamp")
_LAYERS = ("flat", "fixed", "door", "surface", "seat", "held")


class FloorMap(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Pressed(Message):
        name: str

    @dataclass
    class Dragged(Message):
        x: float
        y: float
        is_first: bool

    def __init__(self, cast_colours: CastColours, blocks: Blocks) -> None:
        super().__init__()
        self._cast_colours, self._blocks = cast_colours, blocks
        self._plan: FloorPlan | None = None
        self._chosen = ""
        self._rows: list[Strip] = []
        self._centre, self._pixel_m = np.zeros(2), 0.1
        self._drags: int | None = None

    def show(self, plan: FloorPlan, chosen: str) -> None:
        self._plan, self._chosen = plan, chosen
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def render_line(self, y: int) -> Strip:
        return self._rows[y] if y < len(self._rows) else Strip.blank(self.size.width)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._plan and (spot := self._under(event)) is not None:
            plan = self._plan
            name = min(plan.all_names, key=lambda each: float(np.hypot(*(spot - plan.where(each)[:2]))))
            self._drags = 0
            self.capture_mouse()
            self.post_message(self.Pressed(name))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drags is not None and (spot := self._under(event)) is not None:
            x, y = spot.round(2).tolist()
            self.post_message(self.Dragged(x, y, not self._drags))
            self._drags += 1

    def on_mouse_up(self) -> None:
        self._drags = None
        self.release_mouse()
        self._draw()

    def _under(self, event: events.MouseEvent) -> np.ndarray | None:
        if (at := event.get_content_offset(self)) is None:
            return None
        return self._centre + self._pixel_m * np.array(
            [at.x + 0.5 - self.size.width / 2, self.size.height - 2 * at.y - 1]
        )

    def _draw(self) -> None:
        (columns, rows), plan = self.size, self._plan
        if plan is None or not columns or not rows:
            return
        if self._drags is None:
            self._frame(plan, columns, 2 * rows)
        xs, ys = ((np.arange(count * SAMPLES) + 0.5) / SAMPLES - count / 2 for count in (columns, 2 * rows))
        spots = complex(*self._centre) + self._pixel_m * (xs - 1j * ys[:, None])
        picture = _painted(plan, self._cast_colours, self._chosen, spots, self._pixel_m).reshape(
            CELL_HIGH * rows, SAMPLES // CELL_WIDE, CELL_WIDE * columns, SAMPLES // CELL_WIDE, 3
        )
        pixels = picture.mean(axis=(1, 3)).astype(np.uint8)
        system, blocks = self.app.console.color_system, self._blocks
        self._rows = [Strip(segments(row, blocks, system), columns) for row in fit(pixels, blocks)]
        self._label(plan, pixels)
        self.refresh()

    def _frame(self, plan: FloorPlan, wide: int, high: int) -> None:
        half = np.array(plan.set.room[:2]) / 2 if plan.set.room else np.array(LEAST_VIEW_M)
        shown = [name for name in plan.all_names if name == self._chosen or plan.describe(name) != "outside"]
        points = np.array([-half, half, *(plan.where(name)[:2] for name in shown)])
        low, top = points.min(axis=0) - MARGIN_M, points.max(axis=0) + MARGIN_M
        self._centre, self._pixel_m = (low + top) / 2, float(((top - low) / [wide, high]).max())

    def _cell(self, x: float, y: float) -> tuple[int, int]:
        right, up = (np.array([x, y]) - self._centre) / self._pixel_m
        return int(self.size.width / 2 + right), int((self.size.height - up) / 2)

    def _label(self, plan: FloorPlan, pixels: np.ndarray) -> None:
        """Where there is room, and never over a person: the chosen one's first, then people's."""
        taken = np.zeros(self.size[::-1], bool)
        for name in plan.names.values():
            (column, row), wide = self._cell(*plan.where(name)[:2]), round(PERSON_M / self._pixel_m)
            taken[
                max(row - wide // 2, 0) : max(row + wide // 2 + 1, 0),
                max(column - wide, 0) : max(column + wide + 1, 0),
            ] = True
        large = (each.name for each in plan.things if each.role != "held" and each.kind not in _UNNAMED)
        for name in dict.fromkeys([self._chosen, *plan.names.values(), *plan.set.marks, *large]):
            found, (x, y, degrees) = plan.find(name), plan.where(name)
            text = harmless(name.replace("_", " ") if found else f"× {name}")[:14]
            if isinstance(found, str):
                y += np.copysign(PERSON_M + 2.5 * self._pixel_m, np.cos(np.radians(degrees)))
            (column, row), long = self._cell(x, y), cell_len(text)
            row += isinstance(found, Thing) and found.role == "held"
            left = min(max(column - (long // 2 if found else 0), 0), self.size.width - long)
            if (
                not 0 <= row < len(self._rows)
                or left < 0
                or taken[row, max(left - 1, 0) : left + long + 1].any()
            ):
                continue
            taken[row, left : left + long] = True
            behind = pixels[CELL_HIGH * row :, CELL_WIDE * left :][:CELL_HIGH, : CELL_WIDE * long].mean(
                axis=(0, 1)
            )
            ink = "black" if behind.mean() > 130 else "bright_white" if isinstance(found, str) else "grey78"
            style = Style(
                color=ink,
                bgcolor=Color.from_rgb(*behind),
                bold=name == self._chosen or isinstance(found, str),
            )
            strip = self._rows[row]
            self._rows[row] = Strip.join(
                [strip.crop(0, left), Strip([Segment(text, style)]), strip.crop(left + long)]
            )


def _painted(
    plan: FloorPlan, cast_colours: CastColours, chosen: str, spots: np.ndarray, pixel_m: float
) -> np.ndarray:
    """RGB for each of the spots, which are complex numbers."""
    wide, deep = plan.set.room[:2] if plan.set.room else (np.inf, np.inf)
    inside = (np.abs(spots.real) < wide / 2) & (np.abs(spots.imag) < deep / 2)
    metres = (np.floor(spots.real) + np.floor(spots.imag)) % 2
    picture = np.where(inside[..., None], np.add(FLOOR, 5 * metres[..., None]), OUTSIDE)
    for wall in (each for each in walls_of(plan.set) if not each.position[2]):
        picture[_away(wall, spots) < 0] = WALL
    for thing in sorted(plan.things, key=lambda each: _LAYERS.index(each.role)):
        if thing.name in plan.held or (thing.kind in _OVERHEAD and thing.name != chosen):
            continue
        away, colour = (
            _away(thing, spots) - pixel_m / 2 * (thing.role == "held"),
            np.array(Color.parse(thing.colour).get_truecolor()),
        )
        picture[away < pixel_m * (thing.name == chosen)] = CHOSEN
        picture[away < 0] = (
            (colour + FLOOR) / 2 if thing.kind in ("rug", "deck", "path", "tree") else 40 + 0.84 * colour
        )
        # A seat's back shows which way it faces.
        for box in boxes_of(thing)[1:] * (thing.role == "seat"):
            picture[_away(thing, spots, box[:4]) < pixel_m / 4] = 0.7 * colour
    for who, each in plan.people.items():
        own = (spots - complex(*plan.where(who)[:2])) * np.exp(-1j * np.radians(each.facing_deg))
        nose = np.maximum(np.abs(own.real) - 0.7 * (own.imag + 1.8 * PERSON_M), own.imag)
        away = np.minimum(np.abs(own) - PERSON_M, nose)
        picture[away < 0.7 * pixel_m * (plan.names[who] == chosen)] = CHOSEN
        picture[away < 0] = np.multiply(cast_colours.on_dark(who), 1 if each.present else 0.45)
    return picture


def _away(thing: Thing, spots: np.ndarray, box: tuple[float, ...] | None = None) -> np.ndarray:
    """From a thing's outline, or that of a box in it; under 0 inside."""
    x, y, wide, deep = box or (0, 0, *thing.size[:2])
    own = (spots - complex(*thing.position[:2])) * np.exp(-1j * thing.heading) - complex(x, y)
    if thing.kind in (*ROUND, "pendant", "cup", "bottle", "candle"):
        return np.abs(own) - wide / 2
    return np.maximum(np.abs(own.real) - wide / 2, np.abs(own.imag) - deep / 2)
