import pickle

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from core.base.errors import BadInput
from core.lab.neurons.vectors import read_vector

VALUES = [2.0, -4.0, 1.0]


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float32, torch.float64])
def test_a_safetensors_vector_is_read_in_any_float(tmp_path, dtype):
    save_file({"v": torch.tensor([VALUES], dtype=dtype)}, tmp_path / "v.safetensors", {"by": "someone"})
    assert read_vector(tmp_path / "v.safetensors", 3).values == [0.5, -1, 0.25]


@pytest.mark.parametrize("array", [np.array(VALUES, ">f8") * 1e300, np.array([VALUES], "i2").T])
def test_a_numpy_vector_is_read_at_any_scale(tmp_path, array):
    np.save(tmp_path / "v.npy", array)
    assert read_vector(tmp_path / "v.npy", 3).values == [0.5, -1, 0.25]


def test_one_of_several_tensors_must_be_named(tmp_path):
    save_file({"joy": torch.ones(3), "gloom": -torch.ones(3)}, file := tmp_path / "v.safetensors")
    assert read_vector(file, 0, "gloom").values == [-1] * 3
    with pytest.raises(BadInput, match="Name one with --key: gloom, joy"):
        read_vector(file, 0)
    with pytest.raises(BadInput, match="did you mean 'gloom'"):
        read_vector(file, 0, "glom")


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
        read_vector(tmp_path / "v.npy", 0)


@pytest.mark.parametrize("name", ["v.npy", "v.safetensors", "v.pt"])
def test_a_pickle_or_a_cut_file_is_refused(tmp_path, name):
    np.save(tmp_path / "whole.npy", np.ones(100))
    for content in (pickle.dumps(VALUES), b"", (tmp_path / "whole.npy").read_bytes()[:200]):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(BadInput, match=r"damaged|never read"):
            read_vector(tmp_path / name, 0)
