"""Reads a user's steering vector from a file of plain numbers. Pickles are never read."""

import json
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.base.errors import BadInput, unknown
from core.models.personas.push import Vector

SUFFIXES = (".npy", ".safetensors")
MAX_BYTES = 200_000_000
_FLOATS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def read_vector(file: Path, layer: int, key: str | None = None) -> Vector:
    """`key` names the tensor, in a .safetensors file that holds several."""
    if file.suffix.lower() not in SUFFIXES:
        raise BadInput(f"{file} is neither {' nor '.join(SUFFIXES)}. A pickle, such as a .pt, is never read.")
    try:
        if not file.is_file():
            raise BadInput(f"There is no file at {file}.")
        if file.stat().st_size > MAX_BYTES:
            raise BadInput(f"{file} is over the limit of {MAX_BYTES // 10**6} MB.")
        array = _npy(file) if file.suffix.lower() == ".npy" else _tensor(file, key)
    except OSError as error:
        raise BadInput(f"can't read {file}: {error.strerror}") from error
    except BadInput:
        raise
    except Exception as error:  # The parsers let through whatever a damaged header trips.
        raise BadInput(f"{file} is damaged, or is not a {file.suffix} file of plain numbers.") from error
    if array.dtype.kind not in "fiu" or array.size < 2 or array.squeeze().ndim != 1:
        raise BadInput(
            f"{file} holds {array.dtype} of shape {list(array.shape)}, and a vector is one row of numbers."
        )
    values = array.ravel().astype(np.float64)
    if np.isfinite(values).all() and values.any():
        values /= np.abs(values).max()  # So that float32 holds it, whatever its scale.
    return Vector(layer, values.astype("<f4").tobytes())


def _npy(file: Path) -> NDArray:
    """Mapped first, so that a header which claims more than the file holds allocates nothing."""
    return np.array(np.lib.format.open_memmap(file, mode="r"))


def _tensor(file: Path, key: str | None) -> NDArray:
    """Read here, since safetensors gives NumPy no bfloat16, and torch takes seconds to import."""
    data = file.read_bytes()
    end = 8 + struct.unpack_from("<Q", data)[0]
    tensors = {name: each for name, each in json.loads(data[8:end]).items() if name != "__metadata__"}
    if key is None and len(tensors) != 1:
        raise BadInput(
            f"{file} holds {len(tensors)} tensors. Name one with --key: {', '.join(tensors)[:300]}"
        )
    if key is not None and key not in tensors:
        raise BadInput(unknown("tensor", key, tensors))
    facts = tensors[next(iter(tensors)) if key is None else key]
    if facts["dtype"] not in _FLOATS:
        raise BadInput(f"{file} holds {facts['dtype']}, and a vector is of floats.")
    first, last = facts["data_offsets"]
    array = np.frombuffer(data[end + first : end + last], _FLOATS[facts["dtype"]]).reshape(facts["shape"])
    return (array.astype("<u4") << 16).view("<f4") if facts["dtype"] == "BF16" else array
