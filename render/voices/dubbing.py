"""Adds voices to moves for playback and export. The stored moves are not changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core.base.errors import Cancel, stop_if
from core.base.lazy_sequence import LazySequence
from core.base.progress import OnProgress, Progress
from core.body.look import Look
from core.body.skeleton import Array
from core.world.performance import Line, Performance
from render.sound.acoustics import Voiced
from render.sound.sampling import RATE
from render.voices.accents import accented
from render.voices.pacing import paced_frames
from render.voices.placing import placed
from render.voices.recording import Booth, Recording, faded
from render.voices.retime import lingering, mixed, retimed
from render.voices.tones import tone_of
from render.voices.voice import Voice, voice_as

BREATH_S = 0.1
"""The least time between a line's last sound and the end of its move, unless the next line cuts it off."""
MOVES_HELD = 3


@dataclass(frozen=True, eq=False)
class _Dub:
    recordings: Mapping[str, Recording]
    """By the id of who speaks. In dual dialogue there are several."""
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
        self._booth = Booth()
        self.moves: Sequence[Performance] = LazySequence(
            lru_cache(MOVES_HELD)(self._move), range(len(performances))
        )

    def close(self) -> None:
        """Let go of the models. The moves can still be read."""
        self._booth.close()

    def models(self) -> list[str]:
        """Those that the lines need."""
        spoken = (self._voice(move, line) for move in self._stored for line in move.lines)
        return list(dict.fromkeys(each.model for each in spoken))

    def record(self, on_progress: OnProgress, warn: Callable[[str], None]) -> int:
        """Record every line, and return the number of frames."""
        frames = 0
        for number, move in enumerate(self._stored):
            stop_if(self._cancel)
            on_progress(Progress("voices", "Recording the voices", number / len(self._stored)))
            dub = self._dub(move)
            for line in (each for each in move.lines if each.who not in dub.recordings):
                model = self._voice(move, line).model
                warn(f"{model} can't say {line.speech.line[:40]!r}, so that line is silent.")
            frames += dub.frames
        on_progress(Progress("voices", "Recording the voices", 1.0))
        return frames

    def voices(self, number: int) -> list[Voiced]:
        """That move's lines, from the start of the voiced move, and no longer than it."""
        dub = self._dub(move := self._stored[number])
        count = dub.frames * RATE // move.fps
        return [
            Voiced(replace(recording, samples=faded(recording.samples[:count])).sound, line.unseen)
            for line in move.lines
            if (recording := dub.recordings.get(line.who))
        ]

    def _voice(self, move: Performance, line: Line) -> Voice:
        return voice_as(line.who, move.clips[line.who].body.look, self._looks, self._chosen)

    def _dub(self, move: Performance) -> _Dub:
        """A move with one line keeps pace with it. One with several can't keep pace with them all."""
        said: dict[str, Recording] = {}
        for line in move.lines:
            voice, tone = self._voice(move, line), tone_of(move, line)
            if recording := self._booth.record(line.speech.line, voice, tone, self._cancel):
                said[line.who] = replace(recording, speech=recording.speech.stressed_like(line.speech))
        is_paced = move.who in said and not move.alongside
        shown = paced_frames(move, said[move.who].speech) if is_paced else np.arange(float(move.frames))
        paced = frames = round(shown[-1]) + 1

        def later(seconds: float) -> float:
            frame = min(seconds * move.fps, move.frames)
            return float(np.interp(frame, np.arange(move.frames + 1), [*shown, paced])) / move.fps

        for line in (each for each in move.lines if each.who in said):
            words = (
                replace(each, start_s=later(each.start_s), end_s=later(each.end_s))
                for each in line.speech.words
            )
            said[line.who] = placed(said[line.who], replace(line.speech, words=tuple(words)))
            breath_s = float(np.clip(move.seconds - line.speech.end_s, 0, BREATH_S))
            frames = max(frames, round((said[line.who].speech.end_s + breath_s) * move.fps))
        return _Dub(said, np.interp(np.arange(paced), shown, np.arange(move.frames)), frames)

    def _move(self, number: int) -> Performance:
        dub = self._dub(take := self._stored[number])
        if not (said := dub.recordings):
            return take
        alongside = tuple(
            replace(each, speech=said[each.who].speech) if each.who in said else each
            for each in take.alongside
        )
        speech = said[take.who].speech if take.who in said else take.speech
        voiced, source = lingering(
            replace(retimed(take, dub.source), speech=speech, alongside=alongside), dub.frames
        )
        if take.who not in said or take.unseen:
            return voiced
        return accented(voiced, take, mixed(dub.source, source), said[take.who])
