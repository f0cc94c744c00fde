"""What runs in the sound process: it plays samples on the machine's sound device, each at its own time.

Audio libraries write to the terminal, and a callback must never wait for the interface, so it runs apart.
"""

import time
from collections.abc import Generator, Sequence
from typing import Any

import miniaudio
import numpy as np
from numpy.typing import NDArray

PERIOD_MS, PERIODS = 25, 3
DRIFT_S = 0.08
"""Samples follow one another until they are this far from the clock, and then jump to it."""
Track = tuple[float, NDArray[np.int16]]
"""The `time.monotonic` of its first sample, and the samples. No two overlap."""


class Device:
    backends: Sequence[Any] = [each for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]

    def __init__(self) -> None:
        self._tracks: Sequence[Track] = ()

    def open(self, rate: int) -> bool:
        """Whether the machine has a device."""
        self._rate = rate
        try:
            self._device = miniaudio.PlaybackDevice(
                nchannels=1,
                sample_rate=rate,
                buffersize_msec=PERIOD_MS,
                callback_periods=PERIODS,
                backends=list(self.backends),
                app_name="director",
            )
            next(blocks := self._blocks())
            self._device.start(blocks)
        except miniaudio.MiniaudioError:
            return False
        return True

    def play(self, tracks: Sequence[Track]) -> None:
        """These, in place of any others."""
        self._tracks = tracks

    def block(self, was: Sequence[Track], now: Sequence[Track], at_s: float, count: int) -> bytes:
        """So many samples from that time. A change of tracks is faded, so that a pause does not click."""
        samples = self._samples(now, at_s, count)
        if was is not now:
            samples += np.linspace(1, 0, count) * (self._samples(was, at_s, count) - samples)
        return samples.astype(np.int16).tobytes()

    def _blocks(self) -> Generator[bytes, int, None]:
        count, at_s, now = (yield b""), 0.0, self._tracks
        while True:
            heard_s = time.monotonic() + (PERIODS - 1) * PERIOD_MS / 1000
            at_s = heard_s if abs(heard_s - at_s) > DRIFT_S else at_s
            was, now = now, self._tracks
            block, at_s = self.block(was, now, at_s, count), at_s + count / self._rate
            count = yield block

    def _samples(self, tracks: Sequence[Track], at_s: float, count: int) -> NDArray[np.float64]:
        found = np.zeros(count)
        for start_s, samples in tracks:
            first = round((at_s - start_s) * self._rate)
            part = samples[max(first, 0) : max(first + count, 0)]
            found[max(-first, 0) :][: len(part)] = part
        return found
