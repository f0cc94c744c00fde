import pickle
import struct

import gguf
import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from core.base.errors import BadInput
from core.lab.neurons import tensor_files
from core.lab.neurons.vectors import Selection, parse_layers, read_vector
from core.models.personas.push import Vector
from core.models.weights.profiles import Shape

VALUES = [2.0, -4.0, 1.0]
SHAPE = Shape(layers=4, neurons=9, width=3)
MATRIX = np.array([[1, 0, 0], [0, 2, 0], [0, 0, -4], [8, 0, 0]], "f4")


def write_gguf(file, tensors, **options):
    """As repeng writes a control vector."""
    writer = gguf.GGUFWriter(file, "controlvector")
    writer.add_string("controlvector.model_hint", "llama")
    writer.add_uint32("controlvector.layer_count", len(tensors))
    for name, values in tensors.items():
        writer.add_tensor(name, values, **options)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return file


def by_layer(file, **asked):
    axis = read_vector(file, Selection(**asked), SHAPE)
    return {each.layer: each.values.tolist() for each in ([axis] if isinstance(axis, Vector) else axis.parts)}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float32, torch.float64])
def test_a_safetensors_vector_is_read_in_any_float(tmp_path, dtype):
    save_file({"v": torch.tensor([VALUES], dtype=dtype)}, tmp_path / "v.safetensors", {"by": "someone"})
    assert read_vector(tmp_path / "v.safetensors", Selection(3)).values.tolist() == [0.5, -1, 0.25]


@pytest.mark.parametrize("array", [np.array(VALUES, ">f8") * 1e300, np.array([VALUES], "i2").T])
def test_a_numpy_vector_is_read_at_any_scale(tmp_path, array):
    np.save(tmp_path / "v.npy", array)
    assert read_vector(tmp_path / "v.npy", Selection(3)).values.tolist() == [0.5, -1, 0.25]


def test_one_of_several_tensors_must_be_named(tmp_path):
    save_file({"joy": torch.ones(3), "gloom": -torch.ones(3)}, file := tmp_path / "v.safetensors")
    assert read_vector(file, Selection(0, "gloom")).values.tolist() == [-1] * 3
    with pytest.raises(BadInput, match="Name one with --key: gloom, joy"):
        read_vector(file, Selection(0))
    with pytest.raises(BadInput, match="did you mean 'gloom'"):
        read_vector(file, Selection(0, "glom"))


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.ones((2, 3)), r"shape \[2, 3\]"),
        (np.zeros(3), "all zeros"),
        (np.array([1, np.nan]), "NaN"),
        (np.array([1j, 2]), "complex"),
        (np.array([{}, {}]), "plain numbers"),
    ],
)
def test_what_is_no_direction_is_refused(tmp_path, array, message):
    np.save(tmp_path / "v.npy", array)
    with pytest.raises(BadInput, match=message):
        read_vector(tmp_path / "v.npy", Selection(0))


@pytest.mark.parametrize("name", ["v.npy", "v.safetensors", "v.gguf", "v.pt"])
def test_a_pickle_or_a_cut_file_is_refused(tmp_path, name):
    np.save(tmp_path / "whole.npy", np.ones(100))
    for content in (pickle.dumps(VALUES), b"", (tmp_path / "whole.npy").read_bytes()[:200]):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(BadInput, match=r"damaged|never read"):
            read_vector(tmp_path / name, Selection(0))


@pytest.mark.parametrize("kind", ["F32", "F16", "BF16"])
def test_a_control_vector_keeps_its_layers_and_their_relative_lengths(tmp_path, kind):
    kind = gguf.GGMLQuantizationType[kind]
    rows = {f"direction.{layer}": MATRIX[layer] * (layer != 2) for layer in (3, 1, 2)}
    stored = {name: gguf.quantize(row, kind) for name, row in rows.items()}
    file = write_gguf(tmp_path / "c.gguf", stored, raw_dtype=kind)
    assert list(by_layer(file).items()) == [(1, [0, 0.25, 0]), (3, [1, 0, 0])]
    for asked in ({"layer": 1}, {"layers": parse_layers("0-2")}, {"key": "direction.1"}):
        assert by_layer(file, **asked) == {1: [0, 1, 0]}
    with pytest.raises(BadInput, match="Its layers are: 1, 2, 3"):
        by_layer(file, layer=0)


@pytest.mark.parametrize("name", ["{}", "layer_{}", "model.layers.{}", "L{}"])
def test_tensors_that_are_named_for_layers_go_to_those_layers(tmp_path, name):
    save_file({name.format(n): torch.tensor(MATRIX[n]) for n in (0, 2)}, file := tmp_path / "v.safetensors")
    assert by_layer(file) == {0: [0.25, 0, 0], 2: [0, 0, -1]}


@pytest.mark.parametrize("names", [("feature_1", "feature_2"), ("layer_1", "layer.1"), ("layer_1", "bias")])
def test_other_numbered_tensors_are_not_taken_for_layers(tmp_path, names):
    save_file({name: torch.ones(3) for name in names}, file := tmp_path / "v.safetensors")
    with pytest.raises(BadInput, match="Name one with --key"):
        by_layer(file)


def test_a_matrix_may_have_a_row_for_each_layer(tmp_path):
    whole = dict(enumerate((MATRIX / 8).tolist()))
    for matrix in (MATRIX, np.vstack([[99, 99, 99], MATRIX])):
        np.save(file := tmp_path / "m.npy", matrix)
        assert by_layer(file) == whole
        assert by_layer(file, layers=range(2, 4)) == {2: whole[2], 3: whole[3]}
    np.save(file, MATRIX[:2])
    assert by_layer(file, layers=range(2, 4)) == {2: [0.5, 0, 0], 3: [0, 1, 0]}


@pytest.fixture
def autoencoder(tmp_path):
    """By chance it has as many features as the model has layers."""
    decoder = torch.tensor(MATRIX, dtype=torch.bfloat16)
    tensors = {"W_dec": decoder, "linear": decoder.T.contiguous(), "b": torch.ones(3), "n": torch.arange(3)}
    save_file(tensors, file := tmp_path / "sae.safetensors")
    return file


def test_one_feature_is_taken_from_a_matrix_of_any_size_whichever_way_it_lies(autoencoder, monkeypatch):
    monkeypatch.setattr(tensor_files, "MAX_BYTES", autoencoder.stat().st_size - 1)
    for key in ("W_dec", "linear"):
        assert by_layer(autoencoder, key=key, row=2, layer=1) == {1: [0, 0, -1]}
    with pytest.raises(BadInput, match="over the limit"):
        by_layer(autoencoder, key="b", layer=1)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"key": "W_dec"}, "--row"),
        ({"key": "W_dec", "layer": 1}, "--row"),
        ({"key": "W_dec", "layers": range(9), "row": 1}, "can't go with"),
        ({"key": "W_dec", "row": 1}, "needs the layer"),
        ({"key": "W_dec", "row": 4, "layer": 1}, "0 to 3"),
        ({"key": "W_dec", "row": -1, "layer": 1}, "0 to 3"),
        ({"row": 1, "layer": 1}, "Name one with --key"),
        ({"key": "b"}, "needs the layer"),
        ({"key": "b", "row": 1, "layer": 1}, "no row 1"),
        ({"key": "n", "layer": 1}, "I64"),
    ],
)
def test_an_unclear_choice_is_refused(autoencoder, asked, message):
    with pytest.raises(BadInput, match=message):
        by_layer(autoencoder, **asked)


def test_a_bad_control_vector_is_refused(tmp_path):
    file = tmp_path / "c.gguf"
    for other, message in ((np.ones(4, "f4"), "differ in width"), (np.full(3, np.inf, "f4"), "infinity")):
        with pytest.raises(BadInput, match=message):
            by_layer(write_gguf(file, {"direction.1": MATRIX[0], "direction.2": other}))
    endless_array = b"GGUF" + struct.pack("<IQQQcIIQ", 3, 0, 1, 1, b"a", 9, 0, 2**62)
    for content in (file.read_bytes()[:-30], endless_array):
        (cut := tmp_path / "cut.gguf").write_bytes(content)
        with pytest.raises(BadInput, match="damaged"):
            by_layer(cut)
