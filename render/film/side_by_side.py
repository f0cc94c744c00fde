"""Two takes of one move in one picture or film, each under its label and above its line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from core.base.errors import BadInput, Cancel, stop_if
from core.base.progress import OnProgress, Progress
from core.world.performance import Performance
from render import formats
from render.camera import Size, View
from render.export import target
from render.film import encoding, lettering
from render.film.cues import printable
from render.film.footage import DRAWN, Exported, Filming, Warn
from render.pages.contact_sheet import INK, PAPER, Draw

SIZES = {".mp4": (960, 540), ".gif": (640, 360), ".png": (1280, 720)}
"""Of both halves together."""
LABEL_INK = (255, 208, 120)
TEXT_SHARE = 1 / 30
"""Of a half's width, or of its height if that is less."""
LEADING, LABEL_SCALE, MOST_ROWS = 1.35, 1.25, 3
HEADROOM = 1.15
"""The picture's height over the body's."""
BATCH = 24
"""Frames drawn at a time. A studio draws one stream at once, so the halves take turns."""


@dataclass(frozen=True)
class Half:
    performance: Performance
    label: str


def check_target(file: Path, filming: Filming, force: bool) -> str:
    """The file's suffix in lower case, or the error that the export is sure to meet."""
    target.check_target(file, DRAWN)
    if filming.renderer != "opengl":
        raise BadInput(f"Takes are drawn side by side with opengl only, not with {filming.renderer[:40]}.")
    return formats.check_target(file, filming, force)


def write(
    draw: Draw,
    halves: tuple[Half, Half],
    file: Path,
    filming: Filming,
    *,
    on_progress: OnProgress,
    warn: Warn,
    cancel: Cancel,
    force: bool,
) -> Exported:
    """A film is silent, and the shorter take holds its last frame. A .png shows one moment of both."""
    suffix, moves = check_target(file, filming, force), [each.performance for each in halves]
    fps, frames = moves[0].fps, max(each.frames for each in moves)
    if moves[1].fps != fps:
        raise BadInput(f"Moves at {fps} and {moves[1].fps} frames a second can't go in one file.")
    if filming.at_s is not None and filming.at_s > frames / fps:
        raise BadInput(f"There is no moment at {filming.at_s:g} s: this lasts {frames / fps:.1f} s.")
    if letters := lettering.lacking("".join(printable(each.label) + _line(each) for each in halves)):
        warn(f"No font here has {letters[:12]}, so boxes are drawn. Noto's fonts have most alphabets.")
    page = _Page(halves, size := filming.size or SIZES[suffix])

    def pictures(wanted: Sequence[int]) -> Iterator[np.ndarray]:
        for first in range(0, len(wanted), BATCH):
            on_progress(Progress("export", "Drawing both takes", first / len(wanted)))
            batch = wanted[first : first + BATCH]
            sides = [
                list(draw(each, [min(at, each.frames - 1) for at in batch], page.cell, _view(each)))
                for each in moves
            ]
            yield from map(page.holding, zip(*sides, strict=True))

    with target.drafting([file], force) as (draft,):
        if suffix == ".png":
            middle = min(each.frames for each in moves) // 2
            (picture,) = pictures([middle if filming.at_s is None else round(filming.at_s * fps)])
            Image.fromarray(picture).save(draft, "PNG")
        elif suffix == ".gif":
            step = max(round(fps / encoding.GIF_FPS), 1)
            encoding.write_gif(pictures(range(0, frames, step)), size, fps / step, draft, cancel)
        else:
            encoding.write_mp4(pictures(range(frames)), size, fps, None, draft, cancel)
        stop_if(cancel)
    return Exported([file], frames / fps)


def _view(move: Performance) -> View:
    """It follows whoever moves, at a scale that does not depend on the move, so that the halves compare."""
    height = HEADROOM * move.clips[move.who].body.height
    return View("front", orbit_deg=20, follow=True, least_height_m=height, by_height=True)


def _line(half: Half) -> str:
    speech = half.performance.speech
    return f"“{printable(speech.line)}”" if speech and speech.line else ""


class _Page:
    """The lettering, which is the same in every frame, and the places of the two pictures."""

    def __init__(self, halves: Sequence[Half], size: Size) -> None:
        text = max(round(TEXT_SHARE * min(size[0] / 2, size[1])), 4)
        gap, row = max(text // 4, 1), round(LEADING * text)
        width = (size[0] - gap) // 2
        lines = [_fitted(_line(each), text, width - 2 * text) for each in halves]
        self._top, self._lefts = 2 * row, (0, size[0] - width)
        self.cell = width, size[1] - self._top - row * (max(map(len, lines)) + 1)
        self._paper = Image.new("RGB", size, PAPER)
        pen = ImageDraw.Draw(self._paper)

        def centred(words: str, left: int, baseline: float, height: int, ink: lettering.Colour) -> None:
            lettering.write(
                pen, words, left + (width - lettering.width_of(words, height)) / 2, baseline, height, ink
            )

        for half, rows, left in zip(halves, lines, self._lefts, strict=True):
            label, height = printable(half.label), round(LABEL_SCALE * text)
            while height > 1 and lettering.width_of(label, height) > width - text:
                height -= 1
            centred(label, left, row + 0.35 * height, height, LABEL_INK)
            for number, words in enumerate(rows, 1):
                centred(words, left, self._top + self.cell[1] + (number + 0.25) * row, text, INK)

    def holding(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        page = self._paper.copy()
        for picture, left in zip(pictures, self._lefts, strict=True):
            page.paste(Image.fromarray(picture), (left, self._top))
        return np.asarray(page)


def _fitted(line: str, text: int, room: int) -> list[str]:
    rows = lettering.wrapped(line, text, room)
    return rows if len(rows) <= MOST_ROWS else [*rows[: MOST_ROWS - 1], f"{rows[MOST_ROWS - 1]}…"]
