"""Builds the ONNX graph of one pass through a converted model.

A pass reads T tokens into a cache of S slots, the last T of which are their own.

| Input | Shape | Holds |
|---|---|---|
| embedded | [1, T, hidden] | The tokens' embeddings |
| cos, sin | [1, T, head / 2] | Each token's rotary position |
| mask | [1, 1, T, S] | 0 for each slot that a token sees, and a huge negative number for the rest |
| last_slot, slots | [1], [] | S - 1 and S |
| pushes | [layers, hidden] | What is added to each layer's output |
| kept | [K] | The tokens after which logits are wanted |
| watched | [W] | The neurons whose activations are wanted, the same in every layer |
| N.key, N.value | [1, key heads, capacity, head] | The cache, shared with N.key.out and N.value.out |
| N.LINEAR.down, N.LINEAR.up | [inputs, rank], [rank, outputs] | A LoRA, if the graph is `adapted` |

The outputs are `logits` [1, K, vocabulary], each layer's residual stream, N.stream [1, T, hidden], and its
watched neurons, N.watched [1, T, W].
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from core.models.runtime.engine.checkpoint import NORMS
from core.models.runtime.engine.convert import HEAD, Conversion

CONTRIB = "com.microsoft"
INT8_SUMS = 4
"""The `accuracy_level` at which inputs are rounded to eight bits too, block by block. It is the quick one."""
IR_VERSION, OPSET = 11, 23


def build_graph(conversion: Conversion, adapted: bool) -> bytes:
    """The weights stay in `conversion.folder`, and the graph names their files."""
    return _Builder(conversion, adapted).model()


class _Builder:
    def __init__(self, conversion: Conversion, adapted: bool) -> None:
        self._conversion, self._sizes, self._adapted = conversion, conversion.checkpoint.sizes, adapted
        self._nodes: list[Any] = []
        self._weights: list[TensorProto] = []
        self._inputs: list[Any] = []
        self._outputs = ["logits"]

    def model(self) -> bytes:
        sizes = self._sizes
        stream = self._input("embedded", 1, "T", sizes.hidden)
        for name in ("cos", "sin"):
            self._input(name, 1, "T", sizes.head // 2)
        self._input("mask", 1, 1, "T", "S")
        self._input("last_slot", 1, kind=TensorProto.INT32)
        self._input("slots", kind=TensorProto.INT32)
        self._input("kept", "K", kind=TensorProto.INT64)
        self._input("watched", "W", kind=TensorProto.INT64)
        pushes = [f"{number}.push" for number in range(sizes.layers)]
        self._node(
            "Split", [self._input("pushes", sizes.layers, sizes.hidden)], *pushes, num_outputs=sizes.layers
        )
        for number in range(sizes.layers):
            stream = self._layer(number, stream)
        kept = self._node("Gather", [stream, "kept"], "kept_stream", axis=1)
        self._quantized(HEAD, self._normed("model.norm", kept), "logits")
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self._outputs]
        graph = helper.make_graph(self._nodes, "pass", self._inputs, outputs, self._weights)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString()

    def _layer(self, number: int, stream: str) -> str:
        first, second = (f"model.layers.{number}.{name}" for name in NORMS)
        attended = self._attention(number, self._normed(first, stream))
        stream = self._node("Add", [stream, self._linear(f"{number}.out", attended)], f"{number}.middle")
        normed = self._normed(second, stream)
        # With an alpha of 1, QuickGelu is SiLU.
        gate = self._linear(f"{number}.gate", normed)
        gate = self._node("QuickGelu", [gate], f"{number}.silu", domain=CONTRIB, alpha=1.0)
        neurons = self._node("Mul", [gate, self._linear(f"{number}.up", normed)], f"{number}.neurons")
        self._outputs.append(self._node("Gather", [neurons, "watched"], f"{number}.watched", axis=2))
        stream = self._node("Add", [stream, self._linear(f"{number}.down", neurons)], f"{number}.unpushed")
        self._outputs.append(f"{number}.stream")
        return self._node("Add", [stream, f"{number}.push"], f"{number}.stream")

    def _attention(self, number: int, normed: str) -> str:
        sizes, query = self._sizes, self._linear(f"{number}.q", normed)
        key, value = f"{number}.k", f"{number}.v"
        self._node("Split", [self._linear(f"{number}.kv", normed)], key, value, axis=2, num_outputs=2)
        if sizes.rotary[number]:
            query, key = (
                self._node("RotaryEmbedding", [name, "cos", "sin"], f"{name}.turned", num_heads=heads)
                for name, heads in ((query, sizes.heads), (key, sizes.key_heads))
            )
        cache = [
            self._input(f"{number}.{name}", 1, sizes.key_heads, "capacity", sizes.head)
            for name in ("key", "value")
        ]
        self._outputs += (written := [f"{name}.out" for name in cache])
        inputs = [query, key, value, *cache, "last_slot", "slots", "", "", "", "mask"]
        heads: dict[str, Any] = {"num_heads": sizes.heads, "kv_num_heads": sizes.key_heads}
        return self._node(
            "GroupQueryAttention", inputs, f"{number}.attended", *written, domain=CONTRIB, **heads
        )

    def _normed(self, name: str, stream: str) -> str:
        gains = self._constant(name, self._conversion.checkpoint.weight(name).float().numpy())
        return self._node("RMSNormalization", [stream, gains], f"{name}.out", epsilon=self._sizes.epsilon)

    def _linear(self, name: str, inputs: str) -> str:
        plain, matrix = self._quantized(name, inputs, f"{name}.plain"), self._conversion.matrices[name]
        if not self._adapted:
            return plain
        down = self._input(f"{name}.down", matrix.inputs, f"{name}.rank")
        up = self._input(f"{name}.up", f"{name}.rank", matrix.outputs)
        low = self._node("MatMul", [inputs, down], f"{name}.low")
        return self._node(
            "Add", [plain, self._node("MatMul", [low, up], f"{name}.change")], f"{name}.adapted"
        )

    def _quantized(self, name: str, inputs: str, output: str) -> str:
        matrix = self._conversion.matrices[name]
        rows = [matrix.outputs, matrix.inputs // matrix.block]
        for part, kind, shape, start, end in (
            (
                "bytes",
                TensorProto.UINT8,
                [*rows, matrix.block * matrix.bits // 8],
                matrix.offset,
                matrix.scales_offset,
            ),
            ("scales", TensorProto.FLOAT, rows, matrix.scales_offset, matrix.end),
        ):
            tensor = TensorProto(
                name=f"{name}.{part}", data_type=kind, dims=shape, data_location=TensorProto.EXTERNAL
            )
            for key, value in (("location", matrix.file), ("offset", start), ("length", end - start)):
                tensor.external_data.add(key=key, value=str(value))
            self._weights.append(tensor)
        return self._node(
            "MatMulNBits",
            [inputs, f"{name}.bytes", f"{name}.scales"],
            output,
            domain=CONTRIB,
            K=matrix.inputs,
            N=matrix.outputs,
            bits=matrix.bits,
            block_size=matrix.block,
            accuracy_level=INT8_SUMS,
        )

    def _input(self, name: str, *shape: int | str, kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def _constant(self, name: str, array: np.ndarray) -> str:
        self._weights.append(numpy_helper.from_array(array, name))
        return name

    def _node(self, operator: str, inputs: list[str], *outputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
        return outputs[0]
