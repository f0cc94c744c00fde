"""Draws text in any alphabet, choosing for each run of characters an installed font that has them."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import freetype
from PIL import ImageDraw, ImageFont

FOLDERS = (
    *("~/.local/share/fonts", "~/.fonts", "/usr/share/fonts", "/usr/local/share/fonts"),
    *("~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts", "/mnt/c/Windows/Fonts"),
)
FAVOURITES = ("NotoSans-Medium", "NotoSans-Regular", "LiberationSans-Regular", "Arial", "arial", "DejaVuSans")
ODD_STYLES = ("bold", "italic", "oblique", "light", "thin", "black", "mono", "serif", "condensed", "math")

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
Colour = tuple[int, ...]


@cache
def _files() -> list[Path]:
    """The favourites first, and then the plainest."""

    def rank(file: Path) -> tuple[int, int, str]:
        place = FAVOURITES.index(file.stem) if file.stem in FAVOURITES else len(FAVOURITES)
        return place, sum(style in file.stem.lower() for style in ODD_STYLES), file.name

    found = (file for folder in FOLDERS for file in Path(folder).expanduser().rglob("*"))
    return sorted((file for file in found if file.suffix.lower() in (".ttf", ".otf", ".ttc")), key=rank)


@lru_cache(4096)
def _file_for(letters: str) -> Path | None:
    """The first font that has them all."""
    for file in _files():
        with suppress(freetype.FT_Exception, OSError):
            face = freetype.Face(str(file))
            if face.is_scalable and all(face.get_char_index(ord(each)) for each in letters):
                return file
    return None


@lru_cache(64)
def _font(file: Path | None, size: int) -> Font:
    with suppress(OSError):
        if file := file or _file_for("a"):
            return ImageFont.truetype(file, size)
    return ImageFont.load_default(size)


def _needs_a_glyph(letter: str) -> bool:
    return unicodedata.category(letter) not in ("Cf", "Zs") and not "\ufe00" <= letter <= "\ufe0f"


def lacking(text: str) -> str:
    """The letters that no font here has."""
    letters = (each for each in dict.fromkeys(text) if not each.isascii() and _needs_a_glyph(each))
    return "".join(each for each in letters if not _file_for(each))


def files_for(text: str) -> list[Path]:
    """The fonts that have its letters between them, the usual one first. There may be none at all."""
    letters = dict.fromkeys(filter(_needs_a_glyph, f"a{text}"))
    return list(dict.fromkeys(filter(None, map(_file_for, letters))))


def _runs(text: str, size: int) -> Iterator[tuple[str, Font]]:
    """One font for all of it if there is one, since only then are right-to-left words put in order."""
    if whole := _file_for("".join(sorted(set(filter(_needs_a_glyph, text))))):
        yield text, _font(whole, size)
        return
    run, current = "", None
    for letter in text:
        file = _file_for(letter) if _needs_a_glyph(letter) and not unicodedata.combining(letter) else current
        if run and file != current:
            yield run, _font(current, size)
            run = ""
        run, current = run + letter, file
    yield run, _font(current, size)


def width_of(text: str, size: int) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, size))


def write(pen: ImageDraw.ImageDraw, text: str, left: float, baseline: float, size: int, ink: Colour) -> float:
    """Returns where the text ends."""
    for run, font in _runs(text, size):
        pen.text((left, baseline), run, ink, font, anchor="ls")
        left += font.getlength(run)
    return left


def wrapped(text: str, size: int, room: float) -> list[str]:
    """Broken at blanks, or within a word that no row would hold."""
    rows = [""]
    for word in text.split():
        if width_of(joined := f"{rows[-1]} {word}".lstrip(), size) <= room:
            rows[-1] = joined
            continue
        rows += [""] * bool(rows[-1])
        for letter in word:
            rows += [""] * (bool(rows[-1]) and width_of(rows[-1] + letter, size) > room)
            rows[-1] += letter
    return rows if rows[0] else []
