"""The sound of takes that are played in their own time, as at the desk. The voice is fitted to the take."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from core.base.errors import Cancel
from core.body.look import Look
from core.world.performance import Performance
from render.sound.acoustics import Voiced
from render.sound.soundtrack import Soundtrack
from render.voices.recording import Booth
from render.voices.shelf import why_silent
from render.voices.tones import tone_of
from render.voices.voice import Voice, cast_voices, voice_as


class LiveSound:
    """For moves that are given in order. `looks` and `chosen` are as for `Dubbing`."""

    def __init__(self, booth: Booth, looks: Mapping[str, Look], chosen: Mapping[str, Voice]) -> None:
        self._booth, self._looks, self._chosen, self._soundtrack = booth, looks, chosen, Soundtrack()

    @property
    def has_voices(self) -> bool:
        """Whether anyone in the cast can speak."""
        return any(not why_silent([each.model]) for each in cast_voices(self._looks, self._chosen).values())

    def samples(self, move: Performance, is_last: bool, cancel: Cancel = None) -> NDArray[np.int16]:
        """As long as the move, or for the last, until all has died away. A line with no voice is silent."""
        voices = []
        for line in move.lines:
            voice = voice_as(line.who, move.clips[line.who].body.look, self._looks, self._chosen)
            if why_silent([voice.model]):
                continue
            if recording := self._booth.record(line.speech.line, voice, tone_of(move, line), cancel):
                voices.append(Voiced(self._booth.fitted(recording, line.speech, cancel), line.unseen))
        samples = self._soundtrack.mix(move, voices)
        return np.concatenate([samples, self._soundtrack.rest()]) if is_last else samples
