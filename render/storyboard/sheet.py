"""The storyboard as one picture."""

import math

from PIL import Image, ImageDraw

from core.base.errors import Cancel
from core.base.progress import OnProgress, Progress
from render.camera import Size
from render.film.cues import printable
from render.film.footage import Footage, Warn
from render.film.lettering import width_of, wrapped, write
from render.pages.contact_sheet import Draw
from render.storyboard.layout import ACCENT, FAINT, INK, PAPER, rows_of
from render.storyboard.panels import board_of
from render.storyboard.pictures import Illustrator

PANEL = (480, 270)
COLUMNS = 4
MOST_PIXELS = 40_000_000
"""In all the panels together. Few viewers open a larger picture."""
TEXT_SHARE, LEAST_TEXT_PIXELS = 1 / 30, 11
"""Of a panel's width."""
LEADING, SLUG_SCALE = 1.35, 1.3


def sheet(
    draw: Draw, footage: Footage, size: Size, on_progress: OnProgress, warn: Warn, cancel: Cancel
) -> Image.Image:
    on_progress(Progress("export", "Planning the shots"))
    board = board_of(footage, size[0] / size[1], cancel)
    count = len(board.panels)
    across = max(min(COLUMNS, count, MOST_PIXELS // math.prod(size)), 1)
    rows = list(rows_of(board.setups, across))[: MOST_PIXELS // (across * math.prod(size))]
    if (kept := sum(len(cells) for _, cells in rows)) < count:
        warn(
            f"The storyboard has the first {kept} of {count} panels. Choose turns, a smaller size or a .pdf."
        )
    text = max(round(TEXT_SHARE * size[0]), LEAST_TEXT_PIXELS)
    gap, row, large = round(1.5 * text), LEADING * text, round(SLUG_SCALE * text)
    width = across * (size[0] + gap) + gap
    words: list[tuple[str, float, float, int, tuple[int, ...]]] = []

    def paragraph(
        said: str, left: float, top: float, room: float, height: int, ink: tuple[int, ...]
    ) -> float:
        """Returns where the next may start."""
        for each in wrapped(said, height, room):
            top += LEADING * height
            words.append((each, left, top - 0.35 * height, height, ink))
        return top

    top, places = float(gap), []
    for said, height, ink in (
        (footage.title, round(1.8 * text), INK),
        (footage.situation, text, INK),
        (board.summary, text, FAINT),
    ):
        top = paragraph(printable(said), gap, top, width - 2 * gap, height, ink)
    for slug, cells in rows:
        top = bottom = paragraph(slug, gap, top + gap, width - 2 * gap, large, INK) + gap / 3 * bool(slug)
        for column, cell in enumerate(cells):
            left, below = gap + column * (size[0] + gap), top + size[1] + 1.2 * row
            places.append((cell, left, round(top)))
            for note, colour in cell.notes:
                below = paragraph(note, left, below, size[0], text, colour)
            bottom = max(bottom, below)
        top = bottom
    page, illustrator = Image.new("RGB", (width, round(top) + gap), PAPER), Illustrator(draw, board, size)
    pen = ImageDraw.Draw(page)
    for number, (cell, left, top) in enumerate(places, 1):
        picture, is_closer = illustrator.picture(cell.panel)
        page.paste(picture, (left, top))
        write(pen, cell.title(is_closer), left, top + size[1] + 0.9 * row, text, ACCENT)
        write(
            pen, cell.time, left + size[0] - width_of(cell.time, text), top + size[1] + 0.9 * row, text, FAINT
        )
        on_progress(Progress("export", "Drawing the storyboard", number / kept))
    for each in words:
        write(pen, *each)
    return page
