"""Caches a pure function whose arguments, such as arrays and worlds, can't be hashed."""

import hashlib
import io
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache, partial, wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Hasher(pickle.Pickler):
    def __init__(self, known: dict[int, tuple[object, bytes]]) -> None:
        self._stream, self._known = io.BytesIO(), known
        super().__init__(self._stream)
        self.fast = True  # Otherwise one object that appears twice differs from two that are equal.

    def digest(self, value: object) -> bytes:
        self.dump(value)
        return hashlib.sha256(self._stream.getvalue()).digest()

    def reducer_override(self, item: Any) -> Any:
        """A dataclass is hashed once however often it appears, and without its cached properties."""
        if not is_dataclass(item) or isinstance(item, type):
            return NotImplemented
        if id(item) not in self._known:
            values = type(item), *(getattr(item, each.name) for each in fields(item))
            self._known[id(item)] = item, _Hasher(self._known).digest(values)
        return bytes, (self._known[id(item)][1],)


def fingerprint(value: object) -> bytes:
    """The same only for values that are the same to the last bit. It means nothing in another process."""
    return _Hasher({}).digest(value)


@dataclass(frozen=True)
class _Call:
    key: bytes
    run: Callable[[], Any] = field(compare=False)


def cached_by_value(size: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """As `lru_cache`, by the arguments' `fingerprint`. Callers share a result, and must not change it."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        answer = lru_cache(size)(lambda call: call.run())

        @wraps(function)
        def cached(*args: Arguments.args, **named: Arguments.kwargs) -> Result:
            return answer(_Call(fingerprint((args, named)), partial(function, *args, **named)))

        return cached

    return decorate
