"""Plays the sound of what a stage is showing, in time with its clock. No call blocks.

One thread makes each move's sound ahead of the playhead. Another tells the device, so a pause never waits.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from core.base.errors import DirectorError
from core.base.worker import Worker
from core.production import Production
from director.playback.clock import Clock
from director.playback.playlist import Playlist
from render.sound.sampling import RATE
from render.voices.live import LiveSound
from render.voices.recording import Booth
from render.voices.voice import Voice

DEVICE = "director.playback.device:Device"
MOVES_AHEAD = 2
PATIENCE_S = 4.0
"""Playback waits this long for a move's sound. After that it goes on, and the sound joins it when it can."""


@dataclass(eq=False)
class _Reel:
    """A playlist's sound, around the spool that is playing."""

    playlist: Playlist
    index: int = 0
    since_s: float = field(default_factory=time.monotonic)
    """When that spool was reached."""
    made: dict[int, NDArray[np.int16]] = field(default_factory=dict)
    abandoned: threading.Event = field(default_factory=threading.Event)

    @property
    def wanted(self) -> range:
        return range(self.index, min(self.index + 1 + MOVES_AHEAD, len(self.playlist.spools)))


class Loudspeaker:
    def __init__(self, production: Production, is_muted: bool = False, device: str = DEVICE) -> None:
        self.is_muted = is_muted
        self.has_voices: bool | None = None
        self.has_device: bool | None = None
        """These two are None until they have been looked for."""
        self._production, self._booth, self._device = production, Booth(), Worker("sound", device)
        self._reel = _Reel(Playlist())
        self._live: tuple[_Reel, int, LiveSound] | None = None
        """With the spool that it would mix next."""
        self._origin_s: float | None = None
        self._last_origin_s: float | None = None
        self._closed = False
        self._to_make, self._to_tell = threading.Event(), threading.Event()
        self._threads = [threading.Thread(target=each, daemon=True) for each in (self._make, self._tell)]

    def follow(self, playlist: Playlist, clock: Clock) -> None:
        """Call it at each tick of the stage. It holds the clock while the move's sound is being made."""
        if self.is_muted or self.has_device is False or not playlist.spools:
            self.silence()
            return
        index, reel = playlist.at(clock.frame)[0], self._reel
        if reel.playlist is not playlist:
            reel.abandoned.set()
            self._origin_s, self._reel = None, (reel := _Reel(playlist, index))
            self._wake()
        if reel.index != index:
            reel.index, reel.since_s = index, time.monotonic()
            self._wake()
        is_due = self.has_device and index not in reel.made and time.monotonic() < reel.since_s + PATIENCE_S
        if is_due and clock.playing:
            clock.wait_at(clock.frame)
        # A clock that is waiting, for a picture or for us, has another origin at every tick.
        origin_s, last_s, self._last_origin_s = clock.origin_s, self._last_origin_s, clock.origin_s
        self._start_at(origin_s if origin_s == last_s else None)

    def silence(self) -> None:
        """Until the next `follow`."""
        self._start_at(None)

    def toggle(self) -> None:
        self.is_muted = not self.is_muted
        self.silence()

    def close(self) -> None:
        self._closed = True
        self._reel.abandoned.set()
        for event in (self._to_make, self._to_tell):
            event.set()
        for thread in self._threads:
            self._end_processes()
            if thread.ident:
                thread.join(1)
        # A call that began as they ended has started one again.
        self._end_processes()

    def _end_processes(self) -> None:
        self._device.close()
        self._booth.close()

    def _start_at(self, origin_s: float | None) -> None:
        if origin_s != self._origin_s:
            self._origin_s = origin_s
            self._to_tell.set()

    def _wake(self) -> None:
        for thread, event in zip(self._threads, (self._to_make, self._to_tell), strict=True):
            event.set()
            if thread.ident is None:
                thread.start()

    def _make(self) -> None:
        while not self._closed:
            self._to_make.clear()
            reel = self._reel
            if (index := next((each for each in reel.wanted if each not in reel.made), None)) is None:
                self._to_make.wait()
                continue
            samples = np.zeros(0, np.int16)
            try:
                samples = self._samples(reel, index)
            except Exception:  # Whatever goes wrong with a move's sound, its picture still plays.
                self._live = None
            kept = {at: each for at, each in reel.made.items() if abs(at - reel.index) <= MOVES_AHEAD}
            reel.made = {**kept, index: samples}
            self._to_tell.set()

    def _samples(self, reel: _Reel, index: int) -> NDArray[np.int16]:
        if self._live and self._live[:2] == (reel, index):
            live = self._live[2]
        else:
            looks = {each.id: each.look for each in self._production.scene.company}
            chosen = {who: Voice.parse(text) for who, text in self._production.voices().items()}
            live = LiveSound(self._booth, looks, chosen)
        self._live, self.has_voices = (reel, index + 1, live), live.has_voices
        if self.has_voices and self.has_device is None:
            self._open()
        if not (self.has_voices and self.has_device and (move := reel.playlist.spools[index].load())):
            return np.zeros(0, np.int16)
        return live.samples(move, index + 1 == len(reel.playlist.spools), reel.abandoned)

    def _open(self) -> None:
        is_open = False
        with suppress(DirectorError):
            is_open = self._device.call("open", RATE)
        if not is_open:
            self._device.close()
        self.has_device = is_open

    def _tell(self) -> None:
        while self._to_tell.wait() and not self._closed:
            self._to_tell.clear()
            reel, origin_s = self._reel, self._origin_s
            if not self.has_device:
                continue
            starts, spools = reel.playlist.starts, reel.playlist.spools
            made = sorted(reel.made.items())
            tracks = (
                []
                if origin_s is None
                else [(origin_s + starts[at] / spools[at].fps, each) for at, each in made]
            )
            # A process that has died is opened afresh for the next move, if there is still a device.
            if self._device.pid is None:
                self.has_device = None
                continue
            with suppress(DirectorError):
                self._device.call("play", tracks)
