"""Escape codes that show and remove a picture by Kitty's graphics protocol."""

import base64
import zlib

from PIL import Image

CHUNK = 4096


def place(picture: Image.Image, image_id: int, columns: int, rows: int) -> str:
    """Show an RGB picture at the cursor, stretched over that many cells.

    It is placed directly. Unicode placeholders are newer, and a terminal can't be asked if it knows them.
    """
    data = base64.b64encode(zlib.compress(picture.tobytes(), 1)).decode()
    keys = f"a=T,i={image_id},f=24,o=z,s={picture.width},v={picture.height},c={columns},r={rows},C=1,"
    return "".join(
        f"\x1b_G{'' if at else keys}q=2,m={int(at + CHUNK < len(data))};{data[at : at + CHUNK]}\x1b\\"
        for at in range(0, len(data), CHUNK)
    )


def delete(image_id: int) -> str:
    """Take it off the screen, and out of the terminal's memory."""
    return f"\x1b_Ga=d,d=I,i={image_id},q=2\x1b\\"
