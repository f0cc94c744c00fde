"""The playback clock. Frames are chosen by time, so a slow machine drops frames instead of slowing down."""

import time
from collections.abc import Callable


class Clock:
    """Counts frames. Two stages that share one stay in step."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.frames, self.fps = 1, 24
        self.looping = False
        self._now = now
        self._from = 0.0
        self._since: float | None = None

    @property
    def frame(self) -> int:
        reached = int(self._reached)
        return reached % self.frames if self.looping else min(reached, self.frames - 1)

    @property
    def playing(self) -> bool:
        return self._since is not None and (self.looping or self._reached < self.frames)

    @property
    def origin_s(self) -> float | None:
        """When frame 0 was due, on this time round the loop. It is None in a pause, and not at the end."""
        if self._since is None:
            return None
        laps = int(self._reached // self.frames) if self.looping else 0
        return self._since + (laps * self.frames - self._from) / self.fps

    @property
    def _reached(self) -> float:
        return self._from + (0 if self._since is None else (self._now() - self._since) * self.fps)

    def load(self, frames: int, fps: int) -> None:
        self.frames, self.fps = max(frames, 1), fps
        self.seek(0)

    def play(self) -> None:
        """From the start, if the end has been reached."""
        self._from = 0 if self.frame >= self.frames - 1 else self.frame
        self._since = self._now()

    def seek(self, frame: int) -> None:
        """Go to a frame, and pause there."""
        self._from, self._since = min(max(frame, 0), self.frames - 1), None

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.frame)
        else:
            self.play()

    def toggle_loop(self) -> None:
        playing = self.playing
        self.seek(self.frame)
        self.looping = not self.looping
        if playing or self.looping:
            self.play()

    def wait_at(self, frame: int) -> None:
        """Keep playing, but from this frame and from now: its picture is not there yet."""
        if self._since is not None:
            self._from, self._since = frame, self._now()
