"""Brings a character's file into the cache of meshes, as one .glb that names no other file."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from core.base.errors import BadInput, DirectorError
from core.base.files import cache_dir, replacing
from core.base.mesh_files.cache import keep_mesh, mesh_file
from core.base.mesh_files.converters import converter_for
from core.base.mesh_files.parts import MOST_BYTES, places_beside, read_beside

CACHE_VERSION = 1


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Whatever goes wrong with a character becomes a message that names its file."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{file} can't be cast: {str(error).rstrip('.')}.") from error
    except DirectorError:
        raise
    except OSError as error:
        raise BadInput(f"{file} can't be cast: {(error.strerror or str(error)).lower()}.") from error
    except Exception as error:  # Each parser and decoder fails in its own way.
        cause = f"it is broken, or is no {file.suffix} file ({type(error).__name__})"
        raise BadInput(f"{file} can't be cast: {cause}.") from error


def import_model(file: Path) -> str:
    """Its digest. It is read again only if it, or a file that it names, has changed."""
    if not file.is_file():
        raise BadInput("there is no such file")
    if (size := file.stat().st_size) > MOST_BYTES:
        raise BadInput(f"it has {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES // 1_000_000} MB")
    key = hashlib.sha256(f"{CACHE_VERSION} {file.absolute()!r}".encode()).hexdigest()[:24]
    record = cache_dir("meshes") / f"{key}.json"
    with suppress(OSError, ValueError, LookupError, TypeError, BadInput):
        digest, stamps = json.loads(record.read_text(encoding="utf-8"))
        if stamps == _stamps(Path(path) for path, *_ in stamps) and stored_glb(digest):
            return str(digest)
    stamps = _stamps([file.absolute()])
    glb, named = _packed(file)
    np.savez_compressed(stream := io.BytesIO(), glb=np.frombuffer(glb, "u1"))
    digest = keep_mesh(stream.getvalue())
    with replacing(record) as draft:
        draft.write_text(json.dumps([digest, stamps + _stamps(named)]), encoding="utf-8")
    return digest


def stored_glb(digest: str) -> bytes:
    try:
        with mesh_file(digest).open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            if sum(each.file_size for each in arrays.zip.infolist()) > 2 * MOST_BYTES:
                raise ValueError("larger than any model")
            return bytes(arrays["glb"].tobytes())
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise BadInput("A character's model is missing or damaged. Open the scene again.") from error


def archive_of(digest: str) -> bytes:
    """What a scene keeps of a character, and hands back to `keep_mesh` wherever it is opened."""
    stored_glb(digest)
    return mesh_file(digest).read_bytes()


def _stamps(files: Iterable[Path]) -> list[list[Any]]:
    """What shows that a file has changed, has gone, or has come."""
    stats = ((file, file.stat() if file.is_file() else None) for file in files)
    return [[str(file), *((stat.st_ctime_ns, stat.st_size) if stat else ())] for file, stat in stats]


def _packed(file: Path) -> tuple[bytes, list[Path]]:
    """The .glb, and every other file that was looked for."""
    from core.base.mesh_files.gltf_data import GltfData
    from core.base.mesh_files.gltf_model import Model
    from core.base.mesh_files.gltf_packing import packed_glb

    def beside(name: str) -> bytes:
        named.extend(places_beside(file, name))
        return read_beside(file, name)

    is_gltf = file.suffix.lower() != ".fbx"
    content, named = (file.read_bytes(), []) if is_gltf else converter_for(".fbx")(file)
    Model(data := GltfData(content, beside if is_gltf else None)).require_sound()
    return packed_glb(data), named
