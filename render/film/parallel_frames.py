"""Renders a film's frames in several worker processes, since one alone leaves other cores mostly idle."""

import os
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Protocol, Self

import numpy as np
import psutil

from core.base.errors import Cancel, DirectorError
from core.base.resources import GB
from core.body.body import Body
from core.world.performance import Performance
from render.camera import Size, View
from render.pages.contact_sheet import Draw

MOST_PAINTERS, PAINTER_GB = 4, 1.0
FRAMES_WORTH_A_PAINTER = 200
"""Starting one takes about as long as a quarter of these."""


class FrameSource(Protocol):
    """A picture process, such as a `Studio`. Calling its class starts another."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...

    def prepare(self, bodies: Iterable[Body], cancel: Cancel) -> None: ...

    def frames(
        self, performance: Performance, frames: Iterable[int] | None, size: Size, view: View, cancel: Cancel
    ) -> Generator[np.ndarray, None, None]: ...


def painters_for(frames: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    room = int(psutil.virtual_memory().available / GB / PAINTER_GB)
    return max(min(MOST_PAINTERS, cores, room, frames // FRAMES_WORTH_A_PAINTER), 1)


@contextmanager
def relay(studio: FrameSource, painters: int, bodies: Sequence[Body], cancel: Cancel) -> Iterator[Draw]:
    """`studio` is the first of them. The others end with the block."""
    studios, done = [studio], threading.Event()

    def prepare(helper: FrameSource) -> None:
        # Whatever stops it now is met again, and told, at its first frame.
        with suppress(DirectorError):
            helper.prepare(bodies, done)

    def draw(move: Performance, frames: Sequence[int], size: Size, view: View) -> Iterator[np.ndarray]:
        # Each draws its next frame while the others' are being fetched.
        with ExitStack() as open_streams:
            streams = [
                open_streams.enter_context(
                    closing(each.frames(move, frames[n::painters], size, view, cancel))
                )
                for n, each in enumerate(studios)
            ]
            for number in range(len(frames)):
                yield next(streams[number % painters])

    with ExitStack() as stack:
        for _ in range(painters - 1):
            studios.append(stack.enter_context(type(studio)()))
            (starting := threading.Thread(target=prepare, args=studios[-1:], daemon=True)).start()
            stack.callback(starting.join)
        stack.callback(done.set)
        yield draw
