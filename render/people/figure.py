"""Builds the dressed `Figure` for a body, and caches it on disk as plain arrays."""

import hashlib
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from core.base.files import cache_dir, replacing
from core.body.anatomy import CACHE_VERSION, load_anatomy
from core.body.body import Body
from core.body.build import build_body
from core.body.look import Sizes
from core.body.resizing import resizing
from core.body.rotations import apply
from core.body.skeleton import Array
from core.body.styles import REALISTIC
from core.body.wardrobe import Outfit
from render.people.parts import Figure, Part, Shape

KEPT_FILES = 64
_PART_ARRAYS = ("vertices", "normals", "triangles", "bones", "weights", "colours")
_SHAPE_ARRAYS = ("vertices", "offsets", "normals")


def dress(body: Body) -> Figure:
    """The body's look as meshes. Raises `BadInput` if it names a garment or a hairstyle that is unknown."""
    outfit, look = Outfit.of(body.look), body.look
    # The imports here bring in SciPy, which a start from the cache can do without.
    if look.style != REALISTIC:
        from render.people.clothes.drapes import draped
        from render.people.styles import assembly
        from render.people.styles.shapes import MANNERS

        return draped(assembly.figure(body), MANNERS[look.style].drapery)
    figure = _resized(fitted(build_body(look.but(sizes=Sizes()))), body) if look.is_resized else fitted(body)
    if outfit.skirt or outfit.coat or outfit.apron or outfit.cloak or outfit.scarf:
        from render.people.clothes.drapes import Drapery, draped

        return draped(figure, Drapery())
    return figure


def _resized(figure: Figure, body: Body) -> Figure:
    """The clothes are stretched along with the body, which is many times quicker than fitting them again."""
    change, parts = resizing(body.look, load_anatomy(body.look.proportions)), []
    for part in figure.parts:
        stretch = change.blended(part.bones, part.weights)
        shapes = {
            name: replace(shape, offsets=apply(stretch[shape.vertices], shape.offsets).astype(np.float32))
            for name, shape in part.shapes.items()
        }
        vertices = change.moved(part.vertices, part.bones, part.weights).astype(np.float32)
        parts.append(replace(part, vertices=vertices, shapes=shapes))
    return Figure(body, tuple(parts), change.after)


def fitted(body: Body) -> Figure:
    """A realistic figure without what swings. It is slow to make, so it is cached."""
    file = cache_file(body)
    with suppress(
        OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error
    ):
        return _read(file, body)
    figure = _make(body)
    # A full disk is no reason to go without a picture.
    with suppress(OSError):
        _write(file, figure)
        for old in sorted(file.parent.glob("*.npz"), key=lambda each: each.stat().st_mtime)[:-KEPT_FILES]:
            old.unlink()
    return figure


def cache_file(body: Body) -> Path:
    """Named for all that a figure depends on: the look, the anatomy and the code that makes it."""
    digest = hashlib.sha256(
        _code() + body.look.model_dump_json().encode() + body.joints.tobytes() + bytes([CACHE_VERSION])
    )
    return cache_dir("figures") / f"{digest.hexdigest()[:20]}.npz"


@cache
def _code() -> bytes:
    return b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))


def _make(body: Body) -> Figure:
    from render.people import outfit
    from render.people.body.form import Form

    anatomy = load_anatomy(body.look.proportions)
    return Figure(body, outfit.fitted(Form(body, anatomy)), anatomy.joints)


def _write(file: Path, figure: Figure) -> None:
    arrays: dict[str, Any] = {"joints": figure.body_joints, "parts": [part.name for part in figure.parts]}
    for part in figure.parts:
        arrays |= {f"{part.name}.{name}": getattr(part, name) for name in (*_PART_ARRAYS, "roughness")}
        if part.shapes:
            shapes = part.shapes.values()
            arrays[f"{part.name}.shapes"] = list(part.shapes)
            arrays[f"{part.name}.shapes.ends"] = np.cumsum([len(shape.vertices) for shape in shapes])
            for name in _SHAPE_ARRAYS:
                arrays[f"{part.name}.shapes.{name}"] = np.concatenate(
                    [getattr(each, name) for each in shapes]
                )
    with replacing(file) as draft:
        np.savez(draft, **arrays)


def _read(file: Path, body: Body) -> Figure:
    """The last is kept, as a slider asks for the same one again and again."""
    stat = file.stat()
    return Figure(body, *_read_version(file, stat.st_mtime_ns, stat.st_size))


@lru_cache(maxsize=1)
def _read_version(file: Path, *_: int) -> tuple[tuple[Part, ...], Array]:
    with file.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
        return tuple(_part(arrays, name) for name in arrays["parts"].tolist()), arrays["joints"]


def _part(arrays: Any, part: str) -> Part:
    shapes = {}
    if f"{part}.shapes" in arrays:
        ends = arrays[f"{part}.shapes.ends"][:-1]
        columns = (np.split(arrays[f"{part}.shapes.{name}"], ends) for name in _SHAPE_ARRAYS)
        shapes = dict(zip(arrays[f"{part}.shapes"].tolist(), map(Shape, *columns), strict=True))
    fields = {name: arrays[f"{part}.{name}"] for name in _PART_ARRAYS}
    return Part(part, roughness=float(arrays[f"{part}.roughness"]), shapes=shapes, **fields)
