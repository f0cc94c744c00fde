"""Keeps what a model has read of texts that only grow, in memory and on disk, so that it is read once."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, takewhile

from diskcache import Cache

from core.base.files import cache_dir
from core.models.runtime.engine.network import Engine
from core.models.runtime.networks.network import Additions, Memory, Network

HELD_TOKENS = 4200
"""In memory, over all texts: about 600 MB on `large`. The text that was read last is always held."""
STORED_BYTES = 2 * 10**9


class Past(str):
    """A part of a prompt that is read with no push, so that it holds at any dose. Such parts come first."""


@dataclass(frozen=True)
class _Text:
    keys: list[str]
    """For each part, a digest of it and of all before it."""
    ends: list[int]
    """Where each part ends, in tokens."""
    memory: Memory


class Histories:
    def __init__(self, network: Network, model: str) -> None:
        self._network = network
        self._name = network.identity if isinstance(network, Engine) else f"{model} {network.precision}"
        self._held: list[_Text] = []

    def after(self, parts: Sequence[list[int]]) -> Memory:
        """The caller's own memory of these parts. Each is read by itself, so the result is the same
        whether it was held, stored or neither."""
        keys, ends = _digests(parts), list(accumulate(map(len, parts)))
        count, memory = self._nearest(keys)
        for at in range(count, len(parts)):
            memory = self._extended(memory, parts[at], keys[at])
            # Each part is held at once, so that a cancelled reading goes on from where it was.
            self._hold(_Text(keys[: at + 1], ends[: at + 1], memory))
        assert memory
        return memory.copy()

    def text_after(self, parts: Sequence[list[int]], write: Callable[[], str]) -> str:
        """What `write` returns, which must depend on these parts alone. It is stored, and written once."""
        key = f"text {self._name} {_digests(parts)[-1]}"
        if (text := self._store.get(key)) is None:
            self._store[key] = text = write()
        return text

    def measured(self, on: Sequence[list[int]], measure: Callable[[], list[float]]) -> list[float]:
        """As `text_after`, for figures of the model itself. Only the engine's are stored, since only its
        name says which weights it has."""
        if not isinstance(self._network, Engine):
            return measure()
        return json.loads(self.text_after(on, lambda: json.dumps(measure())))

    def _nearest(self, keys: list[str]) -> tuple[int, Memory | None]:
        """How many of the parts are held, and the memory of just those."""

        def shared(text: _Text) -> int:
            return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(text.keys, keys, strict=False))))

        for text in sorted(self._held, key=shared, reverse=True):
            memory, count = text.memory.copy(), shared(text)
            if count == len(text.keys) or (count and memory.forget(text.ends[-1] - text.ends[count - 1])):
                self._hold(text)
                return count, memory
        return 0, None

    def _hold(self, text: _Text) -> None:
        self._held = [*(each for each in self._held if each.keys[-1] not in text.keys), text]
        while len(self._held) > 1 and sum(each.ends[-1] for each in self._held) > HELD_TOKENS:
            del self._held[0]

    def _extended(self, memory: Memory | None, tokens: list[int], digest: str) -> Memory:
        """Only the engine's memory is stored: elsewhere its form varies, and a GPU reads quickly."""
        network, key = self._network, f"memory {self._name} {digest}"
        if not isinstance(network, Engine):
            return network.read(memory and memory.copy(), [tokens], 1, Additions())[1]
        if restored := network.restored(memory, len(tokens), self._store.get(key, b"")):
            return restored
        memory = network.remembered(memory, tokens)
        self._store[key] = network.dumped(memory, len(tokens))
        return memory

    @cached_property
    def _store(self) -> Cache:
        return Cache(cache_dir("contexts"), size_limit=STORED_BYTES, eviction_policy="least-recently-used")


def _digests(parts: Sequence[list[int]]) -> list[str]:
    def chained(before: str, part: list[int]) -> str:
        return hashlib.sha256(f"{before}{part}".encode()).hexdigest()

    return list(accumulate(parts, chained, initial=""))[1:]
