"""Opens the tensors of a .npy, .safetensors or .gguf file. Pickles are never read.

The file is mapped, so a header that claims more than the file holds allocates nothing, and one row can be
taken from a matrix of any size.
"""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gguf import GGMLQuantizationType, GGUFReader
from numpy.typing import NDArray

from core.base.errors import BadInput

MAX_BYTES = 200_000_000
"""The most that is read from a file."""
_FLOATS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


@dataclass(frozen=True)
class Tensor:
    kind: str
    """The type of its numbers, as the file names it."""
    stored: NDArray | None
    """None unless they are plain real numbers. NumPy has no bfloat16, so that is held as its bits."""

    def numbers(self, *index: Any) -> NDArray[np.float64]:
        """A copy of all of it, or of the part at `index`."""
        assert self.stored is not None
        part = self.stored.squeeze()[index]
        if self.kind == "BF16":
            part = (part.astype("<u4") << 16).view("<f4")
        return np.array(part, np.float64)


def open_tensors(file: Path, for_one_row: bool = False) -> dict[str, Tensor]:
    """By name. The one tensor of a .npy file has an empty name."""
    suffix = file.suffix.lower()
    if suffix not in _OPENERS:
        raise BadInput(f"{file} is none of {', '.join(_OPENERS)}. A pickle, such as a .pt, is never read.")
    with _as_bad_input(file):
        if not file.is_file():
            raise BadInput(f"There is no file at {file}.")
        if file.stat().st_size > MAX_BYTES and (suffix == ".gguf" or not for_one_row):
            advice = "It is no control vector." if suffix == ".gguf" else "Take one row of it with --row."
            raise BadInput(f"{file} is over the limit of {MAX_BYTES // 10**6} MB. {advice}")
        if not (tensors := _OPENERS[suffix](file)):
            raise BadInput(f"{file} holds no tensors.")
        return tensors


@contextmanager
def _as_bad_input(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"can't read {file}: {error.strerror}") from error
    except BadInput:
        raise
    except Exception as error:  # The parsers let through whatever a damaged header trips.
        raise BadInput(f"{file} is damaged, or is not a {file.suffix} file of plain numbers.") from error


def _npy(file: Path) -> dict[str, Tensor]:
    array = np.lib.format.open_memmap(file, mode="r")
    return {"": Tensor(str(array.dtype), array if array.dtype.kind in "fiu" else None)}


def _safetensors(file: Path) -> dict[str, Tensor]:
    """Read here, since safetensors gives NumPy no bfloat16, and torch takes seconds to import."""
    data = np.memmap(file, mode="r")
    if (end := 8 + struct.unpack("<Q", data[:8].tobytes())[0]) > MAX_BYTES:
        raise ValueError("the header is too long")

    def tensor(facts: dict[str, Any]) -> Tensor:
        if (kind := facts["dtype"]) not in _FLOATS:
            return Tensor(kind, None)
        first, last = facts["data_offsets"]
        return Tensor(kind, data[end + first : end + last].view(_FLOATS[kind]).reshape(facts["shape"]))

    header = json.loads(data[8:end].tobytes())
    return {name: tensor(facts) for name, facts in header.items() if name != "__metadata__"}


class _StrictReader(GGUFReader):
    """The library reads nothing beyond a file's end, and would do so for as long as a damaged count says."""

    def _get(self, offset: int, dtype: Any, count: int = 1, override_order: Any = None) -> NDArray:
        if len(found := super()._get(offset, dtype, count, override_order)) < count:
            raise ValueError("the file is cut short")
        return found


def _gguf(file: Path) -> dict[str, Tensor]:
    tensors = {}
    for each in _StrictReader(file).tensors:
        stored = each.data.view("<u2") if each.tensor_type == GGMLQuantizationType.BF16 else each.data
        kind = each.tensor_type.name
        tensors[each.name] = Tensor(kind, stored if kind in _FLOATS else None)
    return tensors


_OPENERS = {".npy": _npy, ".safetensors": _safetensors, ".gguf": _gguf}
