"""Takes a user's steering vector from a file: a lone vector, a row of a matrix, or one for each layer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.base.errors import BadInput, unknown
from core.lab.neurons.tensor_files import MAX_BYTES, Tensor, open_tensors
from core.models.personas.push import LayerVectors, Vector
from core.models.weights.profiles import Shape

_LAYER_NAME = re.compile(r"(?:direction\.|(?:\D*[._])?(?:layers?|blocks?|l)[._ ]?)?(\d{1,4})", re.I | re.A)
"""llama.cpp adds `direction.N` to the output of layer N, counted from 0, which is how we count too."""
_ONE_LAYER = "A vector needs the layer that it is added at, counted from 0: --layer N."


@dataclass(frozen=True)
class Selection:
    """Which part of a file is the vector, and where it is added."""

    layer: int | None = None
    key: str | None = None
    """The tensor's name, in a file that holds several."""
    row: int | None = None
    layers: range | None = None
    """Those to use, of a file with a vector for each layer."""

    def __post_init__(self) -> None:
        if self.layers is not None and (self.layer is not None or self.row is not None):
            raise BadInput("--layers takes a vector for each layer, so it can't go with --layer or --row.")


def parse_layers(text: str) -> range:
    """`10-20` is both of those and all between."""
    found = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", text, re.ASCII)
    if not found or not (layers := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise BadInput(f"--layers takes the first layer and the last, such as 10-20, not {text[:60]!r}.")
    return layers


def read_vector(file: Path, asked: Selection, shape: Shape | None = None) -> Vector | LayerVectors:
    """The model's `shape`, if it is known, says which way a matrix lies."""
    tensors = open_tensors(file, for_one_row=asked.row is not None)
    if asked.key is not None and "" not in tensors:
        if asked.key not in tensors:
            raise BadInput(unknown("tensor", asked.key, tensors))
        return _from_tensor(file, asked.key, tensors[asked.key], asked, shape, is_alone=len(tensors) == 1)
    if len(tensors) == 1:
        return _from_tensor(file, *tensors.popitem(), asked, shape, is_alone=True)
    by_layer = {_layer_in(name): each for name, each in tensors.items()}
    if None in by_layer or len(by_layer) < len(tensors) or asked.row is not None:
        raise BadInput(
            f"{file} holds {len(tensors)} tensors. Name one with --key: {', '.join(tensors)[:300]}"
        )
    vectors = {layer: _lone(file, each) for layer, each in by_layer.items() if layer is not None}
    wanted = asked.layers if asked.layer is None else range(asked.layer, asked.layer + 1)
    return _for_layers(file, vectors, wanted)


def _layer_in(name: str) -> int | None:
    return int(found[1]) if (found := _LAYER_NAME.fullmatch(name)) else None


def _from_tensor(
    file: Path, name: str, tensor: Tensor, asked: Selection, shape: Shape | None, is_alone: bool
) -> Vector | LayerVectors:
    sizes, layer = _sizes(file, tensor), _layer_in(name) if asked.layer is None else asked.layer
    if len(sizes) == 1 and asked.row:
        raise BadInput(f"{file} holds one vector, so it has no row {asked.row}. Leave out --row.")
    if len(sizes) == 1 or asked.row is not None:
        values = tensor.numbers() if len(sizes) == 1 else _row(file, tensor, asked.row or 0, shape)
        if layer is None:
            raise BadInput(_ONE_LAYER)
        return _for_layers(file, {layer: values}, asked.layers)
    # One of several tensors, such as an autoencoder's, may have as many rows as there are layers by chance.
    layers = _layers_of_rows(sizes[0], asked.layers, shape)
    if layers is None or asked.layer is not None or not (is_alone or asked.layers):
        raise BadInput(
            f"{file} holds a matrix of shape {sizes}. Take one row with --row N --layer N. "
            "If it has a row for each layer, say which with --layers FIRST-LAST."
        )
    rows = {layer: row for layer, row in zip(layers, tensor.numbers(), strict=True) if layer >= 0}
    return _for_layers(file, rows, asked.layers)


def _sizes(file: Path, tensor: Tensor) -> list[int]:
    """Of a vector or a matrix, without any sizes of 1."""
    if tensor.stored is None:
        raise BadInput(f"{file} holds {tensor.kind}, and a vector is of floats.")
    sizes = list(tensor.stored.squeeze().shape)
    if len(sizes) not in (1, 2) or not all(sizes):
        raise BadInput(
            f"{file} holds a tensor of shape {list(tensor.stored.shape)}, and a vector is one row of numbers."
        )
    if max(sizes) * tensor.stored.itemsize > MAX_BYTES:
        raise BadInput(f"One row of {file} is over the limit of {MAX_BYTES // 10**6} MB.")
    return sizes


def _lone(file: Path, tensor: Tensor) -> NDArray[np.float64]:
    if len(sizes := _sizes(file, tensor)) != 1:
        raise BadInput(f"{file} holds matrices, such as one of shape {sizes}. Choose with --key and --row.")
    return tensor.numbers()


def _row(file: Path, tensor: Tensor, row: int, shape: Shape | None) -> NDArray[np.float64]:
    """Or that column, if only the columns fit the model: a torch Linear stores its features so."""
    rows, columns = _sizes(file, tensor)
    is_turned = shape is not None and rows == shape.width != columns
    count = columns if is_turned else rows
    if not 0 <= row < count:
        raise BadInput(f"Row {row} is out of range: the matrix in {file} has vectors 0 to {count - 1}.")
    return tensor.numbers(slice(None), row) if is_turned else tensor.numbers(row)


def _layers_of_rows(rows: int, asked: range | None, shape: Shape | None) -> range | None:
    """The layer of each row. transformers' hidden states open with the embeddings, which count as -1."""
    if asked and len(asked) == rows:
        return asked
    if shape and rows in (shape.layers, shape.layers + 1):
        return range(shape.layers - rows, shape.layers)
    return None


def _for_layers(
    file: Path, vectors: Mapping[int, NDArray[np.float64]], wanted: range | None
) -> Vector | LayerVectors:
    chosen = {layer: each for layer, each in vectors.items() if wanted is None or layer in wanted}
    if not chosen:
        held = ", ".join(map(str, sorted(vectors)))
        raise BadInput(f"{file} has no vector for such a layer. Its layers are: {held[:300]}.")
    if len({len(each) for each in chosen.values()}) > 1:
        raise BadInput(f"The vectors in {file} differ in width.")
    if not all(np.isfinite(each).all() for each in chosen.values()):
        raise BadInput(f"The vector in {file} holds NaN or infinity.")
    # Scaled as one, so that a float of any size holds them and their relative lengths stay.
    peak = max(np.abs(each).max() for each in chosen.values())
    scaled = {layer: each / (peak or 1) for layer, each in sorted(chosen.items())}
    used = {layer: each for layer, each in scaled.items() if each.astype(LayerVectors.STORED).any()}
    if not used:
        raise BadInput(f"The vector in {file} is all zeros, so it has no direction.")
    if len(used) > 1:
        return LayerVectors.rounded(used)
    layer, values = used.popitem()
    return Vector(layer, values.astype("<f4").tobytes())
