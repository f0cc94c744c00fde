"""Repeats our engine's passes in llama.cpp. It runs in a process of its own: see `replay.py`.

It keeps every prefix that a later pass continues, and drops the rest, so its cache is the best possible.
"""

import ctypes
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import llama_cpp as llama
import numpy as np

from benchmarks.peers.passes import Pass, Row

CELLS, SEQUENCES = 4096, 128
"""The most tokens, and the most texts, that a context holds at once."""


class Peer:
    def replay(
        self, passes: Sequence[Pass], files: Mapping[str, Path], lora: Path | None
    ) -> list[tuple[float, int | None]]:
        """For each pass, its seconds and the likeliest token to follow."""
        llama.llama_backend_init()
        models = {
            name: _made(
                llama.llama_model_load_from_file(bytes(file), llama.llama_model_default_params()), file
            )
            for name, file in files.items()
        }
        uses = Counter(row.parent for each in passes for row in each.rows)
        # A LoRA has a context of its own, since switching one on or off costs time.
        contexts = {
            (name, adapted): _Context(models[name], lora if adapted else None, threads, uses)
            for name, adapted, threads in {(each.model, each.adapted, each.threads) for each in passes}
        }
        return [contexts[each.model, each.adapted].repeat(each.rows) for each in passes]


class _Context:
    def __init__(self, model: Any, lora: Path | None, threads: int, uses: Counter[int | None]) -> None:
        """`uses` counts the rows that are still to continue each row."""
        options = llama.llama_context_default_params()
        options.n_ctx, options.n_seq_max, options.kv_unified = CELLS, SEQUENCES, True
        options.n_threads = options.n_threads_batch = threads
        self._context = _made(llama.llama_init_from_model(model, options), "a context")
        if lora:
            adapter = _made(llama.llama_adapter_lora_init(model, bytes(lora)), lora)
            adapters, scales = (llama.llama_adapter_lora_p_ctypes * 1)(adapter), (ctypes.c_float * 1)(1)
            llama.llama_set_adapters_lora(self._context, adapters, 1, scales)
        self._memory = llama.llama_get_memory(self._context)
        self._vocabulary = llama.llama_vocab_n_tokens(llama.llama_model_get_vocab(model))
        self._batch, self._uses = llama.llama_batch_init(CELLS, 0, 1), uses
        self._sequences: dict[int | None, int] = {}
        # The first pass brings the weights into memory.
        self.repeat([Row(-1, None, 0, (0, 0), 1)])

    def repeat(self, rows: Sequence[Row]) -> tuple[float, int | None]:
        began, batch, at = time.monotonic(), self._batch, 0
        for row in rows:
            self._sequences[row.id] = sequence = self._sequence_for(row)
            for place, token in enumerate(row.tokens):
                batch.token[at], batch.pos[at], batch.n_seq_id[at] = token, row.start + place, 1
                batch.seq_id[at][0], batch.logits[at] = sequence, place >= len(row.tokens) - row.predicted
                at += 1
        batch.n_tokens = at
        if status := llama.llama_decode(self._context, batch):
            raise RuntimeError(f"llama.cpp gave status {status} for {at} tokens after {rows[0].start}.")
        llama.llama_synchronize(self._context)
        seconds = time.monotonic() - began
        for row in rows:
            if not self._uses[row.id]:
                llama.llama_memory_seq_rm(self._memory, self._sequences.pop(row.id), -1, -1)
        if not rows[-1].predicted:
            return seconds, None
        logits = np.ctypeslib.as_array(llama.llama_get_logits_ith(self._context, -1), [self._vocabulary])
        return seconds, int(logits.argmax())

    def _sequence_for(self, row: Row) -> int:
        """One that holds what the row continues: its parent's own, if no later row needs that."""
        self._uses[row.parent] -= 1
        if row.parent is not None and not self._uses[row.parent]:
            sequence = self._sequences.pop(row.parent)
            llama.llama_memory_seq_rm(self._memory, sequence, row.start, -1)
            return sequence
        sequence = min(set(range(SEQUENCES)) - set(self._sequences.values()))
        if row.parent is not None:
            llama.llama_memory_seq_cp(self._memory, self._sequences[row.parent], sequence, 0, row.start)
        return sequence


def _made(pointer: Any, what: object) -> Any:
    if not pointer:
        raise RuntimeError(f"llama.cpp could not load {what}.")
    return pointer
