"""A sound device that plays to nowhere in real time, and writes down when each block is due and its peak."""

import os

import miniaudio
import numpy as np

from director.playback.device import Device


class RecordingDevice(Device):
    backends = (miniaudio.Backend.NULL,)

    def block(self, was, now, at_s, count):
        block = super().block(was, now, at_s, count)
        with open(os.environ["HEARD"], "a") as log:  # noqa: PTH123
            print(at_s, np.abs(np.frombuffer(block, np.int16)).max() / 2**15, file=log)
        return block


class NoDevice(Device):
    backends = (miniaudio.Backend.WINMM,)
