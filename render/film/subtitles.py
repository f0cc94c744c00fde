"""Cues drawn onto frames."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from render.camera import Size
from render.film.lettering import width_of, write

TEXT_SHARE, LEAST_TEXT_PIXELS = 0.05, 14
"""Of the picture's height."""
WIDEST_SHARE = 0.94
# In text heights.
LEADING, BASELINE, PADDING, CORNER, BOTTOM, NAME_GAP = 1.25, 0.96, (0.55, 0.18), 0.35, 0.7, 0.55
PLATE, INK, NAME_INK = (10, 10, 14, 165), (255, 255, 255, 255), (255, 208, 120, 255)
FINE = 3
"""A plate is drawn this much larger and then reduced, for smooth corners and evenly spaced letters."""
Subtitle = tuple[tuple[str, ...], str]
"""Rows, and the name before them."""


def subtitled(picture: np.ndarray, rows: tuple[str, ...], name: str = "", *below: Subtitle) -> np.ndarray:
    """A copy of the picture with the rows at its foot, after the speaker's name if one is given.

    Those of anyone who speaks at once go `below` them.
    """
    page = Image.fromarray(picture)
    top = page.height
    for each in reversed([(rows, name), *below]):
        plate, margin = _plate(*each, page.size)
        top -= plate.height + (margin if top == page.height else margin // 3)
        page.paste(plate, ((page.width - plate.width) // 2, top), plate)
    return np.asarray(page)


@lru_cache(4)
def _plate(rows: tuple[str, ...], name: str, size: Size) -> tuple[Image.Image, int]:
    """With the gap to leave under it."""

    def widths(text: int) -> list[float]:
        lead = width_of(name, text) + NAME_GAP * text if name else 0
        return [width_of(row, text) + lead * (number == 0) for number, row in enumerate(rows)]

    text = round(FINE * max(TEXT_SHARE * size[1], min(LEAST_TEXT_PIXELS, size[1] / 12)))
    shrink = min(WIDEST_SHARE * FINE * size[0] / (max(widths(text)) + 2 * PADDING[0] * text), 1)
    text = max(int(text * shrink), 1)
    width, height = max(widths(text)) + 2 * PADDING[0] * text, (LEADING * len(rows) + 2 * PADDING[1]) * text
    plate = Image.new("RGBA", (FINE * round(width / FINE + 0.5), FINE * round(height / FINE + 0.5)))
    pen = ImageDraw.Draw(plate)
    pen.rounded_rectangle((0, 0, plate.width - 1, plate.height - 1), CORNER * text, PLATE)
    for number, (row, taken) in enumerate(zip(rows, widths(text), strict=True)):
        left, baseline = (plate.width - taken) / 2, (PADDING[1] + BASELINE + LEADING * number) * text
        if name and number == 0:
            left = write(pen, name, left, baseline, text, NAME_INK) + NAME_GAP * text
        write(pen, row, left, baseline, text, INK)
    return plate.reduce(FINE), round(BOTTOM * text / FINE)
