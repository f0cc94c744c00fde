"""Encodes a picture as Sixel, fast enough to play a clip."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from director.terminal.graphics import SIXEL_COLOURS

BAND = 6
"""One character is a column of this many pixels, in one colour."""
BLANK = ord("?")
MOST_PX = 1000
"""xterm cuts off a picture that is wider or taller."""
DIGITS = np.array([list(str(each).encode().rjust(4, b"\0")) for each in range(MOST_PX + 1)], dtype=np.uint8)


def tiles(
    picture: Image.Image, columns: int, rows: int, cell_px: tuple[int, int]
) -> Iterator[tuple[int, int, str]]:
    """An RGB picture stretched over that many cells, in pieces: each one's column, row and escape code."""
    (wide, high), indexed = cell_px, picture.quantize(SIXEL_COLOURS, Image.Quantize.FASTOCTREE)
    pixels = np.asarray(indexed.resize((columns * wide, rows * high), Image.Resampling.NEAREST))
    percents = np.rint(np.reshape(indexed.getpalette() or [], (-1, 3)) / 2.55).astype(int).tolist()
    palette = "".join(f"#{number};2;{r};{g};{b}" for number, (r, g, b) in enumerate(percents))
    across, down = MOST_PX // wide, MOST_PX // high
    for row in range(0, rows, down):
        for column in range(0, columns, across):
            tile = pixels[row * high : (row + down) * high, column * wide : (column + across) * wide]
            yield column, row, f'\x1bP0;1q"1;1;{tile.shape[1]};{len(tile)}{palette}{_bands(tile)}\x1b\\'


def _bands(pixels: np.ndarray) -> str:
    """[height, width] palette numbers, as a pass along each band for each colour in it."""
    band, colour, start, length, bits = _runs(pixels)
    new_band = np.diff(band, prepend=0) > 0
    new_pass = (np.diff(colour, prepend=-1) != 0) | new_band
    gap = start - np.where(new_pass, 0, np.roll(start + length, 1))
    # One row of bytes for each run. Zeros stand for what it does not need.
    text = np.zeros((len(band), 18), dtype=np.uint8)
    text[new_pass, 0], text[new_pass, 1], text[new_pass, 2:6] = ord("$"), ord("#"), DIGITS[colour[new_pass]]
    text[new_band, 0] = ord("-")
    _repeat(text[:, 6:12], gap, BLANK)
    _repeat(text[:, 12:], length, BLANK + bits)
    return text[text > 0].tobytes().decode()


def _runs(pixels: np.ndarray) -> tuple[np.ndarray, ...]:
    """The band, colour, first column, length and six bits of each run of one character, in that order."""
    height, width = pixels.shape
    padded = np.pad(pixels.astype(np.int16), ((0, -height % BAND), (0, 0)), constant_values=-1)
    lines = padded.reshape(-1, BAND, width).transpose(1, 0, 2).reshape(BAND, -1)
    bits = np.zeros(lines.shape, dtype=np.uint8)
    for number, line in enumerate(lines):
        bits |= (lines == line).view(np.uint8) << number
    # Of the pixels of a column that share a colour, the top one speaks for all.
    is_top = (bits & ((1 << np.arange(BAND, dtype=np.uint8)) - 1)[:, None] == 0) & (lines >= 0)
    place = np.nonzero(is_top)[1]
    keys = np.sort(((place // width << 8 | lines[is_top]) << 16 | place % width) << BAND | bits[is_top])
    firsts = np.flatnonzero(np.diff(keys, prepend=-2 << BAND) != 1 << BAND)
    first, lengths = keys[firsts] >> BAND, np.diff(firsts, append=len(keys))
    return first >> 24, first >> 16 & 0xFF, first & 0xFFFF, lengths, keys[firsts] & 63


def _repeat(text: np.ndarray, counts: np.ndarray, characters: np.ndarray | int) -> None:
    """Fill [N, 6] bytes so that they draw each character so many times."""
    counted = np.flatnonzero(counts > 2)
    text[:, 0], text[:, 5] = characters * (counts == 2), characters * (counts > 0)
    text[counted, 0], text[counted, 1:5] = ord("!"), DIGITS[counts[counted]]
