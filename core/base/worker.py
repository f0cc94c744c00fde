"""A spawned process that serves one object's methods, and ends when its parent does.

The model, the GL context, Anny's build and Blender each live in one, so that the front imports none
of them and survives their crashes. A method that is a generator streams what it yields, and is
closed between two yields when the caller cancels; `stop_if_abandoned` stops any method sooner.
"""

import importlib
import inspect
import os
import queue
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Generator, Mapping
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from core.base.errors import Cancelled, DirectorError, WorkerDied, stop_if

POLL_S = 0.02
NICENESS = 10
"""A worker keeps every core busy, and a key must not wait for one."""
PACKAGES = str(Path(__file__).resolve().parents[2])
# -P keeps the working folder off sys.path: `core` and `render` are common names.
BOOT = "import sys; sys.path.append(sys.argv[1]); from core.base.worker import serve; serve(*sys.argv[2:])"

_calls = SimpleNamespace(serving=1, abandoned=0)
"""In a worker, the numbers of the call being served and of the latest one that the parent gave up."""


class Worker:
    """Calls methods of `target` ("package.module:Class") in a process of its own, one call at a time.

    The process starts at the first call, and again after it has died.
    """

    def __init__(self, name: str, target: str, env: Mapping[str, str] | None = None) -> None:
        self._name, self._target, self._env = name, target, dict(env or {})
        self._turn = threading.Lock()
        self._child: _Child | None = None

    @property
    def pid(self) -> int | None:
        """The process's id while it runs."""
        child = self._child
        return child.process.pid if child and child.process.poll() is None else None

    def call(self, method: str, *args: Any, cancel: threading.Event | None = None) -> Any:
        """The method's result. Whatever it yields on the way is dropped."""
        events = self.stream(method, *args, cancel=cancel)
        while True:
            try:
                next(events)
            except StopIteration as done:
                return done.value

    def stream(
        self, method: str, *args: Any, cancel: threading.Event | None = None
    ) -> Generator[Any, None, Any]:
        """Yield what the method yields and return its result. Raises `Cancelled` once `cancel` is set."""
        while not self._turn.acquire(timeout=POLL_S):
            stop_if(cancel)
        try:
            if self._child is None or self.pid is None:
                self.close()
                self._child = _Child(self._name, self._target, self._env)
            return (yield from self._child.converse(method, args, cancel))
        finally:
            self._turn.release()

    def close(self) -> None:
        """End the process. A call in flight raises `WorkerDied`."""
        child, self._child = self._child, None
        if child:
            child.process.kill()
            child.process.wait()


class _Child:
    """The parent's end of one process. Replies carry their call's number, so late ones are dropped."""

    def __init__(self, name: str, target: str, env: Mapping[str, str]) -> None:
        ours, theirs = socket.socketpair()
        self.name, self.calls = name, 0
        # Libraries write straight to the terminal, which belongs to the front.
        self.log: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", BOOT, PACKAGES, target, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=self.log,
                stderr=self.log,
                # Spinning threads would let the model and the renderer starve each other.
                env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ, **env},
                # Its own group keeps ctrl+c away. Its own session would undo `NICENESS` on Linux.
                process_group=0,
            )
        self.pipe = Connection(ours.detach())

    def __del__(self) -> None:
        self.log.close()

    def converse(
        self, method: str, args: tuple[Any, ...], cancel: threading.Event | None
    ) -> Generator[Any, None, Any]:
        self.calls += 1
        try:
            self.pipe.send((self.calls, method, args))
            while True:
                stop_if(cancel)
                if not self.pipe.poll(POLL_S):
                    continue
                call, kind, value = self.pipe.recv()
                if call != self.calls:
                    continue
                if kind == "result":
                    return value
                if kind == "error":
                    raise value
                yield value
        except (EOFError, OSError) as error:
            raise WorkerDied(self._obituary()) from error
        finally:
            with suppress(OSError):
                self.pipe.send((self.calls, None, ()))

    def _obituary(self) -> str:
        status = self.process.wait()
        self.log.seek(0)
        last = self.log.read().decode(errors="replace").strip().splitlines()[-1:]
        cause = "it was killed, perhaps for lack of memory" if status == -9 else "".join(last)[:300]
        return f"The {self.name} process stopped ({cause or f'status {status}'}). It restarts when needed."


def stop_if_abandoned() -> None:
    """Raise `Cancelled` in a worker whose caller has given up, so that the next call need not wait."""
    if _calls.abandoned >= _calls.serving:
        raise Cancelled("Stopped.")


def serve(target: str, descriptor: str) -> None:
    """The child's whole life. A thread listens, so that a cancel or the parent's end is heard at once."""
    os.nice(NICENESS)
    pipe = Connection(int(descriptor))
    calls: queue.SimpleQueue[tuple[int, str, tuple[Any, ...]]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                call, method, args = pipe.recv()
                if method is None:
                    _calls.abandoned = call
                else:
                    calls.put((call, method, args))
        except (EOFError, OSError):
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    served = None
    while True:
        call, method, args = calls.get()
        if _calls.abandoned >= call:
            continue
        _calls.serving = call
        try:
            if served is None:
                module, _, name = target.partition(":")
                served = getattr(importlib.import_module(module), name)()
            result = getattr(served, method)(*args)
            if inspect.isgenerator(result):
                with closing(result) as events:
                    result = None
                    try:
                        while _calls.abandoned < call:
                            pipe.send((call, "event", next(events)))
                    except StopIteration as done:
                        result = done.value
            pipe.send((call, "result", result))
        except Exception as error:
            pipe.send((call, "error", _portable(error)))


def _portable(error: Exception) -> DirectorError:
    """The error in a form that the parent can read without importing the library that raised it."""
    if isinstance(error, DirectorError):
        return error
    plain = DirectorError(f"{type(error).__name__}: {error}")
    plain.add_note("".join(traceback.format_exception(error)))
    return plain
