"""Adds voices to moves for playback and export. The stored moves are not changed."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import BinaryIO

from core.base.errors import Cancel, stop_if
from core.base.lazy_sequence import LazySequence
from core.base.progress import OnProgress, Progress
from core.body.look import Look
from core.world.performance import Performance
from render.voices.placing import placed
from render.voices.recording import RATE, Booth, Recording
from render.voices.retime import lingering
from render.voices.voice import Voice, cast_voices, voice_for

BREATH_S = 0.1
"""The least time between a line's last sound and the end of its move, unless the next line cuts it off."""
MOVES_HELD = 3


class Dubbing:
    """`looks` is the cast as it now stands, so that any range of turns has the same voices."""

    def __init__(
        self,
        performances: Sequence[Performance],
        looks: Mapping[str, Look],
        chosen: Mapping[str, Voice],
        cancel: Cancel = None,
    ) -> None:
        self._stored, self._looks, self._chosen, self._cancel = performances, looks, chosen, cancel
        self._booth, self.voices = Booth(), cast_voices(looks, chosen)
        self.moves: Sequence[Performance] = LazySequence(
            lru_cache(MOVES_HELD)(self._move), range(len(performances))
        )

    def close(self) -> None:
        """Let go of the models. The moves can still be read."""
        self._booth.close()

    def models(self) -> list[str]:
        """Those that the lines need."""
        spoken = (move for move in self._stored if move.speech and move.speech.words)
        return list(dict.fromkeys(self._voice(move).model for move in spoken))

    def record(self, track: BinaryIO | None, on_progress: OnProgress, warn: Callable[[str], None]) -> int:
        """Record every line, write the whole sound as 16-bit samples, and return the number of frames."""
        frames = written = 0
        for number, move in enumerate(self._stored):
            stop_if(self._cancel)
            on_progress(Progress("voices", "Recording the voices", number / len(self._stored)))
            recording = self._recording(move)
            if move.speech and move.speech.words and not recording:
                warn(
                    f"{self._voice(move).model} can't say {move.speech.line[:40]!r}, so that line is silent."
                )
            frames += _frames(move, recording)
            # Counted from the film's start, so that rounding never adds up.
            samples = round(frames * RATE / move.fps) - written
            written += samples
            if track:
                sound = recording.samples.astype("<i2").tobytes() if recording else b""
                track.write(sound[: 2 * samples].ljust(2 * samples, b"\0"))
        on_progress(Progress("voices", "Recording the voices", 1.0))
        return frames

    def _voice(self, move: Performance) -> Voice:
        """Someone who has since been recast had another voice, unless the director chose theirs."""
        look, now = move.clips[move.who].body.look, self._looks.get(move.who)
        if move.who in self._chosen:
            return self._chosen[move.who]
        if now and (now.proportions, now.age_years) == (look.proportions, look.age_years):
            return self.voices[move.who]
        return voice_for(look, (voice for who, voice in self.voices.items() if who != move.who))

    def _recording(self, move: Performance) -> Recording | None:
        if not move.speech or not move.speech.words:
            return None
        recording = self._booth.record(move.speech.line, self._voice(move), self._cancel)
        if recording and move.speech.emphasis:
            recording = Recording(recording.samples, recording.speech.stressed_like(move.speech))
        return placed(recording, move.speech) if recording else None

    def _move(self, number: int) -> Performance:
        move = self._stored[number]
        recording = self._recording(move)
        return (
            lingering(replace(move, speech=recording.speech), _frames(move, recording)) if recording else move
        )


def _frames(move: Performance, recording: Recording | None) -> int:
    if not (recording and move.speech):
        return move.frames
    breath_s = min(BREATH_S, move.seconds - move.speech.end_s)
    return max(move.frames, math.ceil(round((recording.speech.end_s + breath_s) * move.fps, 2)))
