"""Adds voices to moves for playback and export. The stored moves are not changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import BinaryIO

import numpy as np

from core.base.errors import Cancel, stop_if
from core.base.lazy_sequence import LazySequence
from core.base.progress import OnProgress, Progress
from core.body.look import Look
from core.body.skeleton import Array
from core.world.performance import Performance
from render.voices.accents import accented
from render.voices.pacing import paced_frames
from render.voices.placing import placed
from render.voices.recording import RATE, Booth, Recording, faded
from render.voices.retime import lingering, mixed, retimed
from render.voices.voice import Voice, cast_voices, voice_for

BREATH_S = 0.1
"""The least time between a line's last sound and the end of its move, unless the next line cuts it off."""
MOVES_HELD = 3


@dataclass(frozen=True, eq=False)
class _Dub:
    recording: Recording
    source: Array
    """The take's frame for each frame of the move at the voice's pace."""
    frames: int
    """Of the voiced move, which has more if a change of pace was not enough."""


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
            dub = self._dub(move)
            if move.speech and move.speech.words and not dub:
                warn(
                    f"{self._voice(move).model} can't say {move.speech.line[:40]!r}, so that line is silent."
                )
            frames += dub.frames if dub else move.frames
            # Counted from the film's start, so that rounding never adds up.
            samples = round(frames * RATE / move.fps) - written
            written += samples
            if track:
                sound = faded(dub.recording.samples[:samples]).astype("<i2").tobytes() if dub else b""
                track.write(sound.ljust(2 * samples, b"\0"))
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

    def _dub(self, move: Performance) -> _Dub | None:
        if not move.speech or not move.speech.words:
            return None
        if not (recording := self._booth.record(move.speech.line, self._voice(move), self._cancel)):
            return None
        recording = replace(recording, speech=recording.speech.stressed_like(move.speech))
        shown = paced_frames(move, recording.speech)
        paced = round(shown[-1]) + 1

        def later(seconds: float) -> float:
            frame = min(seconds * move.fps, move.frames)
            return float(np.interp(frame, np.arange(move.frames + 1), [*shown, paced])) / move.fps

        words = (
            replace(each, start_s=later(each.start_s), end_s=later(each.end_s)) for each in move.speech.words
        )
        recording = placed(recording, replace(move.speech, words=tuple(words)))
        breath_s = float(np.clip(move.seconds - move.speech.end_s, 0, BREATH_S))
        source = np.interp(np.arange(paced), shown, np.arange(move.frames))
        return _Dub(recording, source, max(paced, round((recording.speech.end_s + breath_s) * move.fps)))

    def _move(self, number: int) -> Performance:
        take = self._stored[number]
        if not (dub := self._dub(take)):
            return take
        voiced, source = lingering(
            replace(retimed(take, dub.source), speech=dub.recording.speech), dub.frames
        )
        return accented(voiced, take, mixed(dub.source, source), dub.recording)
