"""A mesh's colour textures, as a set keeps them: PNG or JPEG files of a bounded size."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from core.base.errors import BadInput

REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
"""glTF's codes, which are OpenGL's."""
LONGEST_SIDE, MOST_PIXELS, MOST_TEXTURES = 2048, 4 * 2048**2, 256
"""The last two are for all of a mesh's textures together."""
LOSSLESS_PIXELS = 1024**2
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "TGA")
"""Those that a glTF file's images are read in. Pillow would hand some others to another program."""


@dataclass(frozen=True, eq=False)
class Picture:
    """A texture as a mesh's file has it."""

    image: Image.Image
    """RGB, or RGBA if it cuts the surface out where it is clear."""
    wrap: int = REPEAT


@dataclass(frozen=True, eq=False)
class Texture:
    file: bytes
    wrap: int

    def open(self) -> Image.Image:
        """Its pixels are read only when they are asked for."""
        return Image.open(io.BytesIO(self.file), formats=("PNG", "JPEG"))

    @property
    def kind(self) -> str:
        """`png` or `jpeg`."""
        return str(self.open().format).lower()

    @property
    def cuts_out(self) -> bool:
        return self.open().mode == "RGBA"


def reduced(image: Image.Image, with_alpha: bool = False) -> Image.Image:
    """Decoded, in sRGB, and no larger than any texture may be."""
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda value: value / 257)
    image = image.convert("RGBA")
    image = image if with_alpha and image.getchannel("A").getextrema() != (255, 255) else image.convert("RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return image


def packed(pictures: Sequence[Picture]) -> tuple[Texture, ...]:
    """All are scaled down alike if together they are too large."""
    if len(pictures) > MOST_TEXTURES:
        raise BadInput(f"it has more than the limit of {MOST_TEXTURES} textures")
    pixels, found = sum(math.prod(each.image.size) for each in pictures), []
    share = 1.0 if pixels <= MOST_PIXELS else 0.98 * math.sqrt(MOST_PIXELS / pixels)
    for each in pictures:
        wide, high = (max(int(share * side), 1) for side in each.image.size)
        is_lossless, stream = each.image.mode == "RGBA" or wide * high <= LOSSLESS_PIXELS, io.BytesIO()
        each.image.resize((wide, high)).save(stream, "png" if is_lossless else "jpeg", quality=92)
        found.append(Texture(stream.getvalue(), each.wrap))
    return tuple(found)


def require_sound(textures: Sequence[Texture]) -> None:
    """Raises `ValueError` or `OSError` unless `packed` could have made them. Scenes get shared."""
    try:
        images = [each.open() for each in textures]
    except Image.DecompressionBombError as error:
        raise ValueError("larger than any texture") from error
    if len(images) > MOST_TEXTURES or sum(math.prod(each.size) for each in images) > MOST_PIXELS:
        raise ValueError("larger than any textures")
    for texture, image in zip(textures, images, strict=True):
        if max(image.size) > LONGEST_SIDE or texture.wrap not in (REPEAT, CLAMP, MIRROR):
            raise ValueError("no such texture")
        image.load()
