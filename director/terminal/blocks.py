"""Fits a picture with block characters: for each cell, the character and two colours of least error."""

from functools import cache

import numpy as np

from director.terminal.graphics import Blocks

CELL_WIDE, CELL_HIGH = 2, 4
"""The pixels of a picture that one cell stands for."""
UPPER_HALF = "▀"
QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
"""In each family a pattern's bits are its parts in reading order, and the characters are in their order."""
FIRST_SEXTANT, NOT_SEXTANTS = 0x1FB00, (0, 21, 42, 63)
FIRST_OCTANT, NOT_OCTANTS = 0x1CD00, (1, 2, 3, 20, 40, 63, 64, 128, 192, 252)
"""Unicode leaves out the patterns that it has elsewhere. For octants those are the quadrants too."""
QUARTERS = {192: "▂", 252: "▆"}
FINE_ROWS = 12
"""Halves, thirds and quarters of a cell's height are all whole numbers of these."""
WEIGHTS = np.array([0.3, 0.59, 0.11], dtype=np.float32)
"""How much an error in red, green or blue shows."""
UNSEEN_ERROR = 30.0
"""A character must beat the half block by this much, or smooth walls would shimmer and cost more to send."""
CONTRAST = 1.2
"""Averaging pales an eye or a lip, so a cell's two colours are moved apart again."""
KEPT_BITS = 0xFC
"""The eye misses the last two bits of a channel, and without them far more cells are alike."""


def _shape(pattern: int, rows: int) -> np.ndarray:
    bits = pattern >> np.arange(rows * CELL_WIDE) & 1
    return bits.reshape(rows, CELL_WIDE).repeat(FINE_ROWS // rows, axis=0)


@cache
def shapes(blocks: Blocks) -> dict[str, np.ndarray]:
    """Each character's ink as [FINE_ROWS, 2] ones and zeros. The half block is first."""
    found = {UPPER_HALF: _shape(1 | 2, 2)}
    if blocks == "half-blocks":
        return found
    found |= {each: _shape(pattern, 2) for pattern, each in enumerate(QUADRANTS)}
    found |= {each: _shape(pattern, 4) for pattern, each in QUARTERS.items()}
    if blocks == "sextants":
        patterns = [each for each in range(64) if each not in NOT_SEXTANTS]
        found |= {chr(code): _shape(each, 3) for code, each in enumerate(patterns, FIRST_SEXTANT)}
    if blocks == "octants":
        older = {each.tobytes() for each in found.values()}
        patterns = [n for n in range(256) if n not in NOT_OCTANTS and _shape(n, 4).tobytes() not in older]
        found |= {chr(code): _shape(each, 4) for code, each in enumerate(patterns, FIRST_OCTANT)}
    return found


@cache
def _candidates(blocks: Blocks) -> tuple[list[str], np.ndarray]:
    """The characters worth trying, and [characters, 8]: the share of each pixel that their ink covers."""
    unlike: dict[bytes, str] = {}
    # With its colours swapped, a character is its opposite. The one with less ink is kept, since a font's
    # ink may fall short of the cell's edge.
    by_ink = sorted(shapes(blocks).items(), key=lambda each: (each[0] != UPPER_HALF, each[1].sum()))
    for character, shape in by_ink:
        if shape.any() and not shape.all():
            unlike.setdefault((shape ^ shape[0, 0]).tobytes(), character)
    inks = np.array([shapes(blocks)[each] for each in unlike.values()], dtype=np.float32)
    covers = inks.reshape(len(inks), CELL_HIGH, -1, CELL_WIDE).mean(axis=2)
    return list(unlike.values()), covers.reshape(len(inks), -1)


def characters(blocks: Blocks) -> list[str]:
    """Those that `fit` chooses among, by their numbers."""
    return _candidates(blocks)[0]


def fit(picture: np.ndarray, blocks: Blocks) -> np.ndarray:
    """From [4 × rows, 2 × columns, 3] RGB bytes to [rows, columns] numbers.

    Each holds a character's number from bit 48, its colour from bit 24, and the background's colour.
    """
    rows, columns = len(picture) // CELL_HIGH, picture.shape[1] // CELL_WIDE
    covers, count = _candidates(blocks)[1], CELL_WIDE * CELL_HIGH
    split = picture.reshape(rows, CELL_HIGH, columns, CELL_WIDE, 3).transpose(1, 3, 4, 0, 2)
    pixels = split.reshape(count, -1).astype(np.float32)
    mean, inked = pixels.mean(axis=0), covers.sum(axis=1)
    # The best colours are the means under the ink and beside it, and they remove this much of the error.
    excess = (covers @ (pixels - mean)).reshape(len(covers), 3, -1)
    gains = WEIGHTS @ np.square(excess) * (1 / inked + 1 / (count - inked))[:, None]
    gains[0] += UNSEEN_ERROR
    best = gains.argmax(axis=0)
    apart, middle = CONTRAST * excess[best, :, np.arange(len(best))], mean.reshape(3, -1).T
    ink, paper = (
        (np.clip(middle + apart / share[:, None], 0, 255).astype(np.int64) & KEPT_BITS) @ [1 << 16, 1 << 8, 1]
        for share in (inked[best], inked[best] - count)
    )
    return (best << 48 | ink << 24 | paper).reshape(rows, columns)
