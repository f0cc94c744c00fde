"""The `Network` that runs a converted model in onnxruntime."""

import re
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray

from core.base.worker import stop_if_abandoned
from core.models.runtime.engine.checkpoint import LINEARS
from core.models.runtime.engine.convert import Conversion
from core.models.runtime.engine.graph import build_graph
from core.models.runtime.engine.kv_tree import Tree, Twins
from core.models.runtime.lora import Factors, Lora
from core.models.runtime.networks.network import Additions, Rows
from core.models.weights.profiles import Shape

CHUNK = 32
"""The most tokens in one pass. Longer passes are no quicker, and a pass can't be cancelled."""
UNSEEN = np.float32(-1e30)
Arrays = dict[str, NDArray]


class Engine:
    device = torch.device("cpu")

    def __init__(self, conversion: Conversion, adapted: bool = False) -> None:
        """The weights load in the background. Without `adapted`, they are loaded again if a LoRA is used."""
        self._conversion, self._checkpoint = conversion, conversion.checkpoint
        self._sizes = sizes = self._checkpoint.sizes
        self.vocabulary, self.shape = sizes.vocabulary, Shape(sizes.layers, sizes.neurons, sizes.hidden)
        self.window: int | None = sizes.window
        self.precision = f"{conversion.bits}-bit weights, in onnxruntime"
        self.identity = f"{conversion.folder} {onnxruntime.__version__}"
        """Changes whenever the same tokens could leave another memory."""
        self._embedding = self._checkpoint.weight("model.embed_tokens")
        self._rates = 1 / sizes.rope_theta ** (np.arange(0, sizes.head, 2) / sizes.head)
        self._loras: WeakKeyDictionary[Lora, Arrays] = WeakKeyDictionary()
        self._no_lora = Lora({})
        self._load(adapted)

    def read(
        self, memory: Any, rows: Rows, keep: int | None, additions: Additions
    ) -> tuple[torch.Tensor, Any]:
        if additions.twin:
            return self._read_twins(memory, rows[::2], keep, additions)
        lengths = [len(row) for row in rows]
        tree, seen = (memory or self._empty()).grown(lengths)
        kept = np.zeros(len(seen), bool)
        for length, end in zip(lengths, accumulate(lengths), strict=True):
            kept[end - (keep or length) : end] = True
        tokens = [token for row in rows for token in row]
        (logits,) = self._run(tree, seen, tokens, kept, additions, ["logits"])
        return torch.from_numpy(logits), tree

    def _read_twins(
        self, memory: Twins | None, rows: Rows, keep: int | None, additions: Additions
    ) -> tuple[torch.Tensor, Twins]:
        """In two passes. The rounding depends on what shares a pass, and a twin must change no result."""
        lora, counts = additions.lora, [keep or len(row) for row in rows]
        pushed, one = self.read(memory and memory.pushed, rows, keep, Additions(additions.pushes, lora=lora))
        plain, other = self.read(memory and memory.plain, rows, keep, Additions(lora=lora))
        pairs = zip(pushed.split(counts), plain.split(counts), strict=True)
        return torch.cat([each for pair in pairs for each in pair]), Twins(one, other)

    def remembered(self, memory: Any, tokens: Sequence[int]) -> Tree:
        """One row's memory with these tokens read, unpushed. It spares the work of predicting any."""
        tree, seen = (memory or self._empty()).grown([len(tokens)])
        self._run(tree, seen, tokens, np.zeros(len(tokens), bool), Additions(), [])
        return tree

    def dumped(self, memory: Any, count: int) -> bytes:
        """The keys and values of the `count` tokens that were just `remembered`."""
        return memory.last(count).tobytes()

    def restored(self, memory: Any, count: int, dump: bytes) -> Tree | None:
        """As `remembered`, from what was `dumped`. None if that is not whole."""
        sizes = self._sizes
        if len(dump) != 4 * sizes.layers * 2 * sizes.key_heads * count * sizes.head:
            return None
        tree, _ = (memory or self._empty()).grown([count])
        tree.last(count)[:] = np.frombuffer(dump, np.float32).reshape(tree.last(count).shape)
        return tree

    def _empty(self) -> Tree:
        sizes = self._sizes
        return Tree(np.zeros((sizes.layers, 2, sizes.key_heads, 0, sizes.head), np.float32))

    def column(self, layer: int, index: int) -> torch.Tensor:
        """From the original weights, so that a persona is the same on any engine."""
        return self._checkpoint.weight(f"model.layers.{layer}.mlp.down_proj")[:, index].float().clone()

    def direction(self, layer: int, index: int) -> torch.Tensor:
        return self.column(layer, index)

    def output_lengths(self, tokens: Sequence[int]) -> list[torch.Tensor]:
        (tree, seen), none = self._empty().grown([len(tokens)]), np.zeros(len(tokens), bool)
        names = [f"{number}.stream" for number in range(self._sizes.layers)]
        streams = self._run(tree, seen, tokens, none, Additions(), names)
        return [torch.from_numpy(each).norm(dim=-1) for each in streams]

    def activations(self, rows: Rows, neurons: Sequence[tuple[int, int]]) -> list[torch.Tensor]:
        lengths, tokens = [len(row) for row in rows], [token for row in rows for token in row]
        (tree, seen), none = self._empty().grown(lengths), np.zeros(len(tokens), bool)
        names = list(dict.fromkeys(f"{layer}.watched" for layer, _ in neurons))
        watched = self._run(tree, seen, tokens, none, Additions(), names, [index for _, index in neurons])
        own = [watched[names.index(f"{layer}.watched")][:, at] for at, (layer, _) in enumerate(neurons)]
        return list(torch.from_numpy(np.stack(own, 1)).split(lengths))

    def written_length(self, layer: int, index: int) -> float:
        return self.column(layer, index).norm().item()

    def linear_sizes(self, name: str) -> tuple[int, int] | None:
        found = re.fullmatch(r"model\.layers\.(\d+)\.(.+)", name)
        return self._sizes.linears.get(found[2]) if found and int(found[1]) < self._sizes.layers else None

    def _load(self, adapted: bool) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(self._conversion.folder)
        )
        # Lets go of the earlier weights before it loads any.
        self._loading: Future[Any] = Future()
        graph, beside = build_graph(self._conversion, adapted), ThreadPoolExecutor(1)
        self._loading = beside.submit(onnxruntime.InferenceSession, graph, options, ["CPUExecutionProvider"])
        beside.shutdown(wait=False)
        self._adapted = adapted

    def loaded(self) -> Any:
        """Waits for the weights, and returns onnxruntime's session."""
        return self._loading.result()

    def _run(
        self,
        tree: Tree,
        seen: NDArray[np.bool_],
        tokens: Sequence[int],
        kept: NDArray[np.bool_],
        additions: Additions,
        outputs: Sequence[str],
        watched: Sequence[int] = (),
    ) -> list[NDArray[np.float32]]:
        """Reads tokens into the tree's last slots. Returns each of the graph's `outputs`, a row a token."""
        if additions.lora and not self._adapted:
            self._load(adapted=True)
        pushes = np.zeros((self._sizes.layers, self._sizes.hidden), np.float32)
        for layer, vector in additions.pushes.items():
            pushes[layer] = vector.numpy()
        session = self.loaded()
        binding, results = session.io_binding(), []
        steady = {"pushes": pushes, "watched": np.array(watched, np.int64), **self._factors(additions.lora)}
        for name, array in steady.items():
            binding.bind_cpu_input(name, array)
        for start in range(0, len(tokens), CHUNK):
            stop_if_abandoned()
            part = slice(start, start + CHUNK)
            slots = seen.shape[1] - max(len(tokens) - part.stop, 0)
            angles = (seen[None, part].sum(2) - 1)[..., None] * self._rates
            inputs = {
                "embedded": self._embedding[None, list(tokens[part])].float().numpy(),
                "cos": np.cos(angles).astype(np.float32),
                "sin": np.sin(angles).astype(np.float32),
                "mask": ~seen[None, None, part, :slots] * UNSEEN,
                "last_slot": np.array([slots - 1], np.int32),
                "slots": np.array(slots, np.int32),
                "kept": np.flatnonzero(kept[part]),
            }
            for name, array in inputs.items():
                binding.bind_cpu_input(name, array)
            binding.clear_binding_outputs()
            for name in outputs:
                binding.bind_output(name)
            _bind_cache(binding, tree.buffer)
            session.run_with_iobinding(binding)
            results.append([each.numpy()[0] for each in binding.get_outputs()[: len(outputs)]])
        return [np.concatenate(chunks) for chunks in zip(*results, strict=True)]

    def _factors(self, lora: Lora | None) -> Arrays:
        """The graph's inputs for a LoRA. With none, they have a rank of 0."""
        if not self._adapted:
            return {}
        lora = lora or self._no_lora
        if lora not in self._loras:
            self._loras[lora] = arrays = {}
            for number in range(self._sizes.layers):
                for linear, names in LINEARS.items():
                    parts = [self._part(lora, number, name) for name in names]
                    arrays[f"{number}.{linear}.down"] = torch.cat([each.down for each in parts], 1).numpy()
                    arrays[f"{number}.{linear}.up"] = torch.block_diag(*(each.up for each in parts)).numpy()
        return self._loras[lora]

    def _part(self, lora: Lora, number: int, name: str) -> Factors:
        inputs, outputs = self._sizes.linears[name]
        nothing = Factors(torch.zeros(inputs, 0), torch.zeros(0, outputs))
        return lora.factors.get(f"model.layers.{number}.{name}", nothing)


def _bind_cache(binding: Any, buffer: NDArray[np.float32]) -> None:
    """The same memory is input and output, so that attention appends to it and copies nothing."""
    address, shape = buffer.ctypes.data, (1, *buffer.shape[2:])
    for number in range(len(buffer)):
        for name in (f"{number}.key", f"{number}.value"):
            binding.bind_input(name, "cpu", 0, np.float32, shape, address)
            binding.bind_output(f"{name}.out", "cpu", 0, np.float32, shape, address)
            address += buffer.strides[1]
