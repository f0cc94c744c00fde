"""Finds motion files, and reads them as they are: BVH, gzipped BVH and Kimodo's .npz."""

import gzip
import io
import os
import zlib
from pathlib import Path

from core.base.errors import BadInput
from core.motion.capture.bvh import read_bvh
from core.motion.capture.kimodo_npz import read_kimodo
from core.motion.capture.recording import MAX_BYTES, WHOLE, Part, Recording

READERS = {".bvh": read_bvh, ".bvh.gz": read_bvh, ".npz": read_kimodo}
KINDS = "a motion file is a .bvh, a .bvh.gz or Kimodo's .npz. Blender turns FBX and glTF into BVH."
GZIP_MAGIC = b"\x1f\x8b"
MOST_RATIO, ANY_RATIO_BYTES = 100, 16 * 2**20
"""A file that unpacks to more than this many bytes may be at most so many times smaller when packed."""


def _suffix(path: Path) -> str:
    """The key of its reader, or nothing."""
    return next((each for each in READERS if path.name.lower().endswith(each)), "")


def is_motion_file(path: Path) -> bool:
    return bool(_suffix(path))


def stem_of(path: Path) -> str:
    """`salsa` for both `salsa.bvh` and `salsa.bvh.gz`."""
    return path.name[: -len(suffix)] if (suffix := _suffix(path)) else path.stem


def map_beside(path: Path) -> Path:
    """The file that may name a motion file's joints."""
    return path.parent / f"{stem_of(path)}.map"


def motion_files(path: Path) -> list[Path]:
    """Those in a folder and its subfolders, in order. Hidden files and links to folders are passed over.

    Whatever can't be listed is returned itself: a file, or a folder whose fault `read_recording` then names.
    """
    found: list[Path] = []
    unlisted: list[OSError] = []
    for at, folders, names in os.walk(path, onerror=unlisted.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += filter(is_motion_file, (Path(at, name) for name in names if not name.startswith(".")))
    return sorted([*found, *(Path(error.filename) for error in unlisted)])


def read_recording(path: Path, part: Part = WHOLE) -> Recording:
    """Raises `BadInput`, which gives the cause but not the file's name."""
    try:
        if path.is_dir():
            next(path.iterdir(), None)
            raise BadInput("it is a folder. `director motions import` reads a whole folder.")
        if not is_motion_file(path):
            raise BadInput(KINDS if path.exists() else "there is no such file or folder.")
        if not path.is_file():
            raise BadInput("there is no such file.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise BadInput(
                f"a motion file has at most {MAX_BYTES // 2**20} MB, and this has {size / 2**20:,.0f}."
            )
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"it can't be read: {error.strerror}.") from None
    # By its contents, since a browser may unpack a download and keep its name.
    return READERS[_suffix(path)](_unpacked(data) if data.startswith(GZIP_MAGIC) else data, part)


def _unpacked(data: bytes) -> bytes:
    most = min(max(MOST_RATIO * len(data), ANY_RATIO_BYTES), MAX_BYTES)
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            unpacked = stream.read(most + 1)
    except EOFError:
        raise BadInput("its gzip data is cut short. Download or pack it again.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadInput(f"its gzip data is damaged ({error}). Download or pack it again.") from None
    if len(unpacked) > most == MAX_BYTES:
        raise BadInput(f"a motion file has at most {MAX_BYTES // 2**20} MB, and this unpacks to more.")
    if len(unpacked) > most:
        raise BadInput(
            f"it unpacks to over {MOST_RATIO} times its size, which no capture does. "
            "If you trust it, unpack it and import the .bvh."
        )
    return unpacked
