"""Synthesizes a line in a voice, and caches the recording."""

import hashlib
import json
import zipfile
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.base.errors import Cancel, Missing
from core.base.files import cache_dir, replacing
from core.base.worker import Worker
from core.body.skeleton import Array
from core.world.speech import Speech, Viseme, Word
from render.sound.sampling import RATE
from render.voices.shelf import model_file, why_silent
from render.voices.tones import PLAIN, Tone
from render.voices.voice import Voice

STOP_S = 0.01
VERSION = 2
"""Raise it when a line would come out differently, so that the cache is not believed."""


@dataclass(frozen=True, eq=False)
class Recording:
    """Both count from the start of the move."""

    samples: NDArray[np.int16]
    speech: Speech
    stresses_s: tuple[float, ...] = ()
    """For each word, from its start to the middle of its stressed vowel."""

    @property
    def sound(self) -> Array:
        """Full scale is 1."""
        return self.samples / np.iinfo(np.int16).max


def faded(samples: NDArray[np.int16]) -> NDArray[np.int16]:
    """With its last moment taken down to silence, so that a sound which is cut off does not click."""
    gain = np.minimum(np.arange(len(samples))[::-1] / (STOP_S * RATE), 1)
    return np.asarray(samples * gain, dtype=np.int16)


class Booth:
    """Piper runs in a process of its own, which starts at the first line that is not in the cache."""

    def __init__(self) -> None:
        self._worker = Worker("voice", "render.voices.reader:Reader", {"OPENBLAS_NUM_THREADS": "1"})

    def close(self) -> None:
        self._worker.close()

    def record(self, line: str, voice: Voice, tone: Tone = PLAIN, cancel: Cancel = None) -> Recording | None:
        """None if the voice can say nothing of the line. Downloads nothing."""
        if (model := model_file(voice.model)) is None:
            raise Missing(why_silent([voice.model]))
        key = VERSION, line, astuple(voice), astuple(tone), model.stat().st_size, model.stat().st_mtime_ns
        name = f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.npz"
        with suppress(OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            return _read(cache_dir("voices") / name, line)
        recording: Recording | None = self._worker.call("say", model, line, voice, tone, cancel=cancel)
        with suppress(OSError):
            _keep(cache_dir("voices") / name, recording)
        return recording

    def fitted(self, recording: Recording, planned: Speech, cancel: Cancel = None) -> Array:
        """Its sound with each phrase where a take has it, for a take that is played in its own time."""
        return np.asarray(self._worker.call("fitted", recording, planned, cancel=cancel))


def _read(file: Path, line: str) -> Recording | None:
    with file.open("rb") as stream, np.load(stream) as kept:
        samples, (words, visemes, stresses_s) = kept["samples"], json.loads(str(kept["timing"]))
    speech = Speech(line, tuple(Word(*each) for each in words), tuple(Viseme(*each) for each in visemes))
    return Recording(samples, speech, tuple(stresses_s)) if len(samples) else None


def _keep(file: Path, recording: Recording | None) -> None:
    timing = (*astuple(recording.speech)[1:3], recording.stresses_s) if recording else ((), (), ())
    with replacing(file) as draft:
        np.savez(draft, samples=recording.samples if recording else [], timing=json.dumps(timing))
